"""The view `companies`, for sheets and listings."""

import sqlite3

from storage.named_rows import as_dicts
from storage.reports.graphs import Record, records


def ranked(db: sqlite3.Connection, limit: int | None = None) -> list[Record]:
    """The most important first."""
    query = "select * from companies order by importance desc, name collate nocase, key limit ?"
    cursor = db.execute(query, (limit or -1,))
    return as_dicts((column[0] for column in cursor.description), cursor)


def by_site(db: sqlite3.Connection) -> dict[str, Record]:
    """Of several imported profiles that name one site, the first by key."""
    query = "select site, name, cluster, attributes from companies where site is not null order by key desc"
    return {company["site"]: company for company in records(db, query)}
