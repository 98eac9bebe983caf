"""The mark by which a demo's store is known, for as long as nothing has been added to it."""

import hashlib
import sqlite3

from storage import state

_MARK = "demo"


def mark(db: sqlite3.Connection, files: list[str]) -> None:
    """`files` are the digests of the files that the demo leaves beside the store."""
    state.remember(db, _MARK, {"content": _content(db), "files": files})


def is_demo(db: sqlite3.Connection) -> bool:
    """Whether the store holds the made-up market, whatever was done with it since."""
    return state.recall(db, _MARK) is not None


def untouched_files(db: sqlite3.Connection) -> list[str]:
    """The digests given to `mark`, or none if the store is not a demo's or has changed since."""
    found = state.recall(db, _MARK)
    return found["files"] if found and found["content"] == _content(db) else []


def _content(db: sqlite3.Connection) -> str:
    digest = hashlib.sha256()
    for (table,) in db.execute(
        "select name from sqlite_schema where type = 'table' and rootpage order by name"
    ).fetchall():
        for row in db.execute(f'select * from "{table}"'):
            if (table, row[0]) != ("state", _MARK):
                digest.update(repr((table, row)).encode())
    return digest.hexdigest()
