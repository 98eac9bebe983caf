"""Naming clusters by phrases that many of their members use and few others do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from mining.landscape.kmeans import groups, members
from mining.landscape.wording import Wording
from mining.text.vectors import Array, Sparse, largest, with_data

KEYWORDS = 10
_CANDIDATES = 40


@dataclass(frozen=True)
class Name:
    label: str  # empty when the members have no telling phrase
    keywords: list[str]


def name_clusters(wording: Wording, placed: Array, levels: Sequence[Array]) -> Iterator[list[Name]]:
    """For each level, each cluster's name. Siblings choose in order of size, and none repeats another's label."""
    emphasis = wording.emphasis[placed]
    uses = with_data(emphasis, np.minimum(emphasis.data, 1))
    parents, above = np.zeros(len(placed), int), [Name("", [])]
    for labels in levels:
        rows_of = groups(labels)
        parent_of = np.array([parents[rows[0]] for rows in rows_of])
        scores = _scores(uses, labels, parents, parent_of, wording.fluency)
        candidates = largest(scores, _CANDIDATES)
        names = [above[parent] for parent in parent_of]  # an only child is its parent
        for parent, siblings in enumerate(groups(parent_of)):
            taken = {above[parent].label.casefold()}
            for cluster in sorted(siblings, key=lambda cluster: -len(rows_of[cluster])):
                if len(siblings) > 1 or labels is levels[0]:
                    best = candidates[cluster][candidates[cluster] >= 0]
                    worth, used = scores[[cluster]][:, best].toarray()[0], uses[rows_of[cluster]][:, best].toarray()
                    label = _label(wording, best, worth, used, taken)
                    names[cluster] = Name(label, wording.distinct(best.tolist(), KEYWORDS))
                    taken.add(label.casefold())
        yield names
        parents, above = labels, names


def _scores(uses: Sparse, labels: Array, parents: Array, parent_of: Array, fluency: Array) -> Sparse:
    """Clusters by phrases: how much more the cluster uses a phrase than its siblings and all others do."""
    inside, family = (members(labels) @ uses).tocsr(), (members(parents) @ uses).tocsr()
    family.sort_indices()
    cluster, phrase = np.repeat(np.arange(inside.shape[0]), np.diff(inside.indptr)), inside.indices
    if not len(phrase):
        return inside
    size, family_size = np.bincount(labels)[cluster], np.bincount(parents)[parent_of[cluster]]
    own = inside.data / size
    siblings = (family[parent_of[cluster], phrase] - inside.data) / np.maximum(family_size - size, 1)
    others = (uses.sum(axis=0)[phrase] - inside.data) / np.maximum(len(labels) - size, 1)
    rest = np.maximum((siblings + others) / 2, 0)
    users = (members(labels) @ uses.sign()).tocsr()[cluster, phrase]
    shared = (users > 1) | (size == 1)
    return with_data(inside, np.maximum(own - rest, 0) * own / (own + 4 * rest) * fluency[phrase] * (shared + 1e-3))


def _label(wording: Wording, phrases: Array, worth: Array, used: Array, taken: set[str]) -> str:
    """The best free phrase; with a second one if that speaks for many members whom the first leaves out."""
    for first, phrase in enumerate(phrases):
        text, terms = wording.shown(phrase)
        left_out = used[used[:, first] == 0]
        gain = worth * left_out.sum(axis=0) / used.sum(axis=0)
        others = [place for place in np.argsort(-gain) if terms.isdisjoint(wording.shown(phrases[place])[1])]
        if others and gain[others[0]] > 0.35 * worth[first]:
            text = f"{text}, {wording.shown(phrases[others[0]])[0]}"
        if text.casefold() not in taken:
            return text[0].upper() + text[1:] if text.split()[0].islower() else text
    return ""
