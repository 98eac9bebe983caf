"""Takes each fetch of a user's spider through the page stages and its callback, and submits the result once."""

import logging
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from scrapy import Request, Spider
from scrapy.exceptions import DropItem
from scrapy.http import HtmlResponse, Response
from scrapy.http.request import _active_crawler_scope
from scrapy.spidermiddlewares.httperror import HttpError
from scrapy.utils.asyncgen import as_async_generator
from twisted.python.failure import Failure

from crawler.downloader.chain import users_meta
from crawler.downloader.decoding import decoded_response
from crawler.downloader.proxies import PAGE_PROXY, same_route
from crawler.results import FetchOutcome
from crawler.seeds import Seed, typed_seed
from crawler.spiders.callbacks.calls import Calls
from crawler.spiders.callbacks.links import is_offsite, score_links
from crawler.spiders.callbacks.proxies import SpiderProxies
from crawler.spiders.callbacks.requests import decode_request, encode_request
from crawler.spiders.callbacks.responses import is_final, is_handled
from crawler.spiders.callbacks.stages import PageStages
from crawler.spiders.fetch_results import outcome_of_failure, outcome_of_stage_error, result_of
from pipelines.items import PageItem
from pipelines.spider_output import PLAIN_REQUEST, SpiderOutput
from pipelines.store import feed_record
from storage import store
from storage.crawl import spiders
from storage.crawl.frontier import DROPPED, FINE, REDIRECTED, WAITING, Entry
from storage.errors import SitescapeError, UserError
from storage.redaction import redact

if TYPE_CHECKING:
    import sqlite3

    from crawler.spiders.focused import FocusedSpider

log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Fetch:
    entry: Entry
    data: str | None  # of the spider's request; None if the crawl found the URL by itself
    request: Request  # as the spider made it

    def request_as_sent(self, sent: Request) -> tuple[Request, dict[str, Any]]:
        """The spider's request with the meta that the download added, and those additions."""
        added = {key: value for key, value in sent.meta.items() if key not in self.request.meta}
        return self.request.replace(meta=added | self.request.meta | {"depth": self.entry.depth}), added


