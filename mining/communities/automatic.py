"""The tree when no numbers of clusters are given: only similar profiles are joined, and the rest are set apart."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mining.algorithms.agglomeration import agglomerate
from mining.algorithms.kmeans import groups, kmeans, renumbered, silhouette, sums
from mining.algorithms.vectors import Array, unit
from mining.communities.subjects import MIN_LIKELIHOOD, subjects
from mining.communities.tree import MIN_IMPROVEMENT
from mining.similarity.content import centred

MIN_SPLIT_SIZES = (16, 100)  # for the second level and the third: a smaller cluster has no children
MAX_CHILDREN = 24
MIN_SIMILARITY = 0.18  # the mean cosine between two clusters' members from which they are merged
MIN_COHESION = 0.14  # the least mean cosine of two members
MIN_FIT = 0.25  # the least cosine of a member and the centroid of the other members
MIN_SHARE = 0.6  # of a cluster's members, for a subject to be the cluster's
MAX_SHARE = 0.8  # of the parent's members, for a subject to tell its children apart
_GROUPS = 200  # more rows than this are first grouped by k-means


def automatic_tree(
    vectors: Array, likelihoods: Array, previous: Sequence[Array] = (), random_state: int = 0
) -> tuple[list[Array], Array]:
    """Each row's cluster at each level, and whether it fits no cluster. Those rows share one at the top level.

    `likelihoods` are those of the subjects. `previous` has -1 for new rows.
    """
    size, about, by_subject = len(vectors), likelihoods >= MIN_LIKELIHOOD, _subject_vectors(likelihoods)
    vectors = unit(np.hstack([vectors, by_subject])).astype(np.float32)
    # Where subjects do not tell profiles apart, related ones are less similar. In a small set chance pairs are too.
    strictness = min(max(0.45 + 0.8 * float((by_subject**2).sum()) / size, 1 - size / 200), 1)
    splitter = _Splitter(strictness, random_state)
    starts = [*previous, *[np.full(size, -1)] * 3]
    top = splitter.split(vectors, about, starts[0], max(2, round(size**0.5 / 6)))
    if size <= _GROUPS:
        top = _merged_by_subject(_with_sectors(top, likelihoods), about)
    levels, misfits = [renumbered(top)], (top < 0) & (size > 1)
    for least, start in zip(MIN_SPLIT_SIZES, starts[1:], strict=False):
        children = np.zeros(size, int)
        for rows in groups(levels[-1]):
            if len(rows) >= least and size >= 4 * least and not misfits[rows[0]]:
                # What the members share says nothing about how they differ.
                space, smallest = centred(vectors[rows]), max(4, round(len(rows) ** 0.5 / 2))
                children[rows] = 1 + _without_single(space, splitter.split(space, about[rows], start[rows], smallest))
        labels = renumbered(levels[-1] * (MAX_CHILDREN + 1) + children)
        if labels.max() > levels[-1].max():
            levels.append(labels)
    return levels, misfits


def _subject_vectors(likelihoods: Array) -> Array:
    """They let a bank and an insurer meet without a shared word. A subject that all profiles have adds nothing."""
    about, confidence = unit(likelihoods**2), likelihoods.max(axis=1, keepdims=True)
    return np.asarray(confidence * (about - (confidence * about).sum(axis=0) / (confidence.sum() + 5)))


@dataclass(frozen=True)
class _Splitter:
    strictness: float  # scales the least similarity, cohesion and fit
    random_state: int

    def split(self, vectors: Array, about: Array, previous: Array, smallest: int) -> Array:
        """Clusters of `smallest` rows or more; -1 for the rest. The previous ones stay unless new ones are better."""
        size = len(vectors)
        start = np.arange(size) if size <= _GROUPS else kmeans(vectors, min(_GROUPS, size // 4), 1, self.random_state)
        labels = self._settled(vectors, agglomerate(vectors, start, self.strictness * MIN_SIMILARITY), smallest)
        labels = _merged_by_subject(labels, about)
        if (previous >= 0).any():
            kept = _merged_by_subject(self._settled(vectors, previous, smallest), about)
            if _quality(vectors, kept) >= _quality(vectors, labels) - MIN_IMPROVEMENT:
                return kept
        return labels

    def _settled(self, vectors: Array, labels: Array, smallest: int) -> Array:
        """Dissolve the clusters that are small or loose, and put each row in its nearest cluster, if it fits."""
        labels = self._without_weak(vectors, labels, smallest)
        for _ in range(2):
            known = np.flatnonzero(labels >= 0)
            if not len(known):
                break
            totals = sums(vectors[known], labels[known])
            fit = vectors @ unit(totals).T
            fit[known, labels[known]] = (vectors[known] * unit(totals[labels[known]] - vectors[known])).sum(axis=1)
            labels = self._without_weak(
                vectors, np.where(fit.max(axis=1) >= self.strictness * MIN_FIT, fit.argmax(axis=1), -1), smallest
            )
        return labels

    def _without_weak(self, vectors: Array, labels: Array, smallest: int) -> Array:
        """The largest clusters that have enough members, similar enough, numbered from 0; -1 for the other rows."""
        numbers = renumbered(labels)
        sizes = np.bincount(numbers, labels >= 0)
        similarity = ((sums(vectors, numbers) ** 2).sum(axis=1) - sizes) / np.maximum(sizes * (sizes - 1), 1)
        strong = np.flatnonzero((sizes >= smallest) & (similarity >= self.strictness * MIN_COHESION))
        strong = strong[np.argsort(-sizes[strong], kind="stable")[:MAX_CHILDREN]]
        number_of = np.full(len(sizes), -1)
        number_of[strong] = np.arange(len(strong))
        return np.asarray(number_of[numbers])


def _merged_by_subject(labels: Array, about: Array) -> Array:
    """Merge the clusters whose most specific subject is the same, unless nearly all rows have it."""
    shares = sums(about.astype(np.float32), labels + 1) / np.maximum(np.bincount(labels + 1), 1)[:, None]
    scores = (shares >= MIN_SHARE) * (about.mean(axis=0) < MAX_SHARE) * (subjects().depth + shares)
    merged = np.where(scores.any(axis=1), scores.argmax(axis=1), about.shape[1] + np.arange(len(shares)))
    merged[0] = -1
    return np.asarray(renumbered(merged)[labels + 1] - 1)


def _with_sectors(labels: Array, likelihoods: Array) -> Array:
    """Rows without a cluster form one if they are clearly in the same sector. A small set has few closer pairs."""
    by_sector = likelihoods[:, subjects().depth == 1]
    sector = np.where((labels < 0) & (by_sector.max(axis=1) > 0.99), by_sector.argmax(axis=1), -1)
    shared = (sector >= 0) & (np.bincount(sector + 1)[sector + 1] > 1)
    return np.where(shared, labels.max() + 1 + sector, labels)


def _without_single(vectors: Array, labels: Array) -> Array:
    """If only one row has no cluster, it joins the nearest."""
    known = labels >= 0
    if np.count_nonzero(~known) != 1:
        return labels
    return np.where(known, labels, (unit(sums(vectors[known], labels[known])) @ vectors[known.argmin()]).argmax())


def _quality(vectors: Array, labels: Array) -> float:
    """The mean silhouette, in which a row without a cluster counts as 0."""
    known = labels >= 0
    return silhouette(vectors[known], labels[known]) * float(known.mean()) if known.any() else 0
