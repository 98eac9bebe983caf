"""What a cluster could be called: common subjects, and phrases of its members."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mining.algorithms.kmeans import groups, sparse_sums, sums
from mining.algorithms.vectors import Array, Sparse, largest, unit, with_data
from mining.communities.subjects import MIN_LIKELIHOOD, subject_names, subjects
from mining.profiles.keyphrases import Keyphrases
from mining.similarity.content import Content, Index
from mining.text.embeddings import embed
from mining.text.noun_phrases import NounPhrases
from storage.scripts import UNSPACED_LANGUAGES

KEYWORDS = 10
MIN_PART = 0.15  # the share of the members that each name of a joint label must add
MIN_NEARNESS = 0.3  # the least cosine of an English phrase and a cluster, or a profile that does not use it
MIN_USE = 0.4  # from which a phrase counts as true of a profile: one mention late in a long text is not enough
MIN_USERS = 0.25  # the share of the members that must use a phrase literally
MIN_FLUENCY = 0.45
_PHRASES = 40


@dataclass(frozen=True)
class Candidate:
    text: str
    terms: frozenset[int]  # a phrase's stems, so that "Bank" and "Banks" are one label; negative for subjects
    true_of: Array  # for each member
    elsewhere: float  # the share of the parent's other members that it is true of
    quality: float  # about 1 for a good name
    embedding: Array
    is_lowered: bool = False  # whether it loses its capital after the first name of a joint label
    covered_terms: frozenset[str] = frozenset()  # see `Subjects`

    @property
    def is_subject(self) -> bool:
        return min(self.terms) < 0


@dataclass(frozen=True)
class _Family:
    """The profiles of one parent whose phrases are used."""

    labels: Array
    used: sparse.csc_array  # by phrases
    meaning: Array


class Candidates:
    """Finds the candidates in one language. Arrays have a row for each placed profile."""

    def __init__(
        self, index: Index, content: Content, keyphrases: Keyphrases, placed: Array, likelihoods: Array, language: str
    ) -> None:
        self.language = language
        self.keyphrases, self.nouns = keyphrases, NounPhrases(index.phrases)
        self._placed = placed
        self._content = content if len(placed) == len(content.language) else content.of(placed)  # a copy is large
        self._about, self._judged = likelihoods[placed] >= MIN_LIKELIHOOD, likelihoods[placed].sum(axis=1) > 0
        self._subject_embeddings = embed([name.lower() for name in subjects().names])
        self._subject_names = subject_names().get(language, subjects().names)
        # Mix position-weighted and plain counts, so that an infobox at the top of a page does not decide the label.
        uses = (index.emphasis + index.phrases.counts() * 0.25)[placed]
        self._uses = with_data(uses, np.minimum(uses.data / 1.5, 1))
        self._embedded: dict[int, Array] = {}  # by form; clusters are named again after each merge

    def of_level(self, labels: Array, parents: Array) -> list[tuple[list[Candidate], list[str]]]:
        """For each cluster, its candidates and its keywords."""
        rows_of = groups(labels)
        parent_of = parents[[rows[0] for rows in rows_of]]
        speaks = self._speakers(labels)
        uses = self._uses
        if not speaks.all():
            uses = with_data(uses, uses.data * np.repeat(speaks, np.diff(uses.indptr)))
            uses.eliminate_zeros()
        scores = _scores(uses, speaks, labels, parents, parent_of, self.keyphrases)
        phrases = largest(scores, _PHRASES)
        forms = self.keyphrases.forms(self._placed[speaks], labels[speaks], phrases)
        centroids, used = unit(sums(self._content.meaning, labels)), with_data(uses, uses.data >= MIN_USE)
        about_in_parent, judged_in_parent = (
            sums(self._about.astype(np.float32), parents),
            np.bincount(parents, self._judged),
        )
        found: list[tuple[list[Candidate], list[str]]] = [([], [])] * len(rows_of)
        for parent, siblings in enumerate(groups(parent_of)):
            speakers = np.flatnonzero((parents == parent) & speaks)
            family = _Family(labels[speakers], used[speakers].tocsc(), self._content.meaning[speakers])
            for cluster in siblings.tolist():
                rows = rows_of[cluster]
                language = self._content.language[rows[speaks[rows]][0]]
                whole = [
                    at for at, form in enumerate(forms[cluster].tolist()) if form >= 0 and self.nouns.is_whole(form)
                ]
                shown, score = forms[cluster, whole], scores[[cluster]].toarray()[0, phrases[cluster, whole]]
                own, keywords = self._phrases(shown, score, centroids[cluster], family, cluster, language)
                if self.language in subject_names() or language != self.language:
                    named = self._subjects(rows[self._judged[rows]], about_in_parent[parent], judged_in_parent[parent])
                    own = named if named and language != self.language else named + own
                found[cluster] = own, keywords
        return found

    def _phrases(
        self, forms: Array, score: Array, centroid: Array, family: _Family, cluster: int, language: str
    ) -> tuple[list[Candidate], list[str]]:
        """Favours phrases whose embedding is near the cluster's: "banking" before "holding company"."""
        keyphrases = self.keyphrases
        embedded = self._embeddings(forms.tolist())
        nearness, phrases = np.maximum(embedded @ centroid, 0.1), keyphrases.phrases.phrase_of[forms]
        order = np.argsort(-score * nearness**2, kind="stable")
        quality = 0.8 * np.minimum(keyphrases.fluency[phrases], 1.2) ** 0.5 * nearness / nearness.max(initial=0.1)
        true_of, inside = family.used[:, phrases].toarray() > 0, family.labels == cluster
        literal = true_of[inside].mean(axis=0)
        usable = (keyphrases.fluency[phrases] >= MIN_FLUENCY) & (literal >= MIN_USERS)
        if language == "en":  # the embeddings know that "Alzheimer's" is one of the "neurological disorders"
            true_of |= family.meaning @ embedded.T >= MIN_NEARNESS
            usable &= nearness >= MIN_NEARNESS
        own, elsewhere = true_of[inside], true_of[~inside].sum(axis=0) / max(np.count_nonzero(~inside), 1)
        quality *= (
            literal / np.maximum(own.mean(axis=0), MIN_USERS)
        ) ** 0.4  # embeddings also pass too narrow a phrase
        found = [
            Candidate(*keyphrases.shown(int(forms[at])), own[:, at], elsewhere[at], quality[at], embedded[at])
            for at in order[usable[order]].tolist()
            if self.nouns.is_name(int(forms[at]))
            and not (language in UNSPACED_LANGUAGES and keyphrases.shown(int(forms[at]))[0].isascii())
        ]
        return found, keyphrases.distinct(forms[order].tolist(), KEYWORDS)

    def _embeddings(self, forms: list[int]) -> Array:
        if new := [form for form in forms if form not in self._embedded]:
            self._embedded.update(
                zip(new, embed([self.keyphrases.shown(form)[0].lower() for form in new]), strict=True)
            )
        return np.array([self._embedded[form] for form in forms], np.float32).reshape(
            -1, self._subject_embeddings.shape[1]
        )

    def _speakers(self, labels: Array) -> Array:
        """The profiles whose phrases are used: those in the language, or else in the commonest one of their cluster."""
        codes, language = np.unique(self._content.language, return_inverse=True)
        has_text = self._content.sufficiency > 0
        has_text |= np.bincount(labels, has_text)[labels] == 0  # every cluster needs a profile to speak for it
        counts = sums(np.eye(len(codes))[language] * has_text[:, None], labels)
        enough = counts >= np.minimum(2, counts.sum(axis=1, keepdims=True))
        counts[(codes == self.language) & enough] = np.inf
        return np.asarray((counts.argmax(axis=1)[labels] == language) & has_text)

    def _subjects(self, rows: Array, in_parent: Array, parent_size: int) -> list[Candidate]:
        known, about = subjects(), self._about[rows]
        inside = about.sum(axis=0)
        outside = (in_parent - inside) / max(parent_size - len(rows), 1)
        return [
            Candidate(
                self._subject_names[subject],
                frozenset((-1 - np.flatnonzero(known.includes[subject])).tolist()),
                about[:, subject],
                outside[subject],
                0.85 + 0.15 * min(known.depth[subject], 3),  # the more specific, the better
                self._subject_embeddings[subject],
                self.language != "de" and not self._subject_names[subject][1:2].isupper(),
                known.covered_terms[subject],
            )
            for subject in np.flatnonzero(inside > MIN_PART * len(rows)).tolist()
        ]


