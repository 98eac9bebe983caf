"""A cache from URLs and site names to their ids. It inserts those that are new to the store."""

import sqlite3
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple

from storage import bulk

_MAX_CACHED = 60_000
_CACHED_INDEX_URLS = 120_000  # the indexes on about so many fit SQLite's page cache
_MAX_BATCH_SCALE = 8  # bounds memory, and the fetches that a killed crawl repeats


class Address(NamedTuple):
    key: str
    url: str
    site: str
    domain: str


@dataclass(slots=True, eq=False)
class Node:
    """A stored URL and its frontier state, which the frontier's functions keep up to date."""

    id: int
    site_id: int
    state: str | None = None  # None: never queued
    depth: int = 0
    priority: float = 0


class UrlIndex:
    def __init__(self, db: sqlite3.Connection, queue: int) -> None:
        self.db, self.queue = db, queue
        self._nodes: dict[str, Node] = {}
        self._site_ids: dict[str, int] = {}
        self.moves = 0  # how often URLs may have changed their site
        # While the cache holds the whole store, a miss needs no query.
        self._complete = bulk.next_value(db, "site") == 1

    def nodes(self, addresses: Iterable[Address]) -> dict[str, Node]:
        """A mapping by key that holds at least these addresses."""
        nodes = self._nodes
        missing: dict[str, Address] = {}
        for address in addresses:
            if address.key not in nodes:
                missing.setdefault(address.key, address)
        if missing and not self._complete:
            self._load(sorted(missing))
        self._add([address for key, address in missing.items() if key not in nodes])
        return nodes

    def node(self, address: Address) -> Node:
        return self.nodes([address])[address.key]

    def batch_scale(self) -> int:
        """The factor by which batches must grow for the cost of a page to stay as it is in a small store.

        New URLs are scattered over the indexes, and a commit writes each index page that got one. So the number of
        URLs in a batch must keep up with the number of those pages.
        """
        return min(1 + bulk.next_value(self.db, "url") // _CACHED_INDEX_URLS, _MAX_BATCH_SCALE)

    def trim(self) -> None:
        """Empty the cache if it is full. Call it between batches: nodes returned earlier are no longer updated."""
        if len(self._nodes) > _MAX_CACHED:
            self.clear()

    def clear(self) -> None:
        """Empty the cache. Call it after changing many URLs directly in the store."""
        self._nodes, self._site_ids, self._complete = {}, {}, False
        self.moves += 1

    def merge_site(self, alias_id: int, site_id: int) -> None:
        """Update the cache after one site has been merged into another."""
        self.moves += 1
        for node in self._nodes.values():
            if node.site_id == alias_id:
                node.site_id = site_id
        self._site_ids.update({name: site_id for name, id in self._site_ids.items() if id == alias_id})

    def split_site(self, name: str, site_id: int) -> None:
        """Update the cache after an alias has become a site again."""
        self._site_ids[name] = site_id

    def reassign(self, url_ids: Iterable[int], site_id: int) -> list[int]:
        """Update the cache for URLs that are about to move to a site. Returns those that are not in it yet."""
        source = "json_each(?) cross join url on url.id = value where site_id != ?"
        moving = bulk.read(self.db, "url.id, url.key", source, bulk.array(url_ids), site_id)
        self.moves += bool(moving)
        for _, key in moving:
            if node := self._nodes.get(key):
                node.site_id = site_id
        return [id for id, _ in moving]

    def site_ids(self, names: Collection[str]) -> dict[str, int]:
        """A mapping that holds at least these names. An alias maps to the id of its site."""
        missing = [name for name in names if name not in self._site_ids]
        if missing and not self._complete:
            source = "json_each(?) join site on site.name = value"
            for name, id in bulk.read(self.db, "name, coalesce(alias_of, site.id)", source, bulk.array(missing)):
                self._site_ids[name] = id
            missing = [name for name in missing if name not in self._site_ids]
        if missing:
            rows = list(enumerate(missing, bulk.next_value(self.db, "site")))
            bulk.write(self.db, "insert or fail into site (id, name) {values}", rows)
            self._site_ids.update((name, id) for id, name in rows)
        return self._site_ids

    def _load(self, keys: Iterable[str]) -> None:
        columns = "url.key, url.id, site_id, state, coalesce(depth, 0), coalesce(priority, 0)"
        source = "json_each(?) join url on url.key = value left join frontier on queue = ? and url_id = url.id"
        for key, *node in bulk.read(self.db, columns, source, bulk.array(keys), self.queue):
            self._nodes[key] = Node(*node)

    def _add(self, addresses: list[Address]) -> None:
        if not addresses:
            return
        site_ids = self.site_ids(dict.fromkeys(address.site for address in addresses))
        first = bulk.next_value(self.db, "url")
        rows = [(id, key, url, site_ids[site]) for id, (key, url, site, _) in enumerate(addresses, first)]
        if first > _CACHED_INDEX_URLS:  # by key, each index page is loaded once; by id, the table packs better
            rows.sort(key=itemgetter(1))
        bulk.write(self.db, "insert or fail into url (id, key, url, site_id) {values}", rows)
        self._nodes.update((key, Node(id, site_id)) for id, key, _, site_id in rows)


def update_spellings(db: sqlite3.Connection, spellings: list[tuple[int, str]]) -> None:
    """Give URLs, by id, another spelling of the same key."""
    bulk.write(db, "update url set url = column2 from ({values}) where id = column1 and url != column2", spellings)


def set_redirect(db: sqlite3.Connection, url_id: int, target_id: int) -> None:
    """Record a redirect. If it would form a cycle, the target's own redirect is removed, so every chain ends."""
    if url_id in chain_from(db, target_id):
        db.execute("update url set redirect_id = null where id = ?", (target_id,))
    db.execute("update url set redirect_id = ? where id = ?", (target_id, url_id))


def chain_from(db: sqlite3.Connection, url_id: int) -> list[int]:
    """The URL and those that it redirects through, in order."""
    chain = [url_id]
    while target := db.execute("select redirect_id from url where id = ?", chain[-1:]).fetchone()[0]:
        chain.append(target)
    return chain


def chain_to(db: sqlite3.Connection, url_id: int) -> list[int]:
    """The URL and all those whose redirects pass through it."""
    query = """
        with recursive chain (id) as (select ? union select url.id from chain join url on redirect_id = chain.id)
        select id from chain"""
    return [id for (id,) in db.execute(query, (url_id,))]


def spelling(db: sqlite3.Connection, url_id: int) -> str:
    return str(db.execute("select url from url where id = ?", (url_id,)).fetchone()[0])
