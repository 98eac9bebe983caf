"""The session of the process that holds the store. It opens a run, wires its parts together, and closes it."""

import asyncio
import logging
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import asdict
from time import time
from typing import TypeVar

from crawler.downloader.credentials import given_credentials
from crawler.downloader.outages import WITNESSES, NetworkDown
from crawler.downloader.politeness import DomainPoliteness
from crawler.frontier.budget import Budget
from crawler.frontier.frontier import Frontier
from crawler.options import SECRETS, CrawlOptions
from crawler.results import FetchOutcome, Submission
from crawler.seeds import Seed
from crawler.session.batcher import BATCH_RESULTS, WriteBatcher
from crawler.session.credentials import load_credentials
from crawler.session.dispatcher import Dispatcher
from crawler.session.fields import register_fields
from crawler.session.protocol import Engine, Writer
from crawler.session.review_watch import ReviewWatch
from crawler.session.time_limit import TimeLimit
from crawler.session.trusted_hosts import TrustedHosts
from crawler.writer_client import WriterClient
from pipelines.extraction.fields import parse_field
from pipelines.items import PageItem
from storage import runs, store
from storage.crawl import network, sites
from storage.crawl.frontier import Entry, Queue, load_pauses
from storage.crawl.rendering import script_hosts
from storage.errors import SitescapeError
from storage.store import StorePath
from storage.web.boundaries import Boundaries

log = logging.getLogger(__name__)

T = TypeVar("T")


