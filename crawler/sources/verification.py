"""Backlink verification. A reported link is a candidate until it is found in its page, or in a service's post."""

import sqlite3

from pipelines.extraction.html import read_html
from storage.crawl import verdicts
from storage.crawl.frontier import DEFERRED, OVER_BUDGET
from storage.sources import backlinks
from storage.sources.backlinks import CANDIDATE, NO_LINK, UNREACHABLE, VERIFIED, Link, Verdict
from storage.sources.redirect_targets import RedirectTarget, redirect_targets
from storage.sources.site_resolver import SiteResolver

FROM_POST = "read in the post that the service returned"


def verify(db: sqlite3.Connection, target: str) -> None:
    """Update the state of the target's backlinks from the pages now in the store."""
    reports, target_id = backlinks.with_known_urls(db, target), backlinks.site_id(db, target)
    targets = redirect_targets(db, (key for _, key, _ in reports))
    found = ((site, key, _verdict(db, targets[key], target_id, run_id)) for site, key, run_id in reports)
    backlinks.save_verdicts(db, target, ((site, key, verdict) for site, key, verdict in found if verdict))


def verdict_on_post(url: str, html: str, target: str, resolver: SiteResolver) -> Verdict:
    """Look for a link to the target in a post's HTML: the first that has anchor text, else the first."""
    anchors = read_html(url, f"<body>{html}</body>".encode(errors="replace"), ()).anchors
    if not (links := [anchor for anchor in anchors if resolver.site(anchor.url) == target]):
        return Verdict(NO_LINK, FROM_POST)
    best = min(links, key=lambda anchor: not anchor.text)
    return Verdict(VERIFIED, FROM_POST, link=Link(best.url, best.text, best.context, best.rel))


def _verdict(db: sqlite3.Connection, page: RedirectTarget, target_id: int | None, reported_in: int) -> Verdict | None:
    """None leaves the state unchanged."""
    if page.verdict and page.site_id == target_id:
        return Verdict(NO_LINK, "it redirects to the site itself", page.end_id)
    if link := backlinks.best_link(db, page.end_id, target_id):
        return Verdict(VERIFIED, None, page.end_id, link)
    if page.run_id >= reported_in:  # a copy older than the report cannot refute it
        if page.verdict == verdicts.SCRIPT_SHELL:
            return Verdict(NO_LINK, "the page needs JavaScript", page.end_id)
        if page.verdict != verdicts.PAGE:
            return Verdict(UNREACHABLE, page.verdict_reason, page.end_id)
        return Verdict(NO_LINK, None, page.end_id)
    if page.fetch_error:
        return Verdict(CANDIDATE if page.state in (DEFERRED, OVER_BUDGET) else UNREACHABLE, page.fetch_error)
    return None
