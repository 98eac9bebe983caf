"""Phrases of one to three words that cross no punctuation and neither begin nor end with a stop word."""

from dataclasses import dataclass

import numpy as np

from mining.text import words
from mining.text.corpus import Corpus
from mining.text.vectors import Array, Sparse

_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Phrases:
    """Spellings that share their stems are one phrase. The single words come first, numbered as the corpus's terms."""

    corpus: Corpus
    length: Array  # in words
    example: Array  # the token at which its commonest spelling starts
    # One entry for each occurrence.
    phrase: Array
    start: Array

    def __len__(self) -> int:
        return len(self.length)

    def counts(self, weights: Array | None = None) -> Sparse:
        """Documents by phrases: how often each occurs, or the sum of the weights of its first tokens."""
        values = np.ones(len(self.start), np.float32) if weights is None else weights[self.start]
        return Sparse((values, (self.corpus.document[self.start], self.phrase)), (self.corpus.size, len(self)))

    def share(self, holds: Array) -> Array:
        """For each phrase, the share of its occurrences for which something holds."""
        return np.bincount(self.phrase, holds, len(self)) / np.bincount(self.phrase, minlength=len(self))

    def spellings(self, phrase: int) -> list[int]:
        start = self.example[phrase]
        return list(self.corpus.spelling[start : start + self.length[phrase]].tolist())

    def text(self, phrase: int) -> str:
        return words.joined([self.corpus.spellings[spelling] for spelling in self.spellings(phrase)])


def find_phrases(corpus: Corpus, longest: int = 3) -> Phrases:
    """Every word, and the longer phrases that occur in two documents or more."""
    term = corpus.term
    is_term = term >= 0
    is_word = np.array([spelling[0].isalpha() for spelling in corpus.spellings], bool)[corpus.spelling]
    start = np.flatnonzero(is_term).astype(np.int32)
    somewhere = np.zeros(len(corpus.spellings), np.int32)
    somewhere[corpus.spelling[start]] = start
    parts = [(np.ones(corpus.term_count, np.int8), somewhere[corpus.term_spellings()], term[start], start)]
    known = corpus.term_count
    for length in range(2, longest + 1):
        start = start[is_word[start + length - 1] | is_term[start + length - 1]]  # safe: the last token is a full stop
        example, phrase, found = _repeated(corpus, start[is_term[start + length - 1]], length)
        parts.append((np.full(len(example), length, np.int8), example, phrase + known, found))
        known += len(example)
    return Phrases(corpus, *(np.concatenate(column) for column in zip(*parts, strict=True)))


def _repeated(corpus: Corpus, start: Array, length: int) -> tuple[Array, Array, Array]:
    """An example of each phrase that is in two documents, and the phrase and start of each of their occurrences."""
    _, variant, frequency = np.unique(_hashes(corpus.spelling, start, length), return_inverse=True, return_counts=True)
    example = np.zeros(len(frequency), np.int32)
    example[variant] = start
    stem = np.where(corpus.term_of >= 0, corpus.term_of, -1 - np.arange(len(corpus.term_of), dtype=np.int32))
    stems, phrase_of = np.unique(_hashes(stem[corpus.spelling], example, length), return_inverse=True)
    commonest = np.zeros(len(stems), np.int32)
    order = np.argsort(frequency, kind="stable")
    commonest[phrase_of[order]] = example[order]
    phrase = phrase_of[variant]
    repeated = np.zeros(len(stems), bool)
    repeated[phrase[corpus.document[start] != corpus.document[commonest][phrase]]] = True
    kept = repeated[phrase]
    return commonest[repeated], (np.cumsum(repeated, dtype=np.int32) - 1)[phrase[kept]], start[kept]


def _hashes(ids: Array, start: Array, length: int) -> Array:
    hashes = np.zeros(len(start), np.uint64)
    for offset in range(length):
        hashes = (hashes + ids[start + offset].astype(np.uint64) + np.uint64(1)) * _MIXER
    return hashes
