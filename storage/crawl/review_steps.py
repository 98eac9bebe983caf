"""Undoing review commands. Each one records the rows that it added and removed, and the URLs that it moved."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any

from storage import bulk
from storage.crawl import rejections, review, sites
from storage.limits import UNDO_STEPS
from storage.web.boundaries import Boundaries

_TABLES = {
    "profile_review": "key, review",
    "pattern_rejection": "site_id",
    "site_tag": "site_id, tag",
    "boundary": "prefix",
    "separate_site": "site_id",
    "inferred_alias": "site_id, page_id",
}
_SITE_COLUMNS = ("review", "alias_of")
_PATTERNS = "rejected_pattern"

Rows = dict[str, list[Any]]  # by table, or by column of `site`


@dataclass
class _Changes:
    first_site: int  # the ids from these on are newer than the state to return to
    first_url: int
    added: Rows = field(default_factory=dict)
    removed: Rows = field(default_factory=dict)
    moved: list[tuple[int, int]] = field(default_factory=list)  # a URL, and its former site
    new_sites: list[int] = field(default_factory=list)


@contextmanager
def recording(db: sqlite3.Connection, description: str) -> Iterator[None]:
    """Call inside a transaction. A command that changes nothing is not recorded."""
    before, changes = _snapshot(db), _Changes(bulk.next_value(db, "site"), bulk.next_value(db, "url"))
    db.execute("create temp table moved_url (id integer primary key, site_id integer)")
    db.execute("""create temp trigger note_move after update of site_id on url when old.site_id != new.site_id
        begin insert or ignore into moved_url values (old.id, old.site_id); end""")
    yield
    after = _snapshot(db)
    changes.added = {name: list(after[name] - before[name]) for name in after}
    changes.removed = {name: list(before[name] - after[name]) for name in after}
    changes.moved = db.execute("select * from moved_url").fetchall()
    changes.new_sites = list(range(changes.first_site, bulk.next_value(db, "site")))
    if changes.moved or before != after:
        values = description, json.dumps(asdict(changes))
        step = db.execute("insert into review_step (description, changes) values (?, ?)", values).lastrowid
        db.execute("delete from review_step where id <= ? - ?", (step, UNDO_STEPS))


def undo_last(db: sqlite3.Connection) -> str | None:
    """Call inside a transaction. Returns the description of the step, or None if there is none."""
    query = "delete from review_step where id = (select max(id) from review_step) returning description, changes"
    if not (steps := db.execute(query).fetchall()):
        return None
    changes = _Changes(**json.loads(steps[0][1]))
    _restore_rows(db, changes)
    _restore_urls(db, changes)
    review.request_reranking(db)
    return str(steps[0][0])


def _snapshot(db: sqlite3.Connection) -> dict[str, set[tuple[Any, ...]]]:
    queries = {table: f"select {columns} from {table}" for table, columns in _TABLES.items()}
    queries |= {column: f"select id, {column} from site where {column} is not null" for column in _SITE_COLUMNS}
    queries[_PATTERNS] = f"select pattern from {_PATTERNS}"
    return {name: set(db.execute(query)) for name, query in queries.items()}


def _restore_rows(db: sqlite3.Connection, changes: _Changes) -> None:
    """Patterns go first, since they also apply to the sites that a crawl has added since."""
    for (pattern,) in changes.added[_PATTERNS]:
        rejections.remove_pattern(db, pattern)
    for (pattern,) in changes.removed[_PATTERNS]:
        rejections.add_pattern(db, pattern, from_site=changes.first_site)
    for table, columns in _TABLES.items():
        marks = ", ".join("?" for _ in columns.split(","))
        db.executemany(f"delete from {table} where ({columns}) is ({marks})", changes.added[table])
        db.executemany(f"insert or replace into {table} ({columns}) values ({marks})", changes.removed[table])
    for column in _SITE_COLUMNS:
        db.executemany(f"update site set {column} = null where id = ?1 and {column} = ?2", changes.added[column])
        db.executemany(f"update site set {column} = ?2 where id = ?1", changes.removed[column])


def _restore_urls(db: sqlite3.Connection, changes: _Changes) -> None:
    """URLs go back to their former sites. Those that a crawl has found since go by their addresses."""
    former = dict(changes.moved)
    source = "json_each(?) cross join url on url.id = value"
    holders = {id for (id,) in bulk.read(db, "site_id", source, bulk.array(former))}
    holders |= {id for row in changes.added["alias_of"] + changes.removed["alias_of"] for id in row}
    split_off = set(changes.new_sites) & {id for (id,) in changes.added["separate_site"]}
    holders |= split_off
    boundaries = Boundaries(sites.boundaries(db))
    source = "json_each(?) cross join url on site_id = value where url.id >= ?"
    for id, url in bulk.read(db, "url.id, url", source, bulk.array(holders), changes.first_url):
        name = boundaries.site_of(url)
        former[id] = (review.find(db, name) or review.add(db, name)).id
    by_site: dict[int, list[int]] = defaultdict(list)
    for url_id, site_id in former.items():
        by_site[site_id].append(url_id)
    for site_id, url_ids in by_site.items():
        sites.move_urls(db, url_ids, site_id)
    if changed := holders | by_site.keys():
        review.update_sites(db, changed)
    unused = """not exists (select 1 from url where site_id = site.id)
        and not exists (select 1 from site as alias where alias.alias_of = site.id)"""
    db.execute(f"delete from site where id {bulk.IN_ARRAY} and {unused}", (bulk.array(split_off),))
