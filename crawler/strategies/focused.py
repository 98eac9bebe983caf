"""The base class of the strategies that score pages for relevance."""

import sqlite3
from collections.abc import Sequence

from threadpoolctl import ThreadpoolController

from crawler.options import CrawlOptions
from crawler.strategies.base import Strategy, Visit
from crawler.strategies.critic import Critic
from crawler.strategies.scores import Scores
from storage.crawl import focus

_MIN_WINDOW = 2
_SHARE_OF_PAGES, _SHARE_OF_BUDGET = 16, 30  # the window is at least the pages, or the budget, divided by these
_SMALL_BUDGET = 100  # the first pages of the budget do not widen the window


class Focused(Strategy):
    def __init__(self, db: sqlite3.Connection, options: CrawlOptions, seed_sites: set[int]) -> None:
        super().__init__(db, options, seed_sites)
        self._pools = ThreadpoolController()
        self._stored = focus.page_count(db)
        self._seeds_fetched_at = self._stored + focus.waiting_seed_count(db)
        self._resumed = self._stored > 0
        self.scores = Scores(db)
        self.critic = Critic(db, options, self.scores)
        self._set_window()

    def rank(self, visits: Sequence[Visit]) -> dict[int, float]:
        visits = list({visit.node.id: visit for visit in visits}.values())
        # The matrices are small, and further threads would only take cores from the parsers.
        with self._pools.limit(limits=1):
            self.scores.grow()
            if self._resumed:
                self._resumed = False
                self.resume({visit.node.id for visit in visits})
            priorities = self.prioritize(visits)
        self._set_window()
        return priorities

    def prioritize(self, visits: Sequence[Visit]) -> dict[int, float]:
        """Like `rank`, but each page occurs once."""
        raise NotImplementedError

    def resume(self, pending: set[int]) -> None:
        """Restore state from the store, which already holds the `pending` pages that are about to be ranked."""
        self.scores.restore(pending)
        self.critic.fit()

    def reset(self) -> None:
        self._resumed = False

    def reviewed(self) -> dict[int, float]:
        self.scores.grow()
        if self.scores.count:
            with self._pools.limit(limits=1):
                self.critic.fit()
        return {}

    def finish(self) -> None:
        """Refit on the whole crawl, so that the stored scores are final."""
        if self.scores.count:
            with self._pools.limit(limits=1):
                self.critic.fit()

    def _set_window(self) -> None:
        """Limit unscored requests: to the remaining seeds at first, and to few in a small crawl."""
        pages = max(self.scores.count, self._stored)
        usual = self._seeds_fetched_at - pages if pages < self._seeds_fetched_at else _MIN_WINDOW
        self.window = max(usual, pages // _SHARE_OF_PAGES, (self.options.max_pages - _SMALL_BUDGET) // _SHARE_OF_BUDGET)
