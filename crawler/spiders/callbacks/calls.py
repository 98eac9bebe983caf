"""One call of a spider's callback or errback: through its spider middlewares, and its items through its pipelines."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Mapping
from typing import TYPE_CHECKING, Any

from itemadapter import is_item
from scrapy import Request, signals
from scrapy.core.spidermw import SpiderMiddlewareManager
from scrapy.exceptions import CloseSpider
from scrapy.http import Response
from scrapy.utils.asyncgen import as_async_generator
from twisted.python.failure import Failure

from crawler.spiders.callbacks.links import is_offsite
from crawler.spiders.callbacks.proxies import SpiderProxies
from crawler.spiders.callbacks.requests import encode_request
from pipelines.item_json import item_json
from pipelines.spider_output import SpiderOutput

if TYPE_CHECKING:
    from crawler.spiders.focused import FocusedSpider

log = logging.getLogger(__name__)


class Calls:
    def __init__(self, spider: "FocusedSpider", proxies: SpiderProxies, on_other_item: Callable[[str], None]) -> None:
        """`on_other_item` gets the JSON of each item that came from no call, as from `start`."""
        self._spider, self._proxies, self._on_other_item = spider, proxies, on_other_item
        self._scraper = scraper = spider.crawler.engine.scraper
        # The middlewares are to see the decoded response and the spider's output, so Scrapy goes on without them.
        self._middlewares, scraper.spidermw = scraper.spidermw, SpiderMiddlewareManager(crawler=spider.crawler)
        self._outputs: dict[int, SpiderOutput] = {}  # by the id of the response or failure
        self._warned_of_dont_filter = False
        if spider.yields_items:
            spider.crawler.signals.connect(self._scraped, signals.item_scraped)

    async def call(
        self, result: Response | Failure, request: Request, output: SpiderOutput, inherited: Mapping[str, Any]
    ) -> None:
        """Adds to `output`. If the spider raises, none of its items reaches a pipeline, except for `CloseSpider`."""
        items, closing = [], None
        source = result.body if isinstance(result, Response) else b""
        try:
            async for yielded in self._yielded(result, request):
                if isinstance(yielded, Request):
                    self.add_request(yielded, output, inherited, source)
                elif is_item(yielded):
                    items.append(yielded)
                elif yielded is not None:
                    raise TypeError(f"a callback must yield items and requests, not a {type(yielded).__name__}")
        except CloseSpider as error:
            closing = error
        self._outputs[id(result)] = output
        try:
            step = self._scraper.concurrent_items
            for start in range(0, len(items), step):
                batch = items[start : start + step]
                await asyncio.gather(*(self._scraper.start_itemproc_async(item, response=result) for item in batch))
        finally:
            del self._outputs[id(result)]
        if closing:
            engine = self._spider.crawler.engine
            self._closing = asyncio.ensure_future(engine.close_spider_async(reason=closing.reason, error=closing.error))

    def add_request(
        self, request: Request, output: SpiderOutput, inherited: Mapping[str, Any], source: bytes = b""
    ) -> None:
        if request.dont_filter and not self._warned_of_dont_filter:
            self._warned_of_dont_filter = True
            log.warning("dont_filter does not repeat a request: a crawl fetches each URL once, and --refresh again.")
        if not is_offsite(self._spider, request):
            encoded = encode_request(request, self._spider, inherited=inherited, source=source)
            output.requests += [encoded] if encoded else []
            if request.meta.get("proxy") is not inherited.get("proxy"):
                self._proxies.note(request)

    async def _yielded(self, result: Response | Failure, request: Request) -> AsyncIterator[Any]:
        call = self._scraper.call_spider_async
        try:
            if isinstance(result, Response):
                results: Any = await self._middlewares.scrape_response_async(call, result, request)
            else:
                results = await call(result, request)
            async for yielded in as_async_generator(results):
                yield yielded
        except Exception as error:
            if not (isinstance(result, Failure) and error is result.value):  # an errback may pass its failure on
                raise

    def _scraped(self, item: object, response: object) -> None:
        if not is_item(item):
            return
        if output := self._outputs.get(id(response)):
            output.items.append(item_json(item))
        else:
            self._on_other_item(item_json(item))
