"""Meta-search."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from crawler.options import CrawlOptions
from crawler.runner import run_spider
from crawler.seeds import Seed
from crawler.sources.query_runner import SourceStats
from crawler.spiders.metasearch import MetaSearchSpider
from crawler.stock.given import GivenSettings, of_requests
from sitescape.api import hit_counts
from sitescape.api.arguments import accepted_by
from sitescape.api.progress import Progress
from sitescape.api.seed_selection import seeds_from_results, write_seeds
from storage.errors import UserError
from storage.files.output import check_writable, file_extension
from storage.files.table_source import Table
from storage.sources.searches import Result
from storage.store import DEFAULT_PATH, StorePath

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SearchResult:
    results: list[Result]  # by query, then by fused rank; empty with `count`
    sources: list[SourceStats]  # what each source returned, or why it failed
    counts: Sequence[hit_counts.HitCount] = ()  # only with `count`
    seeds_written: int = 0  # only with `out`


def search(
    queries: Table,
    db: StorePath = DEFAULT_PATH,
    *,
    source: str | Sequence[str] = (),
    max_results: int | None = None,
    count: bool = False,
    out: StorePath | None = None,
    max_pages: int = CrawlOptions.max_pages,
    max_site_pages: int = CrawlOptions.max_site_pages,
    delay: float | None = None,
    concurrency: int = CrawlOptions.concurrency,
    site_concurrency: int | None = None,
    patience: float = CrawlOptions.patience,
    refresh: bool = CrawlOptions.refresh,
    field: str | Sequence[str] = CrawlOptions.field,
    pipeline: str | Sequence[str] = CrawlOptions.pipeline,
    set: GivenSettings = CrawlOptions.set,
    progress: Progress | None = None,
) -> SearchResult:
    """Query the search sources, fuse their rankings and fetch the pages. Raises if every source fails.

    `queries` is one query, a list of them, or a table with the column `query`. `out` is a seed file to write.
    With `count` it returns hit counts and fetches nothing. `sitescape search --help` describes the other options.

    >>> found = sitescape.search("grid batteries", "market.db", source="searxng", max_results=2, delay=0)
    >>> [(result.rank, result.outcome) for result in found.results]
    [(1, 'fetched'), (2, 'fetched')]
    >>> sitescape.search("no such words anywhere", count=True, source="store").counts
    [HitCount(query='no such words anywhere', source='store', hits=0)]
    """
    options = accepted_by(CrawlOptions, locals())
    options |= {"source": source, "max_results": max_results}
    if count and out:
        raise UserError("--count returns no results to write as seeds; leave out --count or --out")
    if count:
        counts, sources = hit_counts.count(queries, db, **options)
        return SearchResult([], sources, counts)
    if out:
        file_extension(Path(out), (".csv", ".xlsx"))
        check_writable(Path(out))
    spider = run_spider(
        MetaSearchSpider, lambda spider: spider.report_progress(progress), seeds=queries, db=db, **options
    )
    written = write_seeds(spider.results, Path(out)) if out else 0
    return SearchResult(spider.results, spider.source_stats, seeds_written=written)


def search_seeds(
    queries: Table,
    db: StorePath = DEFAULT_PATH,
    *,
    source: str | Sequence[str] = (),
    delay: float | None = None,
    set: GivenSettings = CrawlOptions.set,
) -> list[Seed]:
    """The best results as seeds for `crawl`, which fetches them.

    A source that has answered a query before is not queried again, so a resumed crawl keeps its seeds.
    """
    spider = run_spider(
        MetaSearchSpider, seeds=queries, db=db, for_crawl=True, set=of_requests(set), source=source, delay=delay
    )
    for stats in spider.source_stats:
        if stats.asked:
            log.warning("%s", stats)
    if seeds := seeds_from_results(spider.results):
        return seeds
    raise UserError("the search found no page to start from; try other words, or give a seed file")
