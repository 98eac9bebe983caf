"""Classifies the store's pages or profiles into the user's classes."""

import sqlite3
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from mining.algorithms.vectors import Array
from mining.classification import features
from mining.classification.descriptions import ClassDescription, from_descriptions, rest_classes
from mining.classification.label_files import (
    LabelFile,
    canonical_labels,
    match_labels,
    page_finder,
    profile_finder,
    read_classes,
    read_labels,
)
from mining.profiles.documents import profile_corpus
from mining.random_state import check_random_state
from mining.text.budget import Budget
from mining.text.corpus import Corpus, Document
from mining.text.encoder.stored import stored_encoder
from mining.text.stored_corpus import digest_of, stored_corpus
from storage import runs, store
from storage.errors import UserError
from storage.files.table_source import Table, table_source
from storage.miners import predictions, profiles, vectors

# The start is the most informative, so texts are cut shorter in a large store.
_PAGE_BUDGET, _PROFILE_BUDGET = Budget(24_000_000, 1_000, 5_000), Budget(100_000_000, 2_000, 10_000)


class Labelled(NamedTuple):
    key: str  # of a page, its URL
    label: str
    confidence: float
    source: str  # "label" if the user gave it, else "model"


@dataclass(frozen=True)
class Classified:
    kind: str  # "page" or "profile"
    examples: Counter[str]  # labelled, by class
    predicted: Counter[str]  # the rest, by class; it lists every class
    without_text: int  # left out, since descriptions cannot classify an item without text
    scores: dict[str, tuple[float, float]]  # cross-validated accuracy and macro-F1 of "classifier" and "majority"
    rows: list[Labelled] = field(repr=False)


@dataclass(frozen=True)
class _Items:
    keys: list[str]
    originals: Sequence[int]  # equal for copies of one text
    labels: dict[int, str]  # by item index
    collection: features.Collection


def classify(
    labels: Table | None = None,
    db: store.StorePath = store.DEFAULT_PATH,
    *,
    classes: Table | Mapping[str, str] | None = None,
    pages: bool = False,
    random_state: int = 0,
) -> Classified:
    """Train on labelled pages or profiles, predict the rest, and write the view `predictions`.

    `labels` has columns url,label (pages) or key,label (profiles). `classes` gives class names with descriptions, as a
    table or a dict; a class named "Other" takes what is near no other.
    With classes alone, profiles are classified, or pages if `pages` is set. `random_state` seeds the
    folds and the SVM.

    >>> sitescape.classify("labels.csv").kind
    'profile'
    >>> sorted(sitescape.classify(classes={"Solar": "solar panels", "Wind": "wind turbines"}).predicted)
    ['Solar', 'Wind']
    """
    check_random_state(random_state)
    label_table = None if labels is None else table_source(labels)
    class_table = classes if classes is None or isinstance(classes, Mapping) else table_source(classes)
    if not (label_table or class_table):
        raise UserError("give a file of labels, or class names with --classes")
    settings = {
        "labels": label_table,
        "classes": "the dict" if isinstance(class_table, Mapping) else class_table,
        "random_state": random_state,
    }
    with store.writing(db, create=False) as connection, runs.recording(connection, "classify", settings):
        file = read_labels(label_table) if label_table else None
        if not (file or class_table):  # the label table lists only classes
            class_table = label_table
        described = read_classes(class_table) if class_table else {}
        kind = "page" if (file.column == "url" if file else pages) else "profile"
        items = _pages(connection, file) if kind == "page" else _profiles(connection, file, described)
        spelling = canonical_labels([*items.labels.values(), *described])
        names = sorted(set(spelling.values()))
        if len(names) < 2:
            raise UserError(f"classification needs two classes or more, and there is only {names[0]!r}")
        given = {index: spelling[label] for index, label in items.labels.items()}
        texts = {spelling[name]: text for name, text in described.items()}
        probabilities, scores = _predict(items, given, names, texts, random_state)
        rows = list(_rows(items, given, names, probabilities))
        vectors.delete_unused(connection)
        predictions.save(connection, kind, rows)
    predicted = Counter(dict.fromkeys(names, 0))
    predicted.update(label for _, label, _, source in rows if source == "model")
    return Classified(kind, Counter(given.values()), predicted, len(items.keys) - len(rows), scores, rows)


