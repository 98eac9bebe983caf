"""Pages, their versions and raw bodies, and the full-text index of the latest versions."""

import sqlite3
from collections.abc import Collection, Iterable, Sequence
from operator import itemgetter
from typing import NamedTuple

from storage import bulk, state
from storage.crawl import main_text

_REPLACED = "replaced texts"  # in `state`: how many, since the index was last merged
_REPLACED_SHARE = 0.1  # of the pages


class Version(NamedTuple):
    """A row of `page_version`."""

    id: int
    url_id: int
    run_id: int
    fetched_at: str
    status: int
    content_type: str | None
    error: str | None
    verdict: str
    verdict_reason: str | None
    truncated: bool
    noindex: bool
    nofollow: bool
    text_hash: int | None
    language: str | None
    canonical: str | None
    title: str
    description: str
    organization: str | None
    fields: str | None
    headings: str
    alt_text: str
    main_text: str | None
    text: str


class Page(NamedTuple):
    """What a fetch sets in `page`."""

    url_id: int
    version_id: int
    run_id: int
    fetch_order: int
    fetched_at: str
    depth: int
    etag: str | None
    last_modified: str | None
    digest: int | None
    links_hash: int | None
    sketch: bytes | None


class StoredPage(NamedTuple):
    """A page's latest version, with what `page` says of it."""

    version: Version
    fetched_at: str
    links_hash: int | None
    relevance: float | None


# In a statement on `page`: it is the site's own page.
IS_OWN = "(select verdict from page_version where id = page.version_id) = 'page'"

_VERSION = ", ".join(f"v.{name}" for name in Version._fields)


def load(db: sqlite3.Connection, url_ids: Iterable[int]) -> dict[int, StoredPage]:
    source = "json_each(?) cross join page on page.url_id = value cross join page_version as v on v.id = version_id"
    rows = bulk.read(db, f"page.fetched_at, links_hash, relevance, {_VERSION}", source, bulk.array(url_ids))
    return {row[4]: StoredPage(Version._make(row[3:]), *row[:3]) for row in rows}


def add_versions(db: sqlite3.Connection, versions: Sequence[Version], superseded: Sequence[Version] = ()) -> None:
    """Add versions, which take the place of the superseded ones in the index. One with the same id is overwritten."""
    columns = ", ".join((*Version._fields[:-2], *main_text.Parts._fields, "text"))
    rows = [(*version[:-2], *main_text.split(version.main_text, version.text), version.text) for version in versions]
    if overwritten := {version.id for version in superseded}.intersection(version.id for version in versions):
        db.execute(f"delete from page_version where id {bulk.IN_ARRAY}", (bulk.array(overwritten),))
    bulk.write(db, f"insert or fail into page_version ({columns}) {{values}}", rows)
    _index(db, _indexed(superseded), _indexed(versions))


def _indexed(versions: Sequence[Version]) -> set[tuple[int, str, str]]:
    return {(version.id, version.title, version.text) for version in versions if version.verdict == "page"}


def _index(db: sqlite3.Connection, old: set[tuple[int, str, str]], new: set[tuple[int, str, str]]) -> None:
    """FTS5 starts a segment with each statement, and whenever the rowid falls. So this is one statement, in order."""
    rows: list[tuple[object, ...]] = [(*entry, "delete") for entry in old - new]
    if rows:
        state.save(db, _REPLACED, state.load(db, _REPLACED, 0) + len(rows))
    rows += [(*entry, None) for entry in new - old]
    rows.sort(key=itemgetter(0))
    bulk.write_at_once(db, "insert or fail into page_search (rowid, title, text, page_search) {values}", rows)


def compact_index(db: sqlite3.Connection) -> None:
    """The full-text index keeps every replaced text until its segments are merged, which rewrites all of it."""
    (count,) = db.execute("select count(*) from page").fetchone()
    if state.load(db, _REPLACED, 0) > _REPLACED_SHARE * count:
        db.execute("insert into page_search (page_search) values ('optimize')")
        state.save(db, _REPLACED, 0)


def save_fetch_times(db: sqlite3.Connection, rows: Sequence[tuple[int, str]]) -> None:
    """Save rows of (version id, the time of its body)."""
    bulk.write(db, "update or fail page_version set fetched_at = column2 from ({values}) where id = column1", rows)


