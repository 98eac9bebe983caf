"""The state that the parts of the writer share during a run."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass

from crawler.frontier.budget import Budget
from crawler.frontier.url_filter import UrlFilter
from crawler.options import CrawlOptions
from crawler.results import CommitResult
from storage.crawl import exclusions, seeds, sites
from storage.crawl.frontier import EXCLUDED, OVER_BUDGET, WAITING, Queue, QueueRow
from storage.crawl.rejections import RejectedSites
from storage.crawl.url_index import Node, UrlIndex
from storage.web.boundaries import Boundaries


@dataclass
class CrawlRound:
    """A crawl or a refresh, with the runs that resume it. Budgets are counted within one round."""

    first_run: int = 0
    refresh: bool = False
    last_url_id: int = 0  # URLs above this were unknown when the refresh began
    finished: bool = False


class CrawlState:
    def __init__(self, db: sqlite3.Connection, options: CrawlOptions, queue: int) -> None:
        self.db, self.options = db, options
        self.queue, self.url_index = Queue(db, queue), UrlIndex(db, queue)
        self.boundaries = Boundaries(sites.boundaries(db))
        self.budget = Budget(options.max_pages, options.max_site_pages)
        self.filter = UrlFilter(options)
        self.round = CrawlRound()
        self.seed_sites, self.rejected = seeds.site_ids(db), RejectedSites(db)
        self.commit_result = CommitResult()  # of the batch being written

    def node(self, url: str) -> Node:
        return self.url_index.node(self.boundaries.address_of(url))

    def reload_seed_sites(self) -> None:
        """In place, since the strategy holds the same set."""
        self.seed_sites.clear()
        self.seed_sites.update(seeds.site_ids(self.db))

    def admits(self, site_id: int, *, from_seed: bool = False) -> bool:
        """Whether more pages of a site may be queued. Wherever a seed redirects to is in scope."""
        in_scope = (self.options.scope == "web" or site_id in self.seed_sites) and site_id not in self.rejected
        return (from_seed or in_scope) and not self.budget.site_exhausted(site_id)

    def close_exhausted_sites(self) -> None:
        """Take the waiting URLs of sites that have used up their budget out of the frontier."""
        site_ids, reason = self.budget.take_exhausted_sites()
        if site_ids:
            self.queue.close_sites(site_ids, OVER_BUDGET, reason)
            self.commit_result.closed_sites |= site_ids

    def enqueue(self, rows: Sequence[tuple[Node, QueueRow]], *, reopen: bool = False) -> None:
        """Write rows to the frontier, and update their cached nodes and the commit result to match."""
        for node, row in rows:
            node.depth = row.depth if node.state is None else min(node.depth, row.depth)
            node.priority = max(node.priority, row.priority) if reopen or node.priority > 1 else row.priority
            node.state = row.state if reopen or node.state is None else node.state
            if node.state == WAITING:
                self.commit_result.add_priority(row.domain, node.priority)
        (self.queue.reopen if reopen else self.queue.add)([row for _, row in rows])
        if self.filter:
            self._apply_filter(rows)

    def exclude(self, url_ids: Sequence[int]) -> set[int]:
        """Close those of these waiting URLs that the filter refuses, and return them."""
        refused = [
            (id, EXCLUDED, reason, False, 0)
            for id, url, site, listing in exclusions.candidates(self.db, self.queue.name, url_ids)
            if (reason := self.filter.refusal(url, site, listing=listing))
        ]
        self.queue.set_states(refused)
        return {row[0] for row in refused}

    def _apply_filter(self, rows: Sequence[tuple[Node, QueueRow]]) -> None:
        """Links, sitemap entries and redirect targets all pass here. Seeds and their redirects are always fetched."""
        refused = self.exclude([node.id for node, _ in rows if node.state == WAITING and node.depth > 0])
        for node, _ in rows:
            if node.id in refused:
                node.state = EXCLUDED
        if seeded := [(node, row) for node, row in rows if node.state == EXCLUDED and node.depth == 0]:
            self.enqueue(seeded, reopen=True)
