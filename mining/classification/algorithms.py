"""A linear SVM and a neural network with one interface: each returns a function from features to class margins."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.svm import LinearSVC

from mining.algorithms.vectors import Array, Sparse, int32_indices

Margins = Callable[[Sparse], Array]

_UNSEEN_MARGIN = -1.5
_LOGITS_PER_MARGIN = 3
_BATCH = 64
_STEPS = 1500


def svm(features: Sparse, labels: Array, classes: int, *, balanced: bool = False, random_state: int = 0) -> Margins:
    """One-vs-rest linear SVMs. `balanced` weights classes inversely to their frequency."""
    model = LinearSVC(
        C=0.25, tol=0.1, dual=True, class_weight="balanced" if balanced else None, random_state=random_state
    )

    def margins(rows: Sparse) -> Array:
        found = model.decision_function(rows)
        return np.column_stack([-found, found]) if found.ndim == 1 else np.asarray(found)

    return _fitted(model, margins, features, labels, classes)


def network(features: Sparse, labels: Array, classes: int, *, random_state: int = 0) -> Margins:
    """One hidden layer of sigmoid units, trained by back-propagation."""
    batch = min(_BATCH, len(labels))
    epochs = int(np.clip(_STEPS * batch / len(labels) / 3, 5, 150))
    model = MLPClassifier(
        (32,),
        "logistic",
        batch_size=batch,
        learning_rate_init=0.02,
        alpha=0.003,
        max_iter=epochs,
        random_state=random_state,
    )

    def margins(rows: Sparse) -> Array:
        return np.asarray(1 + np.log(model.predict_proba(rows) + 1e-3) / _LOGITS_PER_MARGIN)

    return _fitted(model, margins, features, labels, classes)


def _fitted(model: Any, margins: Margins, features: Sparse, labels: Array, classes: int) -> Margins:
    """Fit the model. The result has a column for every class, even if a fold lacks classes or features."""
    seen = np.unique(labels)
    learnable = len(seen) > 1 and features.nnz > 0
    if learnable:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # stopping early is the network's regulariser
            warnings.filterwarnings("ignore", "The number of unique classes")
            model.fit(int32_indices(features), labels)

    def all_margins(rows: Sparse) -> Array:
        found = np.full((rows.shape[0], classes), _UNSEEN_MARGIN)
        found[:, seen] = margins(int32_indices(rows)) if learnable else np.bincount(labels)[seen] / len(labels)
        return found

    return all_margins
