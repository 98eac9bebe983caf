"""Many documents as flat arrays of tokens, so that counting words and phrases needs no Python loop."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import chain, count
from typing import NamedTuple, TypeVar

import numpy as np

from mining.algorithms.vectors import Array, Sparse, concatenated_ranges, last_of
from mining.text import words


class Field(IntEnum):
    """The part of a page that text is in. The numbers are Chung's term types."""

    TITLE = 1
    HEADING = 2
    BODY = 3
    ALT = 4


class Passage(NamedTuple):
    text: str
    field: Field = Field.BODY
    language: str = "en"


Document = Sequence[Passage]

_OPENING_CHARACTERS = 1024
_Key = TypeVar("_Key")


@dataclass(frozen=True)
class Corpus:
    openings: list[str]  # the start of each document, for a sentence encoder
    spellings: list[str]  # each distinct token, as written
    languages: list[str]  # of each spelling
    term_of: Array  # spelling -> term; -1 for a stop word, a number or punctuation
    stems: list[str]  # of each term
    passages: Array  # a row for each, in order: its document, its field and its number of tokens
    spelling: Array  # of each token. Punctuation ends every line and passage.

    @property
    def size(self) -> int:
        return len(self.openings)

    @property
    def term_count(self) -> int:
        return len(self.stems)

    @cached_property
    def term(self) -> Array:
        """Of each token, as are the next three."""
        return self.term_of.take(self.spelling)

    @cached_property
    def document(self) -> Array:
        return np.repeat(self.passages[:, 0], self.passages[:, 2])

    @cached_property
    def field(self) -> Array:
        return np.repeat(self.passages[:, 1].astype(np.int8), self.passages[:, 2])

    @cached_property
    def position(self) -> Array:
        """Within its passage."""
        return concatenated_ranges(self.passages[:, 2])

    def tokens_that(self, test: Callable[[str], bool]) -> Array:
        """Whether each token passes the test."""
        return np.fromiter(map(test, self.spellings), bool, len(self.spellings))[self.spelling]

    def counts(self) -> Sparse:
        """Documents by terms: how often each occurs."""
        term = self.term
        kept = term >= 0
        values = np.ones(kept.sum(), np.float32)
        return Sparse((values, (self.document[kept], term[kept])), (self.size, self.term_count))

    @cached_property
    def term_spellings(self) -> Array:
        """The commonest spelling of each term."""
        order = np.argsort(np.bincount(self.spelling, minlength=len(self.spellings)), kind="stable")
        order = order[self.term_of[order] >= 0]
        return last_of(self.term_of[order], order)

    @cached_property
    def words(self) -> list[str]:
        """Each term as it is mostly written, in lower case."""
        return [self.spellings[spelling].lower() for spelling in self.term_spellings.tolist()]

    def of(self, documents: Array) -> "Corpus":
        """These documents alone. No other leaves a trace: spellings are numbered by language and first use."""
        counts = np.bincount(self.passages[:, 0], minlength=self.size)
        rows = _members(counts, documents)
        passages = self.passages[rows]
        passages[:, 0] = np.repeat(np.arange(len(documents)), counts[documents])
        tokens = self.spelling.take(_members(self.passages[:, 2], rows))
        used = _by_first_use(tokens)
        used = used[np.argsort(_numbers(_numbering(list[str]()), _taken(self.languages, used)), kind="stable")]
        term_of = self.term_of[used]
        terms = _by_first_use(term_of[term_of >= 0])
        term_of[term_of >= 0] = _places(term_of[term_of >= 0], terms)
        return Corpus(
            _taken(self.openings, documents),
            _taken(self.spellings, used),
            _taken(self.languages, used),
            term_of,
            _taken(self.stems, terms),
            passages,
            _places(tokens, used),
        )

    def followed_by(self, other: "Corpus") -> "Corpus":
        """The documents of both."""
        spellings = _numbering(zip(self.spellings, self.languages, strict=True))
        spelling_of = _numbers(spellings, zip(other.spellings, other.languages, strict=True))
        stems = _numbering(self.stems)
        term_of = np.resize(self.term_of, len(spellings))
        term_of[spelling_of] = np.append(_numbers(stems, other.stems), [-1])[other.term_of]
        return Corpus(
            self.openings + other.openings,
            [token for token, _ in spellings],
            [language for _, language in spellings],
            term_of,
            list(stems),
            np.vstack([self.passages, other.passages + np.array([self.size, 0, 0], np.int32)]),
            np.concatenate([self.spelling, spelling_of.take(other.spelling)]),
        )


