"""Statistics of each fetched page and each site, in arrays indexed by the store's ids."""

import sqlite3
from collections.abc import Iterable
from typing import Any

import numpy as np

from mining.algorithms.vectors import Array
from storage import bulk
from storage.crawl import focus
from storage.crawl.site_relevance import site_relevance

_PAGE = np.dtype([("site", "i4"), ("order", "i4"), ("relevance", "f4"), ("links", "i4"), ("tunnel_depth", "i4")])
_SITE = np.dtype(
    [("pages", "i4"), ("total", "f8"), ("squares", "f8"), ("seeds", "u8"), ("chosen", "?"), ("review", "i1")]
)


class Scores:
    """A row of zeros is a URL that has not been fetched, or a site without pages."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.pages: Any = np.zeros(1, _PAGE)
        self.sites: Any = np.zeros(1, _SITE)
        self.count = 0

    def restore(self, pending: set[int]) -> None:
        """Load the store's pages, except the `pending` ones, which are about to be added."""
        rows = np.nan_to_num(np.array(focus.scored_pages(self._db), float).reshape(-1, 6))
        ids, site_ids, orders, relevance, links, tunnel_depths = rows[~np.isin(rows[:, 0], list(pending))].T
        by_order = np.argsort(orders)
        ids = ids.astype(int)
        self.add_pages(ids[by_order], site_ids[by_order].astype(int), links[by_order])
        self.set_relevance(ids, relevance)
        self.pages["tunnel_depth"][ids] = tunnel_depths

    def grow(self) -> None:
        self.pages = _grown(self.pages, bulk.next_value(self._db, "url"))
        self.sites = _grown(self.sites, bulk.next_value(self._db, "site"))

    def add_pages(self, ids: Array, site_ids: Array, links: Array) -> None:
        """Register distinct pages. One that is already registered keeps its site and its fetch order."""
        new = self.pages["order"][ids] == 0
        self.pages["order"][ids[new]] = self.count + 1 + np.arange(new.sum())
        self.pages["site"][ids[new]] = site_ids[new]
        self.pages["links"][ids] = links
        np.add.at(self.sites["pages"], site_ids[new], 1)
        self.count += int(new.sum())

    def set_relevance(self, ids: Array, relevance: Array) -> None:
        before, site_ids = self.pages["relevance"][ids].astype(float), self.pages["site"][ids]
        self.pages["relevance"][ids] = relevance
        now = self.pages["relevance"][ids].astype(float)
        np.add.at(self.sites["total"], site_ids, now - before)
        np.add.at(self.sites["squares"], site_ids, now**2 - before**2)

    def site_relevance(self, site_ids: Array) -> Array:
        return site_relevance(self.sites["total"][site_ids], self.sites["squares"][site_ids])

    def effective_relevance(self, site_ids: Array) -> Array:
        """Site relevance, or 1 for a seed's site or an accepted site."""
        return np.where(self.sites["chosen"][site_ids], 1, self.site_relevance(site_ids))

    def set_reviews(self, accepted: Iterable[int], rejected: Iterable[int]) -> None:
        self.sites["review"] = 0
        self.sites["review"][list(accepted)] = 1
        self.sites["review"][list(rejected)] = -1

    def reviewed_relevance(self, ids: Array) -> Array:
        """The relevance of pages, but 1 on an accepted site and 0 on a rejected one."""
        reviews = self.sites["review"][self.pages["site"][ids]]
        return np.asarray(np.where(reviews == 0, self.pages["relevance"][ids], reviews > 0))

    def add_seed_links(self, pairs: Iterable[tuple[int, int]]) -> None:
        """Pairs of (a seed's site, a site that it links to). Each seed sets one of 64 bits."""
        sources, targets = np.array(list(pairs), np.uint64).reshape(-1, 2).T
        np.bitwise_or.at(self.sites["seeds"], targets, np.uint64(1) << sources % np.uint64(64))


def _grown(rows: Array, length: int) -> Array:
    return (
        rows if len(rows) >= length else np.concatenate([rows, np.zeros(length // 2 + length - len(rows), rows.dtype)])
    )
