"""Hit counts. The spider fetches no pages, and every count is stored as it comes."""

import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from crawler.sources.asking import Tally, explained
from crawler.sources.line import SourceError
from crawler.sources.query import Query
from crawler.sources.source import Source
from crawler.spiders.inquiring import InquiringSpider
from storage import searches

_LARGEST = 2**63


class CountSpider(InquiringSpider):
    """For the library alone, so it has no name under which `scrapy crawl` would find it."""

    job, unit = "count", "count"

    def __init__(self, queries: Sequence[Query] = (), **options: Any) -> None:
        self.name = "counts"
        super().__init__(**options)
        self._queries = {str(query): query for query in queries}
        self.counts: dict[str, dict[str, int]] = defaultdict(dict)  # by source and query

    async def work(self) -> None:
        await self.ask_all(list(self._queries))
        self.require_an_answer()

    def open_subjects(self, db: sqlite3.Connection, source: Source, subjects: Sequence[str], tally: Tally) -> list[str]:
        cached = {} if self.options.refresh else searches.counts(db, source.name, source.address)
        known = self.counts[source.name] = {subject: cached[subject] for subject in subjects if subject in cached}
        tally.asked = tally.answered = tally.found = len(known)
        return [subject for subject in subjects if subject not in known]

    async def inquire(self, source: Source, subject: str) -> tuple[int, SourceError | None]:
        try:
            hits, exact = await source.count(self._queries[subject]) or (None, False)
        except Exception as error:
            return 0, explained(source, error)
        if type(hits) is not int or not 0 <= hits < _LARGEST:
            return 0, None
        await self.session.write(
            lambda db: searches.keep_count(db, source.name, source.address, subject, hits, bool(exact))
        )
        self.counts[source.name][subject] = hits
        return 1, None

    def conclude(self, db: sqlite3.Connection) -> str:
        return "; ".join(str(tally) for tally in self.tallies if tally.asked)