def read_corpus(documents: Iterable[Document]) -> Corpus:
    """Each distinct run of characters between spaces is tokenised and stemmed once."""
    number = count().__next__
    chunk_ids: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(number))
    openings, rows, chunks = list[str](), [], array("i")
    for document in documents:
        for text, field, language in document:
            parts = f"{text}\n".replace("\n", " . ").split()
            chunks.fromlist(list(map(chunk_ids[language].__getitem__, parts)))
            rows.append((len(openings), field, len(parts)))
        openings.append(" ".join(passage.text for passage in document[:2])[:_OPENING_CHARACTERS])
    spellings, languages, pieces, widths = _tokenised(chunk_ids)
    passages, stream = np.array(rows, np.int32).reshape(-1, 3), np.asarray(chunks)
    passages[:, 2] = np.add.reduceat(widths.take(stream), np.cumsum(passages[:, 2]) - passages[:, 2])
    stems = _numbering([""])  # no term
    term_of = (
        _numbers(stems, (words.stemmer(code)(token) for token, code in zip(spellings, languages, strict=True))) - 1
    )
    return Corpus(
        openings, spellings, languages, term_of, list(stems)[1:], passages, pieces.take(_members(widths, stream))
    )


def _tokenised(chunk_ids: dict[str, dict[str, int]]) -> tuple[list[str], list[str], Array, Array]:
    """The distinct tokens of each language, their languages, the tokens of all chunks, and how many each chunk has."""
    spellings, languages = list[str](), list[str]()
    order, flat, widths = list[int](), [np.zeros(0, np.int32)], list[int]()
    for language, known in chunk_ids.items():
        ids, tokens = _numbering(list[str]()), list(map(words.tokens, known))
        flat.append(_numbers(ids, chain.from_iterable(tokens)) + len(spellings))
        order += known.values()
        widths += map(len, tokens)
        spellings += ids
        languages += [language] * len(ids)
    by_number, sizes = np.argsort(np.array(order, int)), np.array(widths, np.int32)
    return spellings, languages, np.concatenate(flat)[_members(sizes, by_number)], sizes[by_number]


def _numbering(known: Iterable[_Key]) -> dict[_Key, int]:
    """It numbers these keys from 0, and any other key when that is first looked up."""
    ids = dict(zip(known, count()))
    return defaultdict(count(len(ids)).__next__, ids)


def _numbers(ids: dict[_Key, int], keys: Iterable[_Key]) -> Array:
    return np.fromiter(map(ids.__getitem__, keys), np.int32)


def _members(sizes: Array, chosen: Array) -> Array:
    """For consecutive groups of these sizes, the indices of the chosen groups' members."""
    starts, sizes = (np.cumsum(sizes) - sizes).astype(np.int32).take(chosen), sizes.take(chosen)
    return np.asarray(np.repeat(starts, sizes) + concatenated_ranges(sizes))


def _by_first_use(ids: Array) -> Array:
    """The distinct ids in the order in which they first occur."""
    first = last_of(ids[::-1], np.arange(len(ids), 0, -1, dtype=np.int32))  # counted from 1, so 0 is for unused
    return np.argsort(first)[np.count_nonzero(first == 0) :]


def _places(ids: Array, order: Array) -> Array:
    """The index of each id in `order`."""
    return last_of(order, np.arange(len(order), dtype=np.int32)).take(ids)


def _taken(texts: list[str], indices: Array) -> list[str]:
    return list(map(texts.__getitem__, indices.tolist()))
