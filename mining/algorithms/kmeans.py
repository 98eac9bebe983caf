"""Spherical k-means on dense or sparse rows. It maximises I2, the sum of the norms of the clusters' vector sums."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np
from scipy import sparse

from mining.algorithms.vectors import Array, Sparse, unit, unit_rows

Vectors: TypeAlias = Array | Sparse

_SAMPLE = 5_000  # trials use at most this many rows


def kmeans(vectors: Vectors, count: int, trials: int = 10, random_state: int = 0) -> Array:
    """The cluster of each row, numbered from 0. There are fewer than `count` when too few rows differ.

    The trial with the highest I2 wins.
    """
    sample, found = _trials(vectors, count, trials, random_state)
    _, centres = max(found, key=lambda trial: round(i2(sample, trial[0]), 3))
    return renumbered(lloyd(vectors, centres)[0])


def consensus(
    vectors: Array, count: int, trials: int, criterion: Callable[[Array], float], random_state: int = 0
) -> Array:
    """As `kmeans`, but rows go together as they do in the half of the trials whose labels `criterion` scores highest.

    Quite different trials score nearly the same, so the best one alone would change with the seed or a single row.
    This is k-means-based consensus clustering (Wu and others, 2015): k-means on the trials' memberships.
    """

    def labels(centres: Array) -> Array:
        return np.asarray((vectors @ centres.T).argmax(axis=1))

    found = [centres for _, centres in _trials(vectors, count, trials, random_state)[1]]
    best = sorted(found, key=lambda centres: -round(criterion(labels(centres)), 3))[: -(-trials // 2)]
    if len(best) == 1:
        return renumbered(lloyd(vectors, best[0])[0])
    memberships = unit_rows(sparse.hstack([members(labels(centres), count).T for centres in best], format="csr"))
    return kmeans(memberships, count, -(-len(best) // 4), random_state)


def _trials(
    vectors: Vectors, count: int, trials: int, random_state: int
) -> tuple[Vectors, Iterator[tuple[Array, Array]]]:
    """A sample of the rows, and the labels and centres of each trial on it."""
    rng, sample = np.random.default_rng(random_state), vectors[:: -(-vectors.shape[0] // _SAMPLE)]
    return sample, (lloyd(sample, _initial_centres(sample, count, rng)) for _ in range(trials))


def lloyd(vectors: Vectors, centres: Array, steps: int = 30) -> tuple[Array, Array]:
    """Lloyd's iterations, until at most 0.1% of the rows change cluster. Returns labels and centres."""
    labels = np.full(vectors.shape[0], -1)
    for _ in range(steps):
        before, labels = labels, (vectors @ centres.T).argmax(axis=1)
        centres = unit(sums(vectors, labels, len(centres)))
        if np.count_nonzero(labels != before) <= len(labels) // 1000:
            break
    return labels, centres


def i2(vectors: Vectors, labels: Array) -> float:
    return float(np.linalg.norm(sums(vectors, labels), axis=1).sum())


def sums(vectors: Vectors, labels: Array, count: int | None = None) -> Array:
    """The sum of each cluster's rows."""
    return dense(members(labels, count) @ vectors)


def sparse_sums(vectors: Sparse, labels: Array) -> Sparse:
    """`sums`, kept sparse, with each row's columns in order."""
    return (members(labels).tocsr() @ vectors).tocsc().tocsr()  # quicker than sorting each row


def members(labels: Array, count: int | None = None) -> sparse.csc_array:
    """Clusters by rows: 1 where the row is in the cluster."""
    shape = (count or labels.max() + 1, len(labels))
    return sparse.csc_array((np.ones(len(labels), np.float32), labels, np.arange(len(labels) + 1)), shape)


def groups(labels: Array, count: int = 0) -> list[Array]:
    """The rows of each cluster, in order."""
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels, minlength=count))[:-1])


def renumbered(labels: Array) -> Array:
    """The same clusters, numbered without gaps."""
    return np.unique(labels, return_inverse=True)[1]


def dense(matrix: Vectors) -> Array:
    return np.asarray(matrix.toarray() if isinstance(matrix, sparse.sparray) else matrix)


def silhouette(vectors: Array, labels: Array) -> float:
    """Rousseeuw's mean silhouette by cosine distance, from the clusters' sums and a sample of rows."""
    sizes = np.bincount(labels)
    if len(sizes) < 2:
        return 0
    step = -(-len(labels) // 2000)
    sample, own = vectors[::step], labels[::step]
    rows, totals = np.arange(len(own)), sample @ sums(vectors, labels).T
    inside = 1 - (totals[rows, own] - (sample * sample).sum(axis=1)) / np.maximum(sizes[own] - 1, 1)
    totals[rows, own] = -np.inf
    outside = 1 - (totals / sizes).max(axis=1)
    return float(np.mean((sizes[own] > 1) * (outside - inside) / np.maximum(np.maximum(inside, outside), 1e-4)))


def _initial_centres(vectors: Vectors, count: int, rng: np.random.Generator) -> Array:
    """Greedy k-means++: of 4 rows drawn by distance from the chosen centres, take the one that reduces it most."""
    chosen = [int(rng.integers(vectors.shape[0]))]
    distance = 1 - vectors @ dense(vectors[chosen])[0]
    while len(chosen) < count and distance.max() > 1e-5:
        weights = np.maximum(distance, 0).astype(float)
        drawn = rng.choice(len(weights), 4, p=weights / weights.sum())
        after = np.minimum(distance[:, None], 1 - vectors @ dense(vectors[drawn]).T)
        best = after.sum(axis=0).argmin()
        chosen.append(drawn[best])
        distance = after[:, best]
    return dense(vectors[chosen])
