"""`scrapy crawl focused -a seeds=FILE -a db=FILE`: from the seeds toward their topic."""

import sqlite3
from collections.abc import AsyncIterator, Awaitable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.asyncio import is_asyncio_available

from crawler.options import OPTIONS, CrawlOptions
from crawler.remembered import options_to_crawl, remember
from crawler.seeds import Seed, Seeds, profile_seeds, read_seeds
from crawler.session.protocol import Engine
from crawler.session.store_session import StoreSession
from crawler.session.trusted_hosts import TrustedHosts
from crawler.spiders.base import SessionSpider
from crawler.spiders.callbacks.stages import separate_page_stages
from crawler.spiders.proxy_guard import ProxyGuard
from crawler.spiders.store_path import store_path
from crawler.writer_client import WriterClient
from pipelines.items import Anchor, PageItem
from pipelines.store import feed_record
from storage.crawl.frontier import Entry
from storage.errors import UserError
from storage.store import DEFAULT_PATH

if TYPE_CHECKING:
    from crawler.spiders.callbacks.runner import CallbackRunner


class FocusedSpider(SessionSpider[StoreSession]):
    """Without `seeds` it continues from those in the store. With `cluster`, Dask workers do its fetching.

    A subclass may define `start_urls` or `start`, `parse` and other callbacks, and `score_link`. Its items go to the
    view `items`, and its requests into the frontier.
    """

    name = "focused"
    runs_on_a_cluster = True
    crawl_options: ClassVar[Mapping[str, Any]] = {}  # for those that a run does not give
    follow_links = True  # False: fetch only what the spider requests
    _runner: "CallbackRunner | None" = None  # only a subclass has one
    _start_seeds: Sequence[Seed] = ()

    def __init__(
        self,
        seeds: Seeds = (),
        reset: str | Sequence[str] = (),
        profiles: bool | str = False,
        writer: WriterClient | None = None,
        **options: Any,
    ) -> None:
        """`writer` is one that the caller has started already."""
        if self._is_users:  # as in Scrapy, its other arguments become attributes
            self.name = type(self).__name__ if self.name == FocusedSpider.name else self.name
            known = (*OPTIONS, "db", "_job")
            vars(self).update({key: options.pop(key) for key in list(options) if key.replace("-", "_") not in known})
        super().__init__(**options)
        self._writer = writer
        self.seeds, self._reset, self._profiles = seeds, reset, profiles

    @classmethod
    def from_crawler(cls, crawler: Crawler, *arguments: Any, **options: Any) -> Self:
        spider = super().from_crawler(crawler, *arguments, **options)
        if not hasattr(spider, "options"):  # it has failed, or is only being inspected
            return spider
        if spider._is_users:
            separate_page_stages(crawler.settings, with_item_pipelines=not spider.yields_items)
        elif spider.options.cluster:  # the pipelines run on the workers, and are not opened here
            for name in ("ITEM_PIPELINES_BASE", "ITEM_PIPELINES"):
                crawler.settings.set(name, {}, "cmdline")
        return spider

    def read_options(self, given: dict[str, Any]) -> CrawlOptions:
        if self.db is DEFAULT_PATH:
            self.db = store_path(self.settings, self.name)
        given = {key: value for key, value in given.items() if value is not None and value is not False and value != ()}
        if "set" in self.crawl_options:
            raise UserError("give a spider's Scrapy settings in custom_settings, not in crawl_options")
        if hasattr(self, "start_requests") and type(self).start is FocusedSpider.start:
            raise UserError("Scrapy no longer calls start_requests: rename it to `async def start`")
        self._proxy_guard = ProxyGuard(self, is_users=self._is_users)
        options = options_to_crawl(self.db, {**self.crawl_options, **given}, self._reset)
        if not self._is_users:
            if options.spider:
                raise UserError("with `scrapy`, name your spider in place of `focused`, or use `scrapy runspider`")
            return options
        if options.cluster:
            raise UserError("a spider of your own does not run on a cluster")
        if not is_asyncio_available():
            raise UserError("a FocusedSpider needs asyncio: remove the setting TWISTED_REACTOR, or use sitescape.Addon")
        return replace(options, spider=options.spider or self.name, spider_name=self.name)

    async def start(self) -> AsyncIterator[Any]:
        """Its requests are added to the seeds."""
        for url in self.start_urls:
            yield Request(url)

    def score_link(self, link: Anchor, response: Response) -> float | None:
        """0 refuses a link that the crawl has found, up to 1 is its priority, and None leaves it to the strategy."""
        return None

    @property
    def has_parse(self) -> bool:
        return type(self).parse is not Spider.parse

    @property
    def yields_items(self) -> bool:
        return self.has_parse or type(self).start is not FocusedSpider.start

    @property
    def _is_users(self) -> bool:
        return type(self) is not FocusedSpider

    async def prepare(self) -> None:
        if self._is_users and not self.error:
            from crawler.spiders.callbacks.runner import CallbackRunner  # a plain crawl does not load it

            self._runner = CallbackRunner(self, FocusedSpider)
            try:
                await self._runner.open()
                self._start_seeds = await self._runner.read_start()
            except Exception as error:
                self.error = error

    def request_for(self, entry: Entry) -> Request | None:
        if not self._runner:
            return super().request_for(entry)
        # An unchanged page is read and parsed again: the spider's code may have changed, and its feed must be whole.
        entry = entry._replace(etag=None, last_modified=None, digest=None)
        request = super().request_for(entry)
        return request and self._runner.request_for(entry, request)

    def proxy_meta(self, domain: str) -> dict[str, str]:
        return self._runner.proxies.meta_for_domain(domain) if self._runner else {}

    def starts_on(self, url: str) -> bool:
        named = [*self.start_urls, *(seed.url for seed in read_seeds(self.seeds))]
        return TrustedHosts(named).covers(url)

    def enqueue(self, request: Request) -> bool:
        if self._runner:
            self._runner.enqueue(request)
        else:  # from a middleware or an extension; sent as it is, it would skip robots.txt and the delays
            self.logger.warning("%s is not fetched: only a spider of your own can add requests (--spider)", request.url)
        return True

    def open(self, engine: Engine) -> None:
        super().open(engine)
        if not self.error:
            try:
                remember(self.session.db, self.session.run.id, self.options)
                if self._runner:
                    self._runner.proxies.load(self.session.db, self.name)
            except sqlite3.OperationalError as error:
                self.error = error

    async def finish(self, reason: str) -> None:
        try:
            if self._runner:
                await self._runner.close(reason)
        finally:
            await super().finish(reason)
            if self._writer:  # the session may have failed to open
                self._writer.close()

    def new_session(self) -> StoreSession:
        seeds = self._read_seeds()
        if self._writer and not WriterClient.suits(self.options):  # the caller knew nothing of `crawl_options`
            self._writer.close()
            self._writer = None
        self._writer = writer = self._writer or WriterClient.for_crawl(self.options)
        if not self.options.cluster:
            return StoreSession(self.engine, self.db, "crawl", self.options, seeds, writer=writer)
        from crawler.distributed.coordinator import ClusterSession  # Dask is optional

        session = ClusterSession(self.engine, self.db, self.options, seeds, writer)
        if self.settings.getbool("SITESCAPE_OBSERVED"):
            session.scraped = self._page_scraped
        return session

    def _read_seeds(self) -> list[Seed]:
        seeds = [*self._start_seeds, *read_seeds(self.seeds)]
        if str(self._profiles).lower() in ("true", "yes", "1"):  # `scrapy crawl -a` passes text
            return seeds + profile_seeds(self.db)
        return seeds or profile_seeds(self.db, only_without_seeds=True)

    def _page_scraped(self, item: PageItem) -> Awaitable[object]:
        record = feed_record(item)
        return self.crawler.signals.send_catch_log_async(signals.item_scraped, item=record, response=None, spider=self)
