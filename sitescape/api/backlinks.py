"""Collecting, verifying and importing backlinks."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from crawler.options import CrawlOptions
from crawler.runner import run_spider
from crawler.seeds import Seed
from crawler.sources.backlink_exports import BacklinkExport
from crawler.sources.query_runner import SourceStats
from crawler.spiders.backlinks import BacklinkSpider
from crawler.stock.given import GivenSettings
from sitescape.api.arguments import accepted_by
from sitescape.api.progress import Progress
from sitescape.api.seed_selection import seeds_from_hubs
from storage import runs, store
from storage.errors import UserError
from storage.files.table_source import Table, table_source
from storage.sources import backlinks as stored
from storage.sources.backlinks import PER_SITE, ImportStats, TargetSummary
from storage.sources.site_resolver import SiteResolver
from storage.store import DEFAULT_PATH, StorePath


class VerifiedBacklink(NamedTuple):
    target_site: str
    url: str
    anchor: str
    sources: str


@dataclass(frozen=True)
class BacklinksResult:
    verified: list[VerifiedBacklink]
    targets: list[TargetSummary]
    sources: list[SourceStats]  # what each source returned, or why it failed


class BacklinkImport(NamedTuple):
    stats: ImportStats
    dropped: dict[str, int]  # the number of unusable rows, by reason


def backlinks(
    sites: Table = (),
    db: StorePath = DEFAULT_PATH,
    *,
    source: str | Sequence[str] = (),
    max_results: int | None = None,
    per_site: int = PER_SITE,
    graph: StorePath | None = None,
    max_pages: int = CrawlOptions.max_pages,
    delay: float | None = None,
    concurrency: int = CrawlOptions.concurrency,
    site_concurrency: int | None = None,
    patience: float = CrawlOptions.patience,
    refresh: bool = CrawlOptions.refresh,
    field: str | Sequence[str] = CrawlOptions.field,
    pipeline: str | Sequence[str] = CrawlOptions.pipeline,
    set: GivenSettings = CrawlOptions.set,
    progress: Progress | None = None,
) -> BacklinksResult:
    """Query the sources for pages that link to `sites`, then fetch each to verify it. Raises if every source fails.

    `sites` is a domain, a list of them, or a table of seeds; by default, the store's seeds and earlier targets.
    `sitescape backlinks --help` describes the options.

    >>> found = sitescape.backlinks("voltnook.example", source="store", delay=0)
    >>> {link.target_site for link in found.verified}
    {'voltnook.example'}
    """
    options = accepted_by(CrawlOptions, locals())
    options |= {"source": source, "max_results": max_results, "per_site": per_site, "graph": graph}
    spider = run_spider(BacklinkSpider, lambda spider: spider.report_progress(progress), seeds=sites, db=db, **options)
    with store.reading(db) as connection:
        verified = [VerifiedBacklink(*row) for row in stored.verified(connection, spider.targets)]
    return BacklinksResult(verified, spider.summaries, spider.source_stats)


def import_backlinks(
    file: Table,
    db: StorePath = DEFAULT_PATH,
    *,
    target: str | None = None,
    per_site: int = PER_SITE,
    url_column: str | None = None,
    target_column: str | None = None,
) -> BacklinkImport:
    """Store the rows of a backlink export as candidates for `backlinks` to verify, in one transaction.

    `target` is the linked site, for rows that name none.

    >>> rows = [{"url": "http://voltnook.example/", "target": "sunwhistle.example"}]
    >>> sitescape.import_backlinks(rows, "market.db").stats.new
    1
    """
    if per_site < 1:
        raise UserError(f"per_site must be 1 or more, not {per_site}")
    table = table_source(file)
    export, settings = (
        BacklinkExport(table, target, url_column, target_column),
        {"file": str(table), "per_site": per_site},
    )
    with store.writing(db) as connection, runs.recording(connection, "import backlinks", settings) as run:
        reports = export.reports(SiteResolver(connection))
        with store.transaction(connection):
            return BacklinkImport(stored.add(connection, reports, "import", run.id, per_site), export.dropped)


def hub_seeds(db: StorePath = DEFAULT_PATH) -> list[Seed]:
    """Verified backlink pages that also link elsewhere, as seeds for `crawl`: they lead to the targets' peers."""
    with store.reading(db) as connection:
        return seeds_from_hubs(stored.hubs(connection))
