"""SQL for change detection: the versions that a refresh compares, and its results."""

import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from storage import bulk
from storage.crawl import bodies

NEW, CHANGED, GONE = "new", "changed", "gone"
FAILED, NOT_VISITED = "failed", "not visited"
PARKED_PREFIX = "Parked: "  # of the reason why a page is gone


class VersionSummary(NamedTuple):
    id: int
    run_id: int
    status: int
    verdict: str
    verdict_reason: str | None
    truncated: bool


class CrawledPage(NamedTuple):
    id: int
    url: str
    site_id: int
    run_id: int  # the last run that fetched it
    state: str  # in the frontier
    reason: str | None
    redirect: str | None
    failure: str | None  # why the last attempt did not give its content
    versions: list[VersionSummary]  # the oldest first


class VersionText(NamedTuple):
    """The parts of a version that are compared."""

    title: str
    description: str
    fields: str | None
    organization: str | None
    headings: str
    text: str
    main_text: str
    fetched_at: str


class Link(NamedTuple):
    source_id: int
    target_id: int
    url: str
    site_id: int
    anchor: str
    region: str
    rel: str


class Change(NamedTuple):
    url_id: int
    kind: str
    before: str | None
    after: str | None
    pages: int = 1  # that share it


class Unchecked(NamedTuple):
    url_id: int
    kind: str
    reason: str


def last_refresh(db: sqlite3.Connection) -> tuple[int, int] | None:
    """The runs that began and finished the latest refresh."""
    found: tuple[int, int] | None = db.execute("select id, run_id from refresh order by id desc limit 1").fetchone()
    return found


def crawled_pages(db: sqlite3.Connection) -> Iterator[CrawledPage]:
    """The crawl's pages, site by site."""
    query = """select url.id, url.url, url.site_id, page.run_id, state, frontier.reason,
            (select target.url from url as target where target.id = url.redirect_id), stale_page.reason,
            v.id, v.run_id, status, verdict, verdict_reason, truncated
        from url indexed by url_by_site
        cross join page on page.url_id = url.id
        cross join frontier on queue = 0 and frontier.url_id = url.id
        cross join page_version as v on v.url_id = url.id and v.id <= page.version_id
        left join stale_page on stale_page.url_id = url.id
        where url.site_id not in (select id from site where review = 'rejected') and state != 'excluded'
        order by url.site_id, url.id, v.id"""
    page = None
    for row in db.execute(query):
        if page and page.id != row[0]:
            yield page
            page = None
        page = page or CrawledPage._make((*row[:8], []))
        page.versions.append(VersionSummary._make(row[8:]))
    if page:
        yield page


def version_text(db: sqlite3.Connection, version_id: int) -> VersionText:
    query = """select title, description, fields, organization, headings, text, coalesce(main_text, text), fetched_at
        from page_version where id = ?"""
    return VersionText._make(db.execute(query, (version_id,)).fetchone())


def html_body(db: sqlite3.Connection, version_id: int) -> tuple[str, bytes] | None:
    """The headers, as JSON, and the body of a version that is HTML."""
    query = """select headers, zstd, text from body join page_version on id = version_id
        where id = ? and coalesce(content_type, 'html') like '%html%'"""
    for headers, zstd, text in db.execute(query, (version_id,)).fetchall():
        return headers, bodies.decompress(zstd, text)
    return None


def links_of(db: sqlite3.Connection, source_id: int, added_since: int | None = None) -> list[Link]:
    """A page's links. With `added_since`, only those added in that run or later."""
    query = """select source_id, target_id, url, site_id, anchor, region, rel
        from link cross join url on url.id = target_id where source_id = ?1"""
    if added_since is None:
        return list(map(Link._make, db.execute(query, (source_id,))))
    query += """ and +target_id in (select target_id from link_added
        where run_id in (select id from run where id >= ?2) and source_id = ?1)"""
    return list(map(Link._make, db.execute(query, (source_id, added_since))))


def were_known(db: sqlite3.Connection, keys: Collection[str], site_id: int, last_url_id: int) -> bool:
    """Whether all these URL keys belong to the site, and were in the store before the refresh."""
    query = "select 1 from url where key = ? and site_id = ? and id <= ?"
    return all(db.execute(query, (key, site_id, last_url_id)).fetchone() for key in keys)


