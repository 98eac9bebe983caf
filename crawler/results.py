"""The result of fetching a URL, and the result of committing a batch of those."""

import math
from dataclasses import dataclass, field
from typing import ClassVar

from pipelines.items import PageItem
from pipelines.spider_output import SpiderOutput
from storage.crawl.frontier import CRAWL, Entry


@dataclass(frozen=True, slots=True)
class FetchOutcome:
    """The result of a fetch that gave no page to store. The state `FINE` means that the stored page is unchanged."""

    entry: Entry
    state: str
    reason: str | None = None
    tried: bool = False  # it waits again, with one try fewer left
    again: bool = False  # the next run should try once more
    location: str | None = None  # of a redirect
    permanent: bool = False
    in_page: bool = False  # the redirect is a meta refresh, a script or a frame
    unreachable: bool = False  # its server gave no answer at all
    is_page: bool = False  # it was queued as a sitemap or feed, but is a page
    ours: bool = False  # it waits again because of our own network, or a suspension
    halt: str | None = None  # why the crawl cannot go on
    validators: tuple[str | None, str | None] | None = None  # an unchanged page's new ETag and Last-Modified


Result = PageItem | FetchOutcome


@dataclass(frozen=True, slots=True)
class ExternalFetch:
    """A fetch by the scheduler of a project that has the add-on. The writer gives its result's entry the ids."""

    url: str
    result: Result
    is_seed: bool

    entry: ClassVar[None] = None  # it ends no lease of the frontier


Submission = Result | SpiderOutput | ExternalFetch  # all that a batch may hold
Pause = tuple[str, float, str]  # a domain, the Unix time until which it gets no request, and why


@dataclass
class CommitResult:
    changed: dict[str, float] = field(default_factory=dict)  # domains whose queues changed: the best new priority
    closed_sites: set[int] = field(default_factory=set)
    domains: list[tuple[str, float]] | None = None  # if any queue may have changed: all that have waiting URLs
    spent: dict[int, int] = field(default_factory=dict)  # by site: its pages so far, where that has changed
    queue: int = CRAWL
    batch_scale: int = 1  # how many times the usual size a batch should have
    window: float = math.inf  # these two are the strategy's
    stop_reason: str | None = None

    def add_priority(self, domain: str, priority: float) -> None:
        if priority > self.changed.get(domain, -1):
            self.changed[domain] = priority
