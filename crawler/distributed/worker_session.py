"""A worker's session. It gives the spider the URLs of its batches, and collects the results to send back."""

import asyncio
import math
import sys
from dataclasses import dataclass, fields
from time import time
from typing import Any

from crawler.distributed.batches import BatchResult, DomainLease, count_urls, shifted
from crawler.distributed.worker_config import WorkerConfig
from crawler.downloader.politeness import DomainPoliteness
from crawler.frontier.budget import Budget
from crawler.frontier.frontier import Frontier
from crawler.frontier.timer import Timer
from crawler.options import CrawlOptions
from crawler.results import FetchOutcome, Result
from crawler.session.protocol import Engine
from pipelines.items import PageItem
from storage.crawl.frontier import Entry
from storage.web.boundaries import Boundaries

_IDLE_SECONDS = 60  # with no heartbeat from the store's machine, which has then been killed


@dataclass(slots=True)
class _LeasedPoliteness(DomainPoliteness):
    """The politeness middleware reads `send_at` last before each request, so none leaves after the lease expires."""

    expires: float = 0

    @property
    def send_at(self) -> float:
        at = super(_LeasedPoliteness, self).send_at  # `slots` remakes the class, which breaks the short form
        return at if max(at, time()) < self.expires else math.inf


class _ActiveBatch:
    """One batch, with a frontier of its own in memory. The store's machine has applied the budgets."""

    def __init__(self, leases: dict[str, DomainLease], options: CrawlOptions, expires: float) -> None:
        self.frontier = Frontier(
            lambda domain, n: leases[domain].entries[:n], Budget(sys.maxsize, sys.maxsize), options
        )
        for domain, lease in leases.items():
            self.frontier.adopt(domain, _LeasedPoliteness(**_values(lease.politeness), expires=expires))
            self.frontier.offer(domain)
        self.size = count_urls(leases)
        self.results: list[Result] = []
        self.done = asyncio.Event()


class WorkerSession:
    """A `Session` without a store."""

    def __init__(self, engine: Engine, config: WorkerConfig) -> None:
        self.options, self.fields, self.trusted_hosts = config.options, config.fields, config.trusted_hosts
        self.boundaries, self.script_hosts = Boundaries(config.boundaries), config.script_hosts
        self.witnesses, self.credentials = config.witnesses, config.credentials
        self._engine = engine
        self.last_heartbeat = time()
        self._stopping = False
        self._batches: list[_ActiveBatch] = []  # the oldest first
        self._by_domain: dict[str, _ActiveBatch] = {}
        self._has_capacity = asyncio.Event()
        self._timer = Timer(engine.wake)

    async def wait_for_capacity(self) -> None:
        """Wait until the spider has room for a request, and no URL is ready."""
        await self._has_capacity.wait()

    async def fetch(self, leases: dict[str, DomainLease], received_at: float, expires: float) -> BatchResult | None:
        """None if one of the domains is still here, with a batch that was given up while this worker hung."""
        if not self._by_domain.keys().isdisjoint(leases):
            return None
        batch = _ActiveBatch(leases, self.options, expires)
        self._batches.append(batch)
        self._by_domain |= dict.fromkeys(leases, batch)
        self._has_capacity.clear()
        self._engine.wake()
        await batch.done.wait()
        politeness = {domain: DomainPoliteness(**_values(self.politeness(domain))) for domain in leases}
        for domain in leases:
            del self._by_domain[domain]
        return BatchResult(
            batch.results, {domain: shifted(own, 0, 0) for domain, own in politeness.items()}, received_at
        )

    def pop(self) -> Entry | None:
        now, next_turn = time(), math.inf
        for batch in list(self._batches):
            if entry := batch.frontier.pop(now):
                self._has_capacity.clear()
                return entry
            next_turn = min(next_turn, turn := batch.frontier.next_turn(now))
            if turn == math.inf and len(batch.results) == len(batch.frontier.leases):
                self._end(batch)
        self._timer.set(next_turn, now)
        self._has_capacity.set()
        return None

    def finished(self) -> bool:
        return not self._batches and (self._stopping or time() - self.last_heartbeat > _IDLE_SECONDS)

    def stop(self) -> None:
        self._stopping = True
        if self._batches:
            self._engine.abort()
        self._engine.wake()

    def politeness(self, domain: str) -> DomainPoliteness:
        return self._by_domain[domain].frontier.politeness(domain)

    def release(self, entry: Entry) -> None:
        self._by_domain[entry.domain].frontier.release(entry)

    def is_unchanged(self, item: PageItem) -> bool:
        """A worker has no store to compare with."""
        return False

    def add_outcome(self, outcome: FetchOutcome) -> None:
        self._collect(outcome.entry, outcome)

    async def add_page(self, item: PageItem) -> None:
        assert item.entry
        self._collect(item.entry, item)

    async def close(
        self, *, interrupted: bool, error: Exception | None, closed_by: str | None = None
    ) -> Exception | None:
        self._timer.cancel()
        return error

    def _collect(self, entry: Entry, result: Result) -> None:
        batch = self._by_domain[entry.domain]
        batch.frontier.release(entry)
        batch.results.append(result)
        if len(batch.results) == batch.size:
            self._end(batch)
        self._engine.wake()

    def _end(self, batch: _ActiveBatch) -> None:
        self._batches.remove(batch)
        batch.done.set()


def _values(politeness: DomainPoliteness) -> dict[str, Any]:
    return {field.name: getattr(politeness, field.name) for field in fields(DomainPoliteness)}