def save(db: sqlite3.Connection, pages: Sequence[Page], *, visited: bool) -> None:
    """Add pages, or point known ones to their latest version."""
    visit = """, run_id = excluded.run_id, fetched_at = excluded.fetched_at, visits = visits + 1,
        versions = versions + (version_id != excluded.version_id),
        etag = excluded.etag, last_modified = excluded.last_modified, digest = excluded.digest"""
    bulk.write(
        db,
        f"""insert or fail into page ({", ".join(Page._fields)}) {{values}} on conflict (url_id) do update set
        version_id = excluded.version_id, links_hash = excluded.links_hash, sketch = excluded.sketch
        {visit if visited else ""}""",
        pages,
    )
    if visited:
        # A move that was held back is written after its redirect was recorded, and must keep it.
        db.execute(
            f"""update url set redirect_id = null where id {bulk.IN_ARRAY} and +redirect_id is not null and 'moved' != (
                select verdict from page join page_version as v on v.id = version_id where page.url_id = url.id)""",
            (bulk.array(page.url_id for page in pages),),
        )


def mark_unchanged(db: sqlite3.Connection, url_ids: Sequence[int], run_id: int, fetched_at: str) -> None:
    """Record a visit to pages that the server reported as not modified."""
    db.execute(
        f"update page set run_id = ?, fetched_at = ?, visits = visits + 1 where url_id {bulk.IN_ARRAY}",
        (run_id, fetched_at, bulk.array(url_ids)),
    )
    clear_redirects(db, url_ids)


def save_validators(db: sqlite3.Connection, rows: Sequence[tuple[int, str | None, str | None]]) -> None:
    """Save rows of (URL id, ETag, Last-Modified)."""
    statement = "update or fail page set etag = column2, last_modified = column3 from ({values}) where url_id = column1"
    bulk.write(db, statement, rows)


def forget_fetch(db: sqlite3.Connection, url_id: int) -> None:
    """Drop what only the site's own page may have: its relevance, and the means to confirm it unread."""
    query = "update page set relevance = null, etag = null, last_modified = null, digest = null where url_id = ?"
    db.execute(query, (url_id,))


def restore_content(db: sqlite3.Connection, failed: Version) -> bool:
    """Point a page back to the version before this one, if that is content. Its links must be extracted again."""
    query = """select id, fetched_at, verdict from page_version
        where url_id = ? and id < ? and verdict in ('page', 'not found', 'moved') order by id desc"""
    id, fetched_at, verdict = db.execute(query, (failed.url_id, failed.id)).fetchone() or (0, "", None)
    if verdict != "page":
        return False
    # In a page's history, these two verdicts mean that it was gone.
    query = "update page_version set verdict = 'maintenance' where id = ? and verdict in ('not found', 'parked')"
    db.execute(query, (failed.id,))
    query = "update page set version_id = ?, fetched_at = ?, links_hash = null, sketch = null where url_id = ?"
    db.execute(query, (id, fetched_at, failed.url_id))
    query = "insert into page_search (rowid, title, text) select id, title, text from page_version where id = ?"
    db.execute(query, (id,))
    return True


def clear_redirects(db: sqlite3.Connection, url_ids: Collection[int]) -> None:
    db.execute(
        f"update url set redirect_id = null where id {bulk.IN_ARRAY} and +redirect_id is not null",
        (bulk.array(url_ids),),
    )


def save_depth_and_relevance(db: sqlite3.Connection, rows: Sequence[tuple[int, int, float | None]]) -> None:
    """Save rows of (URL id, depth, relevance)."""
    bulk.write(
        db,
        f"""update or fail page set depth = column2, relevance = iif({IS_OWN}, coalesce(column3, relevance), null)
        from ({{values}}) where url_id = column1""",
        rows,
    )


def next_order(db: sqlite3.Connection) -> int:
    return bulk.next_value(db, "page", "fetch_order")


def urls(db: sqlite3.Connection, url_ids: Iterable[int]) -> dict[int, str]:
    return dict(bulk.read(db, "id, url", f"url where id {bulk.IN_ARRAY}", bulk.array(url_ids)))


def version_ids(db: sqlite3.Connection, *, without_links: bool = False) -> list[int]:
    """The current version of each page, or of each whose links must be extracted again."""
    query = "select version_id from page where not ? or links_hash is null order by 1"
    return [id for (id,) in db.execute(query, (without_links,))]


def archivable_version_ids(db: sqlite3.Connection) -> tuple[list[int], int]:
    """The versions with a body, oldest first, and the number left out because their page asks not to be archived."""
    query = """select v.id, v.noindex or coalesce(latest.noindex, 0)
        from body join page_version as v on v.id = body.version_id
        left join page on page.url_id = v.url_id left join page_version as latest on latest.id = page.version_id
        order by 1"""
    rows = db.execute(query).fetchall()
    ids = [id for id, noindex in rows if not noindex]
    return ids, len(rows) - len(ids)
