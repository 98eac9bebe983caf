"""The interface of a crawl strategy."""

import math
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, field

from crawler.options import CrawlOptions
from pipelines.items import Anchor, Content
from storage.crawl.url_index import Address, Node


@dataclass(slots=True)
class Visit:
    """A fetched page. `leads`, `nodes` and `addresses` are keyed by URL as the page spells it."""

    url: str
    node: Node  # node.depth is 0 for a seed or an example
    status: int
    content: Content
    leads: dict[str, list[Anchor]]
    nodes: dict[str, Node]
    addresses: dict[str, Address]
    repeat: bool = False  # already ranked since the last `reset`; only its depth has changed
    stored: bool = False  # read from the store, which keeps no hreflang
    example: bool | None = None  # the user gave it as on topic (True) or off topic (False)
    open: list[str] = field(default_factory=list)  # the leads that are or may be queued, one URL per node
    relevance: float | None = None  # for the strategy to set


class Strategy:
    """Ranks links from 0 to 1.

    It runs in the crawl's writer, inside the transaction that stores the pages, so its writes through `db`
    commit with them.
    """

    def __init__(self, db: sqlite3.Connection, options: CrawlOptions, seed_sites: set[int]) -> None:
        self.db, self.options = db, options
        self.seed_sites = seed_sites  # the crawl writer updates this set as seeds redirect
        self.window = math.inf  # how many requests may be in flight or not yet ranked
        self.stop_reason: str | None = None  # set to end the crawl

    def rank(self, visits: Sequence[Visit]) -> dict[int, float]:
        """Priorities by URL id, for open leads and for any other waiting URL. A new lead left out is not queued."""
        raise NotImplementedError

    def rank_listed(self, url: str) -> float:
        """The priority of a page that is known only from a seed site's sitemap or feed."""
        return 0.4

    def reset(self) -> None:
        """The options have changed: every stored page is about to be ranked again, the oldest first."""

    def rerank(self) -> dict[int, float]:
        """After `reset`, every stored page has been ranked. New priorities for waiting URLs, by id."""
        return {}

    def reviewed(self) -> dict[int, float]:
        """The user has decided on sites while the crawl runs. New priorities for waiting URLs, by id."""
        return {}

    def finish(self) -> None:
        """Called once, at the end of the run."""
