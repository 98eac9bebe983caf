"""The latest content of pages, with their stored bodies."""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from storage.crawl import bodies

_PAGES = """from page join url on url.id = page.url_id join site on site.id = url.site_id
    join page_version as v on v.id = page.version_id"""


class Document(NamedTuple):
    url: str
    site: str
    title: str
    language: str | None
    fetched_at: str
    main_text: str
    headers: str  # JSON
    body: bytes | None


def distinct_pages(db: sqlite3.Connection, site: str | None = None) -> list[int]:
    """The sites' own pages without duplicates, by site and URL: those of one site, or of all that are not rejected."""
    query = f"""select url.id {_PAGES} where v.verdict = 'page' and iif(
            ?1 is null,
            site.review is not 'rejected' and page.duplicate_of is null,
            site.id = (select coalesce(alias_of, id) from site where name = ?1)
            and site.id is not (select site_id from url as original where original.id = page.duplicate_of))
        order by site.name, url.key"""
    return [url_id for (url_id,) in db.execute(query, (site,))]


def is_page(db: sqlite3.Connection, url_id: int) -> bool:
    return bool(db.execute(f"select 1 {_PAGES} where url.id = ? and v.verdict = 'page'", (url_id,)).fetchone())


def read(db: sqlite3.Connection, url_ids: Iterable[int]) -> Iterator[Document]:
    query = f"""select url.url, site.name, v.title, v.language, page.fetched_at, coalesce(v.main_text, v.text),
        coalesce(headers, '[]'), zstd, v.text {_PAGES} left join body on body.version_id = v.id where url.id = ?"""
    for url_id in url_ids:
        for *columns, zstd, text in db.execute(query, (url_id,)):
            yield Document._make((*columns, None if zstd is None else bodies.decompress(zstd, text)))
