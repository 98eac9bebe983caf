"""Scrapy's scheduler, which takes its URLs from the spider's session."""

import asyncio
from collections import deque
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.utils.defer import deferred_from_coro
from twisted.python.failure import Failure

from crawler.results import FetchOutcome
from crawler.session.protocol import Session
from crawler.spiders.base import SessionSpider
from storage.crawl.frontier import DROPPED


class FrontierScheduler(BaseScheduler):
    """Pages come from the frontier. Other requests, such as those to a search service, go first and unfiltered."""

    supports_skip_dupefilter_once = True
    spider: SessionSpider[Session]

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self._observed = crawler.settings.getbool("SITESCAPE_OBSERVED")
        self._others: deque[Request] = deque()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def open(self, spider: Spider) -> Any:
        if not isinstance(spider, SessionSpider):
            raise TypeError("this scheduler needs a sitescape.FocusedSpider; a plain spider takes sitescape.Addon")
        self.spider = spider
        return deferred_from_coro(self._open())

    async def _open(self) -> None:
        await self.spider.prepare()
        self.spider.open(self)

    def close(self, reason: str) -> Any:
        return deferred_from_coro(self.spider.finish(reason))

    def enqueue_request(self, request: Request) -> bool:
        if not self.spider.enqueue(request):
            self._others.append(request)
        return True

    def next_request(self) -> Request | None:
        if self._others:
            return self._others.popleft()
        entry = self.spider.session.pop()
        request = self.spider.request_for(entry) if entry else None
        return self._announce(request) if request and self._observed else request

    def _announce(self, request: Request) -> Request | None:
        """A URL is a request only once it leaves the frontier. As in Scrapy, a handler may ignore it."""
        results = self.crawler.signals.send_catch_log(
            signals.request_scheduled, request=request, spider=self.spider, dont_log=IgnoreRequest
        )
        if any(isinstance(result, Failure) and result.check(IgnoreRequest) for _, result in results):
            reason = "a handler of request_scheduled ignored it"
            self.spider.session.add_outcome(FetchOutcome(request.meta["entry"], DROPPED, reason, again=True))
            return None
        for stat in ("scheduler/enqueued", "scheduler/dequeued"):
            self.crawler.stats.inc_value(stat)
        return request

    def has_pending_requests(self) -> bool:
        return bool(self._others) or not self.spider.session.finished()

    def wake(self) -> None:
        # The engine polls only every five seconds, and has no public way to be woken.
        if (slot := self.crawler.engine._slot) and not slot.closing:
            slot.nextcall.schedule()

    def abort(self) -> None:
        self._closing = asyncio.ensure_future(
            self.crawler.engine.close_spider_async(reason="failed", mode="fast", error=True)
        )
