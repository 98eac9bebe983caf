"""The tokenised texts that miners keep from one run to the next, and what tells that a page must be read again."""

import sqlite3
from collections.abc import Mapping

from storage.store import transaction

# In a statement on `page` and its version `v`. A version is rewritten only when it is fetched, or by `extract`.
PAGE_REVISION = "format('%d %d %d %d %d', page.url_id, v.id, v.text_hash, page.run_id, page.visits)"


def last_extraction(db: sqlite3.Connection) -> int | None:
    run_id: int | None = db.execute("select max(id) from run where command = 'extract'").fetchone()[0]
    return run_id


def load(db: sqlite3.Connection, corpus: str) -> dict[str, bytes]:
    return dict(db.execute("select part, zstd from corpus_part where corpus = ?", (corpus,)))


def save(db: sqlite3.Connection, corpus: str, parts: Mapping[str, bytes]) -> None:
    with transaction(db):
        db.execute("delete from corpus_part where corpus = ?", (corpus,))
        db.executemany("insert into corpus_part values (?, ?, ?)", ((corpus, *part) for part in parts.items()))
