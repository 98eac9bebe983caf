"""The analyst's decisions about sites: reviews, tags and boundaries."""

import json
import sqlite3
from collections.abc import Collection, Iterable
from typing import NamedTuple

from storage import bulk, state
from storage.crawl import aliases, focus, sites
from storage.named_rows import NamedRows

ACCEPTED, REJECTED = "accepted", "rejected"


class Site(NamedTuple):
    id: int
    name: str
    review: str | None
    tags: frozenset[str]


class SiteRow(NamedTuple):
    site: str
    review: str | None
    tags: str | None
    relevance: float | None
    pages: int
    linking_sites: int
    title: str | None
    description: str | None
    url: str | None


def find(db: sqlite3.Connection, name: str) -> Site | None:
    """The site that has this name, or that was merged with one of this name."""
    query = """select site.id, site.name, site.review,
            (select json_group_array(tag) from site_tag where site_id = site.id)
        from site as named join site on site.id = coalesce(named.alias_of, named.id) where named.name = ?"""
    row = db.execute(query, (name,)).fetchone()
    return Site(row[0], row[1], row[2], frozenset(json.loads(row[3]))) if row else None


def site_rows(db: sqlite3.Connection, *, unfetched: bool, limit: int | None) -> list[SiteRow]:
    """Undecided sites first, then by falling relevance."""
    condition = "true" if unfetched else "pages or review is not null or tags is not null"
    return _site_rows(db, condition, "relevance", limit)


def doubtful_sites(db: sqlite3.Connection, limit: int | None) -> list[SiteRow]:
    """Uncertainty sampling: undecided sites with a relevance near a half, weighted by the sites they link to."""
    condition = """pages and review is null and coalesce(outcome, 'fine') != 'parked'
        and id not in (select site_id from seed join url on url.id = end_id)"""
    doubt = "0.51 - abs(coalesce(relevance, 0.5) - 0.5)"
    reach = "10 + min(10, (select count(*) from site_link where source_id = site.id))"
    return _site_rows(db, condition, f"({doubt}) * ({reach})", limit)


def _site_rows(db: sqlite3.Connection, condition: str, score: str, limit: int | None) -> list[SiteRow]:
    """Title, description and URL are from a site's first page."""
    query = f"""
        with shown as (
            select *, {score} as score,
                (select group_concat(tag, ', ') from site_tag where site_id = site.id) as tags,
                (select count(*) from site_link where target_id = site.id) as linking
            from site where alias_of is null and ({condition})
            order by review is not null, score desc, linking desc, name limit ?
        )
        select name, review, tags, shown.relevance, pages, linking, title, description, url.url from shown
        left join url on url.id = (
            select url.id from url left join page on url_id = url.id where site_id = shown.id
            order by fetch_order nulls last, url.id limit 1)
        left join page on page.url_id = url.id
        left join page_version as v on v.id = version_id
        order by review is not null, score desc, linking desc, name"""
    return NamedRows(map(SiteRow._make, db.execute(query, (limit or -1,))), SiteRow._fields)


def add(db: sqlite3.Connection, name: str) -> Site:
    """A pattern may reject the new site at once."""
    db.execute("insert into site (name) values (?)", (name,))
    site_id, review = db.execute("select id, review from site where name = ?", (name,)).fetchone()
    request_reranking(db)  # a running crawl must learn that the site has an id
    return Site(site_id, name, review, frozenset())


def decide(db: sqlite3.Connection, site_id: int, review: str | None) -> None:
    db.execute("delete from pattern_rejection where site_id = ?", (site_id,))
    if db.execute("update site set review = ?1 where id = ?2 and review is not ?1", (review, site_id)).rowcount:
        request_reranking(db)


def profiles_named(db: sqlite3.Connection, text: str) -> list[tuple[str, str | None]]:
    """Key and site of the imported profile with this key, or else of those with this key or name in any case."""
    if found := db.execute("select key, site from imported_profile where key = ?", (text,)).fetchall():
        return found
    rows = db.execute("select key, site, name from imported_profile order by key")
    return [(key, site) for key, site, name in rows if text.strip().casefold() in (key.casefold(), name.casefold())]


def known_names(db: sqlite3.Connection) -> list[str]:
    """The keys of all profiles, the names of imported ones, and the sites that have been reviewed."""
    query = """select key from profiles union all select name from imported_profile
        union all select name from site where review is not null"""
    return [name for (name,) in db.execute(query)]


def decide_profile(db: sqlite3.Connection, key: str, review: str | None) -> None:
    db.execute("delete from profile_review where key = ?", (key,))
    if review:
        db.execute("insert into profile_review values (?, ?)", (key, review))


