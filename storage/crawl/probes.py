"""SQL for probes, the few URLs of a doubtful pattern that are fetched to judge the rest, and for skipped URLs."""

import sqlite3
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from storage import bulk
from storage.crawl.frontier import SKIPPED, QueueRow

_SOUGHT = 500  # URLs


class Probe(NamedTuple):
    kind: str
    useful: bool | None  # None until it is fetched


class Sample(NamedTuple):
    title: str
    headings: str
    text: str


def load(db: sqlite3.Connection, url_ids: Iterable[int]) -> dict[int, Probe]:
    rows = bulk.read(db, "url_id, kind, useful", "json_each(?) cross join probe on url_id = value", bulk.array(url_ids))
    return {id: Probe(kind, useful) for id, kind, useful in rows}


def add(db: sqlite3.Connection, site_id: int, kind: str, url_ids: Iterable[int]) -> None:
    bulk.write(db, "insert or ignore into probe {values}", [(id, site_id, kind, None) for id in url_ids])


def judge(db: sqlite3.Connection, url_id: int, *, useful: bool) -> None:
    db.execute("update probe set useful = ? where url_id = ?", (useful, url_id))


def remove_unjudged(db: sqlite3.Connection, url_ids: Iterable[int]) -> set[tuple[int, str]]:
    """Returns the sites and patterns that lost a probe."""
    query = f"delete from probe where url_id {bulk.IN_ARRAY} and useful is null returning site_id, kind"
    return set(db.execute(query, (bulk.array(url_ids),)))


def tally(db: sqlite3.Connection, site_id: int, kind: str) -> tuple[int, int]:
    """How many probes of a pattern were useful, and how many there are."""
    query = "select count(*) filter (where useful), count(*) from probe where site_id = ? and kind = ?"
    useful, count = db.execute(query, (site_id, kind)).fetchone()
    return useful, count


def held(db: sqlite3.Connection, site_id: int, reason: str, count: int) -> list[tuple[str, QueueRow]]:
    """The best of a site's URLs that were skipped for this reason, as waiting rows."""
    query = """select url, id, domain, priority, depth, parent_id from url
        cross join frontier on queue = 0 and url_id = id
        where site_id = ? and state = ? and reason = ? order by priority desc, id limit ?"""
    return [(url, QueueRow(*row)) for url, *row in db.execute(query, (site_id, SKIPPED, reason, count))]


def chosen_keys(db: sqlite3.Connection, site_id: int) -> list[str]:
    query = "select key from url cross join frontier on queue = 0 and url_id = id where site_id = ? and state != ?"
    return [key for (key,) in db.execute(query, (site_id, SKIPPED))]


def samples(db: sqlite3.Connection, site_id: int, url_id: int, count: int) -> list[Sample]:
    """Of the site's pages fetched before this one: the first and the last `count`, and the one that links to it.

    In a large site they are sought among its first URLs and those found together with this one.
    """
    of_site = "select * from (select id from url where site_id = ?1"
    query = f"""with sought (id) as (
            {of_site} order by id limit {_SOUGHT})
            union {of_site} and id < ?2 order by id desc limit {_SOUGHT})
            union {of_site} and id > ?2 order by id limit {_SOUGHT})
            union {of_site} and id = (select parent_id from frontier where queue = 0 and url_id = ?2))),
        earlier as (
            select url_id, version_id, fetch_order from sought cross join page on url_id = id
            where fetch_order < (select fetch_order from page where url_id = ?2))
        select title, headings, text from page_version where id in (
            select * from (select version_id from earlier order by fetch_order limit ?3)
            union select * from (select version_id from earlier order by fetch_order desc limit ?3)
            union select version_id from earlier
            where url_id = (select parent_id from frontier where queue = 0 and url_id = ?2))"""
    return list(map(Sample._make, db.execute(query, (site_id, url_id, count))))


def forget_skipped(db: sqlite3.Connection, kept_prefixes: Sequence[str]) -> None:
    """Remove skipped URLs from the frontier, except those whose reason starts with one of these."""
    query = """delete from frontier where queue = 0 and state = ?
        and not exists (select 1 from json_each(?) where instr(reason, value) = 1)"""
    db.execute(query, (SKIPPED, bulk.array(kept_prefixes)))