def _scores(
    uses: Sparse, speaks: Array, labels: Array, parents: Array, parent_of: Array, keyphrases: Keyphrases
) -> Sparse:
    """Clusters by phrases: how much more the cluster uses a phrase than its siblings and all others do."""
    inside = sparse_sums(uses, labels)
    if not inside.nnz:
        return inside
    in_parent = sparse_sums(inside, parent_of)
    cluster, phrase = np.repeat(np.arange(inside.shape[0]), np.diff(inside.indptr)), inside.indices
    size, parent_size = np.bincount(labels, speaks)[cluster], np.bincount(parents, speaks)[parent_of[cluster]]
    everywhere = in_parent.sum(axis=0)

    def shares(phrases: Array, within: Array) -> tuple[Array, Array]:
        return within / size, (everywhere[phrases] - within) / np.maximum(speaks.sum() - size, 1)

    own, others = shares(phrase, inside.data)
    siblings = (in_parent[parent_of[cluster], phrase] - inside.data) / np.maximum(parent_size - size, 1)
    rest = np.maximum((siblings + others) / 2, 0)
    users = sparse_sums(with_data(uses, uses.data > 0), labels).data
    distinctive = (own > 2 * others) & (users >= 0.03 * size)
    first_word = keyphrases.phrases.corpus.term[keyphrases.phrases.example[phrase]]
    first_own, first_others = shares(first_word, inside[cluster, first_word])
    weight = distinctive * np.where(users > 1, 1, 0.1) * np.where(first_own > 2 * first_others, 1, 0.2)  # "sells wine"
    return with_data(inside, np.maximum(own - rest, 0) * own / (own + 3 * rest) * weight * keyphrases.fluency[phrase])
