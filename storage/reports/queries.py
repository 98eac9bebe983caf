"""The user's own SQL, kept read-only."""

import re
import sqlite3
from collections.abc import Mapping, Sequence

from storage.errors import UserError
from storage.suggestions import did_you_mean

Parameters = Sequence[object] | Mapping[str, object]


def select(db: sqlite3.Connection, query: str, parameters: Parameters = ()) -> sqlite3.Cursor:
    """Run one statement on a connection from `store.reading`."""
    db.set_authorizer(_only_reading)
    try:
        return db.execute(query, parameters)
    except sqlite3.DatabaseError as error:
        raise UserError(_advice(db, query, str(error))) from None


def columns(cursor: sqlite3.Cursor) -> list[str]:
    return [column[0] for column in cursor.description or ()]


def views(db: sqlite3.Connection) -> list[str]:
    return [name for (name,) in db.execute("select name from sqlite_schema where type = 'view' order by name")]


def declared_types(db: sqlite3.Connection, view: str) -> dict[str, str]:
    """The SQL type of each of a view's columns. That of a computed one is empty or BLOB."""
    return dict(db.execute("select name, type from pragma_table_info(?)", (view,)))


def _only_reading(action: int, name: str | None, argument: str | None, *_: str | None) -> int:
    """`query_only` stops writes to tables; ATTACH, VACUUM INTO and a PRAGMA could still change files."""
    sets = action == sqlite3.SQLITE_PRAGMA and argument and not (name or "").lower().endswith(("info", "list", "check"))
    return sqlite3.SQLITE_DENY if sets or action == sqlite3.SQLITE_ATTACH else sqlite3.SQLITE_OK


def _advice(db: sqlite3.Connection, query: str, message: str) -> str:
    if "readonly" in message or "authoriz" in message:
        return "queries are read-only"
    missing = message.partition(": ")[2].partition(" - ")[0].strip('"').rpartition(".")[2]
    if message.startswith("no such table"):
        return f"{message}{did_you_mean(missing, views(db))}; the views are {', '.join(views(db))}"
    if message.startswith("no such column") and (known := _columns_by_table(db, query)):
        others = [name for names in known.values() for name in names if name != missing]
        listed = "; ".join(f"{table} has {', '.join(names)}" for table, names in known.items())
        return f"{message}{did_you_mean(missing, others)}; {listed}"
    return message


def _columns_by_table(db: sqlite3.Connection, query: str) -> dict[str, list[str]]:
    """The columns of each view or table that the query selects from."""
    named = re.findall(r"""\b(?:from|join)\s+["`[]?(\w+)""", query.lower())
    found = {table: [row[1] for row in db.execute(f'pragma table_info("{table}")')] for table in named}
    return {table: names for table, names in found.items() if names}
