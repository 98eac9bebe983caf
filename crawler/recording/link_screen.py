"""Which links within a site are not worth its budget: variants, translations and country domains."""

from collections.abc import Mapping, Sequence

from crawler.frontier.variants import Variant
from crawler.recording import country_domains
from crawler.recording.country_domains import CountryDomains
from crawler.recording.probing import HELD, Probing
from crawler.recording.site_languages import BY_HREFLANG, SiteLanguages
from crawler.recording.state import CrawlState
from crawler.strategies.base import Visit
from storage.crawl import probes
from storage.crawl.url_index import Address


class LinkScreen:
    def __init__(self, crawl: CrawlState) -> None:
        self.crawl = crawl
        self.probing, self._languages, self._countries = Probing(crawl), SiteLanguages(), CountryDomains(crawl)
        self._useless: set[int] = set()

    def reset(self) -> None:
        """Before the stored pages are expanded again, forget the skipped links that they can judge anew."""
        probes.forget_skipped(self.crawl.db, [HELD] if self.crawl.options.languages else [HELD, BY_HREFLANG])

    def reload_aliases(self) -> None:
        self._countries = CountryDomains(self.crawl)

    def learn(self, visits: Sequence[Visit]) -> None:
        """Call with each batch of pages, before their links are screened."""
        for visit in visits:
            self._countries.check(visit)
        self._useless = self.probing.judge(visits)

    def screen(self, visit: Visit) -> dict[str, Variant]:
        """Those of the page's new links within its site that are to be skipped, or probed if that is not certain."""
        site_id, addresses = visit.node.site_id, visit.addresses
        urls = [url for url in visit.leads if (node := visit.nodes[url]).state is None and node.site_id == site_id]
        if not urls:
            return {}
        skipped = {url: country_domains.REASON for url in urls if self._countries.holds(addresses[url])}
        if not self.crawl.options.languages and not self._countries.holds(addresses[visit.url]):
            skipped |= self._languages.translations_among(visit, urls)
        found = self.probing.variants_among(visit, [url for url in urls if url not in skipped])
        return found | {url: Variant(reason, certain=True) for url, reason in skipped.items()}

    def leads_nowhere(self, visit: Visit, url: str) -> bool:
        """Whether a link is from a probe with nothing new to the same section, as to further filters."""
        return visit.node.id in self._useless and _section(visit.addresses[url]) == _section(visit.addresses[visit.url])

    def wanted_in_sitemap(self, by_site: Mapping[int, Sequence[Address]]) -> list[Address]:
        wanted = []
        for site_id, addresses in by_site.items():
            self._languages.learn_from_sitemap(site_id, (address.key for address in addresses))
            wanted += [
                address
                for address in addresses
                if not (self._countries.holds(address) or self._languages.is_translation(site_id, address.key))
            ]
        return wanted


def _section(address: Address) -> list[str]:
    return address.key.partition("?")[0].split("/", 2)[:2]
