"""Loads the pairs of a company from the store."""

import re
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import Any

from mining.stakeholders.input_files import SiteLookup
from mining.stakeholders.lexicon import Lexicon
from mining.stakeholders.listings import Listing
from mining.stakeholders.names import Party
from mining.stakeholders.outbound import outbound_pairs
from mining.stakeholders.own_pages import OWN_PAGES, OwnPages
from mining.stakeholders.pairs import Link, Page, Pair, inbound_pair
from mining.stakeholders.parties import Parties, Spelling, site_of
from storage.miners import stakeholders

LINKING_PAGES = 5  # of each site that links to a company
_HOME_PAGE = re.compile(r"https?://[^/]+(?:/[a-z]{2}(?:-\w\w)?)?/?(?:[?#]|$)")


class PairLoader:
    def __init__(
        self,
        db: sqlite3.Connection,
        known: SiteLookup,
        lexicon: Lexicon,
        companies: Sequence[OwnPages],
        decided: Collection[str],
    ) -> None:
        """`decided` holds the parties that the user has given a type."""
        self._decided = decided
        self._db, self._known, self._lexicon = db, known, lexicon
        self._home = lru_cache(maxsize=5_000)(self._home_page)
        self._own = {own.company.sites: own for own in companies}
        spellings = [Spelling(*row) for row in stakeholders.spellings(db)]
        for own in companies:
            spellings += [Spelling(it.name, self._linked_site(own.company, it), it.cue.named) for _, it in own.listings]
        self.parties = Parties(spellings, known.gazetteer(own.company for own in companies), known.site_names)

    def of(self, company: Party) -> list[Pair]:
        """One pair per party, for mentions in either direction."""
        pairs = {pair.party: pair for pair in self._inbound(company)}
        for pair in self._outbound(company):
            site = site_of(pair.party)
            if site and company.owns(site):
                pairs.pop(site, None)
            elif pair.party in pairs:
                pairs[pair.party].mentions += pair.mentions
            elif pair.party not in self._known.rejected and not company.is_named_in(pair.name or ""):
                pair.page = self._home(site) if site else None
                pairs[pair.party] = pair
        for pair in pairs.values():
            pair.name = self.parties.name(pair.party) or pair.name
        return list(pairs.values())

    def _linked_site(self, company: Party, listing: Listing) -> str | None:
        """The site whose home page a logo links to. A deeper link may be to an article or a profile."""
        site = self._known.find(listing.href) if _HOME_PAGE.match(listing.href) else None
        return site if site and not company.owns(site) else None

    def _inbound(self, company: Party) -> Iterator[Pair]:
        by_site: dict[str, dict[int, list[Link]]] = {}
        for site, source, *link in stakeholders.links_to(self._db, company.sites):
            links = by_site.setdefault(site, {})
            if source in links or len(links) < LINKING_PAGES:
                links.setdefault(source, []).append(Link(company.sites[0], *link))
        sources = [source for links in by_site.values() for source in links]
        stored = {id: columns for id, *columns in stakeholders.pages(self._db, sources)}
        for links in by_site.values():
            if pages := [_page(stored[id], links[id]) for id in links if id in stored]:
                yield inbound_pair(company, pages, self._lexicon.vocabulary)

    def _outbound(self, company: Party) -> Iterator[Pair]:
        own = self._own[company.sites]
        pages = [
            _page(columns, list(map(Link._make, stakeholders.links_from(self._db, id))))
            for id, *columns in stakeholders.pages_of(self._db, company.sites, OWN_PAGES)
        ]
        for page in pages:
            page.sections = own.sections.get(page.url, {})
        return outbound_pairs(company, pages, own.listings, self.parties, self._lexicon, self._decided)

    def _home_page(self, site: str) -> Page | None:
        return next((Page(*columns) for _, *columns in stakeholders.pages_of(self._db, [site], 1)), None)


def _page(columns: list[Any], links: list[Link]) -> Page:
    page = Page(*columns)
    page.links = links
    return page
