"""The store's format, as sqlite-utils migrations. `store.FORMAT` is their number."""

import sqlite3
from collections.abc import Iterator
from importlib.resources import files

from sqlite_utils import Database
from sqlite_utils.migrations import Migrations

migrations = Migrations("sitescape")


@migrations()
def first_schema(db: Database) -> None:
    scripts = sorted(files("storage").joinpath("schema").iterdir(), key=lambda file: file.name)
    for script in scripts:
        for statement in _statements(script.read_text(encoding="utf-8")):
            db.execute(statement)
    db.execute("pragma user_version = 1")


def migrate(connection: sqlite3.Connection) -> None:
    migrations.apply(Database(connection, execute_plugins=False))


def _statements(script: str) -> Iterator[str]:
    """One at a time, because `executescript` would commit the migration's transaction."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