def newly_listed(db: sqlite3.Connection, last_url_id: int, first_run: int) -> set[int]:
    """New URLs in sitemaps and feeds, except on sites never crawled completely, where they may be old."""
    query = """select new.url_id from frontier as new
        cross join frontier as listing on listing.queue = 0 and listing.url_id = new.parent_id and listing.listing
        cross join url on url.id = new.url_id
        where new.queue = 0 and new.url_id > ?1 and not new.listing and site_id not in (
            select site_id from frontier cross join url on url.id = url_id
            where queue = 0 and url_id <= ?1 and coalesce(
                (select min(run_id) >= ?2 from page_version as v where v.url_id = url.id),
                not listing and state in ('waiting', 'over budget')))"""
    return {id for (id,) in db.execute(query, (last_url_id, first_run))}


def copies(db: sqlite3.Connection, url_ids: Collection[int], since: int) -> set[int]:
    """The given pages whose text their site already had at another URL before the run `since`."""
    query = f"""select url.id from page join url on url.id = page.url_id join page_version as v on v.id = version_id
        where page.url_id {bulk.IN_ARRAY} and (site_id, text_hash) in (
            select site_id, text_hash from page_version join url on url.id = url_id
            where run_id < ? and verdict = 'page')"""
    return {id for (id,) in db.execute(query, (bulk.array(url_ids), since))} if url_ids else set()


def site_ids(db: sqlite3.Connection, url_ids: Iterable[int]) -> dict[int, int]:
    return dict(bulk.read(db, "id, site_id", f"url where id {bulk.IN_ARRAY}", bulk.array(url_ids)))


def reported_sites(db: sqlite3.Connection) -> set[int]:
    return {id for (id,) in db.execute("select site_id from new_site")}


def unknown_sites(db: sqlite3.Connection, site_ids: Iterable[int], last_url_id: int) -> set[int]:
    query = "select value from json_each(?) where not exists (select 1 from url where site_id = value and id <= ?)"
    return {id for (id,) in db.execute(query, (bulk.array(site_ids), last_url_id))}


def linked_from_elsewhere(db: sqlite3.Connection, target_id: int, site_id: int, last_url_id: int) -> bool:
    """Whether a previously known page of the site links to the target."""
    query = """select 1 from link cross join url on url.id = source_id
        where target_id = ? and source_id <= ? and site_id = ?"""
    return bool(db.execute(query, (target_id, last_url_id, site_id)).fetchone())


def pending_urls(db: sqlite3.Connection) -> set[int]:
    return {id for (id,) in db.execute("select url_id from awaited")}


def save_pending_urls(db: sqlite3.Connection, url_ids: Iterable[int]) -> None:
    db.execute("insert or ignore into awaited select value from json_each(?)", (bulk.array(url_ids),))
    db.execute("delete from awaited where exists (select 1 from page where page.url_id = awaited.url_id)")


def save_refresh(db: sqlite3.Connection, id: int, run_id: int, checked: int, unchecked: Sequence[Unchecked]) -> None:
    failed = sum(page.kind == FAILED for page in unchecked)
    db.execute(
        "insert or replace into refresh (id, run_id, checked, failed, not_visited) values (?, ?, ?, ?, ?)",
        (id, run_id, checked, failed, len(unchecked) - failed),
    )
    db.execute(
        f"delete from unchecked where url_id not {bulk.IN_ARRAY}", (bulk.array(page.url_id for page in unchecked),)
    )
    statement = """insert into unchecked {values} on conflict do update set
        since = iif(kind = excluded.kind, since, excluded.since), kind = excluded.kind, reason = excluded.reason"""
    bulk.write(db, statement, [(*page, id) for page in unchecked])


def save_changes(db: sqlite3.Connection, refresh_id: int, changes: Sequence[Change]) -> None:
    """A refresh that is continued may find more pages with a change that it has already recorded for their site."""
    query = """select site_id, before, after, change.rowid from change join url on url.id = url_id
        where refresh_id = ? and pages > 1"""
    shared = {(site_id, before, after): id for site_id, before, after, id in db.execute(query, (refresh_id,))}
    site_of = site_ids(db, (change.url_id for change in changes)) if shared else {}
    rows = []
    for change in changes:
        if id := shared.get((site_of.get(change.url_id), change.before, change.after)):
            db.execute("update change set pages = pages + ? where rowid = ?", (change.pages, id))
        else:
            rows.append((refresh_id, *change))
    bulk.write(db, "insert into change {values}", rows)


def save_links(db: sqlite3.Connection, refresh_id: int, links: Iterable[Link]) -> None:
    rows = [(refresh_id, link.source_id, link.target_id, link.anchor) for link in links]
    bulk.write(db, "insert or ignore into new_link {values}", rows)


def save_sites(db: sqlite3.Connection, refresh_id: int, via: dict[int, int | None]) -> None:
    bulk.write(db, "insert or ignore into new_site {values}", [(refresh_id, *row) for row in via.items()])
