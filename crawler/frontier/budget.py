"""The page budgets, `--max-pages` and `--max-site-pages`. No other module compares a count with them."""

from collections import Counter
from collections.abc import Mapping

from storage.crawl.frontier import Entry

_MAX_SITEMAPS = 1000  # of one site
_SITEMAP_URLS_PER_PAGE = 10  # more are queued than can be fetched, so that the strategy has a choice


class Budget:
    """The writer spends pages. The frontier has a copy, in which it reserves them for requests in flight."""

    def __init__(self, pages: int, site_pages: int) -> None:
        self._pages, self._site_pages = pages, site_pages
        self.spent = 0
        self._by_site: Counter[int] = Counter()
        self._reserved = 0
        self._reserved_by_site: dict[int, int] = {}
        self._newly_exhausted: set[int] = set()
        self._changed: set[int] = set()
        self.max_sitemaps = min(_MAX_SITEMAPS, site_pages)  # these three hold for each site
        self.max_sitemap_urls = _SITEMAP_URLS_PER_PAGE * site_pages
        self.max_new_sitemap_urls = site_pages // 2  # more are old pages that the budget never reached

    def recount(self, by_site: Mapping[int, int]) -> None:
        """Replace what each site has spent."""
        self.update(dict.fromkeys(self._by_site, 0) | dict(by_site))

    def update(self, by_site: Mapping[int, int]) -> None:
        """Replace what these sites have spent."""
        for site_id, pages in by_site.items():
            self.spend(site_id, pages - self._by_site[site_id])

    def take_changes(self) -> dict[int, int]:
        """What a copy needs for `update`."""
        changed, self._changed = self._changed, set()
        return {site_id: self._by_site[site_id] for site_id in changed}

    def spend(self, site_id: int, pages: int = 1) -> None:
        self._by_site[site_id] += pages
        self.spent += pages
        self._changed.add(site_id)
        if self.site_exhausted(site_id):
            self._newly_exhausted.add(site_id)

    def merge(self, alias_id: int, site_id: int) -> None:
        self.move(alias_id, site_id, self._by_site[alias_id])

    def move(self, former_id: int, site_id: int, pages: int) -> None:
        """Pages that one site has spent now count for another."""
        self._by_site[former_id] -= pages
        self.spent -= pages
        self._changed.add(former_id)
        self.spend(site_id, pages)

    def reserve(self, entry: Entry, pages: int = 1) -> None:
        """With -1 pages, cancel a reservation."""
        if not entry.listing:
            self._reserved += pages
            if held := self._reserved_by_site.pop(entry.site_id, 0) + pages:
                self._reserved_by_site[entry.site_id] = held

    @property
    def exhausted(self) -> bool:
        return self.spent >= self._pages

    @property
    def has_room(self) -> bool:
        return self.spent + self._reserved < self._pages

    def allows(self, entry: Entry) -> bool:
        """Whether both budgets have room for this fetch, beside those in flight."""
        site_pages = self._by_site.get(entry.site_id, 0) + self._reserved_by_site.get(entry.site_id, 0)
        return self.has_room and site_pages < self._site_pages

    def site_exhausted(self, site_id: int) -> bool:
        return self._by_site.get(site_id, 0) >= self._site_pages

    def take_exhausted_sites(self) -> tuple[set[int], str]:
        """The sites that have used up their budget since the last call, and the reason to record for their URLs."""
        sites, self._newly_exhausted = self._newly_exhausted, set()
        return sites, f"its site has had {self._site_pages:,} pages (--max-site-pages)"

    @property
    def stop_reason(self) -> str | None:
        return f"the budget of {self._pages:,} pages is spent (--max-pages)" if self.exhausted else None

    @property
    def site_summary(self) -> str | None:
        count = sum(map(self.site_exhausted, self._by_site))
        return f"sites that reached --max-site-pages: {count:,}" if count else None
