"""The session of the machine that holds the store. Its own spider gets no URL: they all go to the cluster."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from time import time
from typing import Any

from crawler.distributed.batches import SENDING_SECONDS, Batch, assume_request, count_urls
from crawler.distributed.connection import Connection
from crawler.distributed.leasing import LeasingFrontier, in_batches
from crawler.distributed.worker_config import WorkerConfig, pipeline_files, proxy_variables
from crawler.downloader.http import user_agent
from crawler.options import CrawlOptions
from crawler.results import Result
from crawler.seeds import Seed
from crawler.session.protocol import Engine
from crawler.session.store_session import StoreSession
from crawler.writer_client import WriterClient
from pipelines.items import PageItem
from storage.crawl import sites
from storage.store import StorePath

_ROUND_SECONDS = 0.02  # between two rounds of leasing, so that domains that are ready together share a task
# In units of all workers' concurrency:
_MAX_RECENT = 2  # URLs leased a moment ago; each worker has its next batch at hand
_MAX_IN_FLIGHT = 8  # with those of older batches, which mostly wait for one slow page


class ClusterSession(StoreSession):
    frontier_type = LeasingFrontier
    frontier: LeasingFrontier

    def __init__(
        self,
        engine: Engine,
        path: StorePath,
        options: CrawlOptions,
        given: Sequence[Seed],
        writer: WriterClient | None = None,
    ) -> None:
        files = pipeline_files(options)
        super().__init__(engine, path, "crawl", options, given, writer=writer)
        self.scraped: Callable[[PageItem], Awaitable[object]] | None = None  # called for each page that comes back
        prefixes = sites.boundaries(self.db)
        config = WorkerConfig(
            options,
            self.fields,
            prefixes,
            self.trusted_hosts,
            files,
            proxy_variables(),
            user_agent(),
            self.witnesses,
            self.credentials,
            script_hosts=self.script_hosts,
        )
        self._cluster = Connection(options.cluster or "", config, self._spawn, engine.wake)
        self._tasks: set[asyncio.Task[None]] = set()
        self._in_flight: dict[int, tuple[float, int]] = {}  # for each batch, when it left and with how many URLs
        # If the run before was killed, its workers may still be sending.
        self._next_round = time() + SENDING_SECONDS + options.delay if self.run.id > 1 else 0.0
        self._spawn(self._cluster.monitor())

    def pop(self) -> None:
        now = time()
        if now < self._next_round:
            self.dispatcher.timer.set(self._next_round, now)
            return
        size = math.ceil(self.options.concurrency / 2)
        room = self._free_capacity(now) // size * size  # whole batches, since a task costs as much as several pages
        if room <= 0:
            return
        leases = self.frontier.lease_domains(now, room)
        pages = count_urls(leases)
        if pages < room:  # idle workers share what there is, and the frontier needs the new links at once
            size = min(size, math.ceil(pages / max(1, len(self._cluster.workers) - len(self._in_flight))))
            self.dispatcher.timer.set(self.frontier.next_turn(now), now)
            self.batcher.flush()
        for batch in in_batches(leases, size):
            self._next_round = now + _ROUND_SECONDS
            self._in_flight[id(batch)] = now, count_urls(batch.leases)
            self._spawn(self._send(batch))

    def finished(self) -> bool:
        return self._cluster.connected and super().finished()

    async def close(
        self, *, interrupted: bool, error: Exception | None, closed_by: str | None = None
    ) -> Exception | None:
        """URLs that are still with a worker stay in the frontier."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        try:
            await self._cluster.close()
        finally:
            error = await super().close(interrupted=interrupted, error=error, closed_by=closed_by)
        return error

    def _free_capacity(self, now: float) -> int:
        if self.error or self.batcher.backlogged or self.dispatcher.stop_reason:
            return 0
        places = self.options.concurrency * len(self._cluster.workers)
        in_flight = sum(pages for _, pages in self._in_flight.values())
        fresh = sum(pages for since, pages in self._in_flight.values() if now - since < SENDING_SECONDS)
        return min(_MAX_RECENT * places - fresh, _MAX_IN_FLIGHT * places - in_flight)

    async def _send(self, batch: Batch) -> None:
        results: list[Result] = []
        if reply := await self._cluster.fetch(batch):
            results, politeness = reply.results, reply.local_politeness(batch, time())
        else:
            await asyncio.sleep(SENDING_SECONDS)
            politeness = {domain: lease.politeness for domain, lease in batch.leases.items()}
            for own in politeness.values():
                assume_request(own, time())
        await self.batcher.wait_for_room()
        self.frontier.end_leases(batch, politeness, {result.entry.id for result in results if result.entry}, time())
        del self._in_flight[id(batch)]
        self.add_results(*results)
        self.engine.wake()
        for result in results:
            if self.scraped and isinstance(result, PageItem):
                await self.scraped(result)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._ended)
        return task

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._tasks.remove(task)
        if not task.cancelled() and isinstance(error := task.exception(), Exception):
            self.fail(error)
