"""Pages and the words of links as unit vectors: sums of static token embeddings, which need no corpus."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from mining.algorithms.vectors import Array, Sparse, unit
from mining.text.embeddings import load_weights, token_matrix, tokenize, tokenizer
from mining.text.words import guess_language

WIDTH = 256
PAGE_CHARACTERS = 4000
HALF_WEIGHT_AT = 150  # tokens; a page's topic is clearest at its start
_PAIR_ROWS = 4093
_PAIR_LENGTH = 20.0  # about the norm of a content word's vector


def page_vectors(texts: Sequence[str]) -> Array:
    """Unit vectors. A token's weight falls with its position, and grows logarithmically with repeats."""
    tokens, ends = tokenize([text[:PAGE_CHARACTERS].replace("\n", " ") for text in texts])
    positions = np.arange(len(tokens)) - np.repeat(ends[:-1], np.diff(ends))
    counts = _counts(tokens, ends, 2 / (1 + positions / HALF_WEIGHT_AT)).tocsc()  # sorts in linear time
    counts.sum_duplicates()
    np.log1p(counts.data, out=counts.data)
    return unit(counts @ _tables()[0])


def phrase_vectors(texts: Sequence[str]) -> Array:
    return unit(phrase_sums(texts))


def phrase_sums(texts: Sequence[str]) -> Array:
    """Unnormalised sums: longer for more informative words, zeros for an empty text."""
    tokens, ends = tokenize(texts)
    return np.asarray(_counts(tokens, ends) @ _tables()[0])


def is_english(text: str) -> bool:
    """The embeddings were trained on English."""
    return guess_language(text) == "en" and 2 * len(text.encode()) < 3 * len(text) + 1


def _counts(tokens: Array, ends: Array, weights: Array | None = None) -> Sparse:
    """Token weights per text. Most Chinese, Japanese or Thai characters are byte tokens, so pairs of them count."""
    table, is_byte = _tables()
    paired = is_byte[tokens]
    paired[ends[:-1][ends[:-1] < len(tokens)]] = False
    at = np.flatnonzero(paired)
    rows = tokens.copy()
    rows[at] = len(is_byte) + (tokens[at - 1] * 263 + tokens[at]) % _PAIR_ROWS
    return token_matrix(rows, ends, len(table), weights)


@cache
def _tables() -> tuple[Array, Array]:
    """The tokens' vectors, followed by random ones for pairs of bytes; and which tokens are bytes."""
    embedded = load_weights()
    table = np.empty((len(embedded) + _PAIR_ROWS, WIDTH), np.float32)
    table[: len(embedded)] = embedded
    scalars = np.random.default_rng(0).integers(0, 2, (_PAIR_ROWS, WIDTH), np.int8) * 2 - 1
    table[len(embedded) :] = scalars * np.float32(_PAIR_LENGTH / WIDTH**0.5)
    is_byte = np.zeros(len(embedded), bool)
    is_byte[[tokenizer().token_to_id(f"<0x{byte:02X}>") for byte in range(0x80, 0x100)]] = True
    return table, is_byte
