"""The frontier's rows: what waits to be fetched, and what became of the rest."""

import sqlite3
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from storage import bulk

CRAWL, FETCH_ONLY = 0, 1  # the queues

WAITING = "waiting"
REDIRECTED = "redirected"
FINE = "fine"
NEEDS_JAVASCRIPT = "needs JavaScript"
DEAD = "dead"
BLOCKED = "blocked"
DENIED = "denied by robots.txt"
PARKED = "parked"
DEFERRED = "deferred"
OVER_BUDGET = "over budget"
TRAP = "trap"
DROPPED = "dropped"
SKIPPED = "skipped"  # a variant or a translation of another page
EXCLUDED = "excluded"  # by --include, --exclude or --language

# Strategies rank links from 0 to 1. They never re-score a priority above that.
TRANSLATION_PRIORITY = 1.5  # stands in for a page that was chosen, but is in another language
KNOWN_PRIORITY = 2.0  # in a refresh: a known page, plus how often it has changed
FRESH_PRIORITY = 3.0  # in a refresh: a link that a known page did not have before
SEED_PRIORITY = 5.0


class Entry(NamedTuple):
    """A waiting URL."""

    id: int
    url: str
    site_id: int
    domain: str
    priority: float
    depth: int
    listing: bool = False
    hops: int = 0
    tries: int = 0
    etag: str | None = None
    last_modified: str | None = None
    digest: int | None = None


class QueueRow(NamedTuple):
    """A URL to add to the frontier."""

    id: int
    domain: str
    priority: float
    depth: int
    parent_id: int | None
    listing: bool = False
    hops: int = 0
    state: str = WAITING
    reason: str | None = None


_INSERT = """insert or fail into frontier
    (queue, url_id, domain, priority, depth, parent_id, listing, hops, state, reason)
    select {queue}, * from ({{values}}) where true"""


