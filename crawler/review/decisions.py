"""Reviewing sites: accept, reject, tag, merge and split. Decisions hold at once, in views and later crawls."""

import logging
import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from crawler.review.patterns import decide_pattern
from storage import runs, store
from storage.crawl import aliases, review, review_steps
from storage.crawl.review import ACCEPTED, REJECTED, Site, SiteRow
from storage.crawl.sites import boundaries
from storage.errors import UserError
from storage.store import DEFAULT_PATH, StorePath
from storage.suggestions import did_you_mean
from storage.web.boundaries import Boundaries, domain_of
from storage.web.urls import from_typed, host_of, is_front_page, key_of

log = logging.getLogger(__name__)

_SUGGESTIONS = 10  # each compares a name with all others, and a sheet may have thousands of unknown ones

Names = str | Iterable[str]

_ACTIONS = {ACCEPTED: "accept", REJECTED: "reject", None: "reset"}
_NAMES_SHOWN = 3


def list_sites(db: StorePath = DEFAULT_PATH, *, unfetched: bool = False, limit: int | None = None) -> list[SiteRow]:
    """List the fetched or reviewed sites: undecided ones first, then by falling relevance.

    `unfetched` adds the sites that are only linked to.

    >>> [row.review for row in sitescape.review(limit=2)]
    [None, None]
    """
    with store.reading(db) as connection:
        return review.site_rows(connection, unfetched=unfetched, limit=limit)


def queue(db: StorePath = DEFAULT_PATH, *, limit: int = 20) -> list[SiteRow]:
    """List the undecided sites whose review would teach the crawl most: those of which it is least sure.

    >>> [row.review for row in sitescape.review_queue(limit=2)]
    [None, None]
    """
    with store.reading(db) as connection:
        return review.doubtful_sites(connection, limit)


def accept(sites: Names, db: StorePath = DEFAULT_PATH) -> list[str]:
    """Accept sites: they become examples of the topic, and are always mapped. Returns the sites' names.

    >>> sitescape.review_accept("https://www.sunwhistle.example/")
    ['sunwhistle.example']
    """
    return _decide(sites, ACCEPTED, db)


def reject(sites: Names, db: StorePath = DEFAULT_PATH) -> list[str]:
    """Reject sites: they become negative examples, and are neither crawled nor mined. Returns the sites' names.

    A site may also be an imported profile's key or name, or a pattern such as "*.io".

    >>> sitescape.review_reject(["slowroads.example", "troweldays.example"])
    ['slowroads.example', 'troweldays.example']
    """
    return _decide(sites, REJECTED, db)


def reset(sites: Names, db: StorePath = DEFAULT_PATH) -> list[str]:
    """Undo an acceptance or a rejection. Returns the sites' names.

    >>> sitescape.review_reset("slowroads.example")
    ['slowroads.example']
    """
    return _decide(sites, None, db)


def tag(site: Names, tags: Names, db: StorePath = DEFAULT_PATH, *, remove: bool = False) -> list[str]:
    """Add tags to a site or to several, or with `remove` take them off. Returns the tags that they now have.

    >>> sitescape.review_tag("photara.example", ["solar", "b2b"])
    ['b2b', 'solar']
    """
    names, given, found = _each(site), read_tags(",".join(_each(tags))), set[str]()
    with reviewing(db, "tag", names) as reviewer:
        for tagged in map(reviewer.site, names):
            now = tagged.tags - given if remove else tagged.tags | given
            review.set_tags(reviewer.db, tagged.id, now)
            found |= now
    return sorted(found)


def merge(site: str, others: Names, db: StorePath = DEFAULT_PATH) -> str:
    """Merge other sites into one, which gains their pages, links and tags. Returns that site's name.

    >>> sitescape.review_merge("crumbandladle.example", "knitandnatter.example")
    'crumbandladle.example'
    """
    others = _each(others)
    with reviewing(db, "merge", [site, *others]) as reviewer:
        for other in others:
            reviewer.merge(site, other)
        return reviewer.site(site).name


def split(prefixes: Names, db: StorePath = DEFAULT_PATH) -> list[str]:
    """Make each subdomain or path a site of its own, or undo its merge. Returns the new sites' names.

    >>> sitescape.review_split("sunwhistle.example/products")
    ['sunwhistle.example/products']
    """
    prefixes = _each(prefixes)
    with reviewing(db, "split", prefixes) as reviewer:
        return [reviewer.split(prefix) for prefix in prefixes]


def undo(db: StorePath = DEFAULT_PATH) -> str:
    """Undo the latest review command that changed something, and return what it was. Call it again to go further back.

    >>> _ = sitescape.review_reject("photara.example")
    >>> sitescape.review_undo()
    'reject photara.example'
    """
    with _deciding(db, "undo") as connection:
        if description := review_steps.undo_last(connection):
            return description
        raise UserError("there is no decision to undo")


def read_tags(text: str) -> frozenset[str]:
    return frozenset(filter(None, (" ".join(tag.split()) for tag in re.split("[,;\n]", text))))


