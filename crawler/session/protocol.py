"""What a spider, its scheduler and its middleware need, whether the store is on this machine or not."""

from collections.abc import Sequence
from typing import Protocol

from crawler.downloader.credentials import Credentials
from crawler.downloader.politeness import DomainPoliteness
from crawler.results import CommitResult, FetchOutcome, Pause, Submission
from crawler.session.trusted_hosts import TrustedHosts
from pipelines.items import PageItem
from pipelines.stage import Destination
from storage.crawl.frontier import Entry


class Engine(Protocol):
    """Scrapy's engine, as a session controls it."""

    def wake(self) -> None:
        """A URL may be ready, or the crawl may be finished."""

    def abort(self) -> None:
        """Stop at once."""


class Session(Destination, Protocol):
    """Every entry from `pop` must come back exactly once, through `add_page` or `add_outcome`."""

    trusted_hosts: TrustedHosts
    script_hosts: frozenset[str]  # those that needed a browser in earlier runs
    credentials: Credentials
    witnesses: list[str]  # origins that answered in earlier runs, for telling an outage from a dead site

    def pop(self) -> Entry | None:
        """The next URL to request, if one is ready."""

    def finished(self) -> bool: ...

    def politeness(self, domain: str) -> DomainPoliteness: ...

    def release(self, entry: Entry) -> None:
        """The entry's request is over, so its domain may get another."""

    def is_unchanged(self, item: PageItem) -> bool:
        """Whether a response whose bytes differ from the stored ones can be told to be the same page, unparsed."""

    def add_outcome(self, outcome: FetchOutcome) -> None:
        """Record a fetch that gave no page to store."""

    async def close(
        self, *, interrupted: bool, error: Exception | None, closed_by: str | None = None
    ) -> Exception | None:
        """Returns the error that ended the run, if any: the session's own, else the spider's `error`.

        `closed_by` is the reason of a component that closed the spider, such as `closespider_pagecount`.
        """


class Writer(Protocol):
    """The crawl's one writer, in this process or another. Each call blocks."""

    def commit(
        self, batch: Sequence[Submission], fetch_only: Sequence[str], pauses: Sequence[Pause]
    ) -> CommitResult: ...

    def finish(self, deferred: dict[str, str], stop_reason: str | None) -> str | None: ...
