"""The learned strategy: score links with a model that is trained on each fetch, and update the frontier.

No model is stored. A resumed run refits it from the stored pages and links.
"""

import sqlite3
from collections.abc import Sequence

import numpy as np

from crawler.options import CrawlOptions
from crawler.strategies.base import Visit
from crawler.strategies.cues import KEY_PAGE, UTILITY_PAGE, kind_of
from crawler.strategies.focused import Focused
from crawler.strategies.outlinks import collect_outlinks
from crawler.strategies.rescorer import Rescorer
from crawler.strategies.stopping import StoppingRule
from mining.algorithms.vectors import Array
from mining.relevance.apprentice import MAX_SAMPLES
from mining.relevance.topic import THRESHOLD
from storage.crawl import focus, rejections

_PAGES_PER_RESCORING = 100  # at most; a small crawl rescores whenever it has grown by 5%
_LISTED = {KEY_PAGE: 0.9, 0: 0.35, UTILITY_PAGE: 0.1}


class Learned(Focused):
    def __init__(self, db: sqlite3.Connection, options: CrawlOptions, seed_sites: set[int]) -> None:
        super().__init__(db, options, seed_sites)
        self._load_reviews()
        self._chosen: set[int] = set()
        self._replaying = False
        self._rescorer = Rescorer(db, options, self.scores, self.critic)
        self._stopping_rule = StoppingRule()
        self._rescored_at = self._next_stop_check = 0

    def prioritize(self, visits: Sequence[Visit]) -> dict[int, float]:
        scores = self.scores
        if self.options.depth == 0:  # no link can be fetched
            self.critic.predict(visits)
            return {}
        self._update_chosen_sites(visits)
        ids, site_ids = np.array([(visit.node.id, visit.node.site_id) for visit in visits]).T
        new_sites = np.unique(site_ids[scores.sites["pages"][site_ids] == 0])
        # Add the samples first: their features must be those from before the target pages were scored.
        new = scores.pages["order"][ids] == 0
        link_depths = np.zeros(len(ids), int)
        link_depths[new] = self._rescorer.add_samples(ids[new].tolist())
        self.critic.predict(visits)
        tunnel_depths = self._update_tunnel_depths(ids, link_depths, new)
        self._rescorer.score_outlinks(collect_outlinks(visits, tunnel_depths, self._chosen))
        if (pages := scores.count - self._rescored_at) >= min(scores.count / 20, _PAGES_PER_RESCORING):
            self._rescorer.rescore(pages)
            self._rescored_at = scores.count
        if not self._replaying:
            self._rescorer.encode_best(len(visits))
        if scores.count > self._stored and self.critic.topic:
            self._check_stopping_rule(new_sites.tolist())
        return self._rescorer.take_changes()

    def rank_listed(self, url: str) -> float:
        return _LISTED[kind_of(url, "")]

    def resume(self, pending: set[int]) -> None:
        super().resume(pending)
        self.scores.add_seed_links(focus.sites_linked_from(self.db, self.seed_sites))
        self._update_chosen_sites([])
        orders = self.scores.pages["order"]
        latest = np.flatnonzero(orders > max(self.scores.count - MAX_SAMPLES, 0))
        self._rescorer.add_samples(latest[np.argsort(orders[latest])].tolist())
        self._rescorer.restore()
        self._rescored_at = self.scores.count

    def reset(self) -> None:
        super().reset()
        self._replaying = True
        focus.clear_tunnel_depths(self.db)

    def rerank(self) -> dict[int, float]:
        self._replaying = False
        if self.scores.count:
            with self._pools.limit(limits=1):
                self._rescorer.rescore_all()
                self._rescorer.encode_best(self.scores.count)
        return self._rescorer.take_changes()

    def reviewed(self) -> dict[int, float]:
        super().reviewed()
        self._load_reviews()
        self._update_chosen_sites([])
        self.scores.set_reviews(self._accepted, self._rejected)
        return self.rerank()

    def _load_reviews(self) -> None:
        self._accepted = set(focus.reviewed(self.db, "accepted"))
        self._rejected = rejections.rejected_by_name(self.db)

    def _update_chosen_sites(self, visits: Sequence[Visit]) -> None:
        if self._chosen != (chosen := self.seed_sites | self._accepted):
            self.scores.sites["chosen"][list(self._chosen)] = False
            self.scores.sites["chosen"][list(chosen)] = True
            self._chosen = chosen
            self.scores.set_reviews(self._accepted, self._rejected)
        self.scores.add_seed_links(
            {
                (visit.node.site_id, node.site_id)
                for visit in visits
                if visit.node.site_id in self.seed_sites
                for node in visit.nodes.values()
                if node.site_id != visit.node.site_id
            }
        )

    def _update_tunnel_depths(self, ids: Array, link_depths: Array, new: Array) -> list[int]:
        pages = self.scores.pages
        of_site = self.scores.effective_relevance(pages["site"][ids])
        on_topic = (pages["relevance"][ids] >= THRESHOLD) | (of_site >= THRESHOLD)
        before = pages["tunnel_depth"][ids]
        pages["tunnel_depth"][ids] = now = np.where(on_topic, 0, np.where(new, link_depths + 1, before))
        focus.save_tunnel_depths(self.db, np.column_stack([ids, now])[now != before].tolist())
        return [int(tunnel_depth) for tunnel_depth in now]

    def _check_stopping_rule(self, new_sites: list[int]) -> None:
        self._stopping_rule.add_sites(id for id in new_sites if id not in self._chosen)
        if self.scores.count >= self._next_stop_check and (reason := self._stopping_rule.reason(self.scores)):
            if focus.has_required_urls(self.db, self._chosen):
                self._next_stop_check = self.scores.count + max(20, self.scores.count // 50)
            else:
                self.stop_reason = reason
