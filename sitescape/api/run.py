"""Crawl, map and report in one call."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from crawler.options import REMEMBERED, CrawlOptions
from crawler.seeds import Seeds
from crawler.stock.given import GivenSettings
from mining.map.options import MAP_DEFAULTS, MapOptions
from sitescape.api.arguments import accepted_by
from sitescape.api.crawl import crawl
from sitescape.api.progress import Progress
from sitescape.api.report import DEFAULT_REPORT, InlineReport, report
from sitescape.explorer.report import check_report_path
from storage import options as stored
from storage.reports.status import Status
from storage.store import DEFAULT_PATH, StorePath

if TYPE_CHECKING:
    from crawler.spiders.focused import FocusedSpider
    from sitescape.api.map import StoredMap


@dataclass(frozen=True)
class RunResult:
    crawl: Status
    map: "StoredMap"
    report: InlineReport

    def _repr_html_(self) -> str:
        return self.report._repr_html_()


def run(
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
    clusters: int | Sequence[int] | None = None,
    method: str | None = None,
    layout: str | None = None,
    alpha: float | None = None,
    beta: float | None = None,
    classes: str | None = None,
    min_relevance: float | None = None,
    label_language: str | None = None,
    fresh: bool = False,
    random_state: int | None = None,
    reset: str | Sequence[str] = (),
    out: StorePath = DEFAULT_REPORT,
    title: str | None = None,
    columns: str | Sequence[str] = (),
    progress: Progress | None = None,
    on_crawled: Callable[[Status], None] | None = None,
) -> RunResult:
    """Call `crawl`, `map` and `report` in turn, each with its own options, and return their three results.

    `on_crawled` receives the crawl's status before the map is computed.

    >>> result = sitescape.run("seeds.csv", "market.db", max_pages=40, delay=0, clusters=3, out="market.html")
    >>> result.crawl.status, len(result.map.clusters), result.report.path.name
    ('done', 3, 'market.html')
    """
    arguments = dict(locals())
    # Mistakes are found before the crawl, which may take hours.
    check_report_path(Path(out))
    forgotten = stored.names_to_reset(reset, REMEMBERED | MAP_DEFAULTS)
    map_reset = [name for name in forgotten if name in MAP_DEFAULTS]
    MapOptions.combine(arguments, stored.read(db, stored.MAP), map_reset)
    status = crawl(**accepted_by(crawl, arguments | {"reset": [name for name in forgotten if name in REMEMBERED]}))
    if on_crawled:
        on_crawled(status)
    from sitescape.api.map import map_store  # after the crawl, so that its libraries do not add to the crawl's memory

    mapped = map_store(**accepted_by(map_store, arguments | {"reset": map_reset}))
    return RunResult(status, mapped, report(out, db, title=title, columns=columns))
