"""The view `fields`: a column for each `--field`, and for each field that a user's pipeline has set."""

import re
import sqlite3
from collections.abc import Iterable

_MAX_COLUMNS = 1000  # SQLite allows 2,000. Further fields are still in `pages.fields`.
_PLAIN_NAME = re.compile(r"[A-Za-z]\w*", re.ASCII)


def add_columns(db: sqlite3.Connection, names: Iterable[str]) -> None:
    """Give the view these columns, after those that it has. SQL ignores case, so a new spelling replaces the old."""
    before = [name for (name,) in db.execute("select name from pragma_table_info('fields')")][1:]
    usable = (name for name in names if name and name.isprintable() and name.lower() != "url")
    after = list({name.lower(): name for name in [*before, *usable]}.values())[:_MAX_COLUMNS]
    if after != before:
        db.execute("drop view if exists fields")
        db.execute(
            f"""create view fields as select url.url, {", ".join(map(_column, after))}
            from page join url on url.id = page.url_id join page_version as v on v.id = page.version_id
            where v.verdict = 'page'"""
        )


def _column(name: str) -> str:
    if _PLAIN_NAME.fullmatch(name):
        return f"""json_extract(v.fields, '$.{name}') as "{name}\""""
    literal, identifier = name.replace("'", "''"), name.replace('"', '""')
    return f"""(select value from json_each(v.fields) where key = '{literal}') as "{identifier}\""""
