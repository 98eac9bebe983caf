"""Writing the map, and reading it back."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from storage import bulk
from storage.store import transaction

Rows = Iterable[Sequence[object]]

_BATCH = 1024
SIMILAR_PER_PROFILE = 10
_KEYS_AT_ONCE = 10_000


class Match(NamedTuple):
    """A profile that answers a question, with the evidence."""

    key: str
    score: float
    content: float
    link: float = 0.0
    cocitation: float = 0.0
    words: str = ""
    direction: str | None = None  # "to" if the example links to it, "from" or "both"
    citers: int = 0  # sites that link to both
    example: str = ""  # the key of the example that it is nearest to


class ClusterRow(NamedTuple):
    id: int
    parent_id: int | None
    level: int
    label: str
    user_label: str | None
    colour: int
    size: int
    keywords: str
    descriptive: str
    discriminating: str
    isim: float
    deviation: float
    esim: float
    x: float
    y: float

    @property
    def name(self) -> str:
        return self.user_label or self.label


def save(db: sqlite3.Connection, profiles: Rows, clusters: Rows, memberships: Rows, similarities: Rows) -> None:
    """Replace the map. Rows are in the order of their tables' columns."""
    tables = {"mapped_profile": profiles, "cluster": clusters, "membership": memberships, "similarity": similarities}
    with transaction(db):
        db.execute("delete from map_array")
        for table, rows in tables.items():
            db.execute(f"delete from {table}")
            remaining = iter(rows)
            while batch := list(islice(remaining, _BATCH)):
                bulk.write(db, f"insert or fail into {table} {{values}}", batch)


def save_arrays(db: sqlite3.Connection, arrays: Iterable[tuple[str, bytes]]) -> None:
    db.executemany("insert into map_array values (?, ?)", arrays)


def arrays(db: sqlite3.Connection) -> Iterable[tuple[str, bytes]]:
    return db.execute("select name, data from map_array")


def clusters(db: sqlite3.Connection) -> list[ClusterRow]:
    return [ClusterRow(*row) for row in db.execute("select * from cluster order by level, size desc, id")]


def last_cluster_id(db: sqlite3.Connection) -> int:
    """The highest id ever assigned; ids of deleted clusters are not reused."""
    return int(db.execute("select coalesce(max(seq), 0) from sqlite_sequence where name = 'cluster'").fetchone()[0])


def memberships(db: sqlite3.Connection) -> Iterable[tuple[str, int, int]]:
    """Key, level and cluster id."""
    return db.execute("select key, level, cluster_id from memberships")


def members(db: sqlite3.Connection, cluster_id: int) -> list[str]:
    return [key for (key,) in db.execute("select key from memberships where cluster_id = ?", (cluster_id,))]


def placed_positions(db: sqlite3.Connection) -> Iterable[tuple[str, float, float]]:
    return db.execute("select key, x, y from mapped_profile where id in (select profile_id from membership)")


def rename(db: sqlite3.Connection, cluster_id: int, name: str | None) -> None:
    db.execute("update cluster set user_label = ? where id = ?", (name, cluster_id))


def is_mapped(db: sqlite3.Connection, key: str | None = None) -> bool:
    """Whether the map holds this key; without one, whether there is a map."""
    query = "select 1 from positions" + (" where key = ?" if key is not None else "")
    return db.execute(query, () if key is None else (key,)).fetchone() is not None


def matching(db: sqlite3.Connection, text: str, site: str | None) -> list[tuple[str, str, bool]]:
    """Key and name of the profiles that match a user's text, and whether the match is exact. Exact ones first."""
    return db.execute(
        """
        select key, name, exact from (
            select key, name, key = :text collate nocase or name = :text collate nocase or coalesce(site in (
                :site, (select site from site_aliases where alias = :site)), 0) as exact
            from profiles
        )
        where exact or instr(' ' || lower(name), ' ' || lower(:text)) or instr(lower(key), lower(:text)) = 1
        order by exact desc, length(name), key limit 6
        """,
        {"text": text, "site": site},
    ).fetchall()


def similar(db: sqlite3.Connection, key: str, top: int) -> list[Match]:
    query = """select other_key, score, content, link, cocitation, shared_phrases, direction, common_citers, key
        from similar where key = ? and rank <= ? order by rank"""
    return [Match(*row) for row in db.execute(query, (key, min(top, SIMILAR_PER_PROFILE)))]


def profile_ids(db: sqlite3.Connection) -> dict[str, int]:
    """By key, without the withdrawn."""
    return dict(db.execute("select key, id from mapped_profile where key not in (select key from withdrawn_profiles)"))


def names(db: sqlite3.Connection, keys: Sequence[str]) -> dict[str, str]:
    return _by_key(db, "select key, name from profiles where key in ({})", keys)


def key_phrases(db: sqlite3.Connection, ids: Sequence[int]) -> dict[int, list[str]]:
    query = "select id, phrases from mapped_profile where id in (select value from json_each(?))"
    return {id_: phrases.split(", ") if phrases else [] for id_, phrases in db.execute(query, (json.dumps(ids),))}


def site_ids(db: sqlite3.Connection, keys: Sequence[str]) -> dict[str, int]:
    """By key, for the profiles that have a site."""
    return _by_key(db, "select key, site_id from profile_sources where key in ({}) and site_id is not null", keys)


def _by_key(db: sqlite3.Connection, query: str, keys: Sequence[str]) -> dict[str, Any]:
    """The keys are listed as parameters, because SQLite pushes no subquery down into these views."""
    parts = (keys[start : start + _KEYS_AT_ONCE] for start in range(0, len(keys), _KEYS_AT_ONCE))
    return dict(row for part in parts for row in db.execute(query.format(", ".join("?" * len(part))), part))


def citers(db: sqlite3.Connection, site_id: int) -> set[int]:
    """The other sites that link to this one."""
    query = """select source_id from site_link join site on site.id = source_id
        where target_id = ?1 and source_id != ?1 and review is not 'rejected'"""
    return {source for (source,) in db.execute(query, (site_id,))}


def common_citers(db: sqlite3.Connection, key: str, other_key: str, limit: int) -> list[str]:
    """Sites that link to both profiles, the most selective first."""
    citers = "select source_id from site_link where target_id = (select site_id from profile_sources where key = ?)"
    query = f"""select name from site where id in ({citers} intersect {citers}) and review is not 'rejected'
        order by (select count(*) from site_link where source_id = site.id), name limit ?"""
    return [name for (name,) in db.execute(query, (key, other_key, limit))]


def profile_names(db: sqlite3.Connection) -> list[str]:
    """Every key, name and site by which a user may refer to a profile."""
    return [name for row in db.execute("select name, key, site from profiles") for name in row if name]
