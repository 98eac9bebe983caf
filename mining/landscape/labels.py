"""Naming clusters by phrases that many of their members use, few others do, and that mean what the cluster means."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from mining.landscape.content import Content, Index
from mining.landscape.kmeans import groups, members, sums
from mining.landscape.wording import Wording
from mining.text.embeddings import embed
from mining.text.vectors import Array, Sparse, largest, unit, with_data

KEYWORDS = 10
_CANDIDATES = 40
_SECOND_PHRASE = 0.3  # what a second phrase must add, as a share of the first one's worth


@dataclass(frozen=True)
class Name:
    label: str  # empty when the members have no telling phrase
    keywords: list[str]


@dataclass(frozen=True)
class _Candidates:
    """A cluster's best phrases, the best first."""

    forms: list[int]
    worth: Array
    used: Array  # members by phrases


def name_clusters(
    index: Index, content: Content, wording: Wording, placed: Array, levels: Sequence[Array]
) -> Iterator[list[Name]]:
    """For each level, each cluster's name. Siblings choose in order of size, and none repeats another's label."""
    # Halfway between where a phrase stands and how often, so that a fact box at the top does not name the page.
    uses = (index.emphasis + index.phrases.counts() * 0.25)[placed]
    uses = with_data(uses, np.minimum(uses.data / 1.5, 1))
    parents, above = np.zeros(len(placed), int), [Name("", [])]
    for labels in levels:
        rows_of = groups(labels)
        parent_of = parents[[rows[0] for rows in rows_of]]
        scores = _scores(uses, labels, parents, parent_of, wording.fluency)
        phrases = largest(scores, _CANDIDATES)
        forms, gists = wording.forms(placed, labels, phrases), unit(sums(content.meaning[placed], labels))
        names = [above[parent] for parent in parent_of]  # an only child is its parent
        for parent, siblings in enumerate(groups(parent_of)):
            taken = {above[parent].label.casefold()}
            for cluster in sorted(siblings, key=lambda cluster: -len(rows_of[cluster])):
                if len(siblings) > 1 or labels is levels[0]:
                    best = phrases[cluster][phrases[cluster] >= 0]
                    worth, used = scores[[cluster]][:, best].toarray()[0], uses[rows_of[cluster]][:, best].toarray()
                    found = _by_meaning(wording, forms[cluster, : len(best)], worth, used, gists[cluster])
                    names[cluster] = Name(_label(wording, found, taken), wording.distinct(found.forms, KEYWORDS))
                    taken.add(names[cluster].label.casefold())
        yield names
        parents, above = labels, names


def _scores(uses: Sparse, labels: Array, parents: Array, parent_of: Array, fluency: Array) -> Sparse:
    """Clusters by phrases: how much more the cluster uses a phrase than its siblings and all others do."""
    inside, family = (members(labels) @ uses).tocsr(), (members(parents) @ uses).tocsr()
    if not inside.nnz:
        return inside
    family.sort_indices()
    cluster, phrase = np.repeat(np.arange(inside.shape[0]), np.diff(inside.indptr)), inside.indices
    size, family_size = np.bincount(labels)[cluster], np.bincount(parents)[parent_of[cluster]]
    own = inside.data / size
    siblings = (family[parent_of[cluster], phrase] - inside.data) / np.maximum(family_size - size, 1)
    others = (uses.sum(axis=0)[phrase] - inside.data) / np.maximum(len(labels) - size, 1)
    rest = np.maximum((siblings + others) / 2, 0)
    users = (members(labels) @ uses.sign()).tocsr()[cluster, phrase]
    telling = (own > 2 * others) & (users >= 0.03 * size)
    weight = fluency[phrase] * telling * np.where(users > 1, 1, 0.1)
    return with_data(inside, np.maximum(own - rest, 0) * own / (own + 3 * rest) * weight)


def _by_meaning(wording: Wording, forms: Array, worth: Array, used: Array, gist: Array) -> _Candidates:
    """Favour phrases whose embedding is near the cluster's: "banking" before "holding company"."""
    nearness = embed([wording.shown(form)[0].lower() for form in forms.tolist()]) @ gist
    worth = worth * np.maximum(nearness, 0.1) ** 2
    order = np.argsort(-worth, kind="stable")
    return _Candidates(forms[order].tolist(), worth[order], used[:, order])


def _label(wording: Wording, found: _Candidates, taken: set[str]) -> str:
    """The best free phrase; with a second one if that speaks for many members whom the first leaves out."""
    shown = [wording.shown(form) for form in found.forms]
    for first, (text, terms) in enumerate(shown):
        gain = found.worth * ((1 - found.used[:, first]) @ found.used) / found.used.sum(axis=0)
        gain *= [terms.isdisjoint(other) for _, other in shown]
        paired = f"{text}{', ' if ' and ' in text + shown[gain.argmax()][0] else ' & '}{shown[gain.argmax()][0]}"
        for label, needed in ((paired, _SECOND_PHRASE * found.worth[first]), (text, -1), (paired, 0)):
            if gain.max() > needed and label.casefold() not in taken:
                return label[0].upper() + label[1:] if label.split()[0].islower() else label
    return ""
