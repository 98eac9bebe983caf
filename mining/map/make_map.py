"""Making the map of a store's profiles."""

import hashlib
import logging
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import numpy as np
from xxhash import xxh3_128

from mining.algorithms.vectors import last_of
from mining.communities.continuity import PreviousMap
from mining.communities.evaluation import ClusterMetrics
from mining.communities.identity import cluster_rows
from mining.communities.language import OTHER
from mining.companies.update import updating_facts
from mining.map.build import Map, analyse_texts, build_map
from mining.map.options import DENSE_METHODS, MAP_DEFAULTS, MapOptions
from mining.profiles.documents import profile_corpus
from mining.similarity.links import Links
from mining.text.budget import Budget
from mining.text.corpus import Corpus
from mining.text.encoder.stored import RecordedEncoders, stored_encoder
from mining.text.stored_corpus import package_versions
from storage import limits, runs, state, store
from storage import options as stored
from storage.errors import UserError
from storage.miners import maps, profiles, vectors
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
        encoders = RecordedEncoders(partial(stored_encoder, connection))
        with updating_facts(db):  # views show each profile's name and summary
            keys, corpus, links = _read(connection, options)
            inputs = settings | {"data": _digest(keys, corpus, links), "details": _details(corpus, links)}
            found = None
            if fresh or not _is_current(connection, inputs, encoders):
                index, content, keyphrases = analyse_texts(corpus, links, options, encoders)
                inputs |= {"models": runs.models(connection, run.id), "encoders": encoders.requests}
                previous = _previous_map(connection, keys, inputs, fresh)
                found = build_map(index, content, keyphrases, links, options, previous)
        with store.transaction(connection):
            stored.save(connection, stored.MAP, asdict(options), MAP_DEFAULTS)
            if found:
                _save(connection, keys, found, previous)
                state.save(connection, "map", inputs)
                vectors.delete_unused(connection)
        return _result(connection, keys, known, options)


def _read(db: sqlite3.Connection, options: MapOptions) -> tuple[list[str], Corpus, Links]:
    found = list(profiles.load(db, min_relevance=options.min_relevance))
    if not found:
        raise UserError("there is nothing to map; run `sitescape crawl SEEDS` or `sitescape import profiles FILE`")
    if options.method in DENSE_METHODS and len(found) > limits.DENSE_PROFILES:
        limit = f"{limits.DENSE_PROFILES:,} profiles"
        raise UserError(f"--method {options.method} compares all pairs and takes {limit} at most; leave it out")
    return [profile.key for profile in found], profile_corpus(db, "map", found, _BUDGET), _links(db, found)


def _links(db: sqlite3.Connection, found: list[profiles.Profile]) -> Links:
    """Sites are numbered by name, since their ids follow the order in which the crawl happened to meet them."""
    ids = np.array([0, *profiles.site_ids_by_name(db)])  # 0 stands for no site, and gets -1
    number = last_of(ids, np.arange(len(ids)) - 1)
    edges = np.array(profiles.site_links(db), int).reshape(-1, 2)
    return Links.between(number[[profile.site_id or 0 for profile in found]], number[edges])


def _digest(keys: list[str], corpus: Corpus, links: Links) -> str:
    digest = hashlib.sha256(repr((keys, corpus.spellings)).encode())
    for part in (corpus.spelling, corpus.document, links.graph.indptr, links.graph.indices, links.sites.indices):
        digest.update(np.ascontiguousarray(part).data)
    return digest.hexdigest()


def _details(corpus: Corpus, links: Links) -> str:
    """What else decides a map, but should not move a profile whose words and links are the same."""
    digest = xxh3_128(package_versions() + corpus.passages.tobytes() + links.sites.indptr.tobytes())
    for text in (*corpus.openings, " ".join(corpus.languages)):
        digest.update(text.encode() + b"\0")
    return digest.hexdigest()


def _is_current(db: sqlite3.Connection, inputs: dict[str, Any], encoders: RecordedEncoders) -> bool:
    """Whether the stored map was made from the same inputs, so that making it again would change nothing."""
    last = state.load(db, "map", {})
    return inputs.items() <= last.items() and encoders.answers_as(last["encoders"])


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


def _save(db: sqlite3.Connection, keys: list[str], found: Map, previous: PreviousMap) -> None:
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


def _classes(db: sqlite3.Connection, column: str) -> dict[str, str]:
    columns = profiles.attributes(db)
    for heading, values in columns.items():
        if heading.casefold() == column.strip().casefold():
            return values
    known = ", ".join(columns) or "none"
    raise UserError(
        f"the profiles have no column {column!r}{did_you_mean(column, columns)}; their other columns are: {known}"
    )


def _result(db: sqlite3.Connection, keys: list[str], known: dict[str, str], options: MapOptions) -> MapResult:
    levels: dict[int, dict[str, int]] = defaultdict(dict)
    for key, level, cluster_id in maps.memberships(db):
        levels[level][key] = cluster_id
    top = levels.get(1, {})
    unplaced, clusters = [key for key in keys if key not in top], maps.clusters(db)
    _warn(options, clusters, unplaced)
    scored = [key for key in keys if key in known and key in top]
    classes = [known[key] for key in scored]
    metrics = [ClusterMetrics.of([levels[level][key] for key in scored], classes) for level in sorted(levels) if scored]
    return MapResult(len(keys), unplaced, clusters, metrics)


def _warn(options: MapOptions, clusters: list[ClusterRow], unplaced: list[str]) -> None:
    if unplaced:
        examples = ", ".join(map(repr, unplaced[:3])) + (", ..." if len(unplaced) > 3 else "")
        reason = _UNPLACED.get(options.method, "they have no usable text or links").format(options.method)
        log.warning("Profiles in no cluster, because %s: %d (%s)", reason, len(unplaced), examples)
    counts = Counter(row.level for row in clusters)
    for level, asked in enumerate(options.clusters, 1):
        if 0 < counts[level] < asked:
            log.warning(
                "Level %d has %d of the %d clusters asked for: too few profiles differ", level, counts[level], asked
            )
