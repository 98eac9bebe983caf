"""The default cluster tree: k-means on vectors that have drifted toward their neighbours."""

from collections.abc import Sequence
from math import isqrt

import numpy as np

from mining.landscape.bisection import bisect, by_i2
from mining.landscape.kmeans import groups, kmeans, lloyd, renumbered, silhouette, sums
from mining.landscape.neighbours import Neighbours, averaging
from mining.text.vectors import Array, principal_components, unit

MOST_CHILDREN = 12
LEAF_SIZE = 30  # left to itself, the tree gains levels until its mean cluster is this small
SMALLEST_PARENT = 8
LOYALTY = 0.03  # how much better, in silhouette, new clusters must be to replace the last map's
TOP_STEPS = 6
LOWER_STEPS = 1
SHARPEN = 0.5
REACH = 20


def cluster_tree(
    vectors: Array, neighbours: Neighbours, counts: Sequence[int] = (), earlier: Sequence[Array] = ()
) -> list[Array]:
    """Each row's cluster at each level. `counts` are the levels' totals; `earlier` has -1 for rows that are new."""
    graph = neighbours.graph(reach(len(vectors), REACH))
    walk = averaging(graph + graph.T)
    fine = _drifted(vectors, walk, LOWER_STEPS)
    levels = [np.zeros(len(vectors), int)]
    while _goes_deeper(levels, counts):
        depth, parents = len(levels) - 1, levels[-1]
        space = fine if depth else _broad(_drifted(fine, walk, TOP_STEPS), counts[0] if counts else MOST_CHILDREN)
        if not counts:
            labels = _chosen_level(space, vectors, parents)
        elif depth:
            labels = _settled(space, parents, bisect(parents, counts[depth], by_i2(space, trials=2)))
        else:
            labels = bisect(kmeans(space, counts[0], trials=min(20, 1 + 300 // counts[0])), counts[0], by_i2(vectors))
        if depth < len(earlier):
            kept = _settled(space, parents, earlier[depth])
            fits = not counts or kept.max() == labels.max()
            if fits and silhouette(vectors, kept) >= silhouette(vectors, labels) - LOYALTY:
                labels = kept
        if depth and not counts and labels.max() == parents.max():
            break
        levels.append(labels)
    return levels[1:]


def reach(size: int, most: int) -> int:
    """How many neighbours speak for a profile: few in a small set, where clusters are small too."""
    return min(most, max(1, isqrt(size) * most // 40))


def _goes_deeper(levels: list[Array], counts: Sequence[int]) -> bool:
    if counts:
        return len(levels) <= len(counts)
    return len(levels) == 1 or (len(levels) <= 4 and len(levels[-1]) > LEAF_SIZE * (levels[-1].max() + 1))


def _drifted(vectors: Array, walk: Array, steps: int) -> Array:
    for _ in range(steps):
        vectors = unit(0.2 * vectors + walk @ vectors)
    return vectors


def _broad(vectors: Array, count: int) -> Array:
    """Stress the directions in which the whole set varies most: those part sectors, the rest part niches."""
    components = principal_components(vectors, max(24, 2 * count))
    return unit(components * np.linalg.norm(components, axis=0) ** SHARPEN)


def _chosen_level(space: Array, vectors: Array, parents: Array) -> Array:
    labels, used = np.zeros_like(parents), 0
    for rows in groups(parents):
        whole = len(rows) == len(parents)
        if whole or len(rows) >= SMALLEST_PARENT:
            labels[rows] = kmeans(space[rows], _best_count(space[rows], vectors[rows]), trials=20 if whole else 2)
        labels[rows] += used
        used = labels[rows].max() + 1
    return labels


def _best_count(space: Array, vectors: Array) -> int:
    """The number of clusters with the best silhouette, tried on a sample."""
    step = -(-len(space) // 1000)
    space, vectors = space[::step], vectors[::step]
    most = min(MOST_CHILDREN, max(2, len(space) // 2), len(space) - 1)
    scores = {count: silhouette(vectors, kmeans(space, count, trials=2)) for count in range(2, most + 1)}
    return max(scores, key=scores.__getitem__, default=1)


def _settled(space: Array, parents: Array, start: Array) -> Array:
    """Run k-means from these clusters, each within the parent that holds most of it."""
    known = start >= 0
    overlap = np.zeros((start.max() + 2, parents.max() + 1), int)
    np.add.at(overlap, (start[known], parents[known]), 1)
    at_home = known & (overlap.argmax(axis=1)[start] == parents)
    labels, used = np.zeros_like(parents), 0
    for rows in groups(parents):
        settled = rows[at_home[rows]]
        if len(settled):
            centres = unit(sums(space[settled], renumbered(start[settled])))
            labels[rows] = renumbered(lloyd(space[rows], centres)[0])
        labels[rows] += used
        used = labels[rows].max() + 1
    return labels
