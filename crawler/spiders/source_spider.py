"""The base of spiders that query sources: source selection, concurrent querying and resuming."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable, Sequence
from pathlib import Path
from typing import Any, ClassVar

from scrapy.exceptions import CloseSpider

from crawler.options import CrawlOptions
from crawler.remembered import options_to_fetch
from crawler.session.store_session import StoreSession
from crawler.sources.base import Source, SourceOptions
from crawler.sources.client import RateLimitedClient, SourceError
from crawler.sources.query_runner import SourceStats, run_queries
from crawler.sources.registry import select_sources, source_names
from crawler.spiders.base import SessionSpider
from storage import state
from storage.errors import SitescapeError, UserError
from storage.sources import query_log


class AllSourcesFailed(SitescapeError):
    def __init__(self, source_stats: list[SourceStats]) -> None:
        super().__init__("\n".join(["no source answered", *map(str, source_stats)]))
        self.source_stats = source_stats


class SourceSpider(SessionSpider[StoreSession]):
    """Takes `source`, a list of names, and `max_results` for each source and subject."""

    job: ClassVar[str]  # the method of `Source` that it calls
    unit: ClassVar[str]
    graph: Path | None = None

    def __init__(self, source: str | Sequence[str] = (), max_results: int | str | None = None, **options: Any) -> None:
        super().__init__(**options)
        self.names, self._max_results = source_names(source), max_results
        self.source_stats: list[SourceStats] = []
        self._pages_queued = 0

    async def run_job(self) -> None:
        """Query the sources, and queue the pages to fetch."""
        raise NotImplementedError

    async def run_query(self, source: Source, subject: str) -> tuple[int, SourceError | None]:
        """Query one source for one subject and store the items. Returns their number, and the error if any."""
        raise NotImplementedError

    def finalize(self, db: sqlite3.Connection) -> str:
        """Called in the store's thread after the pages are fetched. Returns the run's stop reason."""
        raise NotImplementedError

    def read_options(self, given: dict[str, Any]) -> CrawlOptions:
        return options_to_fetch(self.db, given)

    def new_session(self) -> StoreSession:
        run_options = SourceOptions(positive_int("max_results", self._max_results), self.options.delay, self.graph)
        download = self.crawler.engine.download_async
        self.sources, self._skipped = select_sources(
            self.job,
            self.names,
            lambda source_class: source_class(RateLimitedClient(download, self.options.patience), run_options),
        )
        return StoreSession(self.engine, self.db, self.job, self.options, None)

    async def start(self) -> AsyncIterator[Any]:
        try:
            await self.run_job()
        except Exception as error:  # Scrapy would log it and report success
            self.error = error
            raise CloseSpider(str(error), error=True) from None
        return
        yield

    async def finish(self, reason: str) -> None:
        if hasattr(self, "session"):
            await self.session.batcher.drain()
            try:
                if not self.session.error:
                    self.session.dispatcher.stop_reason = await self.session.write(self._save_and_finalize)
            except Exception as error:
                self.error = self.error or error
            for stats in self.source_stats:
                self.logger.info("%s", stats)
        await super().finish(reason)

    async def query_all(self, subjects: Sequence[str]) -> None:
        """Query the sources concurrently, each at its own rate."""
        source_stats = [SourceStats(source.name, self.unit) for source in self.sources]
        self.source_stats += source_stats + [
            SourceStats(name, self.unit, problem=reason) for name, reason in self._skipped.items()
        ]
        await asyncio.gather(
            *(self._query_source(s, subjects, stats) for s, stats in zip(self.sources, source_stats, strict=True))
        )

    def fetch(self, urls: Sequence[str]) -> None:
        """Queue the first URLs, up to the page budget."""
        self._pages_queued = min(len(urls), self.options.max_pages)
        self.session.fetch(urls[: self._pages_queued])

    def report_progress(self, progress: Callable[[int, int], None] | None) -> None:
        if progress and self._pages_queued:
            progress(self.session.frontier.budget.spent, self._pages_queued)

    def raise_if_all_failed(self) -> None:
        asked = [stats for stats in self.source_stats if stats.asked]
        if asked and all(stats.failed for stats in asked) and not any(stats.found for stats in self.source_stats):
            raise AllSourcesFailed(self.source_stats)

    def completed_subjects(self, db: sqlite3.Connection, source: Source) -> dict[str, int]:
        """Item counts of the subjects to skip. By default, those that an interrupted run completed."""
        return query_log.answered_since(db, self.job, source.name, query_log.last_ended_run(db, self.job))

    def log_query(
        self, db: sqlite3.Connection, source: Source, subject: str, found: int, error: SourceError | None
    ) -> None:
        query_log.record(db, self.job, source.name, subject, self.session.run.id, found, str(error) if error else None)

    async def _query_source(self, source: Source, subjects: Sequence[str], stats: SourceStats) -> None:
        unanswered = await self.session.write(lambda db: self._pending_subjects(db, source, subjects, stats))
        await run_queries(source, unanswered, self.run_query, stats)

    def _pending_subjects(
        self, db: sqlite3.Connection, source: Source, subjects: Sequence[str], stats: SourceStats
    ) -> list[str]:
        """The subjects to query, least recently queried first, so that a quota or a bad query starves none."""
        source.service_client.restore(*state.load(db, _client_state_name(source), (0.0, ())))
        answered = {} if self.options.refresh else self.completed_subjects(db, source)
        found = [answered[subject] for subject in subjects if subject in answered]
        stats.asked, stats.answered, stats.found = len(found), len(found), sum(found)
        last = query_log.last_queried(db, self.job, source.name)
        return sorted((subject for subject in subjects if subject not in answered), key=lambda s: last.get(s, 0))

    def _save_and_finalize(self, db: sqlite3.Connection) -> str:
        for source in self.sources:
            if source.service_client.used:
                state.save(db, _client_state_name(source), source.service_client.saved_state(source.rates))
        return self.finalize(db)


def _client_state_name(source: Source) -> str:
    """The `state` key under which a service's rate limit persists. Requests with an API key have their own quota."""
    suffix = " with a key" if source.key else ""
    return f"line to {source.name} at {source.address}{suffix}"


def positive_int(name: str, value: int | str | None) -> int | None:
    """Parse a positive integer argument, which `scrapy crawl -a` passes as text."""
    if value is not None and not (str(value).isdecimal() and int(value) > 0):
        raise UserError(f"{name} must be a whole number above 0, not {value!r}")
    return None if value is None else int(value)
