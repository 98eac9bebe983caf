"""`ADDONS = {"sitescape.Addon": 500}`. It only listens to signals, so it changes no setting and no component."""

import logging
import sqlite3
from typing import Self

from itemadapter import is_item
from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider, NotConfigured
from scrapy.http import Response
from scrapy.utils.asyncio import run_in_thread
from scrapy.utils.defer import deferred_from_coro
from scrapy.utils.spider import DefaultSpider
from twisted.python.failure import Failure

from crawler.addon import fetches
from crawler.addon.store_thread import StoreThread
from crawler.downloader.headers import location
from crawler.results import ExternalFetch
from crawler.spiders.base import SessionSpider
from crawler.spiders.store_path import store_path
from crawler.stock.configuration import is_inspected
from pipelines.item_json import item_json
from pipelines.spider_output import SpiderOutput
from storage.errors import SitescapeError

log = logging.getLogger(__name__)


class Addon:
    """Writes a Scrapy project's responses and items to the store that the setting SITESCAPE_DB names."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self._store: StoreThread | None = None
        self._unanswered: dict[str, ExternalFetch] = {}  # by URL: what to record if no try gets an answer
        crawler.signals.connect(self._opened, signals.spider_opened)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        # Our own spiders write to the store anyway, and a look at one page is no run.
        if issubclass(crawler.spidercls, SessionSpider | DefaultSpider) or is_inspected(crawler):
            raise NotConfigured
        return cls(crawler)

    async def _opened(self, spider: Spider) -> None:
        settings = self.crawler.settings
        store = StoreThread(store_path(settings, spider.name), spider.name, settings.getdict("SITESCAPE_FIELDS"))
        try:
            await run_in_thread(store.open)
        except (SitescapeError, OSError, sqlite3.DatabaseError) as error:
            log.error("Sitescape cannot open its store: %s", error)
            raise CloseSpider("sitescape_error", error=True) from None
        self._store = store
        for handler, signal in (
            (self._sent, signals.request_reached_downloader),
            (self._downloaded, signals.response_downloaded),
            (self._received, signals.response_received),
            (self._scraped, signals.item_scraped),
            (self._closed, signals.spider_closed),
        ):
            self.crawler.signals.connect(handler, signal)

    def _sent(self, request: Request) -> None:
        if fetches.is_page_request(request):
            self._unanswered[request.url] = fetches.unanswered(request)

    def _downloaded(self, response: Response, request: Request) -> None:
        """Before the middlewares, so it sees each hop of a redirect."""
        self._unanswered.pop(request.url, None)
        if fetches.is_page_request(request) and (target := location(response)):
            self._submit(fetches.redirect(request, response.status, target))

    def _received(self, response: Response, request: Request) -> None:
        self._unanswered.pop(request.url, None)
        if fetches.is_page_request(request) and (fetch := fetches.answer(request, response)):
            self._submit(fetch)

    def _scraped(self, item: object, response: Response | Failure | None) -> None:
        """The item has passed all of the project's pipelines."""
        if is_item(item):
            origin = getattr(response, "request", None) if isinstance(response, Failure) else response
            url = fetches.stored_url(origin.url) if origin else None
            self._submit(SpiderOutput(url, [item_json(item)], errback=isinstance(response, Failure)))

    def _submit(self, submission: ExternalFetch | SpiderOutput) -> None:
        assert self._store
        if not self._store.failed:
            self._store.submit(submission)
        elif self.crawler.engine.running:  # to go on would lose the rest in silence
            deferred_from_coro(self.crawler.engine.close_spider_async(reason="sitescape_error", error=True))

    async def _closed(self, reason: str) -> None:
        assert self._store
        for fetch in self._unanswered.values() if reason == "finished" else ():
            self._submit(fetch)
        if error := await run_in_thread(self._store.close, interrupted=reason == "shutdown"):
            log.error("Sitescape could not store everything: %s", error)
            self.crawler.stats.set_value("finish_reason_error", True)  # the exit status of `scrapy crawl`