class StoreSession:
    """With `seeds` it crawls. With None it follows no links: it stores items, and fetches the URLs given to `fetch`."""

    frontier_type = Frontier

    def __init__(
        self,
        engine: Engine,
        path: StorePath,
        command: str,
        options: CrawlOptions,
        seeds: Sequence[Seed] | None,
        *,
        amend: bool = False,
        writer: WriterClient | None = None,
    ) -> None:
        """With `writer`, that process writes the pages. Otherwise a thread of this one does."""
        self.engine, self.options = engine, options
        self.error: Exception | None = None
        new_fields = {spec: parse_field(spec) for spec in options.field}  # before the store is touched
        secrets = list(given_credentials(options))
        settings = {name: value for name, value in asdict(options).items() if name not in SECRETS}
        with ExitStack() as stack:
            self.db = stack.enter_context(store.writing(path, create=not amend and seeds != []))
            self.run = stack.enter_context(runs.recording(self.db, command, settings))
            self.fields = register_fields(self.db, new_fields)
            self.credentials = load_credentials(self.db, secrets, seeds or ())
            if options.login_domain:
                network.retry_blocked_domain(self.db, options.login_domain)
            network.retry_proxy_refusals(self.db)
            self.witnesses = network.answering_origins(self.db, WITNESSES, time())
            self.writer: Writer
            if writer and seeds is not None:
                self.writer = stack.enter_context(closing(writer))
                opening = writer.open(path, self.run.id, options, seeds)
            else:
                from crawler.recording.writer import CrawlWriter

                self.writer = own = CrawlWriter(self.db, self.run.id, options, seeds, amend=amend)
                opening = own.opening()
            self._reader = reader = stack.enter_context(closing(store.connect(path)))
            self._thread = stack.enter_context(ThreadPoolExecutor(1, "writer"))
            self._resources = stack.pop_all()
        self.boundaries = Boundaries(sites.boundaries(self.db))
        self.trusted_hosts = TrustedHosts.load(self.db, options)
        self.script_hosts = script_hosts(self.db)
        self.frontier = self._load_frontier(Queue(reader, opening.queue))
        max_leases = options.concurrency + 2 * BATCH_RESULTS
        self.dispatcher = Dispatcher(self.frontier, engine, max_leases)
        self.dispatcher.take_in([], opening)
        self.batcher = WriteBatcher(self.writer.commit, self._thread, self.dispatcher, self.fail)
        self._time_limit = TimeLimit(options.max_time, self.dispatcher, engine)
        self._review_watch = ReviewWatch(reader, self.batcher.commit_now)

    def pop(self) -> Entry | None:
        if not (entry := self.dispatcher.pop()):
            self.batcher.flush_if_due()
        return entry

    def finished(self) -> bool:
        return self.batcher.idle and self.dispatcher.finished()

    def politeness(self, domain: str) -> DomainPoliteness:
        return self.frontier.politeness(domain)

    def release(self, entry: Entry) -> None:
        self.frontier.release(entry)

    def is_unchanged(self, item: PageItem) -> bool:
        if not item.entry or item.entry.digest is None or item.status != 200 or item.content.error:
            return False
        if item.follow and item.entry.depth == 0:  # its robots.txt may name new sitemaps
            return False
        from crawler.session.unchanged import is_unchanged  # slow to import, and of no use to a first crawl

        return is_unchanged(self._reader, item.entry.id, item.payload, item.content_encoding)

    def add_outcome(self, outcome: FetchOutcome) -> None:
        self.add_results(outcome)

    def add_results(self, *results: Submission) -> None:
        """They are committed together."""
        self.batcher.add(*results)
        for outcome in results:
            if isinstance(outcome, FetchOutcome) and outcome.ours:
                self.frontier.restart_patience()
            elif isinstance(outcome, FetchOutcome) and outcome.halt:
                self.fail(NetworkDown(f"{outcome.halt}; nothing is lost: run the same command again to continue"))

    async def add_page(self, item: PageItem) -> None:
        await self.batcher.wait_for_room()
        self.batcher.add(item)

    def fetch(self, urls: Iterable[str]) -> None:
        """Fetch and store these pages, with the usual politeness."""
        self.batcher.add_urls(urls)

    async def write(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Run other work on the store, in one transaction and on the writer's thread."""

        def in_transaction() -> T:
            with store.transaction(self.db):
                return work(self.db)

        return await asyncio.get_running_loop().run_in_executor(self._thread, in_transaction)

    def fail(self, error: Exception) -> None:
        """End the run. The first error is the one reported."""
        if not self.error:
            self.error = _with_advice(error)
            self.engine.abort()

    async def close(
        self, *, interrupted: bool, error: Exception | None, closed_by: str | None = None
    ) -> Exception | None:
        self._time_limit.cancel()
        self._review_watch.cancel()
        await self.batcher.drain()
        self.dispatcher.timer.cancel()
        self.error = self.error or error
        with self._resources:
            try:
                if self._time_limit.stop_reason:  # the round stays unfinished, so that a refresh continues
                    self.run.stop_reason, interrupted = self._time_limit.stop_reason, False
                elif closed_by:
                    self.run.stop_reason, interrupted = f"{closed_by}; repeat the command to continue", False
                elif not self.error and not interrupted:
                    self.run.stop_reason = self.writer.finish(
                        self.frontier.deferred(time()), self.dispatcher.stop_reason
                    )
            except (sqlite3.OperationalError, SitescapeError) as failure:
                self.error = _with_advice(failure)
            if self.error:
                self.run.status = "interrupted" if isinstance(self.error, NetworkDown) else "failed"
                self.run.stop_reason = str(self.error)
            elif interrupted:
                self.run.status, self.run.stop_reason = "interrupted", "stopped by the user"
        log.info("Stopped: %s", self.run.stop_reason)
        return self.error

    def _load_frontier(self, queue: Queue) -> Frontier:
        budget = Budget(self.options.max_pages, self.options.max_site_pages)
        frontier = self.frontier_type(queue.best, budget, self.options)
        for domain, until, reason in load_pauses(self.db, time()):
            frontier.politeness(domain).pause(until, reason)
        return frontier


def _with_advice(error: Exception) -> Exception:
    if isinstance(error, sqlite3.OperationalError):
        advice = "nothing stored is lost: make room if the disk is full, and run the same command again"
        return SitescapeError(f"the store cannot be written ({error}); {advice}")
    return error
