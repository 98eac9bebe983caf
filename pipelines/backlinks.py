"""A backlink's way from a report to a verdict. It is a candidate until its page is stored and the link seen there."""

import sqlite3
from functools import lru_cache

from pipelines.sites import Boundaries
from pipelines.urls import from_typed, has_scheme
from storage import backlinks, inquiries, sites
from storage.backlinks import CANDIDATE, NO_LINK, UNREACHABLE, VERIFIED, Report, Verdict
from storage.errors import UserError
from storage.frontier import DEFERRED, OVER_BUDGET
from storage.inquiries import Landing


class Naming:
    """Sites by the names that they have in a store, with its splits and merges."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._boundaries, self._aliases = Boundaries(sites.boundaries(db)), backlinks.aliases(db)
        self.site = lru_cache(maxsize=10_000)(self._site)

    def named_site(self, text: str) -> str:
        """For a site that the user typed."""
        if site := self.site(text):
            return site
        raise UserError(f"{text!r} is not a site; write it like example.com")

    def report(self, target: str, written: str) -> Report | None:
        """None if what is written is no web address."""
        if not (url := from_typed(written)):
            return None
        if not has_scheme(written.strip()):  # a server with https redirects there; one without would fail
            url = url.replace("https", "http", 1)
        key, _, site, _ = self._boundaries.address_of(url)
        return Report(target, self._aliases.get(site, site), key, url)

    def _site(self, written: str) -> str | None:
        report = self.report("", written)
        return report.site if report else None


def verify(db: sqlite3.Connection, target: str) -> None:
    """Judge the target's backlinks by the pages that the store holds now."""
    reports, target_id = backlinks.checkable(db, target), backlinks.site_id(db, target)
    landings = inquiries.landings(db, (key for _, key, _ in reports))
    verdicts = ((site, key, _verdict(db, landings[key], target_id, run_id)) for site, key, run_id in reports)
    backlinks.judge(db, target, ((site, key, verdict) for site, key, verdict in verdicts if verdict))


def _verdict(db: sqlite3.Connection, page: Landing, target_id: int | None, reported_in: int) -> Verdict | None:
    """None when nothing new is known."""
    if page.status and page.site_id == target_id:
        return Verdict(NO_LINK, "it redirects to the site itself", page.end_id)
    if link := backlinks.best_link(db, page.end_id, target_id):
        return Verdict(VERIFIED, None, page.end_id, link)
    if page.run_id >= reported_in:  # a copy older than the report cannot refute it
        if page.status != 200:
            return Verdict(UNREACHABLE, f"HTTP {page.status}", page.end_id)
        return Verdict(NO_LINK, "the page needs JavaScript" if page.needs_javascript else None, page.end_id)
    if page.trouble:
        return Verdict(CANDIDATE if page.state in (DEFERRED, OVER_BUDGET) else UNREACHABLE, page.trouble)
    return None
