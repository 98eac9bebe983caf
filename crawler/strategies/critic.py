"""The critic: scores fetched pages and their sites with a topic model that is refitted as the crawl grows."""

import sqlite3
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from crawler.options import CrawlOptions
from crawler.strategies.base import Visit
from crawler.strategies.encoders import Encoders
from crawler.strategies.fitted_topic import FittedTopic, page_text
from crawler.strategies.scores import Scores
from crawler.strategies.topic_spec import SAMPLE, TopicSpec
from mining.algorithms.vectors import Array
from mining.relevance.embeddings import PAGE_CHARACTERS, page_vectors
from mining.relevance.topic import SEGMENTS, THRESHOLD, Topic
from storage import state
from storage.crawl import focus, verdicts
from storage.crawl.focus import Text

_GROWTH = 1.15  # refit when the crawl has grown by this factor, which keeps the cost per page constant
_LATE_GROWTH = 2  # once the sample of unlabelled pages is complete, only further seeds can change the fit


class Critic:
    def __init__(self, db: sqlite3.Connection, options: CrawlOptions, scores: Scores) -> None:
        self._db, self._scores = db, scores
        self._spec = TopicSpec(options.topic, options.not_topic, options.like, options.unlike)
        self.encoders = Encoders(db)
        self.fitted: FittedTopic | None = None
        self._fitted_at = 0
        self.segment_totals = np.zeros(SEGMENTS)  # the relevance that each segment has been given so far
        state.save(db, "wishes", asdict(self._spec))

    @property
    def topic(self) -> Topic | None:
        return self.fitted.topic if self.fitted else None

    def predict(self, visits: Sequence[Visit]) -> None:
        """Register distinct pages, refit the topic if that is due, and set each page's relevance."""
        scores = self._scores
        ids, site_ids, links = np.array([(v.node.id, v.node.site_id, len(v.content.anchors)) for v in visits]).T
        scores.add_pages(ids, site_ids, links)
        vectors = page_vectors([_visit_text(visit) for visit in visits])
        few = not self.fitted or len(self.fitted.labels) < 50
        has_new_example = any(v.example is not None or (few and v.node.depth == 0) for v in visits)
        growth = _GROWTH if self._fitted_at < SAMPLE else _LATE_GROWTH
        if not self.fitted or has_new_example or scores.count >= growth * self._fitted_at:
            self.fit(dict(zip(ids.tolist(), vectors, strict=True)))
        else:
            self.fitted.labels.update((visit.node.id, 1.0) for visit in visits if visit.node.depth == 0)
        for visit, relevance in zip(visits, self._score(ids, vectors).tolist(), strict=True):
            visit.relevance = relevance if self.topic else None

    def fit(self, fresh: dict[int, Array] | None = None) -> None:
        """Fit the topic, and rescore the pages that it is fitted on. `fresh` holds vectors already computed."""
        known = (self.fitted.vectors if self.fitted else {}) | (fresh or {})
        self.fitted = FittedTopic(self._db, self._spec, self.encoders, known)
        self._fitted_at = self._scores.count
        ids = np.array(list(self.fitted.vectors), int)
        ids = ids[self._scores.pages["order"][ids] > 0]
        self.segment_totals[:] = 0
        if self.topic and len(ids):
            relevance = self._score(ids, np.array([self.fitted.vectors[id] for id in ids.tolist()]))
            focus.save_relevance(self._db, list(zip(ids.tolist(), relevance.tolist(), strict=True)))

    def _score(self, ids: Array, vectors: Array) -> Array:
        """Score pages and their sites. Without a topic, relevance defaults to 0.5, so links are followed."""
        if not (self.fitted and self.topic):
            self._scores.set_relevance(ids, np.full(len(ids), THRESHOLD))
            return np.full(len(ids), THRESHOLD)
        relevance, segments = self.fitted.predict(ids.tolist(), vectors)
        relevance = np.round(relevance * vectors.any(axis=1), 3)  # a page without text scores 0, even a seed
        self.segment_totals += np.bincount(segments, relevance, SEGMENTS)
        self._scores.set_relevance(ids, relevance)
        site_ids = np.unique(self._scores.pages["site"][ids])
        site_scores = np.round(self._scores.site_relevance(site_ids), 3)
        focus.save_site_relevance(self._db, list(zip(site_ids.tolist(), site_scores.tolist(), strict=True)))
        return np.asarray(relevance)


def _visit_text(visit: Visit) -> str:
    if visit.content.verdict != verdicts.PAGE:
        return ""
    content = visit.content
    return page_text(Text(content.title, content.description, content.main_text[:PAGE_CHARACTERS]))
