"""Which common industries and subjects each profile is about."""

import csv
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from itertools import compress

import numpy as np

from mining.algorithms.vectors import Array, Sparse, scale_columns, unit, unit_rows
from mining.similarity.content import Content, Index
from mining.text import embeddings, words

MIN_LIKELIHOOD = 0.4  # from which a subject counts as true of a profile
CUE_WEIGHT = 0.25  # of the typical words that a profile uses, beside the cosine of the embeddings
NEIGHBOUR_WEIGHT = 0.6  # of a profile's similarity to the other profiles with the subject
TEMPERATURE = 0.13  # a subject that scores this much below a profile's best is 1/e as likely to be true of it
NO_SUBJECT = 0.45  # a profile whose best score is lower probably has none of the subjects
_DESCRIPTION_TOKENS = 32


@dataclass(frozen=True)
class Subjects:
    names: list[str]
    cues: list[list[str]]  # typical words and phrases
    includes: Array  # subjects by subjects: whether the column is the row, or a kind of it

    @property
    def depth(self) -> Array:
        """1 for the most general subjects."""
        return np.asarray(self.includes.sum(axis=0))

    @cached_property
    def covered_terms(self) -> list[frozenset[str]]:
        """For a subject that has kinds, the stems of its and their typical words; a label for those is in the list."""
        terms = [frozenset(words.terms(text, "en")) for text in self.descriptions]
        return [
            frozenset().union(*compress(terms, kinds)) if kinds.sum() > 1 else frozenset() for kinds in self.includes
        ]

    @property
    def descriptions(self) -> list[str]:
        return [" ".join([name.lower(), *cues]) for name, cues in zip(self.names, self.cues, strict=True)]


@cache
def subjects() -> Subjects:
    lines = files("mining.communities").joinpath("subjects.txt").read_text(encoding="utf-8").splitlines()
    lines = [line for line in lines if not line.startswith("#")]
    names, cues, path, includes = [], [], list[int](), np.zeros((len(lines), len(lines)), bool)
    for number, line in enumerate(lines):
        name, typical = line.lstrip().split(": ")
        path[(len(line) - len(line.lstrip())) // 2 :] = [number]
        includes[path, number] = True
        names.append(name)
        cues.append(typical.split(", "))
    return Subjects(names, cues, includes)


@cache
def subject_names() -> dict[str, list[str]]:
    """The subjects' names in each language that has them. The translations are model-made."""
    lines = files("mining.communities").joinpath("subject_names.csv").read_text(encoding="utf-8").splitlines()
    rows = {row["en"]: row for row in csv.DictReader(lines)}
    return {code: [rows[name][code] for name in subjects().names] for code in lines[0].split(",")}


def subject_likelihoods(index: Index, content: Content) -> Array:
    """Profiles by subjects: from 0 to 1, how likely the subject, or a kind of it, is true of the profile.

    The row of a profile that cannot be read is 0.
    """
    scores, readable = _scores(index, content)
    readable = (readable & (content.sufficiency > 0))[:, None]
    # One round of feedback: a word with two senses misleads less when similar profiles have a say.
    vectors = content.sentences.vectors if content.sentences else content.meaning
    own = _relative(scores) ** 2 * readable
    similarity = vectors @ (vectors.T @ own) - own
    relative = _relative(scores + NEIGHBOUR_WEIGHT * similarity / (own.sum(axis=0) - own + 3)) * readable
    return np.column_stack([relative[:, kinds].max(axis=1) for kinds in subjects().includes])


def _scores(index: Index, content: Content) -> tuple[Array, Array]:
    """Profiles by subjects: how well they match. And which profiles can be read: English ones, or all with a model.

    The weights bring each kind of evidence to the same scale.
    """
    english, descriptions = content.language == "en", subjects().descriptions
    by_embedding = content.uncentred @ _contrasted(embeddings.embed(descriptions)).T
    by_words = by_embedding + CUE_WEIGHT * _cue_scores(index)
    if content.sentences:
        encoder = content.sentences.encoder
        by_sentence = content.sentences.raw @ _contrasted(encoder.encode(descriptions, _DESCRIPTION_TOKENS)).T
        scores = np.where(english[:, None], 0.75 * by_words + 0.45 * by_sentence, 1.5 * by_sentence)
        return scores, english | content.comparable
    in_english_terms = content.comparable and english.mean() > 0.5  # the others were given English vectors
    return np.where(english[:, None], by_words, 1.4 * by_embedding), english | in_english_terms


def _contrasted(described: Array) -> Array:
    return unit(described - described.mean(axis=0))


def _cue_scores(index: Index) -> Array:
    """Profiles by subjects: the subject's share of the typical words that the profile uses."""
    cues = _cue_matrix(index)
    used = np.flatnonzero(cues.sum(axis=1))
    weights = scale_columns(index.emphasis[:, used], np.sqrt(index.idf[used]))
    return np.asarray((unit_rows(weights) @ cues[used]).toarray())


def _relative(scores: Array) -> Array:
    return np.asarray(np.exp((scores - np.maximum(scores.max(axis=1, keepdims=True), NO_SUBJECT)) / TEMPERATURE))


def _cue_matrix(index: Index) -> Sparse:
    """Phrases by subjects: 1 where the phrase is a part of the subject's name, or typical of it."""
    phrases, known = index.phrases, subjects()
    wanted = set(words.terms(" ".join(known.descriptions), "en"))
    term_of = {found: term for term, found in enumerate(phrases.corpus.stems) if found in wanted}
    pairs, term = np.flatnonzero(phrases.length == 2), phrases.corpus.term
    pairs = pairs[np.isin(term[phrases.example[pairs]], list(term_of.values()))]
    first, second = (term[phrases.example[pairs] + offset].tolist() for offset in (0, 1))
    pair_of: dict[tuple[int, ...], int] = dict(zip(zip(first, second, strict=True), pairs.tolist(), strict=True))
    cells = set()
    for subject, (name, cues) in enumerate(zip(known.names, known.cues, strict=True)):
        for cue in (*name.split(" and "), *cues):
            terms = tuple(term_of.get(word, -1) for word in words.terms(cue, "en"))
            cells.add((terms[0] if len(terms) == 1 else pair_of.get(terms, -1), subject))
    rows, columns = np.array([cell for cell in sorted(cells) if cell[0] >= 0], int).reshape(-1, 2).T
    return Sparse((np.ones(len(rows), np.float32), (rows, columns)), (len(phrases), len(known.names)))
