"""A session on the store and the page stages, on an event loop of their own: the project may use any reactor."""

import asyncio
import sys
import threading
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path

from crawler.options import CrawlOptions
from crawler.results import ExternalFetch
from crawler.session.store_session import StoreSession
from pipelines.extraction.parser_pool import ParserPool
from pipelines.items import PageItem
from pipelines.spider_output import SpiderOutput
from pipelines.text import extract_text

_BACKLOG = 256  # submissions that wait for a parser or the writer


class StoreThread:
    """Its public methods block, and are for other threads. To its session it is the engine."""

    def __init__(self, path: Path, spider: str, fields: Mapping[str, str]) -> None:
        self._path = path
        self._options = CrawlOptions(
            max_pages=sys.maxsize,
            max_site_pages=sys.maxsize,
            render="never",
            refresh=True,
            field=tuple(f"{name}={selector}" for name, selector in fields.items()),
            spider_name=spider,
            external=True,
        )
        self.failed = False
        self._room = threading.Semaphore(_BACKLOG)
        self._opened, self._closed = Future[None](), Future[Exception | None]()

    def open(self) -> None:
        threading.Thread(target=self._run, name="sitescape", daemon=True).start()
        self._opened.result()

    def submit(self, submission: ExternalFetch | SpiderOutput) -> None:
        """Waits while the backlog is full, so that a slow store slows the crawl."""
        self._room.acquire()
        self._loop.call_soon_threadsafe(lambda: self._tasks.create_task(self._store(submission)))

    def close(self, *, interrupted: bool) -> Exception | None:
        """Stores what is left. Returns the error that ended the run, if any."""
        self._loop.call_soon_threadsafe(self._closing.set_result, interrupted)
        return self._closed.result()

    def wake(self) -> None:
        """The project's scheduler does not wait for us."""

    def abort(self) -> None:
        self.failed = True

    def _run(self) -> None:
        try:
            self._closed.set_result(asyncio.run(self._serve()))
        except Exception as error:
            self.failed = True
            self._closed.set_result(error)
            if not self._opened.done():
                self._opened.set_exception(error)

    async def _serve(self) -> Exception | None:
        self._loop = asyncio.get_running_loop()
        self._closing: asyncio.Future[bool] = self._loop.create_future()
        self._session = StoreSession(self, self._path, "crawl", self._options, None)
        self._pool = ParserPool()
        async with asyncio.TaskGroup() as self._tasks:
            self._opened.set_result(None)
            interrupted = await self._closing
        self._pool.close()
        return await self._session.close(interrupted=interrupted, error=None)

    async def _store(self, submission: ExternalFetch | SpiderOutput) -> None:
        try:
            if isinstance(submission, ExternalFetch) and isinstance(submission.result, PageItem):
                submission = replace(submission, result=await self._through_stages(submission.result))
            await self._session.batcher.wait_for_room()
            self._session.add_results(submission)
        except Exception as error:
            self._session.fail(error)
        finally:
            self._room.release()

    async def _through_stages(self, item: PageItem) -> PageItem:
        """The writer does the anchors and the link graph."""
        await extract_text(item, self._pool, self._session.fields)
        if item.entry and item.content.listed_pages:  # a sitemap or feed is no page
            item.entry = item.entry._replace(listing=True)
        return item