def reset_profiles(db: sqlite3.Connection, site_id: int) -> None:
    """Remove the decisions on a site's imported profiles."""
    query = """with names as (select name from site where id = ?1 or alias_of = ?1)
        delete from profile_review where key in (
            select key from imported_profile where site in names
            union all select key from imported_profile where key in names and +site is null)"""
    db.execute(query, (site_id,))


def has_profile(db: sqlite3.Connection, site_id: int) -> bool:
    """Whether an imported profile that is not rejected names the site."""
    query = """select 1 from imported_profile where site in (select name from site where id = ?1 or alias_of = ?1)
        and key not in (select key from profile_review where review = 'rejected')"""
    return db.execute(query, (site_id,)).fetchone() is not None


def set_tags(db: sqlite3.Connection, site_id: int, tags: Iterable[str]) -> None:
    db.execute("delete from site_tag where site_id = ?", (site_id,))
    bulk.write(db, "insert into site_tag {values}", [(site_id, tag) for tag in tags])


def merge(db: sqlite3.Connection, other: Site, site: Site) -> None:
    """The site gains the other's pages, links and tags, and its acceptance if it is undecided itself."""
    sites.merge(db, other.id, site.id)
    set_tags(db, site.id, site.tags | other.tags)
    set_tags(db, other.id, ())
    decide(db, other.id, None)
    if site.review is None and other.review == ACCEPTED:
        decide(db, site.id, ACCEPTED)
    update_sites(db, [site.id, other.id])


def ids_within(db: sqlite3.Connection, domain: str) -> list[int]:
    """The sites that may hold URLs of a registrable domain."""
    query = "select distinct coalesce(alias_of, id) from site where instr('.' || name || '/', '.' || ? || '/')"
    return [id for (id,) in db.execute(query, (domain,))]


def add_boundary(db: sqlite3.Connection, prefix: str) -> None:
    db.execute("insert or ignore into boundary values (?)", (prefix,))


def split(db: sqlite3.Connection, name: str, url_ids: Collection[int], review: str | None) -> None:
    """Make these URLs a site of their own."""
    db.execute(
        """insert into site (name, review) values (?, ?)
        on conflict do update set alias_of = null, review = coalesce(review, excluded.review)""",
        (name, review),
    )
    (site_id,) = db.execute("select id from site where name = ?", (name,)).fetchone()
    aliases.keep_separate(db, site_id)
    former = bulk.read(db, "site_id", "json_each(?) cross join url on url.id = value", bulk.array(url_ids))
    sites.move_urls(db, url_ids, site_id)
    update_sites(db, {site_id, *(id for (id,) in former)})


def update_sites(db: sqlite3.Connection, site_ids: Iterable[int]) -> None:
    """Recompute the outcome and relevance of sites that have gained or lost pages."""
    from storage.crawl.site_relevance import site_relevance  # loads NumPy, which most reviews do not need

    ids = bulk.array(site_ids)
    outcome = "iif(pages, coalesce(outcome, 'fine'), outcome)"
    db.execute(f"update site set outcome = {outcome}, relevance = null where id {bulk.IN_ARRAY}", (ids,))
    query = f"""select site_id, sum(relevance), sum(relevance * relevance) from url join page on url_id = url.id
        where site_id {bulk.IN_ARRAY} and relevance is not null group by site_id"""
    scores = [(id, float(site_relevance(total, squares).round(3))) for id, total, squares in db.execute(query, (ids,))]
    focus.save_site_relevance(db, scores)
    request_reranking(db)


def request_reranking(db: sqlite3.Connection) -> None:
    state.save(db, "reviews", revision(db) + 1)


def revision(db: sqlite3.Connection) -> int:
    """A counter by which a crawl knows that decisions have changed."""
    return int(state.load(db, "reviews", 0))


def pages_around(db: sqlite3.Connection, site_ids: Iterable[int], linking: int) -> list[int]:
    """The crawled pages of these sites, and for each site up to so many pages elsewhere that link to it."""
    crawled = "(select 1 from frontier where queue = 0 and frontier.url_id = {})"
    own = f"""select url.id from url cross join page on page.url_id = url.id
        where site_id = ? and exists {crawled.format("url.id")}"""
    others = f"""select distinct source_id from url cross join link on target_id = url.id
        cross join url as source on source.id = source_id
        where url.site_id = ?1 and source.site_id != ?1 and exists {crawled.format("source_id")} limit ?2"""
    found = (row for id in site_ids for row in (*db.execute(own, (id,)), *db.execute(others, (id, linking))))
    return sorted({id for (id,) in found})
