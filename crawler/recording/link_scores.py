"""Applies the stored answers of a spider's `score_link`, so that they also hold when links are ranked again."""

import sqlite3
from collections.abc import Sequence

from crawler.strategies.base import Visit
from storage.crawl import spiders


class LinkScores:
    def __init__(self, db: sqlite3.Connection, spider: str) -> None:
        self.db, self.spider = db, spider
        self._scores: dict[tuple[int, int], float] = {}

    def refuse(self, visits: Sequence[Visit]) -> None:
        """Remove the refused leads, and all those of a page that the spider has yet to see."""
        ids = [visit.node.id for visit in visits]
        self._scores = spiders.link_scores(self.db, ids)
        seen = {id for id, row in spiders.requests(self.db, self.spider, ids).items() if row.parsed is not None}
        for visit in visits:
            source = visit.node.id
            visit.leads = {
                url: anchors
                for url, anchors in visit.leads.items()
                if source in seen and self._scores.get((source, visit.nodes[url].id)) != 0
            }

    def override(self, priorities: dict[int, float]) -> dict[int, float]:
        """The strategy's priorities, with the spider's in their place, also for links that the strategy left out."""
        scored = {target for (_, target), score in self._scores.items() if score}
        self._scores = {}
        return priorities | spiders.best_link_scores(self.db, scored.union(priorities))
