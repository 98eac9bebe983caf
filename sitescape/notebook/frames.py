"""Any result of the API as a pandas DataFrame."""

from collections.abc import Iterable
from dataclasses import fields, is_dataclass
from typing import TYPE_CHECKING, Any

from sitescape.api.query import Records, RowStream
from sitescape.exports.networks import map_table
from storage import store
from storage.errors import UserError
from storage.formatting import unique_names

if TYPE_CHECKING:
    import pandas

# By the name of the result's class, so that no miner is imported: the list that is its main table.
_MAIN_PARTS = {
    "BacklinksResult": "verified",
    "Classified": "rows",
    "Explanation": "path",
    "Grouping": "groups",
    "KeyConcepts": "concepts",
    "SearchResult": "results",
    "Stakeholders": "rows",
    "Status": "seeds",
}
_FINDINGS = ("new", "changed", "gone", "new_sites", "new_links", "new_stakeholders")
_TUPLE_COLUMNS = {"seeds": ["seed", "outcome", "detail", "pages"]}


def dataframe(result: object, part: str | None = None) -> "pandas.DataFrame":
    """Turn the result of any function into a pandas DataFrame. `part` names another of its lists than the main one.

    A map gives a row for each profile, and `changes` one for each finding, with its `kind`.

    >>> list(sitescape.dataframe(sitescape.find("solar")).columns)
    ['url', 'site', 'title', 'snippet']
    >>> len(sitescape.dataframe(sitescape.map(clusters=4), "clusters"))
    4
    """
    try:
        import pandas
    except ImportError:
        raise UserError("a DataFrame needs pandas: install Sitescape with the extra `notebook`") from None
    columns, rows = _table(result) if part is None else _part(result, part)
    return pandas.DataFrame(list(rows), columns=columns and unique_names(columns))


def _table(result: Any) -> tuple[list[str] | None, Iterable[Any]]:
    if isinstance(result, RowStream):
        return result.columns, result
    if isinstance(result, list):
        return _list(result)
    match type(result).__name__:
        case "RunResult":
            return _table(result.map)
        case "StoredMap":
            with store.reading(result.db) as db:
                return map_table(db)
        case "Digest":
            findings = [{"kind": kind, **finding} for kind in _FINDINGS for finding in getattr(result, kind)]
            return (None if findings else ["kind", "url", "site"]), findings
        case "SearchResult" if result.counts:
            return _part(result, "counts")
        case name if name in _MAIN_PARTS:
            return _part(result, _MAIN_PARTS[name])
    raise UserError(f"a result of the type {type(result).__name__} holds no table")


def _part(result: Any, part: str) -> tuple[list[str] | None, Iterable[Any]]:
    names = [field.name for field in fields(result)] if is_dataclass(result) else []
    parts = [name for name in names if isinstance(getattr(result, name), list)]
    if part not in parts:
        raise UserError(f"this result has no part {part!r}" + (f"; choose from {', '.join(parts)}" if parts else ""))
    rows = getattr(result, part)
    if rows and isinstance(rows[0], str):
        return [part], rows
    return (_TUPLE_COLUMNS[part], rows) if part in _TUPLE_COLUMNS else _list(rows)


def _list(rows: list[Any]) -> tuple[list[str] | None, Iterable[Any]]:
    """pandas takes the columns from dicts and named tuples itself."""
    if not rows:
        return (rows.names if isinstance(rows, Records) else None), []
    if is_dataclass(rows[0]):
        return None, ({field.name: getattr(row, field.name) for field in fields(row)} for row in rows)
    return None, rows
