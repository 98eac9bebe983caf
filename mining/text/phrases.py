"""Phrases of one to three words that cross no punctuation and neither begin nor end with a stop word."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mining.algorithms.vectors import Array, Sparse, last_of
from mining.text import words
from mining.text.corpus import Corpus

_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Phrases:
    """A form is a phrase as written; forms with the same stems are one phrase.

    The single words come first, and are numbered as the corpus's terms. A phrase's commonest form has the phrase's
    own number.
    """

    corpus: Corpus
    length: Array  # of each phrase, in words
    phrase_of: Array  # each form's phrase
    example: Array  # a token at which each form starts
    # One entry for each occurrence.
    form: Array
    start: Array

    def __len__(self) -> int:
        return len(self.length)

    @cached_property
    def phrase(self) -> Array:
        return self.phrase_of.take(self.form)

    @cached_property
    def end(self) -> Array:
        """The token after each occurrence."""
        return np.asarray(self.start + self.length.take(self.phrase))

    def counts(self, weights: Array | None = None, *, by_form: bool = False) -> Sparse:
        """Documents by phrases, or by forms: how often each occurs, or the sum of its occurrences' weights."""
        values = np.ones(len(self.start), np.float32) if weights is None else weights.astype(np.float32)
        columns, width = (self.form, len(self.phrase_of)) if by_form else (self.phrase, len(self))
        return Sparse((values, (self.corpus.document.take(self.start), columns)), (self.corpus.size, width))

    def mean(self, values: Array) -> Array:
        """For each phrase, the mean of its occurrences' values."""
        return np.asarray(np.bincount(self.phrase, values) / self._totals)

    @cached_property
    def _totals(self) -> Array:
        return np.bincount(self.phrase)

    def release(self) -> None:
        """Free the arrays that are computed from others. They are computed again when needed."""
        for owner, names in ((self, ("phrase", "end")), (self.corpus, ("term", "document", "field", "position"))):
            for name in names:
                vars(owner).pop(name, None)

    def spellings(self, form: int) -> list[int]:
        start = self.example[form]
        return list(self.corpus.spelling[start : start + self.length[self.phrase_of[form]]].tolist())

    def text(self, form: int) -> str:
        return words.joined([self.corpus.spellings[spelling] for spelling in self.spellings(form)])


def find_phrases(corpus: Corpus, longest: int = 3) -> Phrases:
    """Every word, and the longer phrases that occur in two documents or more."""
    is_term = corpus.term >= 0
    is_word = corpus.tokens_that(lambda spelling: spelling[0].isalpha()) | is_term
    start = np.flatnonzero(is_term).astype(np.int32)
    spellings = np.flatnonzero(corpus.term_of >= 0)
    form = (np.cumsum(corpus.term_of >= 0, dtype=np.int32) - 1)[corpus.spelling[start]]
    parts = [(np.ones(corpus.term_count, np.int8), corpus.term_of[spellings], form, start)]
    for length in range(2, longest + 1):
        start = start[is_word[start + length - 1]]  # never past the end: the last token is a full stop
        count, phrase_of, form, found = _repeated(corpus, start[is_term[start + length - 1]], length)
        phrases, forms = (sum(len(part[column]) for part in parts) for column in (0, 1))
        parts.append((np.full(count, length, np.int8), phrase_of + phrases, form + forms, found))
    lengths, phrase_of, form, start = (np.concatenate(column) for column in zip(*parts, strict=True))
    by_use = np.argsort(np.bincount(form), kind="stable")
    commonest = last_of(phrase_of[by_use], by_use)
    order = np.concatenate([commonest, np.setdiff1d(by_use, commonest, assume_unique=True)])
    form = last_of(order, np.arange(len(order), dtype=np.int32))[form]
    return Phrases(corpus, lengths, phrase_of[order], last_of(form, start), form, start)


def _repeated(corpus: Corpus, start: Array, length: int) -> tuple[int, Array, Array, Array]:
    """Of the phrases in two documents: their number, each form's phrase, and each occurrence's form and start."""
    form = np.unique(_hashes(corpus.spelling, start, length), return_inverse=True)[1]
    stem = np.where(corpus.term_of >= 0, corpus.term_of, -1 - np.arange(len(corpus.term_of), dtype=np.int32))
    stems, phrase_of = np.unique(_hashes(stem[corpus.spelling], last_of(form, start), length), return_inverse=True)
    phrase, document = phrase_of[form], corpus.document[start]
    repeated = np.zeros(len(stems), bool)
    repeated[phrase[document != last_of(phrase, document)[phrase]]] = True
    new_phrase, new_form = (np.cumsum(kept, dtype=np.int32) - 1 for kept in (repeated, repeated[phrase_of]))
    kept = repeated[phrase]
    return int(repeated.sum()), new_phrase[phrase_of[repeated[phrase_of]]], new_form[form[kept]], start[kept]


def _hashes(ids: Array, start: Array, length: int) -> Array:
    hashes = np.zeros(len(start), np.uint64)
    for offset in range(length):
        hashes += ids[offset:].take(start).astype(np.uint64)
        hashes += np.uint64(1)
        hashes *= _MIXER
    return hashes
