"""Sitemaps and feeds of the seeds' sites, as sources of URLs."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain

from crawler.frontier.traps import malformed
from crawler.recording.link_screen import LinkScreen
from crawler.recording.state import CrawlState
from crawler.strategies.base import Strategy
from pipelines.items import PageItem
from storage.crawl.frontier import FRESH_PRIORITY, QueueRow
from storage.crawl.url_index import Node
from storage.web.urls import is_front_page, origin_of, resolve


class Sitemaps:
    def __init__(self, crawl: CrawlState, strategy: Strategy, screen: LinkScreen) -> None:
        self.crawl, self.strategy, self._screen = crawl, strategy, screen
        self._files: Counter[int] = Counter()
        self._pages: Counter[int] = Counter()

    def follow(self, item: PageItem, node: Node) -> None:
        """Queue the sitemaps that a seed points to, or the pages and further sitemaps that a sitemap names."""
        assert item.entry
        options, budget, listing = self.crawl.options, self.crawl.budget, item.entry.listing
        if item.status != 200 or options.depth == 0 or (node.depth and not listing):
            return
        files = item.content.listings
        if not listing:
            # The sitemap of a seed in an unwanted language would cost a request for each page that is then dropped.
            if node.site_id not in self.crawl.seed_sites or self.crawl.filter.languages.refuses(item.content.language):
                return
            # A seed deep inside a large site does not bring in the site's sitemaps, except with --scope seeds.
            if is_front_page(item.url) or options.scope == "seeds":
                named = (resolve(item.url, sitemap) for sitemap in item.sitemaps)
                files = [*files, *(url for url in named if url)]
                files += [] if item.sitemaps else [f"{origin_of(item.url)}/sitemap.xml"]
        room = budget.max_sitemap_urls - self._pages[node.site_id]
        listed = self._new(item.content.listed_pages, own_site=True)
        if len(listed) > room and self.crawl.filter:  # URLs that will be excluded must not take up the room
            listed = [url for url in listed if not self.crawl.filter.refusal(url, self.crawl.boundaries.site_of(url))]
        pages = sorted(listed, key=len)[: max(room, 0)] if len(listed) > room else listed
        self._pages[node.site_id] += len(pages)
        # A few unknown URLs among known ones are new pages. Many are old pages that the budget never reached.
        are_new = self.crawl.round.refresh and len(listed) <= min(
            len(item.content.listed_pages) / 2, budget.max_new_sitemap_urls
        )
        self._queue(pages, node, listing=False, are_new=are_new)
        room = budget.max_sitemaps - self._files[node.site_id]
        files = self._new(files, own_site=False)[: max(room, 0)]
        self._files[node.site_id] += len(files)
        self._queue(files, node, listing=True)

    def _new(self, urls: Iterable[str], *, own_site: bool) -> list[str]:
        """Those never queued, in sites that the crawl may enter. Only these few get a row in the store."""
        crawl = self.crawl
        addresses = {a.key: a for a in map(crawl.boundaries.address_of, urls) if not malformed(a.url)}
        if not addresses:
            return []
        site_ids = crawl.url_index.site_ids({address.site for address in addresses.values()})
        by_site = defaultdict(list)
        for address in addresses.values():
            if crawl.admits(site_id := site_ids[address.site]) and (site_id in crawl.seed_sites or not own_site):
                by_site[site_id].append(address)
        wanted = self._screen.wanted_in_sitemap(by_site) if own_site else chain.from_iterable(by_site.values())
        queued = crawl.queue.holds(addresses)
        return [address.url for address in wanted if address.key not in queued]

    def _queue(self, urls: list[str], parent: Node, *, listing: bool, are_new: bool = False) -> None:
        crawl, rows = self.crawl, []
        addresses = [crawl.boundaries.address_of(url) for url in urls]
        nodes = crawl.url_index.nodes(addresses)
        for address in addresses:
            node = nodes[address.key]
            # A further sitemap is read only when the pages of the last one have been used.
            priority = self.strategy.rank_listed(address.url) * (0.9 if listing else 1)
            if are_new and node.id > crawl.round.last_url_id:
                priority += FRESH_PRIORITY
            rows.append((node, QueueRow(node.id, address.domain, priority, 1, parent.id, listing)))
        crawl.enqueue(rows)
