"""The learned strategy: weigh all that is known of each link, learn from each fetch, and keep the frontier in step.

It keeps no model in the store. A resumed run learns again from the pages and links that are there.
"""

import sqlite3
from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np

from crawler.focus.candidates import CAPACITY, Candidates
from crawler.focus.cues import CHORE, KEY_PAGE, kind_of
from crawler.focus.drought import Drought
from crawler.focus.focused import Focused
from crawler.focus.leads import Leads, gather
from crawler.focus.odds import Odds
from crawler.focus.strategy import Visit
from crawler.options import CrawlOptions
from mining.relevance.apprentice import LESSONS
from mining.relevance.topic import LINE
from mining.text.vectors import Array
from storage import bulk, focus
from storage.focus import Target

T = TypeVar("T")

_CHUNK = CAPACITY // 4
# These keep the cost of a page flat, however many links wait.
_CANDIDATES_A_PAGE = 250  # scored again
_SWEPT_A_PAGE = 4  # of the URLs that are no candidates, scored again in turn
_REWRITTEN = 300, 4  # priorities in a revision: at least, and for each page since the last
_NOTICEABLE = 0.003
_LISTED = {KEY_PAGE: 0.9, 0: 0.35, CHORE: 0.1}


class Learned(Focused):
    def __init__(self, db: sqlite3.Connection, options: CrawlOptions, seed_sites: set[int]) -> None:
        super().__init__(db, options, seed_sites)
        self._accepted = set(focus.reviewed(db, "accepted"))
        self._chosen: set[int] = set()
        self._candidates = Candidates(self.scores)
        self._odds = Odds(self._candidates, self.scores, self.critic)
        self._drought = Drought()
        self._revised_at = self._swept_to = self._excused_until = 0

    def choose(self, visits: Sequence[Visit]) -> dict[int, float]:
        scores = self.scores
        self._note_chosen(visits)
        ids, site_ids = np.array([(visit.node.id, visit.node.site_id) for visit in visits]).T
        new_sites = np.unique(site_ids[scores.sites["pages"][site_ids] == 0])
        # The lessons come first: they must show the links as they looked before their pages were known.
        new = scores.pages["order"][ids] == 0
        came_by = np.zeros(len(ids), int)
        came_by[new] = self._teach(ids[new].tolist())
        self.critic.judge(visits)
        detours = self._note_detours(ids, came_by, new)
        priorities = self._weigh(gather(visits, detours, self._chosen))
        if (pages := scores.count - self._revised_at) * _CANDIDATES_A_PAGE >= len(self._candidates.slots):
            priorities |= self._revise(pages, priorities)
        if scores.count > self._stored and self.critic.topic:
            self._watch(new_sites.tolist())
        return priorities

    def rank_listed(self, url: str) -> float:
        return _LISTED[kind_of(url, "")]

    def resume(self, arriving: set[int]) -> None:
        super().resume(arriving)
        self.scores.note_seed_links(focus.sites_linked_from(self.db, self.seed_sites))
        self._note_chosen([])
        orders = self.scores.pages["order"]
        latest = np.flatnonzero(orders > max(self.scores.count - LESSONS, 0))
        self._teach(latest[np.argsort(orders[latest])].tolist())
        self._recall([target for target in focus.best_waiting(self.db, _CHUNK) if target.id not in arriving])
        self._odds.study()
        self._revised_at = self.scores.count

    def reset(self) -> None:
        super().reset()
        focus.forget_detours(self.db)

    def _note_chosen(self, visits: Sequence[Visit]) -> None:
        if self._chosen != (chosen := self.seed_sites | self._accepted):
            self.scores.sites["chosen"][list(self._chosen)] = False
            self.scores.sites["chosen"][list(chosen)] = True
            self._chosen = chosen
        self.scores.note_seed_links(
            {
                (visit.node.site_id, node.site_id)
                for visit in visits
                if visit.node.site_id in self.seed_sites
                for node in visit.nodes.values()
                if node.site_id != visit.node.site_id
            }
        )

    def _teach(self, page_ids: list[int]) -> list[int]:
        """Turn the links that led to these pages into lessons. Returns the detour that led to each."""
        candidates, detours = self._candidates, []
        for chunk in _chunks(page_ids):
            self._make_room(len(chunk))
            starts = focus.redirected_from(self.db, chunk)
            links = [starts.get(id, id) for id in chunk]
            self._recall(focus.targets(self.db, {id for id in links if id not in candidates.slots}))
            slots = np.array([candidates.slots[id] for id in links])
            detours += self._odds.detours(slots).tolist()
            self._odds.teach(slots, np.array(chunk))
            candidates.release(np.array([candidates.slots[id] for id in {*links, *chunk} if id in candidates.slots]))
        return detours

    def _note_detours(self, ids: Array, came_by: Array, new: Array) -> list[int]:
        pages = self.scores.pages
        at_home = (pages["relevance"][ids] >= LINE) | (self.scores.standing(pages["site"][ids]) >= LINE)
        before = pages["detour"][ids]
        pages["detour"][ids] = now = np.where(at_home, 0, np.where(new, came_by + 1, before))
        focus.keep_detours(self.db, np.column_stack([ids, now])[now != before].tolist())
        return [int(detour) for detour in now]

    def _weigh(self, leads: Leads) -> dict[int, float]:
        """Priorities for the new links, and for the waiting ones on which there is news."""
        candidates, priorities = self._candidates, dict[int, float]()
        for chunk in _chunks(list(leads.targets.values())):
            self._make_room(len(chunk))
            missing = [target for target in chunk if target.id not in candidates.slots]
            self._recall([target for target in missing if target.id in leads.waiting])
            candidates.admit([target for target in missing if target.id not in leads.waiting])
            candidates.observe([sighting for target in chunk for sighting in leads.sightings[target.id]])
            slots = np.array([candidates.slots[target.id] for target in chunk])
            scored = self._odds.priorities(slots)
            unqueued = np.array([target.id not in leads.waiting for target in chunk])
            moved = unqueued | (np.abs(scored - candidates.priorities[slots]) > _NOTICEABLE)
            priorities |= self._assign(slots[moved], scored[moved])
        return priorities

    def _revise(self, pages: int, unwritten: dict[int, float]) -> dict[int, float]:
        """Study the lessons, and correct the priorities that matter most: those at the top, or due to be."""
        self._revised_at = self.scores.count
        self._odds.study()
        swept = self._sweep(pages * _SWEPT_A_PAGE, unwritten)
        candidates = self._candidates
        slots = candidates.held()
        scored, before = self._odds.priorities(slots), candidates.priorities[slots]
        moved = np.flatnonzero(np.abs(scored - before) > _NOTICEABLE)
        top = moved[np.argsort(-np.maximum(scored, before)[moved])[: max(_REWRITTEN[0], _REWRITTEN[1] * pages)]]
        top = np.union1d(top, moved[np.isin(candidates.ids[slots[moved]], swept)])
        revised = self._assign(slots[top], scored[top])
        gone = revised.keys() - unwritten.keys() - focus.still_waiting(self.db, revised)
        candidates.release(np.array([candidates.slots[id] for id in gone], int))
        return revised

    def _sweep(self, count: int, unwritten: dict[int, float]) -> list[int]:
        """Bring the next stretch of the frontier back among the candidates."""
        count = min(count, _CHUNK)
        self._make_room(count)
        targets = focus.waiting_after(self.db, self._swept_to, count)
        self._swept_to = (self._swept_to + count) % bulk.next_value(self.db, "url")
        self._recall([t for t in targets if t.id not in self._candidates.slots and t.id not in unwritten], linked=True)
        return [target.id for target in targets]

    def _recall(self, targets: list[Target], *, linked: bool = False) -> None:
        """Make candidates from the store's links, as far as those come from pages seen before the target itself."""
        if not targets:
            return
        sightings = focus.sightings(self.db, [target.id for target in targets])
        orders = self.scores.pages["order"]
        target_at, source_at = orders[np.array([sighting[:2] for sighting in sightings], int).reshape(-1, 2).T]
        earlier = (source_at > 0) & ((target_at == 0) | (source_at < target_at))
        sightings = [sighting for sighting, counts in zip(sightings, earlier.tolist(), strict=True) if counts]
        sighted = {sighting.target_id for sighting in sightings}
        self._candidates.admit([target for target in targets if not linked or target.id in sighted])
        self._candidates.observe(sightings)

    def _make_room(self, count: int) -> None:
        if (candidates := self._candidates).room < count:
            slots = candidates.held()
            candidates.release(slots[np.argsort(candidates.priorities[slots])[:_CHUNK]])

    def _assign(self, slots: Array, priorities: Array) -> dict[int, float]:
        self._candidates.priorities[slots] = priorities
        return dict(zip(self._candidates.ids[slots].tolist(), priorities.tolist(), strict=True))

    def _watch(self, new_sites: list[int]) -> None:
        self._drought.note(id for id in new_sites if id not in self._chosen)
        if self.scores.count >= self._excused_until and (reason := self._drought.reason(self.scores)):
            if focus.owed(self.db, self._chosen):
                self._excused_until = self.scores.count + max(20, self.scores.count // 50)
            else:
                self.stop_reason = reason


def _chunks(items: list[T]) -> Iterator[list[T]]:
    return (items[start : start + _CHUNK] for start in range(0, len(items), _CHUNK))
