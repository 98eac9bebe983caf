"""`scrapy crawl backlinks -a seeds=SITE -a db=FILE`: collect backlinks, fetch their pages and verify them."""

import os
import re
import sqlite3
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

from crawler.seeds import URL_COLUMN, read_seeds
from crawler.session.store_session import StoreSession
from crawler.sources.base import Backlink, Source
from crawler.sources.client import SourceError
from crawler.sources.query_runner import SourceStats, collect_items
from crawler.sources.registry import STORE
from crawler.sources.services.commoncrawl import CommonCrawl
from crawler.sources.verification import verdict_on_post, verify
from crawler.spiders.source_spider import SourceSpider, positive_int
from storage import store
from storage.errors import UserError
from storage.files.addresses import split_addresses
from storage.files.cells import is_table_path
from storage.files.table_source import DataFrame, MemoryTable, Table, table_source
from storage.files.tables import read_table, skip_row
from storage.formatting import pluralize
from storage.sources import backlinks
from storage.sources.backlinks import PER_SITE, VERIFIED, ReportedLink, Verdict
from storage.sources.site_resolver import SiteResolver
from storage.web.urls import from_typed

Sites = Table  # a string that names no file holds sites separated by spaces or commas


class BacklinkSpider(SourceSpider):
    """`seeds` are the target sites: text, a list, a seed file, a list of dicts or a DataFrame.

    They default to the store's seeds and earlier targets.
    """

    name = "backlinks"
    job, unit = "backlinks", "page"

    def __init__(
        self,
        seeds: Sites = (),
        per_site: int | str = PER_SITE,
        graph: str | os.PathLike[str] | None = None,
        **options: Any,
    ) -> None:
        options = {"max_site_pages": 10**9, **options}  # `per_site` is the limit here, applied per target
        super().__init__(**options)
        self.seeds, self._per_site, self.graph = seeds, per_site, Path(graph) if graph else None
        if graph and self.names and CommonCrawl.name not in self.names:
            self.names.append(CommonCrawl.name)
        self.targets: list[str] = []
        self._store_stats = SourceStats(STORE, self.unit) if STORE in self.names or not self.names else None

    def new_session(self) -> StoreSession:
        self.per_site = positive_int("per_site", self._per_site) or PER_SITE
        self._target_urls = _read_sites(self.seeds) or self._default_targets()
        return super().new_session()

    async def run_job(self) -> None:
        await self.session.write(self._resolve_targets)
        await self.query_all(self.targets)
        self.raise_if_all_failed()
        self.fetch(await self.session.write(self._urls_to_fetch))

    async def run_query(self, source: Source, subject: str) -> tuple[int, SourceError | None]:
        reports: dict[str, ReportedLink] = {}
        posts: dict[tuple[str, str], Verdict] = {}  # by site and key

        def keep(link: Backlink) -> None:
            report = self._resolver.report(subject, link.url) if isinstance(link.url, str) else None
            links_to_subject = not link.target_url or self._resolver.site(link.target_url) == subject
            if not report or not links_to_subject or report.site == subject or report.key in reports:
                return
            if link.html is not None:
                verdict = verdict_on_post(report.url, link.html, subject, self._resolver)
                posts[report.site, report.key] = verdict
                if verdict.state != VERIFIED:  # not added, but it corrects an earlier report
                    return
            reports[report.key] = report

        def write(db: sqlite3.Connection) -> None:
            backlinks.add(db, reports.values(), source.name, self.session.run.id, self.per_site)
            backlinks.save_verdicts(db, subject, ((*page, verdict) for page, verdict in posts.items()))
            self.log_query(db, source, subject, len(reports), failure)

        failure = await collect_items(source, lambda: source.backlinks(subject), keep)
        await self.session.write(write)
        return len(reports), failure

    def finalize(self, db: sqlite3.Connection) -> str:
        """A page fetched for one target may link to another, so the store's own links are read once more."""
        for target in self.targets:
            verify(db, target)
            if self._store_stats:
                self._add_stored_links(db, target)
        self.summaries = [backlinks.target_summary(db, target) for target in self.targets]
        verified, waiting = sum(s.verified for s in self.summaries), sum(s.candidates for s in self.summaries)
        return f"{pluralize(verified, 'verified backlink')}, {pluralize(waiting, 'unchecked candidate')}"

    def _resolve_targets(self, db: sqlite3.Connection) -> None:
        self._resolver = SiteResolver(db)
        self.targets = list(dict.fromkeys(map(self._resolver.require_site, self._target_urls)))
        backlinks.apply_site_merges(db)
        if self._store_stats:
            self.source_stats.append(self._store_stats)
            for target in self.targets:
                self._add_stored_links(db, target)
                self._store_stats.found += backlinks.target_summary(db, target).pages

    def _add_stored_links(self, db: sqlite3.Connection, target: str) -> None:
        if reports := backlinks.stored_links(db, target):
            backlinks.add(db, reports, STORE, self.session.run.id, self.per_site)
            verify(db, target)

    def _urls_to_fetch(self, db: sqlite3.Connection) -> list[str]:
        """Interleave the targets' URLs, so that they share the page budget evenly."""
        budget, lists = self.options.max_pages, []
        for target in self.targets:
            verify(db, target)
            lists.append(backlinks.unchecked(db, target, budget, refresh=self.options.refresh))
        return list(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*lists)))))

    def _default_targets(self) -> list[str]:
        if Path(self.db).exists():
            with store.reading(self.db) as db:
                if targets := backlinks.default_targets(db):
                    return targets
        raise UserError("name a site, such as example.com: the store has no seeds or imported backlinks")


def _read_sites(given: Sites) -> list[str]:
    """The sites' URLs. In a plain list, each item is a site or a seed file."""
    if isinstance(given, str | os.PathLike):
        is_text = isinstance(given, str) and not os.path.isfile(given)  # noqa: PTH113
        given = re.findall(r"[^\s,]+", str(given)) if is_text else [os.fspath(given)]
    elif isinstance(given, Iterable) and not isinstance(given, DataFrame):
        given = list[Any](os.fspath(item) if isinstance(item, os.PathLike) else item for item in given)
    table = table_source(given)
    assert isinstance(table, MemoryTable)
    if table.header is not None:
        if urls := list(_urls_in(table)):
            return urls
        raise UserError(f"{table} holds no web address")
    items = [str(item) for (item,) in table.rows]
    return [seed.url for item in items for seed in read_seeds(Path(item) if is_table_path(item) else [item])]


def _urls_in(table: MemoryTable) -> Iterator[str]:
    for row in read_table(table, [URL_COLUMN], plain_list=True):
        if addresses := split_addresses(row["url"]):
            yield from filter(None, map(from_typed, addresses))
        else:
            skip_row(table, row, f"{row['url'][:80]!r} is not a web address")
