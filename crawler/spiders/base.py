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
from xxhash import xxh3_64_intdigest

from crawler.downloader.headers import header_pairs, location, text_header
from crawler.downloader.http import OVER_LIMIT, TRUNCATED
from crawler.downloader.middleware import TRIES, RequestSkipped
from crawler.downloader.rendering.installation import what_to_install
from crawler.downloader.rendering.renderer import PageRenderer, RenderingStopped
from crawler.downloader.user_agent import chosen_user_agent
from crawler.options import CrawlOptions
from crawler.plugins import add_user_stages
from crawler.results import FetchOutcome
from crawler.session.protocol import Engine, Session
from crawler.stock.configuration import configure, is_inspected
from pipelines.items import PageItem
from storage import limits
from storage.content_encoding import CUT_OFF
from storage.crawl.frontier import DEAD, DROPPED, FINE, REDIRECTED, WAITING, Entry
from storage.errors import SitescapeError, UserError
from storage.store import DEFAULT_PATH, StorePath

S = TypeVar("S", bound=Session, covariant=True)


class SessionSpider(Spider, Generic[S]):
    """Takes `db` and the crawl options as arguments. A subclass makes the session."""

    session: S
    engine: Engine
    options: CrawlOptions
    runs_on_a_cluster = False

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

    def browser_user_agent(self) -> str:
        return chosen_user_agent(self.settings)

    def new_session(self) -> S:
        raise NotImplementedError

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
            closed_by = None if reason in ("finished", "shutdown", "failed") else reason
            self.error = await self.session.close(
                interrupted=reason != "finished", error=self.error, closed_by=closed_by
            )
        self.crawler.stats.set_value("finish_reason_error", bool(self.error))  # the exit status of `scrapy crawl`

    async def start(self) -> AsyncIterator[Any]:
        """Pages come from the frontier, by way of the scheduler."""
        return
        yield

    def request_for(self, entry: Entry) -> Request:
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

    def parse_page(self, response: Response) -> PageItem | None:
        meta = response.meta
        entry: Entry = meta["entry"]
        digest = xxh3_64_intdigest(response.body) >> 1
        if outcome := meta.get("outcome") or _without_page(entry, response, digest):
            self.session.add_outcome(outcome)
            return None
        content_encoding = text_header(response, "Content-Encoding")
        item = PageItem(
            entry.url, response.status, header_pairs(response), response.body, content_encoding, entry=entry
        )
        item.digest = digest
        item.follow = self.options.depth != 0
        if OVER_LIMIT in response.flags:
            item.payload, item.content.error = b"", f"the body is over {meta['limit'] // limits.MB} MB"
        elif TRUNCATED in response.flags:
            item.content.truncated, item.content.error = True, CUT_OFF
        if entry.depth == 0:
            item.sitemaps = meta["rules"].sitemaps
        return item

    def page_failed(self, failure: Failure) -> None:
        entry, error = failure.request.meta["entry"], failure.value  # type: ignore[attr-defined]
        unforeseen = FetchOutcome(entry, DEAD, f"fetching failed: {type(error).__name__}", again=True)
        self.session.add_outcome(error.outcome if isinstance(error, RequestSkipped) else unforeseen)

    def _opened(self) -> None:
        if self.error:
            raise CloseSpider(str(self.error))

    def _dropped(self, item: PageItem, exception: Exception) -> None:
        if item.entry and isinstance(exception, RenderingStopped):
            self.session.add_outcome(FetchOutcome(item.entry, WAITING))
        elif item.entry:
            self.session.add_outcome(FetchOutcome(item.entry, DROPPED, f"a pipeline dropped it: {exception}"))

    def _pipeline_failed(self, item: PageItem, failure: Failure) -> None:
        if item.entry:
            self.session.add_outcome(
                FetchOutcome(item.entry, DROPPED, f"a pipeline failed: {failure.value!r}", again=True)
            )


def _without_page(entry: Entry, response: Response, digest: int) -> FetchOutcome | None:
    status = response.status
    if (status == 304 and (entry.etag or entry.last_modified)) or (status == 200 and digest == entry.digest):
        return FetchOutcome(entry, FINE)
    if target := location(response):
        return FetchOutcome(entry, REDIRECTED, location=target, permanent=status in (301, 308))
    if 300 <= status < 400:
        return FetchOutcome(entry, DEAD, f"HTTP {status} leads to no web address")
    if entry.listing and status != 200:
        return FetchOutcome(entry, DEAD, f"HTTP {status}")
    return None
