"""The start of a crawl: its round, its seeds, and the state that earlier runs left."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from crawler.downloader.rendering.installation import what_to_install
from crawler.recording.state import CrawlRound, CrawlState
from crawler.seeds import Seed, typed_seed
from storage import bulk, demo, state
from storage.crawl import exclusions, review, seeds, url_index
from storage.crawl.frontier import DROPPED, OVER_BUDGET, REDIRECTED, SEED_PRIORITY, SKIPPED, TRAP, WAITING, QueueRow
from storage.crawl.rendering import retry_shells
from storage.crawl.url_index import Node
from storage.errors import UserError
from storage.web.urls import host_of

# The options that decide which links are queued, and in what order.
_LINK_OPTIONS = ("topic", "not_topic", "like", "unlike", "strategy", "scope", "max_site_pages", "depth")


def begin_round(crawl: CrawlState, run_id: int) -> None:
    """Continue the last round, unless a refresh is asked for and none is unfinished."""
    db = crawl.db
    crawl.round = CrawlRound(**state.load(db, "round", {}))
    resumed = crawl.round.refresh and not crawl.round.finished
    if crawl.options.refresh and not resumed and crawl.queue.spent(0):
        crawl.round = CrawlRound(run_id, refresh=True, last_url_id=bulk.next_value(db, "url") - 1)
        crawl.queue.begin_refresh()
        seeds.reset_redirects(db)
    state.save(db, "round", asdict(crawl.round))
    if crawl.options.render != "never" and (crawl.options.cluster or not what_to_install()):
        retry_shells(db, crawl.queue.name)
    crawl.queue.retry()
    crawl.budget.recount(crawl.queue.spent(crawl.round.first_run))


def add_seeds(crawl: CrawlState, given: Sequence[Seed]) -> None:
    if any(not host_of(seed.url).endswith(".example") for seed in given):
        demo.refuse_if_demo(crawl.db)
    nodes = queue_start_urls(crawl, [seed.url for seed in given])
    rows = {
        node.id: (node.id, seed.written, seed.named, json.dumps(seed.attributes, ensure_ascii=False))
        for node, seed in zip(reversed(nodes), reversed(given), strict=True)
    }
    seeds.save(crawl.db, list(rows.values()))
    seeds.update_unfetched_spellings(
        crawl.db, {node.id: seed.url for node, seed in zip(nodes[::-1], given[::-1], strict=True)}
    )
    crawl.seed_sites.update(node.site_id for node in nodes)
    if not crawl.seed_sites:
        raise UserError("there are no seeds; give a file with one web address a line")


def add_examples(crawl: CrawlState) -> dict[int, bool]:
    """By URL id, whether the user gave the page as on topic."""
    wanted = dict.fromkeys(crawl.options.like, True) | dict.fromkeys(crawl.options.unlike, False)
    nodes = queue_start_urls(crawl, [typed_seed(text).url for text in wanted])
    return {node.id: on_topic for node, on_topic in zip(nodes, wanted.values(), strict=True)}


def queue_start_urls(crawl: CrawlState, urls: Sequence[str]) -> list[Node]:
    """Queue URLs at depth 0, unless they have been fetched."""
    addresses = [crawl.boundaries.address_of(url) for url in urls]
    known = crawl.url_index.nodes(addresses)
    new: list[tuple[Node, QueueRow]] = []
    closed: list[tuple[Node, QueueRow]] = []
    spellings = []
    for address in {address.key: address for address in reversed(addresses)}.values():
        node = known[address.key]
        if node.state is None or node.depth > 0:
            row = node, QueueRow(node.id, address.domain, SEED_PRIORITY, 0, None)
            (closed if node.state in (REDIRECTED, TRAP, OVER_BUDGET, DROPPED, SKIPPED) else new).append(row)
            if node.state in (None, WAITING):
                spellings.append((node.id, address.url))
    url_index.update_spellings(crawl.db, spellings)
    crawl.enqueue(new)
    crawl.enqueue(closed, reopen=True)
    return [known[address.key] for address in addresses]


def link_options_changed(crawl: CrawlState) -> bool:
    """Whether the links that earlier runs queued are no longer the ones that this run would queue."""
    db = crawl.db
    now = [getattr(crawl.options, name) for name in _LINK_OPTIONS] + [seeds.count(db), review.revision(db)]
    before = state.load(db, "choices")
    state.save(db, "choices", now)
    return before is not None and before != json.loads(json.dumps(now))


def lift_changed_filter(crawl: CrawlState) -> bool:
    """If the filter differs from the last run's, reopen what that one excluded. Returns whether it differs."""
    now = [sorted(values) for values in (crawl.options.include, crawl.options.exclude, crawl.options.languages)]
    changed: bool = state.load(crawl.db, "filter", [[], [], []]) != now
    if changed:
        state.save(crawl.db, "filter", now)
        exclusions.lift(crawl.db, crawl.queue.name)
    return changed


def filter_waiting_links(crawl: CrawlState) -> None:
    if crawl.filter:
        crawl.exclude(exclusions.waiting_links(crawl.db, crawl.queue.name))
        crawl.url_index.clear()
