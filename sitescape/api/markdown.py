"""Stored pages as Markdown."""

import sqlite3
from collections.abc import Sequence

from sitescape.exports.markdown.pages import MarkdownPage, read_pages
from storage import store
from storage.errors import UserError
from storage.miners import predictions
from storage.named_rows import NamedRows
from storage.redaction import redact
from storage.reports import documents
from storage.store import DEFAULT_PATH, StorePath
from storage.web.urls import from_typed, key_of


def markdown(pages: str | Sequence[str] = (), db: StorePath = DEFAULT_PATH) -> list[MarkdownPage]:
    """Return the main content of stored pages as Markdown. Each of `pages` is a URL, or a site's name for all of its.

    Without `pages`, return every page; `export("markdown", ...)` does that without holding them in memory.

    >>> (page,) = sitescape.markdown("http://sunwhistle.example/")
    >>> page.site, page.markdown[:2]
    ('sunwhistle.example', '# ')
    """
    names = [pages] if isinstance(pages, str) else list(pages)
    with store.reading(db) as connection:
        ids = [url_id for name in names for url_id in _find(connection, name)]
        found = read_pages(connection, dict.fromkeys(ids) if names else documents.distinct_pages(connection))
        return NamedRows(found, MarkdownPage._fields)


def _find(db: sqlite3.Connection, name: str) -> list[int]:
    if ids := documents.distinct_pages(db, name.strip().lower().removeprefix("www.")):
        return ids
    if url := from_typed(name):
        key = key_of(url)
        for spelling in (key, key.removesuffix("/"), f"{key}/"):
            if (url_id := predictions.url_id(db, spelling)) and documents.is_page(db, url_id):
                return [url_id]
    raise UserError(f"the store has no page or site {redact(name)!r}; `sitescape explain URL` says why")
