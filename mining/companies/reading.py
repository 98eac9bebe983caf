"""Reads the facts of many sites, in several processes when there are enough of them."""

import sqlite3
from collections.abc import Sequence
from threading import Event

from joblib import delayed

from mining.companies.facts import SiteEvidence, read_facts
from mining.companies.pages import Role, choose_pages
from mining.parallel import process_count, process_pool
from storage.miners import companies
from storage.miners.companies import ChangedSite

_BATCH = 250  # sites in memory, and in one transaction
_SITES_PER_PROCESS = 150  # fewer are read before a new process has started
_MAX_PAGES, _MAX_ANCHORS = 300, 10


def read_sites(db: sqlite3.Connection, sites: Sequence[ChangedSite], stop: Event) -> None:
    with process_pool(process_count(len(sites), _SITES_PER_PROCESS)) as parallel:
        for start in range(0, len(sites), _BATCH):
            if stop.is_set():
                return
            batch = {site: found for site in sites[start : start + _BATCH] if (found := _evidence(db, site))}
            facts = parallel(map(delayed(read_facts), batch.values()))
            companies.save(db, dict(zip(batch, facts, strict=True)))


def _evidence(db: sqlite3.Connection, site: ChangedSite) -> SiteEvidence | None:
    """None if a running crawl has merged the site into another meanwhile."""
    if not (entries := companies.page_entries(db, site.id, _MAX_PAGES)):
        return None
    pages = {role: companies.stored_page(db, entry.version_id) for role, entry in choose_pages(entries).items()}
    anchors = companies.inbound_anchors(db, pages[Role.HOME].url_id, _MAX_ANCHORS)
    return SiteEvidence(site.name, pages, entries, anchors)
