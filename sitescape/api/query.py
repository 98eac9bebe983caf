"""Reading the store with SQL or full-text search."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from mining.companies.update import update_before_reading
from storage import store
from storage.errors import UserError
from storage.named_rows import as_dicts
from storage.reports import fulltext, queries
from storage.reports.queries import Parameters
from storage.store import DEFAULT_PATH, StorePath


@dataclass(frozen=True)
class RowStream:
    """Iterate over it once. The store is closed after the last row, or when the stream is discarded."""

    columns: list[str]
    rows: Iterator[tuple[Any, ...]]

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return self.rows


def sql(query: str, parameters: Parameters = (), db: StorePath = DEFAULT_PATH) -> RowStream:
    """Run a read-only SQL query and stream its rows as tuples, so that a result may be larger than memory.

    >>> rows = sitescape.sql("select site, review from sites where site = ?", ["sunwhistle.example"])
    >>> rows.columns, list(rows)
    (['site', 'review'], [('sunwhistle.example', 'accepted')])
    """
    return _stream(query, parameters, db)


def query(sql: str, parameters: Parameters = (), db: StorePath = DEFAULT_PATH) -> list[dict[str, Any]]:
    """Run a read-only SQL query and return all its rows as dicts, which `dataframe` takes.

    >>> sitescape.query("select count(*) as clusters from clusters where level = ?", [1])
    [{'clusters': 7}]
    """
    rows = _stream(sql, parameters, db)
    return as_dicts(rows.columns, rows)


def find(
    words: str, db: StorePath = DEFAULT_PATH, limit: int = 20, *, meaning: bool = False
) -> list[dict[str, str | None]]:
    """Return the imported profiles and stored pages that contain all the words, best match first.

    With `meaning`, return those that are nearest in meaning, whichever words they use.

    >>> pages = sitescape.find('"heat pump"', limit=2)
    >>> len(pages), list(pages[0])
    (2, ['url', 'site', 'title', 'snippet'])
    """
    if limit < 1:
        raise UserError(f"limit must be 1 or more, not {limit}")
    with store.reading(db) as connection:
        if meaning:
            from mining.similarity.pages import find_by_meaning  # NumPy is slow to import

            hits = find_by_meaning(connection, words, limit)
        else:
            hits = fulltext.find(connection, words, limit)
        return as_dicts(fulltext.COLUMNS, hits)


def _stream(statement: str, parameters: Parameters, db: StorePath) -> RowStream:
    def header_then_rows() -> Iterator[tuple[Any, ...]]:
        with store.reading(db) as connection:
            cursor = queries.select(connection, statement, parameters)
            yield tuple(queries.columns(cursor))
            yield from cursor

    update_before_reading(db, statement, while_busy=False)
    rows = header_then_rows()
    return RowStream(list(next(rows)), rows)  # reading the header runs the query, so a bad one raises here
