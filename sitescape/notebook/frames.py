"""Any result of the API as a pandas DataFrame."""

from collections.abc import Iterable, Sequence
from dataclasses import fields, is_dataclass
from typing import TYPE_CHECKING, Any, get_args

from sitescape.api.query import RowStream
from sitescape.exports.networks import map_table
from storage import store
from storage.errors import UserError
from storage.extras import how_to_add
from storage.formatting import unique_names
from storage.named_rows import NamedRows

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
_TUPLE_COLUMNS = {
    "seeds": ["seed", "outcome", "detail", "pages"],
    "harvest": ["first", "last", "relevant"],
    "next_steps": ["outcome", "step"],
}
_DIGEST_COLUMNS = {
    **{kind: ["url", "site", "before", "after", "pages"] for kind in ("new", "changed", "gone")},
    "new_sites": ["site", "pages", "linked_from"],
    "new_links": ["source_url", "target_url", "anchor"],
    "new_stakeholders": ["company", "site", "type", "url", "quote", "name"],
    **{kind: ["url", "site", "reason"] for kind in ("failed", "not_visited")},
}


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
        raise UserError(f"a DataFrame needs pandas: {how_to_add('notebook')}") from None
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
            return [
                "kind",
                *dict.fromkeys(name for kind in _FINDINGS for name in _digest_columns(result, kind)),
            ], findings
        case "SearchResult" if result.counts:
            return _part(result, "counts")
        case name if name in _MAIN_PARTS:
            return _part(result, _MAIN_PARTS[name])
    raise UserError(f"a result of the type {type(result).__name__} holds no table")


def _part(result: Any, part: str) -> tuple[list[str] | None, Iterable[Any]]:
    types = {field.name: field.type for field in fields(result)} if is_dataclass(result) else {}
    parts = [name for name in types if isinstance(getattr(result, name), list | tuple)]
    if part not in parts:
        raise UserError(f"this result has no part {part!r}" + (f"; choose from {', '.join(parts)}" if parts else ""))
    rows, row_type = getattr(result, part), next(iter(get_args(types[part])), None)
    if row_type is str:
        return [part], rows
    if part in _TUPLE_COLUMNS:
        return _TUPLE_COLUMNS[part], rows
    if type(result).__name__ == "Digest":
        return _digest_columns(result, part), rows
    return _list(rows) if rows else (_field_names(row_type), [])


def _digest_columns(digest: Any, part: str) -> list[str]:
    """The same whatever was found, so that a scheduled notebook also runs in a quiet week."""
    dated = ["run_id", "found_at"] if part in _FINDINGS else ["found_at"]
    return _DIGEST_COLUMNS[part] + (dated if digest.since else [])


def _list(rows: Sequence[Any]) -> tuple[list[str] | None, Iterable[Any]]:
    """pandas takes the columns from dicts and named tuples itself."""
    if not rows:
        return (rows.names if isinstance(rows, NamedRows) else None), []
    if is_dataclass(rows[0]):
        return None, ({field.name: getattr(row, field.name) for field in fields(row)} for row in rows)
    return None, rows


def _field_names(row_type: Any) -> list[str]:
    names = (field.name for field in fields(row_type)) if is_dataclass(row_type) else getattr(row_type, "_fields", ())
    return list(names)