class CallbackRunner:
    def __init__(self, spider: "FocusedSpider", base: type[Spider]) -> None:
        self._spider, self._base = spider, base
        self.proxies = SpiderProxies()
        self._calls = Calls(spider, self.proxies, lambda data: spider.session.add_results(SpiderOutput(items=[data])))
        self._stages: PageStages | None = None
        self._fetches = 0

    async def read_start(self) -> list[Seed]:
        """The seeds that `start` yields. The session needs them first, so the engine is left only its items."""
        engine, seeds, items = self._spider.crawler.engine, [], []
        assert engine._start
        try:
            with _active_crawler_scope(self._spider.crawler):  # so that it can await a request
                async for yielded in engine._start:
                    if isinstance(yielded, Request):
                        seeds.append(self._seed(yielded))
                    else:
                        items.append(yielded)
        except SitescapeError:
            raise
        except Exception as error:
            raise UserError(f"the spider's start failed: {redact(repr(error))}") from error
        engine._start = as_async_generator(items)
        return seeds

    def _seed(self, request: Request) -> Seed:
        seed = typed_seed(request.url)
        request = request.replace(url=seed.url)
        encoded = encode_request(request, self._spider, inherited={})
        self.proxies.note(request)
        return replace(seed, request=encoded)

    async def open(self) -> None:
        self._stages = PageStages.from_crawler(self._spider.crawler)
        await self._stages.open_spider_async()

    async def close(self, reason: str) -> None:
        if self._fetches:
            self._reader.close()
        if self._stages:
            await self._stages.close_spider_async()
        if reason == "finished" and not self._fetches and not self._spider.error:
            log.warning("Nothing was left to fetch. To fetch and parse the pages again, add the option refresh.")

    def request_for(self, entry: Entry, request: Request) -> Request | None:
        """Adds the spider's part to the frontier's request. None, with the outcome submitted, if that is unusable."""
        self._fetches += 1
        try:
            data = spiders.request_data(self._reader, self._spider.name, entry.id)
            own = decode_request(entry.url, data, self._spider, self._base)
        except Exception as error:
            log.warning("%s is not fetched: %s", entry.url, error)
            self._spider.session.add_outcome(FetchOutcome(entry, DROPPED, str(error), again=True))
            return None
        if entry.depth and is_offsite(self._spider, own):  # a redirect led there, or a run without the spider
            self._spider.session.add_outcome(FetchOutcome(entry, DROPPED, "it is not in allowed_domains", again=True))
            return None
        meta = self.proxies.meta_for(self._reader, entry) | users_meta(own.meta) | request.meta
        meta["sitescape_fetch"] = _Fetch(entry, data, own)
        return request.replace(callback=self._received, errback=self._failed, meta=meta, headers=own.headers)

    def enqueue(self, request: Request) -> None:
        """A request that came from no callback, as from `engine.crawl`."""
        output = SpiderOutput()
        self._calls.add_request(request, output, {})
        self._spider.session.add_results(output)

    @property
    def _is_cut_short(self) -> bool:
        """Whether Ctrl-C has cancelled inline requests, so that a page's items may lack parts."""
        return bool(self._spider.crawler.engine.downloader.cancelled_inline)  # type: ignore[attr-defined]

    @cached_property
    def _reader(self) -> "sqlite3.Connection":
        return store.connect(self._spider.db)

    async def _received(self, received: Response) -> dict[str, object] | None:
        assert received.request and self._stages
        fetch: _Fetch = received.meta["sitescape_fetch"]
        PAGE_PROXY.set(same_route(received.request))
        session, result = self._spider.session, result_of(received, self._spider.options)
        if isinstance(result, FetchOutcome):
            await self._submit_outcome(fetch, result, received, received.request)
            return None
        try:
            item: PageItem = await self._stages.process_item_async(result)
        except Exception as error:
            session.add_outcome(outcome_of_stage_error(fetch.entry, error))
            if not isinstance(error, DropItem):
                raise
            return None
        try:
            item.output = await self._parse(fetch, item, received, received.request)
        except UserError as refusal:
            log.error("%s is not stored: %s", item.url, refusal)
            session.add_outcome(FetchOutcome(fetch.entry, DROPPED, str(refusal), again=True))
            return None
        except BaseException as error:  # Scrapy logs it; the frontier must hear of it too, or it would wait for ever
            if self._is_cut_short:
                session.add_outcome(FetchOutcome(fetch.entry, WAITING))
                return None
            reason = f"the spider failed: {redact(repr(error))}"
            session.add_outcome(FetchOutcome(fetch.entry, DROPPED, reason, again=True))
            raise
        if self._is_cut_short:
            session.add_outcome(FetchOutcome(fetch.entry, WAITING))
            return None
        await session.add_page(item)
        return None if self._spider.yields_items else feed_record(item)

    async def _failed(self, failure: Failure) -> None:
        sent: Request = failure.request  # type: ignore[attr-defined]
        PAGE_PROXY.set(same_route(sent))
        await self._submit_outcome(sent.meta["sitescape_fetch"], outcome_of_failure(failure), failure, sent)

    async def _parse(self, fetch: _Fetch, item: PageItem, received: Response, sent: Request) -> SpiderOutput:
        request, inherited = fetch.request_as_sent(sent)
        response = decoded_response(received, request, item)
        output = SpiderOutput(item.url, link_scores=score_links(self._spider, item.content, response))
        # A `parse` that expects HTML is spared the PDFs and the like that the crawl finds by itself.
        if is_final(item) and (fetch.data or fetch.entry.depth == 0 or isinstance(response, HtmlResponse)):
            output.parsed_with = fetch.data or PLAIN_REQUEST
            await self._deliver(response, request, item, output, inherited)
        return output

    async def _submit_outcome(
        self, fetch: _Fetch, outcome: FetchOutcome, result: Response | Failure, sent: Request
    ) -> None:
        """A fetch without a page. If it has failed for good, the spider hears of it first."""
        output = SpiderOutput(fetch.entry.url, errback=True)
        try:
            if outcome.state not in (WAITING, REDIRECTED, FINE) and not fetch.entry.listing:
                request, inherited = fetch.request_as_sent(sent)
                if isinstance(result, Response):
                    await self._deliver(decoded_response(result, request), request, None, output, inherited)
                elif request.errback:
                    await self._calls.call(result, request, output, inherited)
        finally:
            self._spider.session.add_results(outcome, output)

    async def _deliver(
        self, response: Response, request: Request, item: PageItem | None, output: SpiderOutput, added: dict[str, Any]
    ) -> None:
        if is_handled(response, item, self._spider):
            if request.callback or self._spider.has_parse:
                await self._calls.call(response, request, output, added)
        elif request.errback:
            reason = (item and (item.content.verdict_reason or item.content.error)) or f"HTTP {response.status}"
            await self._calls.call(Failure(HttpError(response, reason)), request, output, added)
