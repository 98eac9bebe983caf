"""The focused crawl."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING

from crawler.options import CrawlOptions
from crawler.remembered import options_to_crawl
from crawler.seeds import Seeds, read_seeds
from crawler.stock.given import GivenSettings
from crawler.writer_client import WriterClient
from pipelines.extraction import parser_pool
from sitescape.api.arguments import accepted_by
from sitescape.api.progress import Progress
from sitescape.api.status import status
from storage.errors import UserError
from storage.reports.status import Status
from storage.store import DEFAULT_PATH, StorePath

if TYPE_CHECKING:
    from crawler.spiders.focused import FocusedSpider


def crawl(
    seeds: Seeds = (),
    db: StorePath = DEFAULT_PATH,
    *,
    query: str | Sequence[str] = (),
    source: str | Sequence[str] = (),
    hubs: bool = False,
    profiles: bool = False,
    url_column: str | None = None,
    topic: str | None = None,
    not_topic: str | None = None,
    like: str | Sequence[str] | None = None,
    unlike: str | Sequence[str] | None = None,
    strategy: str | None = None,
    scope: str | None = None,
    include: str | Sequence[str] | None = None,
    exclude: str | Sequence[str] | None = None,
    language: str | Sequence[str] | None = None,
    max_time: float | str | None = None,
    max_pages: int | None = None,
    max_site_pages: int | None = None,
    depth: int | None = None,
    delay: float | None = None,
    concurrency: int | None = None,
    site_concurrency: int | None = None,
    patience: float | None = None,
    render: str | None = None,
    refresh: bool = CrawlOptions.refresh,
    keep_versions: int | None = CrawlOptions.keep_versions,
    field: str | Sequence[str] = CrawlOptions.field,
    pipeline: str | Sequence[str] = CrawlOptions.pipeline,
    spider: "str | type[FocusedSpider] | None" = CrawlOptions.spider,
    header: str | Sequence[str] = CrawlOptions.header,
    cookie: str | Sequence[str] = CrawlOptions.cookie,
    login: str | Sequence[str] = CrawlOptions.login,
    set: GivenSettings = CrawlOptions.set,
    cluster: str | None = CrawlOptions.cluster,
    reset: str | Sequence[str] = (),
    progress: Progress | None = None,
) -> Status:
    """Crawl from `seeds`: files, URLs, a list of dicts or a DataFrame. Without seeds, resume from those in the store.

    An option left at None has the value that the store remembers, or else its default. `reset` names options to forget.
    `query` adds the best search results to the seeds, `hubs` the hub pages among the verified backlinks, and
    `profiles` the websites of imported profiles. `max_time` is in seconds, or text such as "90m".
    `set` takes Scrapy settings, as a dict or as NAME=VALUE texts.
    `spider` is a subclass of `FocusedSpider`, or its FILE.py:CLASS.
    `progress(pages, budget)` is called while it runs. `sitescape crawl --help` describes the other options.

    >>> seeds = [{"url": "http://sunwhistle.example/", "segment": "Solar"}]
    >>> sitescape.crawl(seeds, "market.db", max_pages=5, delay=0).pages
    5
    """
    options = accepted_by(CrawlOptions, locals()) | {"spider": spider if isinstance(spider, str) else None}
    own_spider = _spider_class(spider) if spider else None
    checked = options_to_crawl(db, options, reset)  # this rejects a bad option before a search spends any quota
    with ExitStack() as stack:
        # The other processes load their libraries while this one reads the seeds and loads Scrapy.
        if writer := WriterClient.for_crawl(checked):
            stack.callback(writer.close)
        if not checked.cluster:
            stack.enter_context(parser_pool.started_early(large=bool(writer)))
        all_seeds = read_seeds(seeds, url_column)
        # Imported here so that a plain crawl does not load the search and backlink sources.
        if query:
            from sitescape.api.search import search_seeds

            queries = [query] if isinstance(query, str) else query
            all_seeds += search_seeds(queries, db, source=source, delay=checked.delay, set=set)
        if hubs:
            from sitescape.api.backlinks import hub_seeds

            all_seeds += hub_seeds(db)
        from crawler.runner import run_spider
        from crawler.spiders.focused import FocusedSpider

        def watch(spider: FocusedSpider) -> None:
            if progress:
                progress(spider.session.frontier.budget.spent, spider.options.max_pages)

        run_spider(
            own_spider or FocusedSpider,
            watch,
            seeds=all_seeds,
            db=db,
            reset=reset,
            profiles=profiles,
            writer=writer,
            **options,
        )
    return status(db, "crawl")


def _spider_class(spider: "str | type[FocusedSpider]") -> "type[FocusedSpider]":
    from crawler.plugins import load_class
    from crawler.spiders.focused import FocusedSpider

    found = load_class("--spider", spider) if isinstance(spider, str) else spider
    if not (isinstance(found, type) and issubclass(found, FocusedSpider)):
        raise UserError(
            f"--spider {spider} is not a subclass of sitescape.FocusedSpider; run a plain spider with `scrapy` "
            'and ADDONS = {"sitescape.Addon": 500}'
        )
    return found
