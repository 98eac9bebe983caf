"""Reads what a company's own pages present, from their stored bodies and text."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, field

from mining.stakeholders import listings
from mining.stakeholders.lexicon import Lexicon
from mining.stakeholders.listings import Listing
from mining.stakeholders.names import Party
from mining.text.stored_pages import stored_tree
from storage.miners import stakeholders

OWN_PAGES = 2_000  # of each company
_NOT_CONTENT = ["template", "noscript", "select"]


@dataclass
class OwnPages:
    company: Party
    listings: list[tuple[str, Listing]] = field(default_factory=list)  # each with the first page that has it
    sections: dict[str, dict[str, str]] = field(default_factory=dict)  # by URL, as from `section_contents`


def read_own_pages(db: sqlite3.Connection, companies: Sequence[Party], lexicon: Lexicon) -> list[OwnPages]:
    return [_read(db, company, lexicon) for company in companies]


def _read(db: sqlite3.Connection, company: Party, lexicon: Lexicon) -> OwnPages:
    own, first = OwnPages(company), dict[Listing, str]()
    for url, text, version_id in stakeholders.texts_of(db, company.sites, OWN_PAGES):
        found = list(listings.in_text(text, company, lexicon))
        if tree := stored_tree(db, version_id, url):
            tree.strip_tags(_NOT_CONTENT)
            found += listings.in_markup(tree, url, company, lexicon)
            own.sections[url] = listings.section_contents(tree, lexicon)
        for listing in found:
            if not company.is_named_in(listing.name):
                first.setdefault(listing, url)
    own.listings = [(url, listing) for listing, url in first.items()]
    return own
