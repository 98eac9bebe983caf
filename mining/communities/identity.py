"""Cluster ids, names and colours, carried over from one map to the next."""

import logging
import sqlite3
from collections import defaultdict
from dataclasses import astuple
from itertools import chain, count

import numpy as np

from mining.algorithms.vectors import Array
from mining.communities.clusters import Cluster, Hierarchy
from mining.communities.continuity import PreviousMap, best_match, match_clusters
from storage import runs, state, store
from storage.errors import UserError
from storage.miners import maps
from storage.miners.maps import ClusterRow
from storage.suggestions import did_you_mean

log = logging.getLogger(__name__)

_UNMATCHED_NAMES = "shelved names"  # the key in the store's state
KEEP_LABEL_OVERLAP = 0.7  # a cluster keeps its label from this overlap with its match in the previous map


def rename_cluster(cluster: int | str, name: str | None, db: store.StorePath = store.DEFAULT_PATH) -> ClusterRow:
    """Name a cluster, given by id or label. Later maps keep the name; an empty one restores the automatic label.

    >>> largest = sitescape.query("select id from clusters order by size desc")[0]["id"]
    >>> sitescape.rename(largest, "Our competitors").name
    'Our competitors'
    """
    with runs.beside_crawl(db) as connection:
        rows, wanted = maps.clusters(connection), str(cluster).strip().casefold()
        found = [row for row in rows if str(row.id) == wanted] or [row for row in rows if row.name.casefold() == wanted]
        found = [row for row in found if not any(row.parent_id == up.id and row.size == up.size for up in found)]
        if len(found) > 1:
            raise UserError(
                f"several clusters are called {cluster!r}; give an id: {', '.join(str(r.id) for r in found)}"
            )
        if not found:
            close = did_you_mean(wanted, (row.name for row in rows))
            raise UserError(f"there is no cluster {cluster!r}{close}; `sitescape map` lists them")
        renamed = found[0]._replace(user_label=" ".join((name or "").split()) or None)
        for row in rows:
            if row.parent_id == renamed.parent_id and row.id != renamed.id and row.name == renamed.name:
                raise UserError(f"its sibling, cluster {row.id}, is already called {row.name!r}")
        maps.rename(connection, renamed.id, renamed.user_label)
        return renamed


def cluster_rows(
    db: sqlite3.Connection,
    keys: list[str],
    tree: Hierarchy,
    described: list[list[Cluster]],
    pagerank: Array,
    previous: PreviousMap,
) -> list[list[ClusterRow]]:
    """The rows of the new clusters, by level and in the order of their numbers."""
    old = {row.id: row for row in maps.clusters(db)}
    renamed = {row.id for row in old.values() if row.user_label}
    matches = match_clusters([ids[tree.placed] for ids in previous.levels], tree.levels, renamed)
    unmatched = [old[id_] for id_ in sorted(renamed - {id_ for id_, _ in matches.values()})]
    named = {place for place, (id_, _) in matches.items() if id_ in renamed}
    restored = _restore_names(db, unmatched, [keys[profile] for profile in tree.placed], tree.levels, named)
    new_ids, levels = count(maps.last_cluster_id(db) + 1), list[list[ClusterRow]]()
    for depth, clusters in enumerate(described):
        before = {number: (old[id_], overlap) for (at, number), (id_, overlap) in matches.items() if at == depth}
        # Matched clusters get their labels and colours first, starting with those that the user named.
        priority = {number: (row.id not in renamed, row.id) for number, (row, _) in before.items()}
        order = sorted(range(len(clusters)), key=lambda n: priority.get(n, (2, -len(clusters[n].profiles))))
        rows: dict[int, ClusterRow] = {}
        siblings: dict[int | None, list[ClusterRow]] = defaultdict(list)
        for number in order:
            cluster = clusters[number]
            parent_id = None if cluster.parent is None else levels[-1][cluster.parent].id
            label = cluster.label or _fallback_label(cluster, keys, pagerank)
            row = _row(cluster, parent_id, depth + 1, label)
            if number in before:
                last, overlap = before[number]
                still_fits = last.label in cluster.alternatives or (not cluster.label and not last.keywords)
                kept = last.label if previous.keeps_labels and overlap >= KEEP_LABEL_OVERLAP and still_fits else label
                row = row._replace(id=last.id, label=kept, user_label=last.user_label, colour=last.colour)
            row = row._replace(id=row.id or next(new_ids), user_label=restored.get((depth, number), row.user_label))
            rows[number] = _distinct_from(row, siblings[parent_id], label)
            siblings[parent_id].append(rows[number])
        levels.append([rows[number] for number in range(len(clusters))])
    return levels


def _restore_names(
    db: sqlite3.Connection,
    unmatched: list[ClusterRow],
    keys: list[str],
    levels: list[Array],
    named: set[tuple[int, int]],
) -> dict[tuple[int, int], str]:
    """Save the user's names of unmatched clusters, and return saved names whose members form a cluster again."""
    restored: dict[tuple[int, int], str] = {}
    pending = []
    for name, members in state.load(db, _UNMATCHED_NAMES, []):
        was_member = set(members)
        place = best_match(np.array([key in was_member for key in keys], bool), levels)
        if place is None:
            pending.append((name, members))
        elif place not in named:  # otherwise the user has given it a new name
            restored[place] = name
    for row in unmatched:
        log.warning(
            "No cluster in this map matches the one that you named %r; a later match gets the name back", row.name
        )
        pending.append((row.name, maps.members(db, row.id)))
    state.save(db, _UNMATCHED_NAMES, pending)
    return restored


def _row(cluster: Cluster, parent_id: int | None, level: int, label: str) -> ClusterRow:
    """A row whose id and colour are not assigned yet."""
    keywords, descriptive, discriminating = map(
        ", ".join, (cluster.keywords, cluster.descriptive, cluster.discriminating)
    )
    measures = (*astuple(cluster.cohesion), *cluster.centre)
    return ClusterRow(
        0, parent_id, level, label, None, 0, len(cluster.profiles), keywords, descriptive, discriminating, *measures
    )


def _fallback_label(cluster: Cluster, keys: list[str], pagerank: Array) -> str:
    """The label of a cluster without distinctive phrases: its member with the highest PageRank."""
    return f"Around {keys[cluster.profiles[np.nan_to_num(pagerank[cluster.profiles]).argmax()]]}"


def _distinct_from(row: ClusterRow, siblings: list[ClusterRow], new_label: str) -> ClusterRow:
    """The row with a label and a colour that no sibling has."""
    names, colours = {other.name.casefold() for other in siblings}, {other.colour for other in siblings}
    extended = (
        f"{new_label}, {word}" for word in row.keywords.split(", ") if word.casefold() not in new_label.casefold()
    )
    labels = chain([row.label, new_label], extended, (f"{new_label} ({n})" for n in count(2)))
    return row._replace(
        label=next(label for label in labels if label.casefold() not in names),
        colour=next(colour for colour in chain([row.colour], count()) if colour not in colours),
    )
