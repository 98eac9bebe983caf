"""Bulk reads and writes: many rows in few statements.

The sqlite3 module releases the GIL for every row that it writes or reads, and beside a busy event loop each
wait to reacquire it costs milliseconds. So rows are written as one VALUES list and read as one JSON array.
"""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

_CHUNKS = (1024, 256, 64, 16, 4, 1)  # few sizes, so that prepared statements are reused

# A membership test against one parameter made by `array`, so that any number of values fits one statement.
IN_ARRAY = "in (select value from json_each(?))"


def in_array(n: int) -> str:
    """`IN_ARRAY` for the numbered parameter `?n`."""
    return IN_ARRAY.replace("?", f"?{n}")


def write(db: sqlite3.Connection, statement: str, rows: Sequence[Sequence[object]]) -> None:
    """Run `statement` with `{values}` replaced by the rows."""
    start = 0
    for size in _CHUNKS:
        while len(rows) - start >= size:
            write_at_once(db, statement, rows[start : start + size])
            start += size


def write_at_once(db: sqlite3.Connection, statement: str, rows: Sequence[Sequence[object]]) -> None:
    """`write` in as few statements as possible, each of which is likely to be compiled anew."""
    for start in range(0, len(rows), _CHUNKS[0]):
        chunk, row = rows[start : start + _CHUNKS[0]], f"({','.join('?' * len(rows[0]))})"
        db.execute(statement.format(values=f"values {','.join([row] * len(chunk))}"), list(chain.from_iterable(chunk)))


def read(db: sqlite3.Connection, columns: str, source: str, *parameters: object) -> list[Any]:
    """The rows of `select columns from source`."""
    query = f"select json_group_array(json_array({columns})) from {source}"
    rows: list[Any] = json.loads(db.execute(query, parameters).fetchone()[0])
    return rows


def array(values: Iterable[object]) -> str:
    """A parameter for `json_each`."""
    return json.dumps(list(values))


def next_value(db: sqlite3.Connection, table: str, column: str = "id") -> int:
    return int(db.execute(f"select coalesce(max({column}), 0) + 1 from {table}").fetchone()[0])
