"""Making the map of a store's profiles."""

import hashlib
import logging
import sqlite3
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import numpy as np

from mining.communities.continuity import PreviousMap
from mining.communities.evaluation import ClusterMetrics
from mining.communities.identity import cluster_rows
from mining.communities.language import OTHER
from mining.companies.update import update_facts
from mining.map.build import Map, build_map, content_for_map
from mining.map.options import DENSE_METHODS, MAP_DEFAULTS, MapOptions
from mining.profiles.documents import profile_corpus
from mining.similarity.content import index_phrases
from mining.similarity.links import Links
from mining.text.budget import Budget
from mining.text.corpus import Corpus
from mining.text.encoder.stored import stored_encoder
from mining.text.phrases import find_phrases
from storage import limits, runs, state, store
from storage import options as stored
from storage.errors import UserError
from storage.miners import maps, profiles
from storage.miners.maps import ClusterRow
from storage.suggestions import did_you_mean

log = logging.getLogger(__name__)

_BUDGET = Budget(100_000_000, 2_000, 60_000)
_FORMAT_1_INPUTS = {"random_state": 0, "models": None}  # which its stores do not record
# Why a method leaves out profiles that the default one may place. The store may have remembered the method.
_UNPLACED = {
    "bisecting": "--method {} finds no usable words in them",
    **dict.fromkeys(DENSE_METHODS, "--method {} finds no words or links that they share with others"),
}


@dataclass(frozen=True)
class MapResult:
    profiles: int
    unplaced: list[str]  # keys of profiles without usable text or links: below the map, and in no cluster
    clusters: list[ClusterRow]  # by level, the largest first
    metrics: list[ClusterMetrics]  # against the known classes, at each level


def make_map(
    db: store.StorePath = store.DEFAULT_PATH,
    *,
    clusters: int | Sequence[int] | None = None,
    method: str | None = None,
    layout: str | None = None,
    alpha: float | None = None,
    beta: float | None = None,
    classes: str | None = None,
    min_relevance: float | None = None,
    label_language: str | None = None,
    fresh: bool = False,
    random_state: int | None = None,
    reset: str | Sequence[str] = (),
) -> MapResult:
    """Compute similar profiles, the cluster tree, positions and importance, and replace the stored map.

    `clusters` is the total number at each level, such as 8 or (8, 40). `method` is "fused" (the default), "louvain",
    "bisecting", "spectral" or "genetic"; `alpha` and `beta` weight links and content in the last two. `classes` names
    a column to compare the clusters with. `label_language` is a code such as "de"; by default labels are in the
    commonest language. The previous map is the starting point, unless `fresh` is set or the method or `random_state`
    differs. An option left at None has the value that the store remembers, or else its default. `reset` names options
    to forget.

    >>> result = sitescape.map(clusters=4)
    >>> [cluster.level for cluster in result.clusters]
    [1, 1, 1, 1]
    """
    options = MapOptions.combine(locals(), stored.read(db, stored.MAP), reset)
    settings = asdict(options) | {"clusters": list(options.clusters)}
    with store.writing(db, create=False) as connection, runs.recording(connection, "map", settings) as run:
        known = _classes(connection, classes) if classes else {}
        update_facts(connection)
        keys, corpus, links = _read(connection, options)
        inputs = settings | {"data": _digest(keys, corpus, links)}
        index = index_phrases(find_phrases(corpus))
        content = content_for_map(index, links, options, partial(stored_encoder, connection))
        inputs["models"] = runs.models(connection, run.id)
        previous = _previous_map(connection, keys, inputs, fresh)
        found = build_map(index, content, links, options, previous)
        with store.transaction(connection):
            ids = _save(connection, keys, found, previous)
            state.save(connection, "map", inputs)
            stored.save(connection, stored.MAP, asdict(options), MAP_DEFAULTS)
        unplaced = [keys[profile] for profile in np.setdiff1d(np.arange(len(keys)), found.tree.placed)]
        _warn(options, found, unplaced)
        placed = [keys[profile] for profile in found.tree.placed]
        return MapResult(len(keys), unplaced, maps.clusters(connection), _metrics(placed, ids, known))


