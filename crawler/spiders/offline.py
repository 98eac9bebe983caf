"""Spiders that fetch nothing: they feed an archive, or the store's own bodies, through the item pipelines."""

import asyncio
import json
import sqlite3
from collections import deque
from collections.abc import AsyncIterator, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from scrapy import signals

from crawler.session.store_session import StoreSession
from crawler.spiders.base import SessionSpider
from pipelines.items import PageItem
from storage import store
from storage.crawl import bodies, pages, url_index
from storage.crawl.frontier import FETCH_ONLY
from storage.errors import SitescapeError, UserError
from storage.web.urls import resolve

_IN_FLIGHT_BYTES = 16_000_000


class OfflineSpider(SessionSpider[StoreSession]):
    pages = 0
    _in_flight = 0

    def items(self) -> Iterator[PageItem]:
        raise NotImplementedError

    async def start(self) -> AsyncIterator[PageItem]:
        self._sizes: deque[int] = deque()
        self._room = asyncio.Event()
        sent: set[str] = set()
        for signal in (signals.item_scraped, signals.item_dropped, signals.item_error):
            self.crawler.signals.connect(self._item_done, signal)
        try:
            for item in self.items():
                if item.url in sent:  # parsers finish in any order, and a page's captures must keep theirs
                    await self._wait_until_in_flight(0)
                    sent.clear()
                sent.add(item.url)
                await self._wait_until_in_flight(_IN_FLIGHT_BYTES)
                size = len(item.payload) * (5 if item.content_encoding else 1) + 50_000  # roughly, once parsed
                self._sizes.append(size)
                self._in_flight += size
                self.pages += 1
                yield item
        except SitescapeError as error:
            self.error = error

    async def _wait_until_in_flight(self, size: int) -> None:
        while self._in_flight > size:
            self._room.clear()
            await self._room.wait()

    def _item_done(self) -> None:
        self._in_flight -= self._sizes.popleft()  # items leave in nearly the order that they came
        self._room.set()


class WarcSpider(OfflineSpider):
    """`scrapy crawl warc -a archive=FILE`"""

    name = "warc"

    def __init__(self, archive: str | Path = "", **options: Any) -> None:
        super().__init__(**options)
        self.archive = Path(archive)
        self._redirects: dict[str, str] = {}

    def new_session(self) -> StoreSession:
        if not self.archive.is_file():
            raise UserError(f"there is no file {self.archive}")
        return StoreSession(self.engine, self.db, "import warc", self.options, None)

    def items(self) -> Iterator[PageItem]:
        from storage.files.warc import read_warc

        for url, status, headers, body, date in read_warc(self.archive):
            item = PageItem(url, status, headers, body, fetched_at=date)
            if 300 <= status < 400:
                if item.header("location") and (target := resolve(url, item.header("location"))):
                    self._redirects[url] = target
            else:
                yield item

    async def finish(self, reason: str) -> None:
        if self._redirects:
            await self.session.batcher.drain()
            await self.session.write(self._save_redirects)
        await super().finish(reason)

    def _save_redirects(self, db: sqlite3.Connection) -> None:
        index, address_of = url_index.UrlIndex(db, FETCH_ONLY), self.session.boundaries.address_of
        for url, target_url in self._redirects.items():
            source, target = index.node(address_of(url)), index.node(address_of(target_url))
            if source is not target and not pages.load(db, [source.id]):
                url_index.set_redirect(db, source.id, target.id)


class ExtractSpider(OfflineSpider):
    """`scrapy crawl extract`: the latest version of each page, extracted again."""

    name = "extract"
    _version_ids: list[int]  # those to read next

    def new_session(self) -> StoreSession:
        return StoreSession(self.engine, self.db, "extract", self.options, None, amend=True)

    def items(self) -> Iterator[PageItem]:
        with closing(store.connect(self.db)) as db:
            for url, status, fetched_at, headers, body in bodies.read(db, self._version_ids):
                yield PageItem(url, status, [(n, v) for n, v in json.loads(headers)], body, "", fetched_at)

    async def start(self) -> AsyncIterator[PageItem]:
        """A page whose version turns out to be a failed attempt goes back to an earlier one, which is read next."""
        self._version_ids = await self.session.write(pages.version_ids)
        done: set[int] = set()
        while self._version_ids:
            done.update(self._version_ids)
            async for item in super().start():
                yield item
            await self._wait_until_in_flight(0)
            await self.session.batcher.drain()
            restored = await self.session.write(partial(pages.version_ids, without_links=True))
            self._version_ids = [id for id in restored if id not in done]
