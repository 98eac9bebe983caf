"""The outermost spider middleware. The frontier waits for each page's result, so it must hear of one that is lost."""

from collections.abc import AsyncIterator
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.results import FetchOutcome
from pipelines.items import PageItem
from storage.crawl.frontier import DROPPED

PAGE_PENDING = "sitescape_page_pending"  # in meta, from when the callback makes a page's item until it is seen here


class PageGuard:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_spider_output(self, response: Response | None, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for output in result:
            if not isinstance(output, PageItem) or not response or response.meta.pop(PAGE_PENDING, False):
                yield output
        self._report(response, "a spider middleware dropped it", again=False)

    def process_spider_exception(self, response: Response | None, exception: Exception) -> None:
        self._report(response, f"a spider middleware failed: {type(exception).__name__}", again=True)

    def _report(self, response: Response | None, reason: str, *, again: bool) -> None:
        if response and response.meta.pop(PAGE_PENDING, False):
            outcome = FetchOutcome(response.meta["entry"], DROPPED, reason, again=again)
            self._crawler.spider.session.add_outcome(outcome)  # type: ignore[union-attr]
