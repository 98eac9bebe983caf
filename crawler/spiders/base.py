"""What all spiders share: options, a session on the store, and turning responses into items."""

import sqlite3
from collections.abc import AsyncIterator
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import Response
from twisted.python.failure import Failure

from crawler.downloader.middleware import TRIES
from crawler.downloader.rendering.installation import what_to_install
from crawler.downloader.rendering.renderer import PageRenderer
from crawler.downloader.user_agent import chosen_user_agent
from crawler.options import CrawlOptions
from crawler.plugins import add_user_stages
from crawler.session.protocol import Engine, Session
from crawler.spiders.fetch_results import outcome_of_failure, outcome_of_stage_error, outcome_of_unchanged, result_of
from crawler.spiders.inline_requests import InlineRequests
from crawler.stock.configuration import configure, is_inspected
from crawler.stock.page_guard import PAGE_PENDING
from pipelines.items import PageItem
from storage import limits
from storage.crawl.frontier import Entry
from storage.errors import SitescapeError, UserError
from storage.store import DEFAULT_PATH, StorePath

S = TypeVar("S", bound=Session, covariant=True)


class SessionSpider(Spider, Generic[S]):
    """Takes `db` and the crawl options as arguments. A subclass makes the session."""

    session: S
    engine: Engine
    options: CrawlOptions
    runs_on_a_cluster = False
    _was_opened = False

    def __init__(self, db: StorePath = DEFAULT_PATH, _job: str | None = None, **options: Any) -> None:
        """Scrapyd passes `_job`."""
        super().__init__()
        self.db, self._given = db, options
        self.error: Exception | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler, *arguments: Any, **options: Any) -> Self:
        spider = super().from_crawler(crawler, *arguments, **options)
        if is_inspected(crawler):
            return spider
        try:
            spider.options = configure(spider, spider._given, spider.read_options)
            if spider.options.cluster and not cls.runs_on_a_cluster:
                raise UserError(f"the spider {cls.name} does not run on a cluster")
            if spider.options.render == "always" and not spider.options.cluster and (steps := what_to_install()):
                raise UserError(f"--render always needs a browser: {steps}")
            add_user_stages(crawler.settings, spider.options.pipeline)
        except (SitescapeError, OSError, sqlite3.DatabaseError) as error:
            spider.error = error
        crawler.signals.connect(spider._opened, signals.spider_opened)
        crawler.signals.connect(spider._dropped, signals.item_dropped)
        crawler.signals.connect(spider._pipeline_failed, signals.item_error)
        return spider

    def read_options(self, given: dict[str, Any]) -> CrawlOptions:
        return CrawlOptions.parse(given)

    @cached_property
    def renderer(self) -> PageRenderer:
        return PageRenderer(self)

    @cached_property
    def inline_requests(self) -> InlineRequests:
        return InlineRequests(self, self.crawler.engine.downloader.chain.download)  # type: ignore[attr-defined]

    def browser_user_agent(self) -> str:
        return chosen_user_agent(self.settings)

    def new_session(self) -> S:
        raise NotImplementedError

    async def prepare(self) -> None:
        """Called by the scheduler, before `open`."""

    def open(self, engine: Engine) -> None:
        """Called by the scheduler."""
        self.engine = engine
        try:
            if not self.error:
                self.session = self.new_session()
        except (SitescapeError, OSError, sqlite3.DatabaseError) as error:
            self.error = error

    async def finish(self, reason: str) -> None:
        """Called by the scheduler, when the last item has left the pipelines."""
        await self.renderer.close()
        if hasattr(self, "session"):
            if not self._was_opened:  # Scrapy raises the error itself, but closes the spider as for Ctrl-C
                self.error = self.error or SitescapeError("an item pipeline failed to open")
            closed_by = None if reason in ("finished", "shutdown", "failed") else reason
            self.error = await self.session.close(
                interrupted=reason != "finished", error=self.error, closed_by=closed_by
            )
        self.crawler.stats.set_value("finish_reason_error", bool(self.error))  # the exit status of `scrapy crawl`

    async def start(self) -> AsyncIterator[Any]:
        """Pages come from the frontier, by way of the scheduler."""
        return
        yield

    def request_for(self, entry: Entry) -> Request | None:
        """None if the spider has recorded an outcome in its place."""
        if self.options.render == "always" and not entry.listing:  # even if the page as served has not changed
            entry = entry._replace(etag=None, last_modified=None, digest=None)
        meta = {
            "entry": entry,
            "politeness": self.session.politeness(entry.domain),
            "trusted": self.session.trusted_hosts.covers(entry.url),
            "limit": limits.SITEMAP_BYTES if entry.listing else limits.BODY_BYTES,
            "partial": entry.tries + 1 >= TRIES,
            "verbatim_url": True,
        }
        validators = {"If-None-Match": entry.etag, "If-Modified-Since": entry.last_modified}
        headers = {name: value for name, value in validators.items() if value and value.isprintable()}
        return Request(entry.url, self.parse_page, headers=headers, meta=meta, errback=self.page_failed)

    def proxy_meta(self, domain: str) -> dict[str, str]:
        """The meta of the proxy that the spider has named for this domain, if any."""
        return {}

    def starts_on(self, url: str) -> bool:
        """Before the session is open, whether the user has named this URL's host."""
        return False

    def enqueue(self, request: Request) -> bool:
        """Whether the spider has put a request that reached the scheduler into the frontier."""
        return False

    def parse_page(self, response: Response) -> PageItem | None:
        result = result_of(response, self.options)
        if isinstance(result, PageItem) and self.session.is_unchanged(result):
            result = outcome_of_unchanged(response)
        if isinstance(result, PageItem):
            response.meta[PAGE_PENDING] = True
            return result
        self.session.add_outcome(result)
        return None

    def page_failed(self, failure: Failure) -> None:
        self.session.add_outcome(outcome_of_failure(failure))

    def _opened(self) -> None:
        self._was_opened = True
        if self.error:
            raise CloseSpider(str(self.error))

    def _dropped(self, item: object, exception: BaseException | None) -> None:
        if isinstance(item, PageItem) and item.entry:
            self.session.add_outcome(outcome_of_stage_error(item.entry, exception))

    def _pipeline_failed(self, item: object, failure: Failure) -> None:
        self._dropped(item, failure.value)