class SiteReviewer:
    """Resolves the site names that users type, and merges and splits those sites."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self._boundaries = Boundaries(boundaries(db))
        self._suggestions_left = _SUGGESTIONS

    def name_of(self, typed: str) -> str:
        """The site's name. A part of a site is refused, so that a decision on one page cannot apply to all of it."""
        if review.find(self.db, typed):
            return typed
        url = self._url(typed)
        name, prefix = self._boundaries.site_of(url), _prefix(url)
        whole = prefix.lower() == name.lower() or (is_front_page(url) and prefix.partition("/")[0] == name)
        if not whole:
            raise UserError(f"{prefix} is only a part of {name}; name that, or first run `review split {prefix}`")
        return name

    def site(self, typed: str) -> Site:
        name = self.name_of(typed)
        if site := review.find(self.db, name):
            return site
        log.warning(
            "%s is new to the store%s; the decision applies when a crawl reaches it", name, self._close_to(name)
        )
        return review.add(self.db, name)

    def decide(self, typed: str, decision: str | None) -> str:
        """Decide on a site, an imported profile or a pattern. Returns its name."""
        if not review.find(self.db, typed):
            if profiles := review.profiles_named(self.db, typed):
                if len(profiles) > 1:
                    raise UserError(f"several profiles are called {typed!r}; give a key: {', '.join(dict(profiles))}")
                return self._decide_profile(*profiles[0], decision)
            if "*" in typed:
                return decide_pattern(self.db, self._boundaries, typed, decision)
        site = self.site(typed)
        self.decide_site(site, decision)
        return site.name

    def decide_site(self, site: Site, decision: str | None) -> None:
        """The decision replaces any on the site's imported profiles."""
        review.reset_profiles(self.db, site.id)
        review.decide(self.db, site.id, decision)

    def _decide_profile(self, key: str, site_name: str | None, decision: str | None) -> str:
        """The decision holds for its site too, but a site that another profile names is not rejected."""
        review.decide_profile(self.db, key, decision)
        if site_name:
            site = review.find(self.db, site_name) or review.add(self.db, site_name)
            if decision != REJECTED or not review.has_profile(self.db, site.id):
                review.decide(self.db, site.id, decision)
        return key

    def is_separate_site(self, typed: str) -> bool:
        site = review.find(self.db, prefix := _prefix(self._url(typed)))
        return site is not None and site.name == prefix

    def merge(self, name: str, other_name: str) -> None:
        if not review.find(self.db, self.name_of(name)):
            raise UserError(f"there is no site {name} in the store to merge into{self._close_to(name)}")
        site, other = self.site(name), self.site(other_name)
        if other.id != site.id:
            review.merge(self.db, other, site)
        for typed in (name, other_name):
            aliases.confirm(self.db, self.name_of(typed))

    def split(self, typed: str) -> str:
        """The new site inherits the review of the site that it is split from."""
        url = self._url(typed)
        prefix, name = _prefix(url), self._boundaries.site_of(url)
        if "?" in url:
            raise UserError(f"{typed}: a site is split by subdomain or path, and not by what follows `?`")
        whole = review.find(self.db, name)
        if "/" in name and prefix.lower() == name.lower():  # an account on a platform, which already has a boundary
            prefix = name
        else:
            review.add_boundary(self.db, prefix)
        self._boundaries = Boundaries(boundaries(self.db))
        decision = whole.review if whole else None
        host = host_of(url)
        holders = {*review.ids_within(self.db, domain_of(host)), *aliases.sites_with_seeds_on(self.db, host)}
        if not (url_ids := aliases.own_urls(self.db, self._boundaries, prefix, holders)):
            log.warning("the store has no page under %s so far", prefix)
        review.split(self.db, prefix, url_ids, decision)
        if whole and whole.name == prefix:  # it gives up the aliases that crawls have made
            for alias in aliases.inferred(self.db, whole.id):
                url_ids = aliases.own_urls(self.db, self._boundaries, alias.name, [whole.id])
                review.split(self.db, alias.name, url_ids, decision)
        return prefix

    def _url(self, typed: str) -> str:
        if "*" not in typed and (url := from_typed(typed)):
            return url
        close = self._close_to(typed)
        raise UserError(f"{typed[:80]!r} is not a site or a profile{close}; write one such as example.com")

    def _close_to(self, typed: str) -> str:
        self._suggestions_left -= 1
        return did_you_mean(typed, review.known_names(self.db)) if self._suggestions_left >= 0 else ""


@contextmanager
def reviewing(db: StorePath, action: str, names: Sequence[str]) -> Iterator[SiteReviewer]:
    """A reviewer whose changes are one step for `undo`."""
    subject = ", ".join(names) if len(names) <= _NAMES_SHOWN else f"{len(names):,} sites"
    with _deciding(db, action) as connection, review_steps.recording(connection, f"{action} {subject}"):
        yield SiteReviewer(connection)


@contextmanager
def _deciding(db: StorePath, action: str) -> Iterator[sqlite3.Connection]:
    """One transaction, recorded as a run."""
    with runs.beside_crawl(db) as connection:
        runs.record_done(connection, "review", {"action": action})
        yield connection


def _decide(names: Names, decision: str | None, db: StorePath) -> list[str]:
    names = _each(names)
    with reviewing(db, _ACTIONS[decision], names) as reviewer:
        return list(dict.fromkeys(reviewer.decide(name, decision) for name in names))


def _each(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _prefix(url: str) -> str:
    """Host and path, as a boundary is written."""
    path = key_of(url).partition("/")[2].partition("?")[0]
    return f"{host_of(url).removeprefix('www.').rstrip('.')}/{path}".rstrip("/")
