"""The tree with given numbers of clusters: k-means on vectors smoothed over the nearest-neighbour graph."""

from collections.abc import Callable, Sequence

import numpy as np

from mining.algorithms.bisection import bisect, by_i2
from mining.algorithms.kmeans import consensus, groups, lloyd, renumbered, silhouette, sums
from mining.algorithms.neighbours import Neighbours, averaging, neighbour_count
from mining.algorithms.vectors import Array, Sparse, inverse, principal_components, unit

MIN_IMPROVEMENT = 0.03  # how much better, in silhouette, new clusters must be to replace the previous ones
GRAPH_NEIGHBOURS = 20
SMOOTHING_STEPS = 9  # extra steps for the top level
COMPONENT_POWER = 0.75  # the power of its spread by which each principal component is scaled
TRIALS = 80


def cluster_tree(
    vectors: Array,
    neighbours: Neighbours,
    counts: Sequence[int],
    previous: Sequence[Array] = (),
    random_state: int = 0,
) -> list[Array]:
    """Each row's cluster at each level. `counts` are the levels' totals; `previous` has -1 for new rows."""
    graph = neighbour_graph(neighbours)
    fine = _smoothed(vectors, graph, 1)
    coarse = _amplified(_smoothed(fine, graph, SMOOTHING_STEPS), counts[0])
    levels = [np.zeros(len(vectors), int)]
    for depth, count in enumerate(counts):
        parents = levels[-1]
        if not depth:
            labels = _top_level(coarse, vectors, graph, count, random_state)
        else:
            labels = _refined(fine, parents, bisect(parents, count, by_i2(fine, trials=2, random_state=random_state)))
        if depth < len(previous):
            kept = _refined(fine if depth else coarse, parents, previous[depth])
            kept = kept if depth else _reassigned(vectors, kept)
            fits = kept.max() == labels.max()
            if fits and silhouette(vectors, kept) >= silhouette(vectors, labels) - MIN_IMPROVEMENT:
                labels = kept
        levels.append(labels)
    return levels[1:]


def neighbour_graph(neighbours: Neighbours) -> Sparse:
    """The symmetric, weighted graph that joins each row to its nearest neighbours."""
    graph = neighbours.graph(neighbour_count(len(neighbours.index), GRAPH_NEIGHBOURS))
    return graph + graph.T


def _smoothed(vectors: Array, graph: Sparse, steps: int) -> Array:
    walk = averaging(graph)
    for _ in range(steps):
        vectors = unit(0.2 * vectors + walk @ vectors)
    return vectors


def _amplified(vectors: Array, count: int) -> Array:
    """Amplify the leading principal components: they separate sectors, and the others separate niches."""
    components = principal_components(vectors, max(24, 2 * count))
    return unit(components * np.linalg.norm(components, axis=0) ** COMPONENT_POWER)


def _top_level(space: Array, vectors: Array, graph: Sparse, count: int, random_state: int) -> Array:
    """The consensus of the k-means trials with the lowest normalized cut of the neighbour graph."""
    edges = graph.tocoo()
    degree = graph.sum(axis=1)

    def association(labels: Array) -> float:
        own = labels[edges.row]
        inside = np.bincount(own, edges.data * (own == labels[edges.col]), count)
        return float(inside @ inverse(np.bincount(labels, degree, count)))

    count = min(count, len(space))
    labels = _reassigned(vectors, consensus(space, count, min(TRIALS, 1 + 1000 // count), association, random_state))
    # Smoothing may leave fewer distinct points than clusters.
    return bisect(labels, count, by_i2(vectors, random_state=random_state))


def _reassigned(vectors: Array, labels: Array) -> Array:
    """Assign each unsmoothed vector to the nearest centroid of the clusters found on the smoothed ones."""
    return renumbered((vectors @ unit(sums(vectors, labels)).T).argmax(axis=1))


def _refined(space: Array, parents: Array, start: Array) -> Array:
    """Run k-means from these clusters, each within the parent that holds most of it."""
    known = start >= 0
    overlap = np.zeros((start.max() + 2, parents.max() + 1), int)
    np.add.at(overlap, (start[known], parents[known]), 1)
    in_own_parent = known & (overlap.argmax(axis=1)[start] == parents)

    def refine(rows: Array) -> Array:
        initial = rows[in_own_parent[rows]]
        if not len(initial):
            return np.zeros_like(rows)
        return renumbered(lloyd(space[rows], unit(sums(space[initial], renumbered(start[initial]))))[0])

    return _within(parents, refine)


def _within(parents: Array, split: Callable[[Array], Array]) -> Array:
    """Split the rows of each parent, and number all the parts."""
    labels, used = np.zeros_like(parents), 0
    for rows in groups(parents):
        labels[rows] = used + split(rows)
        used = labels[rows].max() + 1
    return labels
