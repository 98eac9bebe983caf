"""The spider that stays on a worker for the length of a crawl, with its connections, parsers and user pipelines."""

import asyncio
import os
import threading
from collections.abc import AsyncIterator, Coroutine, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import time
from typing import Any, TypeVar, cast

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.distributed.batches import BatchResult, DomainLease
from crawler.distributed.worker_config import WorkerConfig, proxy_variables
from crawler.distributed.worker_session import WorkerSession
from crawler.downloader.http import HttpHandler
from crawler.runner import run_spider
from crawler.spiders.base import SessionSpider
from storage import limits
from storage.errors import SitescapeError

T = TypeVar("T")

_STUCK_SECONDS = 300 + limits.OUTAGE_SECONDS  # more than all the timeouts of a page together
_environment_lock = threading.Lock()


class RuntimeStopped(Exception):
    """The spider has ended, or is stuck."""


class WorkerRuntime:
    """Its methods are for Dask's threads. The spider has a thread of its own."""

    def __init__(self, config: WorkerConfig, scratch: str) -> None:
        self._admission_lock = threading.Lock()
        self._ended = Future[None]()
        self._stuck = False
        started = Future[tuple[WorkerSession, asyncio.AbstractEventLoop]]()
        threading.Thread(target=self._run, args=(config, scratch, started), name="sitescape", daemon=True).start()
        wait(cast(list[Future[Any]], [started, self._ended]), return_when=FIRST_COMPLETED)
        if not started.done():
            self._ended.result()
            raise SitescapeError("its spider does not start; see its log")
        self._session, self._loop = started.result()

    @property
    def alive(self) -> bool:
        return not self._stuck and not self._ended.done()

    def heartbeat(self) -> bool:
        self._session.last_heartbeat = time()
        return self.alive

    @contextmanager
    def admission(self) -> Iterator[None]:
        """Batches enter one at a time, each when the spider has room."""
        with self._admission_lock:
            self.wait(self._call(self._session.wait_for_capacity()))
            yield

    def begin(self, leases: dict[str, DomainLease], received_at: float, expires: float) -> Future[BatchResult | None]:
        return self._call(self._session.fetch(leases, received_at, expires))

    def wait(self, work: Future[T]) -> T:
        if not wait(cast(list[Future[Any]], [work, self._ended]), _STUCK_SECONDS, FIRST_COMPLETED).done:
            self._stop()
            self._stuck = True
        if not work.done() or work.cancelled():
            raise RuntimeStopped
        return work.result()

    def close(self) -> None:
        self._stop()
        wait([self._ended], _STUCK_SECONDS)

    def _call(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        with suppress(RuntimeError):  # the loop is closed
            if self.heartbeat():
                return asyncio.run_coroutine_threadsafe(work, self._loop)
        work.close()
        raise RuntimeStopped

    def _stop(self) -> None:
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._session.stop)

    def _run(self, config: WorkerConfig, scratch: str, started: Future[Any]) -> None:
        try:
            with TemporaryDirectory(dir=scratch) as folder:
                run_spider(WorkerSpider, config=config, started=started, **config.spider_options(Path(folder)))
        except BaseException as error:
            self._ended.set_exception(error)
        else:
            self._ended.set_result(None)


class WorkerHandler(HttpHandler):
    """Requests name the user who runs the crawl, and take that user's proxy unless the worker has its own."""

    def __init__(self, crawler: Crawler) -> None:
        self._config = cast(WorkerSpider, crawler.spider).config
        with _environment_lock:
            borrowed = {} if proxy_variables() else self._config.proxies
            before = {name: os.environ[name] for name in borrowed if name in os.environ}
            os.environ.update(borrowed)
            try:
                super().__init__(crawler)
            finally:
                for name in borrowed:
                    del os.environ[name]
                os.environ.update(before)

    async def download_request(self, request: Request) -> Response:
        request.headers.setdefault("User-Agent", self._config.user_agent)
        return await super().download_request(request)


class WorkerSpider(SessionSpider[WorkerSession]):
    name = "worker"
    download_handler = WorkerHandler

    def __init__(self, config: WorkerConfig, started: Future[Any], **options: Any) -> None:
        super().__init__(**options)
        self.config, self._started = config, started

    def browser_user_agent(self) -> str:
        return str(dict(self.config.options.set).get("USER_AGENT", self.config.user_agent))

    def new_session(self) -> WorkerSession:
        return WorkerSession(self.engine, self.config)

    async def start(self) -> AsyncIterator[Any]:
        """By now the pipelines are open."""
        self._started.set_result((self.session, asyncio.get_running_loop()))
        return
        yield
