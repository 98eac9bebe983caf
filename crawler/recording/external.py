"""Enters the fetches of another project's scheduler into the frontier, as if this crawl had chosen them."""

from collections.abc import Sequence
from dataclasses import replace

from crawler.recording import seeding
from crawler.recording.state import CrawlState
from crawler.results import ExternalFetch, Result
from crawler.seeds import Seed
from storage.crawl.frontier import QueueRow


def adopt(crawl: CrawlState, fetches: Sequence[ExternalFetch]) -> list[Result]:
    """The results with real entries. Of several for one URL the last counts, as a batch holds each URL once."""
    if seeds := [Seed(fetch.url, fetch.url) for fetch in fetches if fetch.is_seed]:
        seeding.add_seeds(crawl, seeds)
    results: dict[int, Result] = {}
    for fetch in fetches:
        assert fetch.result.entry
        address = crawl.boundaries.address_of(fetch.url)
        node = crawl.url_index.node(address)
        entry = fetch.result.entry._replace(id=node.id, site_id=node.site_id, domain=address.domain)
        row = QueueRow(node.id, address.domain, entry.priority, entry.depth, None, entry.listing, entry.hops)
        crawl.enqueue([(node, row)], reopen=True)
        results[node.id] = replace(fetch.result, entry=entry._replace(depth=node.depth))  # its shortest path
    return list(results.values())
