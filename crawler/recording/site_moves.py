"""Moving URLs between sites during a crawl, with their links, page counts, budget and cached state."""

from collections.abc import Collection

from crawler.recording.state import CrawlState
from storage.crawl import aliases, review, seeds, sites
from storage.crawl.aliases import InferredAlias
from storage.crawl.frontier import OVER_BUDGET


def move_urls(crawl: CrawlState, url_ids: Collection[int], site_id: int) -> None:
    if moving := crawl.url_index.reassign(url_ids, site_id):
        for former_id, pages in aliases.fetched_by_site(crawl.db, moving, crawl.round.first_run).items():
            crawl.budget.move(former_id, site_id, pages)
        sites.move_urls(crawl.db, moving, site_id)
        if seeds.any_is_seed(crawl.db, moving):
            crawl.reload_seed_sites()


def make_alias(crawl: CrawlState, alias_id: int, site_id: int, page_id: int | None = None) -> None:
    aliases.add(crawl.db, alias_id, site_id, page_id)
    crawl.budget.merge(alias_id, site_id)
    crawl.url_index.merge_site(alias_id, site_id)
    if alias_id in crawl.seed_sites:
        crawl.reload_seed_sites()


def undo_alias(crawl: CrawlState, alias: InferredAlias, site_id: int) -> None:
    aliases.remove(crawl.db, alias.id)
    crawl.url_index.split_site(alias.name, alias.id)
    move_urls(crawl, aliases.own_urls(crawl.db, crawl.boundaries, alias.name, [site_id]), alias.id)
    review.update_sites(crawl.db, [alias.id, site_id])
    close_if_out_of_scope(crawl, alias.id)


def close_if_out_of_scope(crawl: CrawlState, site_id: int) -> None:
    """For a site that was in scope only as a seed's."""
    if not crawl.admits(site_id):
        crawl.queue.close_sites([site_id], OVER_BUDGET, "its site is outside the crawl's scope or budget")
