"""The pages and links that `classify` reads, and the predictions that it writes."""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from storage.crawl import url_index
from storage.miners.corpora import PAGE_REVISION, last_extraction
from storage.store import transaction


class PageRow(NamedTuple):
    id: int
    original: int  # the page whose text it repeats, or itself
    url: str
    title: str
    version_id: int
    revision: str  # changes whenever its text may have


def pages(db: sqlite3.Connection) -> list[PageRow]:
    """Every page that was fetched whole, outside rejected sites."""
    query = f"""
        select url.id, coalesce(page.duplicate_of, url.id), url.url, substr(v.title, 1, 300), v.id,
            format('%d %s', ?, {PAGE_REVISION})
        from page
        join url on url.id = page.url_id
        join site on site.id = url.site_id
        join page_version as v on v.id = page.version_id
        where v.verdict = 'page' and site.review is not 'rejected' order by url.key"""
    return list(map(PageRow._make, db.execute(query, (last_extraction(db),))))


def page_start(db: sqlite3.Connection, version_id: int, characters: int) -> tuple[str, str, str | None]:
    """The start of a page's headings, that of its description and text, and its language."""
    query = """
        select substr(headings, 1, ?1 / 10),
            substr(description || char(10) || coalesce(nullif(main_text, ''), text), 1, ?1), language
        from page_version where id = ?2"""
    headings, text, language = db.execute(query, (characters, version_id)).fetchone()
    return headings, text, language


def inbound_links(db: sqlite3.Connection) -> Iterator[tuple[int, int, str]]:
    """Source, target and anchor text of each link to another stored page, after any redirects."""
    query = """
        with recursive spelling (id, page_id) as (
            select url_id, url_id from page
            union select url.id, page_id from spelling join url on url.redirect_id = spelling.id)
        select source_id, page_id, anchor from spelling cross join link on link.target_id = spelling.id
        where source_id != page_id"""
    return db.execute(query)


def url_id(db: sqlite3.Connection, key: str) -> int | None:
    """The id of the URL with this key, after following redirects."""
    row = db.execute("select id from url where key = ?", (key,)).fetchone()
    return url_index.chain_from(db, row[0])[-1] if row else None


def profile_names(db: sqlite3.Connection) -> list[tuple[str, str]]:
    """Pairs of a name and a profile's key: the name given on import, its site, and that site's aliases."""
    query = """select name, key from imported_profile
        union select site, key from imported_profile where site is not null
        union select site.name, key from profile_sources join site on site.id = site_id
        union select alias.name, key from site as alias join profile_sources on site_id = alias.alias_of"""
    return db.execute(query).fetchall()


def save(db: sqlite3.Connection, kind: str, rows: Iterable[tuple[str, str, float, str]]) -> None:
    with transaction(db):
        db.execute("delete from prediction")
        db.executemany("insert into prediction values (?, ?, ?, ?, ?)", ((key, kind, *rest) for key, *rest in rows))
