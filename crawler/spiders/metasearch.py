"""`scrapy crawl metasearch -a seeds=QUERY -a db=FILE`: query the search sources, fuse their results and fetch them."""

import logging
import os
import sqlite3
from itertools import count
from pathlib import Path
from typing import Any

from crawler.session.store_session import StoreSession
from crawler.sources.base import Hit, Source
from crawler.sources.client import SourceError
from crawler.sources.query import Query
from crawler.sources.query_runner import collect_items, one_line
from crawler.sources.rank_fusion import Fused, fuse
from crawler.spiders.source_spider import SourceSpider
from storage.crawl.verdicts import PAGE
from storage.errors import UserError
from storage.files.cells import read_text
from storage.files.table_source import MemoryTable, Table, table_source
from storage.files.tables import Column, read_table
from storage.formatting import pluralize
from storage.sources import query_log, searches
from storage.sources.redirect_targets import RedirectTarget, redirect_targets
from storage.sources.searches import FETCHED, NOT_FETCHED, Ranked, Result
from storage.web.urls import from_typed, host_of, key_of

log = logging.getLogger(__name__)

Queries = Table  # a string that names no file holds one query per line

MAX_RESULTS = 50
_TITLE_LENGTH, _SNIPPET_LENGTH = 300, 1000  # characters
_QUERY_COLUMN = Column("query", ("queries", "search", "search term", "search terms", "keyword", "keywords"))


class MetaSearchSpider(SourceSpider):
    """`seeds` are the queries: text with one per line, a list, a file, a list of dicts or a DataFrame.

    With `for_crawl` the results will seed a crawl, so no page is fetched and stored results are reused.
    """

    name = "metasearch"
    job, unit = "search", "result"

    def __init__(
        self, seeds: Queries = (), max_results: int | str | None = None, for_crawl: bool = False, **options: Any
    ) -> None:
        super().__init__(max_results=MAX_RESULTS if max_results is None else max_results, **options)
        self.seeds, self._for_crawl = seeds, for_crawl

    def new_session(self) -> StoreSession:
        self.queries = read_queries(self.seeds)
        return super().new_session()

    def completed_subjects(self, db: sqlite3.Connection, source: Source) -> dict[str, int]:
        if self._for_crawl:
            return query_log.answered_since(db, self.job, source.name, 0)
        return super().completed_subjects(db, source)

    async def run_job(self) -> None:
        await self.query_all(list(self.queries))
        self.raise_if_all_failed()
        if not self._for_crawl:
            results = await self.session.write(self._fuse)
            to_fetch = [result for result in results if self.options.refresh or not result.page_id]
            urls = dict.fromkeys(result.url for result in sorted(to_fetch, key=lambda result: result.rank))
            unfetched = {source.unfetched_host for source in self.sources}
            self.fetch([url for url in urls if host_of(url) not in unfetched])

    async def run_query(self, source: Source, subject: str) -> tuple[int, SourceError | None]:
        hits, ranks = dict[str, Ranked](), count(1)

        def keep(hit: Hit) -> None:
            rank = next(ranks)
            title, snippet = one_line(hit.title, _TITLE_LENGTH), one_line(hit.snippet, _SNIPPET_LENGTH)
            for address in (hit.official_url, hit.url):
                if isinstance(address, str) and (url := from_typed(address)):
                    hits.setdefault(key_of(url), Ranked(source.name, key_of(url), url, rank, title, snippet))

        def write(db: sqlite3.Connection) -> None:
            searches.save_hits(db, subject, source.name, list(hits.values()), complete=not failure)
            self.log_query(db, source, subject, len(hits), failure)

        failure = await collect_items(source, lambda: source.search(self.queries[subject]), keep)
        await self.session.write(write)
        return len(hits), failure

    def finalize(self, db: sqlite3.Connection) -> str:
        self.results = self._fuse(db)
        stored = sum(result.outcome == FETCHED for result in self.results)
        if self._for_crawl:  # ignore redirects found since, so that a resumed crawl gets the same seeds
            self.results = [
                result for query in self.queries for result in _results(query, searches.hits(db, query), {})
            ]
        return f"{pluralize(len(self.results), 'result')}, {stored:,} stored"

    def _fuse(self, db: sqlite3.Connection) -> list[Result]:
        all_results = []
        for query in self.queries:
            hits = searches.hits(db, query)
            results = _results(query, hits, redirect_targets(db, {hit.key for hit in hits}))
            searches.save_results(db, query, results)
            all_results += results
        return all_results


def read_queries(given: Queries) -> dict[str, Query]:
    """The parsed queries, keyed by their text as typed."""
    texts = [one_line(text, len(text)) for text in _query_texts(given)]
    queries = {text: Query.parse(text) for text in texts if text}
    if not queries:
        raise UserError("there is no query; give some words to search for")
    for text, query in queries.items():
        if str(query) != text:
            log.warning("%r is searched for as plain words: %s", text, query)
    return queries


def _query_texts(given: Queries) -> list[str]:
    if isinstance(given, str) and not os.path.isfile(given):  # noqa: PTH113
        return given.splitlines()
    table = table_source(given)
    if isinstance(table, MemoryTable) and table.header is None:
        return [str(text) for (text,) in table.rows]
    if isinstance(table, Path) and table.suffix.lower() == ".txt":  # not read as CSV: quotation marks make phrases
        return [line for line in read_text(table).splitlines() if not line.startswith("# ")]
    return [row["query"] for row in read_table(table, [_QUERY_COLUMN], plain_list=True)]


def _results(query: str, hits: list[Ranked], targets: dict[str, RedirectTarget]) -> list[Result]:
    """URLs that are known to redirect to one page count as that page."""
    pages = {key: target.end_key for key, target in targets.items() if target.verdict == PAGE}
    fused = fuse(hits, lambda key: pages.get(key, key))
    return [_result(query, rank, page, targets) for rank, page in enumerate(fused, 1)]


def _result(query: str, rank: int, page: Fused, targets: dict[str, RedirectTarget]) -> Result:
    votes = page.votes
    fetched = (vote for vote in votes if vote.key in targets and targets[vote.key].verdict == PAGE)
    best = next(fetched, votes[0])
    title, snippet = next((v.title for v in votes if v.title), ""), next((v.snippet for v in votes if v.snippet), "")
    result = Result(query, rank, best.url, page.score, ",".join(vote.source for vote in votes), title, snippet)
    if not (target := targets.get(best.key)):
        return result
    if not target.verdict:
        return result._replace(outcome=target.fetch_error or NOT_FETCHED)
    outcome = FETCHED if target.verdict == PAGE else target.verdict_reason or target.verdict
    return result._replace(url=target.url, outcome=outcome, page_id=target.end_id)
