"""The frontier's front end: it gives URLs to the engine, wakes it when one is due, and takes in each commit."""

from time import time

from crawler.frontier.frontier import Frontier
from crawler.frontier.timer import Timer
from crawler.results import CommitResult, Pause
from crawler.session.protocol import Engine
from storage.crawl.frontier import Entry

_MIN_STORED_PAUSE = 2.0  # seconds; a shorter one is over before another run could start


class Dispatcher:
    def __init__(self, frontier: Frontier, engine: Engine, max_leases: int) -> None:
        """`max_leases` bounds the URLs given out and not yet stored, so that a slow store slows the crawl."""
        self._frontier, self._engine, self._max_leases = frontier, engine, max_leases
        self.timer = Timer(engine.wake)
        self._starved = False
        self._batch_scale = 1
        self.stop_reason: str | None = None  # once it is set, no URL is given out

    def pop(self) -> Entry | None:
        frontier, now = self._frontier, time()
        if len(frontier.leases) >= self._batch_scale * self._max_leases:
            return None
        entry = None if self.stop_reason else frontier.pop(now)
        self._starved = entry is None
        if entry is None:
            self.timer.set(frontier.next_turn(now), now)
        return entry

    def finished(self) -> bool:
        return not self._frontier.leases and (bool(self.stop_reason) or self._frontier.finished(time()))

    def is_waiting_for(self, results: int) -> bool:
        return self._starved and 0 < len(self._frontier.leases) <= 2 * results

    def pauses(self, entries: list[Entry]) -> list[Pause]:
        now = time()
        return [
            (domain, state.send_at, state.pause_reason or "robots.txt has a Crawl-delay")
            for domain in {entry.domain for entry in entries}
            if (state := self._frontier.politeness(domain)).send_at > now + max(_MIN_STORED_PAUSE, state.delay)
        ]

    def committed(self, entries: list[Entry], result: CommitResult) -> None:
        self.take_in(entries, result)
        self._engine.wake()

    def take_in(self, entries: list[Entry], result: CommitResult) -> None:
        self._frontier.complete(entries, result, time())
        self._frontier.window, self.stop_reason = result.window, self.stop_reason or result.stop_reason
        self._batch_scale = result.batch_scale
        self._starved = False