def _pages(db: sqlite3.Connection, file: LabelFile | None) -> _Items:
    rows = predictions.pages(db)
    if not rows:
        raise UserError("the store holds no pages; start with `sitescape crawl SEEDS`")
    indices = {row.id: index for index, row in enumerate(rows)}
    labels = match_labels(file, page_finder(db, indices), "page") if file else {}
    links = (
        (indices[a], indices[b], anchor)
        for a, b, anchor in predictions.inbound_links(db)
        if a in indices and b in indices
    )
    characters = _PAGE_BUDGET.each(len(rows))

    def read(index: int) -> Document:
        return features.page_document(
            rows[index].title, *predictions.page_start(db, rows[index].version_id, characters)
        )

    corpus = stored_corpus(db, "classify pages", [digest_of(row.revision, characters) for row in rows], read)
    urls, titles = [row.url for row in rows], [row.title for row in rows]
    collection = features.of_pages(corpus, urls, titles, links, partial(stored_encoder, db))
    return _Items(urls, [row.original for row in rows], labels, collection)


def _profiles(db: sqlite3.Connection, file: LabelFile | None, described: Mapping[str, str]) -> _Items:
    rows = list(profiles.load(db))
    if not rows:
        raise UserError("the store holds no profiles; start with `sitescape crawl` or `sitescape import profiles`")
    keys, names = [row.key for row in rows], [row.name for row in rows]
    labels = match_labels(file, profile_finder(db, keys), "profile") if file else {}
    corpus = profile_corpus(db, "classify profiles", rows, _PROFILE_BUDGET)
    has_rest_class = bool(rest_classes(list(described)).any())
    collection = features.of_profiles(corpus, names, partial(stored_encoder, db), has_rest_class=has_rest_class)
    return _Items(keys, _originals(corpus), labels, collection)


def _originals(corpus: Corpus) -> list[int]:
    """For each document, the first one with the same tokens. An empty one is no copy."""
    first: dict[bytes | int, int] = {}
    tokens = np.split(corpus.spelling, np.searchsorted(corpus.document, np.arange(1, corpus.size)))
    return [first.setdefault(own.tobytes() or index, index) for index, own in enumerate(tokens)]


def _predict(
    items: _Items, given: dict[int, str], names: list[str], texts: dict[str, str], random_state: int
) -> tuple[Array, dict[str, tuple[float, float]]]:
    descriptions = [ClassDescription(name, texts.get(name, "")) for name in names] if texts else []
    if not given:
        return from_descriptions(items.collection, descriptions), {}
    from mining.classification.classifier import majority  # scikit-learn is slow to import
    from mining.classification.documents import from_examples

    # Duplicates in both the training and test folds would inflate the scores.
    examples = sorted({items.originals[index]: index for index in sorted(given)}.values())
    labels = np.searchsorted(names, [given[index] for index in examples])
    probabilities, scores = from_examples(
        items.collection, np.array(examples), labels, len(names), descriptions, random_state
    )
    return probabilities, {"classifier": scores, "majority": majority(labels)} if scores else {}


def _rows(items: _Items, given: dict[int, str], names: list[str], probabilities: Array) -> Iterator[Labelled]:
    has_text = np.diff(items.collection.stem_weights.indptr) > 0
    best, confidence = probabilities.argmax(axis=1).tolist(), probabilities.max(axis=1).tolist()
    for index, key in enumerate(items.keys):
        if index in given:
            yield Labelled(key, given[index], 1.0, "label")
        elif given or has_text[index]:
            yield Labelled(key, names[best[index]], round(confidence[index], 4), "model")
