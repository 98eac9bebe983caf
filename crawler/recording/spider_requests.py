"""Puts a user's spider's requests into the frontier.

A URL has one request: the first that was yielded for it. The crawl also follows links by itself, so it may have
fetched a page before the spider asks for it with another callback. That page is fetched once more.
"""

from collections.abc import Sequence

from crawler.recording.state import CrawlState
from crawler.results import FetchOutcome
from pipelines.spider_output import SpiderRequest
from storage.crawl import spiders, url_index
from storage.crawl.frontier import FINE, PARKED, REDIRECTED, SKIPPED, TRAP, WAITING, QueueRow
from storage.crawl.spiders import StoredRequest
from storage.crawl.url_index import Node

# Requests lie between the links that a strategy ranks, up to 1, and translations, at 1.5.
_PRIORITY, _PRIORITY_RANGE = 1.25, 0.2


class SpiderRequests:
    """Call its methods inside a transaction, after the states of the batch's URLs are recorded."""

    def __init__(self, crawl: CrawlState, spider: str) -> None:
        self.crawl, self.db, self.spider = crawl, crawl.db, spider

    def start(self, requests: Sequence[SpiderRequest]) -> None:
        """The requests of `start`, which are seeds by now. They replace those of earlier runs."""
        for request in reversed(requests):
            self._save(request.url, self._row(request, None, 0), replace=True)
        self.queue_kept_out()

    def queue_kept_out(self) -> None:
        """Options or review decisions have changed, and may now admit these requests."""
        for url, row in spiders.unqueued_requests(self.db, self.spider, self.crawl.queue.name):
            self._queue(url, row)

    def add(self, source: Node | None, requests: Sequence[SpiderRequest]) -> None:
        crawl = self.crawl
        nodes = crawl.url_index.nodes(crawl.boundaries.address_of(request.url) for request in requests)
        known = spiders.requests(self.db, self.spider, (node.id for node in nodes.values()))
        for request in requests:
            node = crawl.node(request.url)
            row = self._row(request, source, source.depth + 1 if source else 1)
            is_seed = node.state is not None and node.depth == 0
            if not is_seed and _replaces(row, known.get(node.id)) and self._save(request.url, row):
                self._queue(request.url, row)

    def follow_redirects(self, outcomes: Sequence[FetchOutcome]) -> None:
        """A redirect's target takes over the request."""
        known = spiders.requests(self.db, self.spider, (outcome.entry.id for outcome in outcomes))
        for outcome in outcomes:
            if outcome.location and (row := known.get(outcome.entry.id)) and row.data:
                self._save(outcome.location, row._replace(source_id=row.url_id))

    def check_parsed(self, pages: dict[int, str]) -> None:
        """A request may have come while its URL, one of these by id, was being fetched without it."""
        for row in spiders.requests(self.db, self.spider, pages).values():
            self._fetch_again_if_needed(pages[row.url_id], row)

    def _row(self, request: SpiderRequest, source: Node | None, depth: int) -> StoredRequest:
        priority = _PRIORITY + _PRIORITY_RANGE * request.priority / (abs(request.priority) + 100)
        source_id, round = source.id if source else None, self.crawl.round.first_run
        return StoredRequest(0, request.data, request.callback, source_id, round, depth, priority)

    def _save(self, url: str, row: StoredRequest, *, replace: bool = False) -> bool:
        """Returns whether it is now the URL's request."""
        node = self.crawl.node(url)
        old = spiders.requests(self.db, self.spider, [node.id]).get(node.id)
        if not replace and not _replaces(row, old):
            return False
        row = row._replace(url_id=node.id, parsed=old.parsed if old else None)
        spiders.save_requests(self.db, self.spider, [row])
        self._fetch_again_if_needed(url, row)
        if node.state == REDIRECTED and (end := url_index.chain_from(self.db, node.id)[-1]) != node.id:
            self._save(url_index.spelling(self.db, end), row._replace(source_id=node.id), replace=replace)
        return True

    def _queue(self, url: str, row: StoredRequest) -> None:
        """Scope, depth, filters and budgets apply. The guesses about traps and variants do not."""
        crawl, node = self.crawl, self.crawl.node(url)
        too_deep = crawl.options.depth is not None and row.depth > crawl.options.depth
        if node.state in (None, WAITING, TRAP, SKIPPED) and not too_deep and crawl.admits(node.site_id):
            url_index.update_spellings(self.db, [(node.id, url)])
            self._enqueue(url, node, row, reopen=True)  # this also makes a page of a waiting sitemap

    def _fetch_again_if_needed(self, url: str, row: StoredRequest) -> None:
        node = self.crawl.node(url)
        stale = row.data is not None and row.parsed != row.data and node.state in (FINE, PARKED)
        if stale and self.crawl.admits(node.site_id, from_seed=node.depth == 0):
            self.crawl.budget.spend(node.site_id, -1)
            self._enqueue(url, node, row, reopen=True)

    def _enqueue(self, url: str, node: Node, row: StoredRequest, *, reopen: bool) -> None:
        domain = self.crawl.boundaries.address_of(url).domain
        self.crawl.enqueue([(node, QueueRow(node.id, domain, row.priority, row.depth, row.source_id))], reopen=reopen)


def _replaces(new: StoredRequest, old: StoredRequest | None) -> bool:
    """A refresh may renew a request's arguments once, and its callback too if the same page yields it."""
    if not old or old.data is None:
        return True
    return old.round < new.round and (old.callback == new.callback or old.source_id == new.source_id)
