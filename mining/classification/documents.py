"""Classifies documents from labelled examples, helped by class descriptions if there are any."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mining.algorithms.vectors import Array, Sparse, unit
from mining.classification.algorithms import svm
from mining.classification.classifier import DecisionFunction, Items, Scores, fit_calibrated
from mining.classification.descriptions import ClassDescription, description_scores
from mining.classification.features import Collection

# Prior weights of the SVM, the neighbour vote, centroid similarity and description similarity.
_WEIGHTS = (3, 1, 3, 0.7)
_BLOCK_ROWS = 2_000  # predicted at once, since the SVM copies their features
_PSEUDO_EXAMPLES = 5  # for a class without examples: the documents most similar to its description


class Predictions(NamedTuple):
    probabilities: Array  # documents by classes
    scores: Scores | None  # cross-validated


def from_examples(
    collection: Collection,
    examples: Array,
    labels: Array,
    classes: int,
    descriptions: Sequence[ClassDescription] = (),
    random_state: int = 0,
) -> Predictions:
    """`examples` are indices into the collection. Unlabelled documents contribute as neighbours."""
    vectors, features, neighbours = collection.vectors, collection.features, collection.neighbours
    smooth = unit(vectors + collection.neighbour_weight(classes) * 2 * (neighbours @ vectors))
    described = [description_scores(collection, descriptions)] if descriptions else []
    extra_indices, extra_labels = _pseudo_examples(described, examples, np.setdiff1d(np.arange(classes), labels))

    def fit(known: Items, known_labels: Array) -> DecisionFunction:
        indices, types = np.concatenate([known, extra_indices]), np.concatenate([known_labels, extra_labels])
        margins = svm(features[indices], types, classes, random_state=random_state)
        members = Sparse((np.ones(len(indices), np.float32), (indices, types)), (len(vectors), classes))
        centres = unit(members.T @ smooth)
        return lambda rows: np.stack(
            [
                margins(features[rows]),
                (neighbours[rows] @ members).toarray(),
                smooth[rows] @ centres.T,
                *(similarity[rows] for similarity in described),
            ]
        )

    classifier = fit_calibrated(fit, examples, labels, _WEIGHTS[: 3 + len(described)], random_state=random_state)
    blocks = np.array_split(np.arange(len(vectors)), len(vectors) // _BLOCK_ROWS + 1)
    return Predictions(np.vstack(list(map(classifier.probabilities, blocks))), classifier.scores)


def _pseudo_examples(described: list[Array], examples: Array, missing_classes: Array) -> tuple[Array, Array]:
    found = [
        (index, label)
        for similarity in described
        for label in missing_classes
        for free in [np.setdiff1d(np.flatnonzero(similarity.argmax(axis=1) == label), examples)]
        for index in free[np.argsort(-similarity[free, label])[:_PSEUDO_EXAMPLES]]
    ]
    indices, labels = np.array(found, int).reshape(-1, 2).T
    return indices, labels