class Queue:
    def __init__(self, db: sqlite3.Connection, name: int) -> None:
        self.db, self.name = db, name

    def domains(self) -> list[tuple[str, float]]:
        """Each domain that has URLs waiting, with the highest priority among them, the oldest first."""
        query = """select domain, max(priority) from frontier indexed by frontier_waiting
            where queue = ? and state = 'waiting' group by domain order by min(url_id)"""
        return self.db.execute(query, (self.name,)).fetchall()

    def best(self, domain: str, count: int) -> list[Entry]:
        """The first of a domain's waiting URLs, highest priority first."""
        columns = "url.id, url, site_id, domain, priority, top.depth, listing, hops, tries, etag, last_modified, digest"
        source = """(
                select * from frontier indexed by frontier_waiting
                where queue = ? and domain = ? and state = 'waiting' order by priority desc, url_id limit ?
            ) as top
            cross join url on url.id = top.url_id
            left join page on page.url_id = top.url_id"""
        return list(map(Entry._make, bulk.read(self.db, columns, source, self.name, domain, count)))

    def holds(self, keys: Iterable[str]) -> set[str]:
        """Those of these URL keys that have ever been queued."""
        source = "json_each(?) cross join url on url.key = value cross join frontier on queue = ? and url_id = url.id"
        return {key for (key,) in bulk.read(self.db, "value", source, bulk.array(keys), self.name)}

    def add(self, rows: Sequence[QueueRow]) -> None:
        """Queue URLs. One that is there already keeps its state, and takes the shorter path from a seed."""
        conflict = """ on conflict do update set
            priority = iif(priority > 1, max(priority, excluded.priority), excluded.priority),
            parent_id = iif(excluded.depth < depth, excluded.parent_id, parent_id),
            depth = min(depth, excluded.depth)"""
        by_domain = sorted(rows, key=attrgetter("domain"))  # so that each page of the index is loaded once
        bulk.write(self.db, _INSERT.format(queue=self.name) + conflict, by_domain)

    def reopen(self, rows: Sequence[QueueRow]) -> None:
        """Queue URLs, whatever their earlier state."""
        conflict = """ on conflict do update set
            state = 'waiting', reason = null, again = 0, hops = excluded.hops, listing = listing and excluded.listing,
            priority = max(priority, excluded.priority),
            parent_id = iif(excluded.depth < depth, excluded.parent_id, parent_id),
            depth = min(depth, excluded.depth)"""
        bulk.write(self.db, _INSERT.format(queue=self.name) + conflict, rows)

    def rescore(self, priorities: Sequence[tuple[int, float]]) -> dict[str, float]:
        """Give waiting URLs new priorities. Returns the highest new priority of each domain."""
        bulk.write(
            self.db,
            f"""update frontier set priority = column2 from ({{values}})
            where queue = {self.name} and url_id = column1 and +state = 'waiting' and priority <= 1""",
            priorities,
        )
        source = """(
            select domain, max(priority) as best from json_each(?) cross join frontier on queue = ? and url_id = value
            where +state = 'waiting' group by domain)"""
        ids = bulk.array(id for id, _ in priorities)
        return dict(bulk.read(self.db, "domain, best", source, ids, self.name))

    def set_states(self, rows: Sequence[tuple[int, str, str | None, bool, int]]) -> None:
        """Record (id, state, reason, again, tries)."""
        bulk.write(
            self.db,
            f"""update or fail frontier set state = column2, reason = column3, again = column4, tries = column5
            from ({{values}}) where queue = {self.name} and url_id = column1""",
            rows,
        )

    def correct_state(self, url_id: int, state: str, reason: str | None, *, again: bool) -> None:
        """Change the outcome of a fetch that has taken place."""
        self.db.execute(
            """update frontier set state = ?, reason = ?, again = ?
            where queue = ? and url_id = ? and state != 'waiting' """,
            (state, reason, again, self.name, url_id),
        )

    def make_pages(self, url_ids: Sequence[int]) -> None:
        """These were queued as sitemaps or feeds, but are pages."""
        query = "update frontier set listing = 0 where queue = ? and url_id = ?"
        self.db.executemany(query, [(self.name, id) for id in url_ids])

    def close_sites(self, site_ids: Iterable[int], state: str, reason: str) -> None:
        self.db.execute(
            """update frontier set state = ?, reason = ? where queue = ? and +state = 'waiting'
            and url_id in (select url.id from json_each(?) join url on site_id = value)""",
            (state, reason, self.name, bulk.array(site_ids)),
        )

    def reopen_sites(self, site_ids: Iterable[int], reason: str) -> None:
        """Undo `close_sites` for the URLs that were closed for this reason."""
        self.db.execute(
            """update frontier set state = 'waiting', reason = null where queue = ? and reason = ?
            and url_id in (select url.id from json_each(?) join url on site_id = value)""",
            (self.name, reason, bulk.array(site_ids)),
        )

    def defer(self, domain: str, reason: str) -> None:
        """Leave a domain's waiting URLs to the next run."""
        self.db.execute(
            """update site set outcome = coalesce(outcome, ?1), detail = ?2 where id in (
                select site_id from frontier indexed by frontier_waiting cross join url on url.id = url_id
                where queue = ?3 and domain = ?4 and state = 'waiting')""",
            (DEFERRED, reason, self.name, domain),
        )
        self.db.execute(
            """update frontier indexed by frontier_waiting set state = ?, reason = ?, again = 1
            where queue = ? and domain = ? and state = 'waiting' """,
            (DEFERRED, reason, self.name, domain),
        )

    def retry(self) -> None:
        """At the start of a run: reopen what failed for a reason that may have passed."""
        self.db.execute(
            """update site set detail = null where detail is not null and id in
            (select site_id from frontier join url on url.id = url_id where queue = ? and again)""",
            (self.name,),
        )
        self.db.execute(
            """update frontier set state = 'waiting', reason = null, again = 0, tries = 0, hops = 0,
                priority = iif(state = ? and priority <= 1, priority / 2, priority)  -- or they would lead every run
            where queue = ? and again""",
            (DEAD, self.name),
        )

    def clear(self) -> None:
        self.db.execute("delete from frontier where queue = ?", (self.name,))

    def clear_choices(self) -> None:
        """Remove the links that were queued but not fetched, so that they can be queued again under other options."""
        self.db.execute(
            """delete from frontier where queue = ? and state in ('waiting', ?)
            and depth > 0 and hops = 0 and priority <= 1""",
            (self.name, OVER_BUDGET),
        )
        self.db.execute(
            """update frontier set state = 'waiting', reason = null, hops = 0
            where queue = ? and (state = ? or listing and state = ? or state = ? and reason is not null)""",
            (self.name, OVER_BUDGET, FINE, REDIRECTED),
        )

    def begin_refresh(self) -> None:
        """Reopen the seeds, the listings and every known page, those that change often first."""
        self.db.execute("update site set outcome = null, detail = null where outcome is not null")
        self.db.execute(
            """update frontier set state = 'waiting', reason = null, again = 0, tries = 0, hops = 0, priority = case
                when depth = 0 then ?2
                else ?3 + coalesce((select versions / (visits + 1.0) from page where url_id = frontier.url_id), 0.5) end
            where queue = ?1 and (depth = 0 and hops = 0 or listing or url_id in (select url_id from page)
                or url_id in (select url_id from seed))""",
            (self.name, SEED_PRIORITY, KNOWN_PRIORITY),
        )
        self.db.execute("update frontier set again = 1 where queue = ? and state = ?", (self.name, DENIED))

    def spent(self, since_run: int) -> dict[int, int]:
        """How many pages of each site this queue has fetched from that run on."""
        query = """select site_id, count(*) from page
            cross join frontier on queue = ? and frontier.url_id = page.url_id
            join url on url.id = page.url_id
            where run_id >= ? and state != 'waiting' group by site_id"""
        return dict(self.db.execute(query, (self.name, since_run)))

    def stored_pages(self) -> list[int]:
        """The ids of this queue's stored pages, also those that wait to be fetched again, in the order of fetching."""
        query = "select url_id from page join frontier using (url_id) where queue = ? order by fetch_order"
        return [id for (id,) in self.db.execute(query, (self.name,))]


def load_pauses(db: sqlite3.Connection, now: float) -> list[tuple[str, float, str]]:
    return db.execute("select domain, until, reason from pause where until > ?", (now,)).fetchall()


def save_pauses(db: sqlite3.Connection, rows: Sequence[tuple[str, float, str]]) -> None:
    bulk.write(db, "insert or replace into pause {values}", rows)
