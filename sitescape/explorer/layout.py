"""Layout for the explorer: overlap removal for map markers."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_NEIGHBOURS = 6
_MAX_ALL_LABELLED = 120  # up to this many markers are all labelled, so they need more horizontal space
_MAX_ROUNDS = 60
_MAX_POINT_SEARCHES = 120_000  # searching for neighbours is the slow part, so a large map reuses them for some rounds
_MAX_ROUNDS_PER_SEARCH = 4


def marker_positions(positions: list[tuple[float, float]]) -> list[list[int]]:
    """Positions on a grid of 100,000. Similar profiles often coincide, and would hide each other at any zoom."""
    if not positions:
        return []
    points = _normalise(np.array(positions))
    radii = np.full(len(points), min(0.025, 0.25 / np.sqrt(len(points))))
    aspect = np.array([2.2 if len(points) <= _MAX_ALL_LABELLED else 1, 1])
    coordinates: list[list[int]] = np.rint(1e5 * aspect * remove_overlaps(points / aspect, radii)).astype(int).tolist()
    return coordinates


def remove_overlaps(points: Floats, radii: Floats) -> Floats:
    """Push overlapping discs apart, leaving the others in place."""
    from scipy.spatial import KDTree

    if len(points) < 2:
        return points
    # Jitter gives coincident discs a direction in which to separate.
    points = np.ascontiguousarray(points + np.random.default_rng(0).normal(size=points.shape) * radii[:, None] / 1000)
    searches = min(_MAX_ROUNDS, max(2, _MAX_POINT_SEARCHES // len(points)))
    as_complex = points.view(np.complex128)[:, 0]  # the same memory; quicker than arrays with an axis of two
    for _ in range(searches):
        _, others = KDTree(points, balanced_tree=False).query(points, k=range(2, min(_NEIGHBOURS + 1, len(points)) + 1))
        touching = radii[:, None] + radii[others]
        for _ in range(min(_MAX_ROUNDS_PER_SEARCH, _MAX_ROUNDS // searches)):
            away = as_complex[:, None] - as_complex[others]
            distances = np.maximum(np.abs(away), 1e-12)
            as_complex += 0.3 * (away * np.maximum(touching / distances - 1, 0)).sum(axis=1)
    return points


def _normalise(points: Floats) -> Floats:
    scaled: Floats = (points - points.min(axis=0)) / (np.ptp(points, axis=0).max() or 1)
    return scaled
