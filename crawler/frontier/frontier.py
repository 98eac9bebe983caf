"""Choosing the next URL: the best one among the domains that are ready for a request.

The URLs stay in SQLite. Memory holds one heap entry for each domain and a few URLs of the active ones, so a pop
costs the same however many wait. Leasing a URL writes nothing, so after a crash it is still waiting.
"""

import math
from collections import OrderedDict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from heapq import heapify, heappop, heappush
from itertools import count, islice

from crawler.downloader.politeness import DomainPoliteness
from crawler.frontier.budget import Budget
from crawler.options import CrawlOptions
from crawler.results import CommitResult
from storage.crawl.frontier import Entry

_READ_AHEAD = 4, 64  # URLs of a domain, at first and at most
_MAX_DOMAINS = 20_000  # beyond this, idle ones are evicted
_WINDOW_SECONDS = 1.0


@dataclass(slots=True)
class _DomainQueue:
    """One domain's cached URLs and politeness state."""

    politeness: DomainPoliteness
    entries: list[Entry] = field(default_factory=list)  # read ahead, the best last
    complete: bool = False  # nothing else waits in the store
    ahead: int = _READ_AHEAD[0]
    leased: set[int] = field(default_factory=set)
    timed: bool = False


class Frontier:
    def __init__(self, best: Callable[[str, int], list[Entry]], budget: Budget, options: CrawlOptions) -> None:
        """`best(domain, n)` reads the first n waiting URLs of a domain."""
        self._read, self.budget, self._options = best, budget, options
        self.window = math.inf  # how many recent fetches may be in flight before the strategy has seen their pages
        self.leases: dict[int, float] = {}  # URLs leased and not yet committed, and since when
        self._queues: OrderedDict[str, _DomainQueue] = OrderedDict()
        self._offers: dict[str, float] = {}  # for each domain, at least its best priority
        self._heap: list[tuple[float, int, str]] = []
        self._timers: list[tuple[float, str]] = []
        self._held: set[str] = set()  # domains held back until a site's fetches in flight are committed
        self._fetching: set[int] = set()
        self._closed_sites: set[int] = set()
        self._deferred: dict[str, str] = {}
        self._last_quick_page: tuple[float, str] | None = None  # its time and domain; slow domains do not count
        self._order = count()
        self._now = 0.0

    def offer(self, domain: str, priority: float = math.inf) -> None:
        """A domain may have a URL of this priority."""
        if priority > self._offers.get(domain, -1):
            self._offers[domain] = priority
            heappush(self._heap, (-priority, next(self._order), domain))
            if len(self._heap) > 2 * len(self._offers) + 1000:
                self._heap = [offer for offer in self._heap if self._offers.get(offer[2]) == -offer[0]]
                heapify(self._heap)

    def politeness(self, domain: str) -> DomainPoliteness:
        return self._queue(domain).politeness

    def adopt(self, domain: str, politeness: DomainPoliteness) -> None:
        """Take over the politeness state from another frontier."""
        self._queue(domain).politeness = politeness

    def pop(self, now: float) -> Entry | None:
        self._now = now
        while self._timers and self._timers[0][0] <= now:
            domain = heappop(self._timers)[1]
            self._queues[domain].timed = False
            self.offer(domain)
        if not self.budget.has_room or self._window_opens() > now:
            return None
        while self._heap:
            rank, _, domain = heappop(self._heap)
            if self._offers.get(domain) == -rank:
                del self._offers[domain]
                if entry := self._pop_domain(domain, -rank, now):
                    return entry
        return None

    def release(self, entry: Entry) -> None:
        """A request is over, answered or not."""
        if entry.id in self._fetching:
            self._fetching.remove(entry.id)
            self._queues[entry.domain].politeness.active -= 1
            self._offer_next(entry.domain)

    def complete(self, entries: Iterable[Entry], commit_result: CommitResult, now: float) -> None:
        """The store has committed the results for these URLs."""
        for entry in entries:
            self.release(entry)
            del self.leases[entry.id]
            self.budget.reserve(entry, -1)
            queue = self._queues[entry.domain]
            queue.leased.remove(entry.id)
            if queue.politeness.responded_at and not queue.politeness.slow and queue.politeness.paused_until < now:
                self._last_quick_page = now, entry.domain
        self.budget.update(commit_result.spent)
        if commit_result.domains is not None:
            self._reload(commit_result.domains)
        self._closed_sites |= commit_result.closed_sites
        for domain, priority in commit_result.changed.items():
            if changed := self._queues.get(domain):
                priority = max(priority, changed.entries[-1].priority if changed.entries else 0)
                changed.entries, changed.complete = [], False
            self.offer(domain, priority)
        while self._held:
            self.offer(self._held.pop())

    def restart_patience(self) -> None:
        """The run stood still for a reason of its own, so slow sites have not kept it waiting."""
        self._last_quick_page = None

    def next_turn(self, now: float) -> float:
        """When a `pop` that found nothing may find something, without any result coming in."""
        opens = self._window_opens()
        return min(self._timers[0][0] if self._timers else math.inf, opens if opens > now else math.inf)

    def finished(self, now: float) -> bool:
        if self.leases:
            return False
        if self.budget.exhausted:
            return True
        return not self._offers and self.next_turn(now) - now > self._options.patience + self._options.delay

    def deferred(self, now: float) -> dict[str, str]:
        """The domains that the run does not wait for, and why."""
        late = (domain for at, domain in self._timers if at - now > self._options.patience + self._options.delay)
        return self._deferred | {domain: self._queues[domain].politeness.wait_reason(now) for domain in late}

    def _reload(self, domains: Iterable[tuple[str, float]]) -> None:
        """Forget the URLs read ahead. These domains have waiting URLs, with these best priorities."""
        self._closed_sites.clear()
        for queue in self._queues.values():
            queue.entries, queue.complete = [], False
        for domain, priority in domains:
            self.offer(domain, priority)

    def _pop_domain(self, domain: str, offered: float, now: float) -> Entry | None:
        queue = self._queue(domain)
        politeness = queue.politeness
        if queue.timed or politeness.busy or domain in self._deferred or not (entry := self._peek(domain, queue)):
            return None
        if (politeness.delay or politeness.crawl_delay) and politeness.forbids(entry.url, now):
            return self._lease(queue, now, sends=False)
        if politeness.slow and self._delays_the_end(domain, now):
            self._deferred[domain] = politeness.wait_reason(now)
        elif (ready_at := politeness.ready_at) > now:
            queue.timed = True
            heappush(self._timers, (ready_at, domain))
        elif entry.priority < offered and self._heap and entry.priority <= -self._heap[0][0]:
            self.offer(domain, entry.priority)
        elif not self.budget.allows(entry):
            self._held.add(domain)
        else:
            return self._lease(queue, now)
        return None

    def _lease(self, queue: _DomainQueue, now: float, *, sends: bool = True) -> Entry:
        entry, politeness = queue.entries.pop(), queue.politeness
        queue.leased.add(entry.id)
        politeness.active += 1
        if sends:
            politeness.dispatched_at = now
        self.leases[entry.id] = now
        self._fetching.add(entry.id)
        self.budget.reserve(entry)
        self._offer_next(entry.domain)
        return entry

    def _offer_next(self, domain: str) -> None:
        queue = self._queues[domain]
        if not queue.timed and not queue.politeness.busy and (queue.entries or not queue.complete):
            self.offer(domain, queue.entries[-1].priority if queue.entries else math.inf)

    def _peek(self, domain: str, queue: _DomainQueue) -> Entry | None:
        while queue.entries and queue.entries[-1].site_id in self._closed_sites:
            queue.entries.pop()
        if not queue.entries and not queue.complete:
            wanted = queue.ahead + len(queue.leased)
            found = self._read(domain, wanted)
            queue.entries = [entry for entry in reversed(found) if entry.id not in queue.leased]
            queue.complete, queue.ahead = len(found) < wanted, min(2 * queue.ahead, _READ_AHEAD[1])
        return queue.entries[-1] if queue.entries else None

    def _delays_the_end(self, domain: str, now: float) -> bool:
        """Quick sites took part in this run, and have all been done for a while."""
        return bool(
            self._last_quick_page
            and self._last_quick_page[1] != domain
            and now - self._last_quick_page[0] > self._options.patience
        )

    def _window_opens(self) -> float:
        """A slow page leaves the window after a moment, so that it does not block other domains."""
        if len(self.leases) < self.window:
            return 0
        return next(islice(reversed(self.leases.values()), int(self.window) - 1, None)) + _WINDOW_SECONDS

    def _queue(self, domain: str) -> _DomainQueue:
        if queue := self._queues.get(domain):
            self._queues.move_to_end(domain)
            return queue
        if len(self._queues) >= _MAX_DOMAINS:
            self._evict_idle()
        queue = self._queues[domain] = _DomainQueue(
            DomainPoliteness(self._options.delay, self._options.site_concurrency)
        )
        return queue

    def _evict_idle(self) -> None:
        for domain in list(islice(self._queues, 2)):
            queue = self._queues[domain]
            if queue.leased or queue.timed or queue.politeness.ready_at > self._now:
                self._queues.move_to_end(domain)
            else:
                del self._queues[domain]