def _read(db: sqlite3.Connection, options: MapOptions) -> tuple[list[str], Corpus, Links]:
    found = list(profiles.load(db, min_relevance=options.min_relevance))
    if not found:
        raise UserError("there is nothing to map; run `sitescape crawl SEEDS` or `sitescape import profiles FILE`")
    if options.method in DENSE_METHODS and len(found) > limits.DENSE_PROFILES:
        limit = f"{limits.DENSE_PROFILES:,} profiles"
        raise UserError(f"--method {options.method} compares all pairs and takes {limit} at most; leave it out")
    sites = np.array([profile.site_id or -1 for profile in found])
    links = Links.between(sites, np.array(profiles.site_links(db), int).reshape(-1, 2))
    return [profile.key for profile in found], profile_corpus(db, "map", found, _BUDGET), links


def _digest(keys: list[str], corpus: Corpus, links: Links) -> str:
    digest = hashlib.sha256(repr((keys, corpus.spellings)).encode())
    for part in (corpus.spelling, corpus.document, links.graph.indptr, links.graph.indices, links.sites.indices):
        digest.update(np.ascontiguousarray(part).data)
    return digest.hexdigest()


def _previous_map(db: sqlite3.Connection, keys: list[str], inputs: dict[str, Any], fresh: bool) -> PreviousMap:
    row_of = {key: row for row, key in enumerate(keys)}
    levels: dict[int, Any] = {}
    for key, level, cluster_id in maps.memberships(db):
        if key in row_of:
            if level not in levels:
                levels[level] = np.full(len(keys), -1)
            levels[level][row_of[key]] = cluster_id
    positions = np.full((len(keys), 2), np.nan)
    for key, x, y in maps.placed_positions(db):
        if key in row_of:
            positions[row_of[key]] = x, y
    last = {} if fresh else _FORMAT_1_INPUTS | state.load(db, "map", {})

    def same(*names: str) -> bool:
        return all(name in last and last[name] == inputs[name] for name in names)

    return PreviousMap(
        [levels[level] for level in sorted(levels)],
        positions,
        keeps_clusters=same("method", "clusters", "random_state"),
        keeps_positions=same("method", "alpha", "beta", "layout", "random_state"),
        same_data=same("data", "models"),
        keeps_labels=not fresh,
        other_ids=[row.id for row in maps.clusters(db) if row.label in OTHER.values()],
    )


def _save(db: sqlite3.Connection, keys: list[str], found: Map, previous: PreviousMap) -> list[list[int]]:
    """Returns each placed profile's cluster id at each level."""
    rows = cluster_rows(db, keys, found.tree, found.clusters, found.importance[:, 0], previous)
    ids = [
        [level[cluster].id for cluster in labels.tolist()]
        for level, labels in zip(rows, found.tree.levels, strict=True)
    ]
    each = enumerate(zip(keys, found.positions.tolist(), found.key_phrases, found.importance.tolist(), strict=True))
    maps.save(
        db,
        profiles=((id_, key, *place, ", ".join(phrases), *scores) for id_, (key, place, phrases, scores) in each),
        clusters=(row for level in rows for row in level),
        memberships=(
            (profile, level, cluster_id)
            for profile, *path in zip(found.tree.placed.tolist(), *ids, strict=True)
            for level, cluster_id in enumerate(path, 1)
        ),
        similarities=found.similar,
    )
    if found.index:
        found.index.save(db)
    return ids


def _classes(db: sqlite3.Connection, column: str) -> dict[str, str]:
    columns = profiles.attributes(db)
    for heading, values in columns.items():
        if heading.casefold() == column.strip().casefold():
            return values
    known = ", ".join(columns) or "none"
    raise UserError(
        f"the profiles have no column {column!r}{did_you_mean(column, columns)}; their other columns are: {known}"
    )


def _metrics(keys: list[str], ids: list[list[int]], known: dict[str, str]) -> list[ClusterMetrics]:
    rows = [row for row, key in enumerate(keys) if key in known]
    classes = [known[keys[row]] for row in rows]
    return [ClusterMetrics.of([level[row] for row in rows], classes) for level in ids if rows]


def _warn(options: MapOptions, found: Map, unplaced: list[str]) -> None:
    if unplaced:
        examples = ", ".join(map(repr, unplaced[:3])) + (", ..." if len(unplaced) > 3 else "")
        reason = _UNPLACED.get(options.method, "they have no usable text or links").format(options.method)
        log.warning("Profiles in no cluster, because %s: %d (%s)", reason, len(unplaced), examples)
    for level, (asked, clusters) in enumerate(zip(options.clusters, found.clusters, strict=False), 1):
        if len(clusters) < asked:
            log.warning(
                "Level %d has %d of the %d clusters asked for: too few profiles differ", level, len(clusters), asked
            )
