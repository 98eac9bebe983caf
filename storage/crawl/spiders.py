"""The items, requests and link scores of a user's spider."""

import sqlite3
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from storage import bulk
from storage.crawl.frontier import CRAWL


class StoredRequest(NamedTuple):
    """A row of `spider_request`."""

    url_id: int
    data: str | None
    callback: str | None
    source_id: int | None
    round: int
    depth: int
    priority: float
    parsed: str | None = None


_REQUEST = ", ".join(StoredRequest._fields)


def add_items(db: sqlite3.Connection, rows: Sequence[tuple[str, int | None, int, bool, str]]) -> None:
    """Rows of (spider, URL id, run id, whether from an errback, JSON)."""
    bulk.write(db, "insert or fail into spider_item (spider, url_id, run_id, errback, data) {values}", rows)


def delete_items(
    db: sqlite3.Connection, spider: str, url_ids: Iterable[int | None], before_run: int, *, errback: bool = False
) -> None:
    """Delete these URLs' items of earlier runs; with `errback`, only those that an errback yielded."""
    query = "delete from spider_item where url_id is ? and spider = ? and run_id < ? and errback >= ?"
    db.executemany(query, [(id, spider, before_run, errback) for id in url_ids])


def requests(db: sqlite3.Connection, spider: str, url_ids: Iterable[int]) -> dict[int, StoredRequest]:
    source = "json_each(?) cross join spider_request on spider = ? and url_id = value"
    return {row[0]: StoredRequest(*row) for row in bulk.read(db, _REQUEST, source, bulk.array(url_ids), spider)}


def request_data(db: sqlite3.Connection, spider: str, url_id: int) -> str | None:
    row = db.execute("select data from spider_request where spider = ? and url_id = ?", (spider, url_id)).fetchone()
    return row[0] if row else None


def requests_with_proxy(db: sqlite3.Connection, spider: str) -> Iterable[tuple[str, str]]:
    """The URL and data of those that may name a proxy, the latest round's first."""
    query = """select url, data from spider_request join url on url.id = url_id
        where spider = ? and instr(data, '''proxy''') order by round desc"""
    return db.execute(query, (spider,))


def domains_leading_to(db: sqlite3.Connection, url_id: int) -> list[str]:
    """The domains on the way from this URL back to its seed."""
    query = """with recursive path (domain, parent_id) as (
            select domain, parent_id from frontier where queue = ?1 and url_id = ?2
            union select frontier.domain, frontier.parent_id from path
            join frontier on queue = ?1 and url_id = path.parent_id
        ) select domain from path"""
    return [domain for (domain,) in db.execute(query, (CRAWL, url_id))]


def save_requests(db: sqlite3.Connection, spider: str, rows: Iterable[StoredRequest]) -> None:
    statement = f"insert or replace into spider_request (spider, {_REQUEST}) {{values}}"
    bulk.write(db, statement, [(spider, *row) for row in rows])


def mark_parsed(db: sqlite3.Connection, spider: str, rows: Iterable[tuple[int, str]]) -> None:
    """Rows of (URL id, the data of the request with which it was parsed)."""
    statement = """insert or fail into spider_request (spider, url_id, parsed) {values}
        on conflict do update set parsed = excluded.parsed"""
    bulk.write(db, statement, [(spider, *row) for row in rows])


def unqueued_requests(db: sqlite3.Connection, spider: str, queue: int) -> list[tuple[str, StoredRequest]]:
    """The requests that scope, depth or a budget kept out of the frontier, each with its URL."""
    query = f"""select url, {_REQUEST} from spider_request as request join url on url.id = url_id
        where spider = ? and data is not null
        and not exists (select 1 from frontier where queue = ? and frontier.url_id = request.url_id)"""
    return [(url, StoredRequest(*row)) for url, *row in db.execute(query, (spider, queue))]


def reopen_unparsed(db: sqlite3.Connection, spider: str, queue: int) -> bool:
    """Queue again the pages that were fetched without this spider. Returns whether there were any."""
    query = """update frontier set state = 'waiting', tries = 0 where queue = ? and state = 'fine' and not listing
        and url_id not in (select url_id from spider_request where spider = ? and parsed is not null)"""
    return db.execute(query, (queue, spider)).rowcount > 0


def save_link_scores(db: sqlite3.Connection, source_ids: Iterable[int], rows: Sequence[tuple[int, int, float]]) -> None:
    """Replace these pages' scores by rows of (source id, target id, score). A target keeps the best of its scores."""
    db.execute(f"delete from link_score where source_id {bulk.IN_ARRAY}", (bulk.array(source_ids),))
    bulk.write(db, "insert into link_score {values} on conflict do update set score = max(score, excluded.score)", rows)


def link_scores(db: sqlite3.Connection, source_ids: Iterable[int]) -> dict[tuple[int, int], float]:
    """By source id and target id."""
    source = f"link_score where source_id {bulk.IN_ARRAY}"
    rows = bulk.read(db, "source_id, target_id, score", source, bulk.array(source_ids))
    return {(source_id, target_id): score for source_id, target_id, score in rows}


def best_link_scores(db: sqlite3.Connection, target_ids: Iterable[int]) -> dict[int, float]:
    source = f"""(select target_id, max(score) as best from link_score
        where target_id {bulk.IN_ARRAY} and score > 0 group by target_id)"""
    return dict(bulk.read(db, "target_id, best", source, bulk.array(target_ids)))
