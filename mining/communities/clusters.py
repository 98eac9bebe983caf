"""The description of each cluster in a tree: its label, terms, cohesion and centre."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from mining.algorithms.kmeans import Vectors, groups
from mining.algorithms.vectors import Array, largest, plain_tfidf
from mining.communities.candidates import Candidates
from mining.communities.labels import name_clusters
from mining.communities.statistics import Cohesion, cohesion, term_shares

TERMS = 5


@dataclass(frozen=True)
class Cluster:
    parent: int | None  # its number in the level above
    profiles: Array
    label: str
    alternatives: frozenset[str]  # labels that are nearly as good
    keywords: list[str]
    descriptive: list[str]
    discriminating: list[str]
    cohesion: Cohesion
    centre: tuple[float, float]


@dataclass(frozen=True)
class Hierarchy:
    placed: Array  # the profiles that have usable text or links
    levels: list[Array]  # for each level, the cluster of each of those
    misfits: Array | None = field(default=None, kw_only=True)  # in an automatic tree, those that fit no cluster


def describe_clusters(
    tree: Hierarchy, vectors: Vectors, points: Callable[[], Array], candidates: Candidates
) -> tuple[Hierarchy, list[list[Cluster]]]:
    """The tree after naming, which may merge clusters, and the clusters of each level.

    `vectors` (unit rows) and `points()` have a row for each placed profile. The points are needed only after naming.
    """
    keyphrases = candidates.keyphrases
    named = list(name_clusters(candidates, tree.levels, tree.misfits))
    tree = Hierarchy(tree.placed, [labels for labels, _ in named], misfits=tree.misfits)
    tfidf, levels = plain_tfidf(keyphrases.phrases.corpus.counts())[tree.placed], []
    for depth, (labels, names) in enumerate(named):
        descriptive, discriminating = (
            keyphrases.forms(tree.placed, labels, largest(shares, TERMS)).tolist()
            for shares in term_shares(tfidf, labels)
        )
        cohesions = cohesion(vectors, labels)
        levels.append(
            [
                Cluster(
                    parent=int(tree.levels[depth - 1][rows[0]]) if depth else None,
                    profiles=tree.placed[rows],
                    label=names[cluster].label,
                    alternatives=names[cluster].alternatives,
                    keywords=names[cluster].keywords,
                    descriptive=keyphrases.distinct(descriptive[cluster], TERMS),
                    discriminating=keyphrases.distinct(discriminating[cluster], TERMS),
                    cohesion=cohesions[cluster],
                    centre=tuple(np.median(points()[rows], axis=0).tolist()),
                )
                for cluster, rows in enumerate(groups(labels))
            ]
        )
    return tree, levels
