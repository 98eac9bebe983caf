"""Places for the network of people: a disc for each group, with its best known members at the centre."""

import cmath
import math
import sqlite3
from collections import defaultdict

from storage import graphs
from storage.graphs import Record

_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def placed_people(db: sqlite3.Connection) -> list[Record]:
    """The members of all groups with `x` and `y`, the best known first."""
    people = graphs.people(db)
    groups: dict[int, list[Record]] = defaultdict(list)
    for person in people:
        groups[person["group_id"]].append(person)
    discs: list[tuple[complex, float]] = []
    for members in sorted(groups.values(), key=len, reverse=True):
        radius = math.sqrt(len(members)) + 1
        centre = _free_place(discs, radius)
        discs.append((centre, radius))
        for number, person in enumerate(members):
            place = centre + _spiral(number + 0.5)
            person["x"], person["y"] = 1.5 * place.real, place.imag  # names and screens are wider than tall
    return people


def _free_place(discs: list[tuple[complex, float]], radius: float) -> complex:
    step = 0
    while any(abs(_spiral(step) - centre) < radius + other for centre, other in reversed(discs)):
        step += 1
    return _spiral(step)


def _spiral(step: float) -> complex:
    """Sunflower seeds: evenly spread points, outward from the origin."""
    return cmath.rect(math.sqrt(step), step * _GOLDEN_ANGLE)
