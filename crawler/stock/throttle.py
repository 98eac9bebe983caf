"""AUTOTHROTTLE_*: Scrapy's algorithm, on the frontier's per-domain delay in place of the downloader's slots."""

import logging
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from crawler.downloader.politeness import DomainPoliteness

log = logging.getLogger(__name__)


class AutoThrottleMiddleware:
    """The delay never falls below `--delay`. Crawl-delay and Retry-After hold beside it."""

    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        if not settings.getbool("AUTOTHROTTLE_ENABLED"):
            raise NotConfigured
        self._start = settings.getfloat("AUTOTHROTTLE_START_DELAY")
        self._most = settings.getfloat("AUTOTHROTTLE_MAX_DELAY")
        self._concurrency = settings.getfloat("AUTOTHROTTLE_TARGET_CONCURRENCY")
        self._debug = settings.getbool("AUTOTHROTTLE_DEBUG")

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        if "entry" in request.meta and (politeness := request.meta["politeness"]).least_delay is None:
            politeness.least_delay, politeness.delay = politeness.delay, max(politeness.delay, self._start)

    def process_response(self, request: Request, response: Response) -> Response:
        meta = request.meta
        if "entry" not in meta or "download_latency" not in meta or meta.get("autothrottle_dont_adjust_delay"):
            return response
        politeness: DomainPoliteness = meta["politeness"]
        target = meta["download_latency"] / self._concurrency
        delay = max(min(max(target, (politeness.delay + target) / 2), self._most), politeness.least_delay or 0)
        if response.status == 200 or delay > politeness.delay:  # error pages are quick, and no reason to speed up
            politeness.delay = delay
        if self._debug:
            log.info(
                "%s: delay %.3f s, latency %.3f s", meta["entry"].domain, politeness.delay, meta["download_latency"]
            )
        return response
