"""Rejecting sites by a pattern of their names. A trigger in storage/schema/decisions.sql rejects later ones."""

import sqlite3
from collections.abc import Iterable, Iterator, Set
from typing import Any

from storage import bulk
from storage.crawl import review, sites

_MATCHES = "name || '/' glob {} || '/*'"


class RejectedSites(Set[int]):
    """The ids of the rejected sites, including those that a pattern rejects as a crawl adds them."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db, self.known, self._has_patterns = db, sites.rejected(db), bool(patterns(db))
        self._first_unseen = bulk.next_value(db, "site")

    @classmethod
    def _from_iterable(cls, ids: Iterable[Any]) -> set[Any]:
        """The type of the result of `&` and the other set operations."""
        return set(ids)

    def __contains__(self, site_id: object) -> bool:
        if self._has_patterns and isinstance(site_id, int) and site_id >= self._first_unseen:
            self._update()
        return site_id in self.known

    def __iter__(self) -> Iterator[int]:
        return iter(self._update())

    def __len__(self) -> int:
        return len(self._update())

    def _update(self) -> set[int]:
        added = self._db.execute("select site_id from pattern_rejection where site_id >= ?", (self._first_unseen,))
        self.known.update(id for (id,) in added)
        self._first_unseen = bulk.next_value(self._db, "site")
        return self.known


def rejected_by_name(db: sqlite3.Connection) -> list[int]:
    """Only these are examples of what is off topic: a pattern says nothing about a site's text."""
    query = """select id from site where review = 'rejected' and alias_of is null
        and id not in (select site_id from pattern_rejection)"""
    return [id for (id,) in db.execute(query)]


def patterns(db: sqlite3.Connection) -> list[str]:
    return [pattern for (pattern,) in db.execute("select pattern from rejected_pattern")]


def count_matches(db: sqlite3.Connection, pattern: str) -> int:
    query = f"select count(*) from site where alias_of is null and {_MATCHES.format('?')}"
    return int(db.execute(query, (pattern,)).fetchone()[0])


def add_pattern(db: sqlite3.Connection, pattern: str, from_site: int = 0) -> None:
    """Reject the undecided sites that match, from this id on."""
    db.execute("insert or ignore into rejected_pattern values (?)", (pattern,))
    undecided = f"id >= {from_site:d} and review is null and alias_of is null and {_MATCHES.format('?')}"
    db.execute(f"insert into pattern_rejection select id from site where {undecided}", (pattern,))
    db.execute(f"update site set review = 'rejected' where {undecided}", (pattern,))
    review.request_reranking(db)


def remove_pattern(db: sqlite3.Connection, pattern: str) -> None:
    """Undo the rejections that no other pattern and no decision by name upholds."""
    db.execute("delete from rejected_pattern where pattern = ?", (pattern,))
    freed = f"""select site_id from pattern_rejection join site on site.id = site_id
        where not exists (select 1 from rejected_pattern where {_MATCHES.format("pattern")})"""
    db.execute(f"update site set review = null where id in ({freed})")
    db.execute(f"delete from pattern_rejection where site_id in ({freed})")
    review.request_reranking(db)
