"""Static word embeddings: the weights that ship inside the wordllama package, trained on English.

The two files are read directly. Importing wordllama itself is slow, and its loader may go online.
"""

import json
from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Regex, Tokenizer
from tokenizers.pre_tokenizers import Split

from mining.algorithms.vectors import Array, Sparse, unit

_WEIGHTS = "wordllama/weights/l2_supercat_256.safetensors"
_TOKENIZER = "wordllama/tokenizers/l2_supercat_tokenizer_config.json"


def embed(texts: Sequence[str]) -> Array:
    """A unit vector of 256 numbers for each word, phrase or text; zeros for an empty one."""
    return unit(summed(texts))


def summed(texts: Sequence[str]) -> Array:
    """The sum of each text's token vectors. It is longer for more informative words."""
    tokens, ends = tokenize(texts)
    used, columns = np.unique(tokens, return_inverse=True)  # only these rows are converted from half floats
    return np.asarray(token_matrix(columns, ends, len(used)) @ _weights()[used].astype(np.float32))


def tokenize(texts: Sequence[str]) -> tuple[Array, Array]:
    """The token ids of all texts, concatenated, and the offsets: text n is `tokens[ends[n] : ends[n + 1]]`."""
    encoded = tokenizer().encode_batch(list(texts), add_special_tokens=False)  # one call, which releases the GIL
    none = np.zeros(0, np.int32)
    pieces = [none, *(np.from_dlpack(e.ids_dlpack) if text else none for text, e in zip(texts, encoded, strict=True))]
    return np.concatenate(pieces, dtype=np.int32), np.cumsum(list(map(len, pieces)), dtype=np.int32)


def token_matrix(tokens: Array, ends: Array, width: int, weights: Array | None = None) -> Sparse:
    """Texts by token ids, with each occurrence's weight or 1. Its product with the embeddings sums them."""
    values = np.ones(len(tokens), np.float32) if weights is None else weights.astype(np.float32)
    return Sparse((values, tokens, ends), (len(ends) - 1, width))


@cache
def tokenizer() -> Any:
    found = Tokenizer.from_file(_located(_TOKENIZER))
    # No token continues past the end of a word, so merging each word alone gives the same tokens, twice as fast.
    found.pre_tokenizer = Split(Regex("▁+"), "merged_with_next")
    return found.compile()


def whole_words() -> list[str]:
    """The words that have a token of their own, which are the most frequent ones."""
    vocabulary = json.loads(Path(_located(_TOKENIZER)).read_bytes())["model"]["vocab"]
    return [token[1:] for token in vocabulary if token.startswith("▁")]


def load_weights() -> Array:
    """A row of half floats for each token."""
    return load_file(_located(_WEIGHTS))["embedding.weight"]


_weights = cache(load_weights)


def _located(file: str) -> str:
    return str(distribution("wordllama").locate_file(file))
