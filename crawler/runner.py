"""Running a spider to its end from ordinary code, any number of times, in a script or a notebook."""

import asyncio
import gc
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, TypeVar

from scrapy.crawler import AsyncCrawlerRunner, Crawler
from scrapy.settings import Settings
from scrapy.utils.misc import load_object

from crawler.log import scrapy_logging
from crawler.options import CrawlOptions
from crawler.spiders.base import SessionSpider
from crawler.stock.given import with_environment
from crawler.stock.refusals import apply
from storage.processes import GC_THRESHOLD
from storage.system import system

S = TypeVar("S", bound=SessionSpider[Any])

_WATCH_SECONDS = 0.25


def run_spider(spider: type[S], watch: Callable[[S], None] | None = None, /, **arguments: Any) -> S:
    """Returns the finished spider, or raises what stopped it. `watch` is called now and then while it runs.

    The crawl has a thread and an event loop of its own, so the caller's may be running.
    """
    stop, outcome = threading.Event(), Future[Any]()

    def work() -> None:
        try:
            with asyncio.Runner(loop_factory=load_object(system.EVENT_LOOP)) as loop:
                crawled = loop.run(_crawl(spider, settings, arguments, stop, watch))
            outcome.set_result(crawled)
        except BaseException as error:
            outcome.set_exception(error)

    settings = project_settings()
    with _logging(settings, spider, arguments), _tuned_interpreter():
        threading.Thread(target=work, name="crawl", daemon=True).start()
        try:
            while not wait([outcome], _WATCH_SECONDS).done:  # only a POSIX signal interrupts an endless wait
                pass
            finished: S = outcome.result()
        except KeyboardInterrupt:
            stop.set()
            outcome.exception()
            raise
    if finished.error:
        raise finished.error
    return finished


def project_settings() -> Settings:
    """By name, never from the scrapy.cfg of whatever folder we are in."""
    settings = Settings()
    settings.setmodule("crawler.settings", "project")
    settings.set("SPIDER_MODULES", [], "project")  # the caller names the class, so none needs finding
    return settings


def _logging(settings: Settings, spider: type[S], arguments: dict[str, Any]) -> AbstractContextManager[None]:
    """Scrapy's log is written only if a LOG_ setting asks for it."""
    typed = with_environment(CrawlOptions.validate({"set": arguments.get("set")}).get("set", ()))
    chosen = {name: value for name, value in {**(spider.custom_settings or {}), **typed}.items() if name[:4] == "LOG_"}
    apply(settings, chosen)
    return scrapy_logging(settings) if chosen else nullcontext()


async def _crawl(
    spider: type[S],
    settings: Settings,
    arguments: dict[str, Any],
    stop: threading.Event,
    watch: Callable[[S], None] | None,
) -> Any:
    runner = AsyncCrawlerRunner(settings)
    crawler: Crawler = runner.create_crawler(spider)
    crawling = runner.crawl(crawler, **arguments)
    try:
        while not (await asyncio.wait([crawling], timeout=_WATCH_SECONDS))[0] and not stop.is_set():
            if watch and isinstance(crawler.spider, spider) and hasattr(crawler.spider, "session"):
                watch(crawler.spider)
    finally:
        while not crawling.done():
            await crawler.stop_async(mode="fast")
            await asyncio.wait([crawling], timeout=_WATCH_SECONDS)
    crawling.result()
    return crawler.spider


@contextmanager
def _tuned_interpreter() -> Iterator[None]:
    """Fewer collections, as batches are many live tuples; quick thread switches, as the writer shares the GIL."""
    threshold, interval = gc.get_threshold(), sys.getswitchinterval()
    gc.set_threshold(*GC_THRESHOLD)
    sys.setswitchinterval(0.0005)
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()
        gc.set_threshold(*threshold)
        sys.setswitchinterval(interval)
