"""Vectors of texts, by model and digest."""

import sqlite3
from collections.abc import Iterable, Mapping

from storage.store import transaction

KEPT_DAYS = 90  # after its last use


def load(db: sqlite3.Connection, model: str, digests: Iterable[bytes]) -> dict[bytes, bytes]:
    """The vectors that are stored. They count as used today."""
    query = "select digest, vector, used_on < date() from text_vector where model = ? and digest = ?"
    rows = [row for digest in digests for row in db.execute(query, (model, digest))]
    if earlier := [(model, digest) for digest, _, is_earlier in rows if is_earlier]:
        with transaction(db):
            db.executemany("update text_vector set used_on = date() where model = ? and digest = ?", earlier)
    return {digest: vector for digest, vector, _ in rows}


def save(db: sqlite3.Connection, model: str, vectors: Mapping[bytes, bytes]) -> None:
    with transaction(db):
        db.executemany(
            "insert or replace into text_vector values (?, ?, ?, date())", ((model, *row) for row in vectors.items())
        )


def delete_unused(db: sqlite3.Connection) -> None:
    db.execute("delete from text_vector where used_on < date('now', ?)", (f"-{KEPT_DAYS} days",))
