"""Collects results on the event loop, and commits them in batches on the writer's thread."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import Protocol

from crawler.results import CommitResult, Pause, Submission
from pipelines.items import PageItem
from storage.crawl.frontier import Entry

BATCH_RESULTS = 128
_BATCH_BYTES = 8_000_000
_BATCH_SECONDS = 0.25

Commit = Callable[[Sequence[Submission], Sequence[str], Sequence[Pause]], CommitResult]


class BatchListener(Protocol):
    def is_waiting_for(self, results: int) -> bool:
        """Whether the crawl is idle until this many unwritten results are committed."""

    def pauses(self, entries: list[Entry]) -> list[Pause]:
        """The pauses of these entries' domains, to be committed with them."""

    def committed(self, entries: list[Entry], result: CommitResult) -> None: ...


@dataclass
class _Batch:
    results: list[Submission] = field(default_factory=list)
    urls: list[str] = field(default_factory=list)  # to be queued
    size: int = 0  # in bytes, roughly
    due: bool = False  # to be committed even if it is empty

    def __bool__(self) -> bool:
        return bool(self.results or self.urls or self.due)


class WriteBatcher:
    """One batch is written at a time. After a failure, which goes to `on_error`, nothing more is written."""

    def __init__(
        self, commit: Commit, thread: Executor, listener: BatchListener, on_error: Callable[[Exception], None]
    ) -> None:
        self._commit, self._thread, self._listener, self._on_error = commit, thread, listener, on_error
        self._loop = asyncio.get_running_loop()
        self._batch = _Batch()
        self._writing: asyncio.Future[CommitResult] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._failed = False
        self._scale = 1  # of the limits on a batch

    @property
    def idle(self) -> bool:
        return not (self._batch or self._writing)

    @property
    def backlogged(self) -> bool:
        """A full batch waits behind the one being written."""
        return bool(self._writing) and self._holds(2 * BATCH_RESULTS)

    def _holds(self, results: int) -> bool:
        return len(self._batch.results) >= self._scale * results or self._batch.size >= self._scale * _BATCH_BYTES

    def add(self, *results: Submission) -> None:
        for result in results:
            self._batch.results.append(result)
            if isinstance(result, PageItem):
                self._batch.size += len(result.payload) + 2 * len(result.packed.pickled if result.packed else b"")
        self.flush_if_due()

    def add_urls(self, urls: Iterable[str]) -> None:
        self._batch.urls += urls
        self.flush_if_due()

    def commit_now(self) -> None:
        self._batch.due = True
        self.flush()

    async def wait_for_room(self) -> None:
        while self._writing and self.backlogged:
            await asyncio.wait([self._writing])

    async def drain(self) -> None:
        """Wait until everything added so far is in the store."""
        self.flush()
        while self._writing:
            await asyncio.wait([self._writing])
            self.flush()

    def flush_if_due(self) -> None:
        """Large batches are cheaper, but an empty frontier needs the new links at once."""
        batch = self._batch
        if self._writing or not batch:
            return
        full = self._holds(BATCH_RESULTS)
        if full or batch.urls or batch.due or self._listener.is_waiting_for(len(batch.results)):
            self.flush()
        elif not self._timer:
            self._timer = self._loop.call_later(self._scale * _BATCH_SECONDS, self.flush)

    def flush(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        if self._writing or self._failed or not self._batch:
            return
        batch, self._batch = self._batch, _Batch()
        entries = [result.entry for result in batch.results if result.entry]
        pauses = self._listener.pauses(entries)
        self._writing = self._loop.run_in_executor(self._thread, self._commit, batch.results, batch.urls, pauses)
        self._writing.add_done_callback(lambda written: self._written(entries, written))

    def _written(self, entries: list[Entry], written: asyncio.Future[CommitResult]) -> None:
        self._writing = None
        try:
            result = written.result()
        except Exception as error:
            self._failed = True
            self._on_error(error)
            return
        self._scale = result.batch_scale
        self._listener.committed(entries, result)
        self.flush_if_due()
