"""Running a converted model: from texts to unit vectors."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from mining.algorithms.vectors import Array, unit
from mining.text.encoder.models import LAYERS, TOKEN_TABLE, TOKENIZER
from mining.text.encoder.vocabulary import is_unigram, unigram_ids

DEFAULT_TOKENS = 64
_CHARACTERS_PER_TOKEN = 8  # more than any ordinary text needs: the rest of a text is not even tokenized
_TABLE_ROWS = 500  # read through one map
_BATCH_TOKENS = 256  # larger batches are no faster on a CPU


class Encoder:
    """A sentence encoder. Its files are read at the first `encode`, which any thread may call."""

    def __init__(self, folder: Path, name: str, *, multilingual: bool) -> None:
        self.folder = folder
        self.name = name  # identifies the weights: only vectors of one name are comparable
        self.multilingual = multilingual
        self._is_used = False

    @cached_property
    def dimensions(self) -> int:
        return int(self._table().shape[1])

    def encode(
        self, texts: Sequence[str], tokens: int = DEFAULT_TOKENS, *, threads: int | None = None, singly: bool = False
    ) -> Array:
        """A unit vector for the first `tokens` tokens of each text; zeros for a blank one. By default on all cores.

        A batch is quantised as a whole, so a vector depends slightly on the other texts, unless `singly` is set.
        That is slower only for texts of a few words.
        """
        beginnings = [beginning(text, tokens) for text in texts]
        distinct = sorted(set(beginnings) - {""})
        encoded = self._token_ids(distinct)
        ids = [[*row[:-1][: tokens - 1], row[-1]] for row in encoded]  # the end marker stays
        batches = [[row] for row in range(len(ids))] if singly else list(_batches([len(row) for row in ids]))
        vectors = np.zeros((len(distinct) + 1, self.dimensions), np.float32)
        session, embed = self._session, self._embedder(ids)
        with ThreadPoolExecutor(threads or os.cpu_count()) as pool:
            results = pool.map(lambda batch: _pooled(session, embed, [ids[row] for row in batch]), batches)
            for batch, result in zip(batches, results, strict=True):
                vectors[batch] = result
        row_of = {text: row for row, text in enumerate(distinct)}
        return unit(vectors)[[row_of.get(text, -1) for text in beginnings]]

    def release(self) -> None:
        """Free the memory of the layers. They are read again when needed."""
        vars(self).pop("_session", None)

    def _token_ids(self, texts: list[str]) -> list[list[int]]:
        """Most commands encode once, so the first call builds a tokenizer for its own texts alone."""
        is_first, self._is_used = not self._is_used, True
        if is_first and self.multilingual and is_unigram(config := json.loads((self.folder / TOKENIZER).read_bytes())):
            return unigram_ids(config, texts)
        return [encoding.ids for encoding in self._tokenizer.encode_batch(texts)]

    def _embedder(self, ids: list[list[int]]) -> Callable[[Array], Array]:
        """From an array of these ids to their vectors.

        The table is mapped anew for each part of it, since a map keeps in memory all that lies around the rows read.
        """
        used = np.unique(np.fromiter(chain.from_iterable(ids), int))
        rows = np.vstack([self._table()[part] for part in np.array_split(used, len(used) // _TABLE_ROWS + 1)])
        return lambda tokens: np.asarray(rows[np.searchsorted(used, tokens)], np.float32)

    def _table(self) -> Array:
        return np.asarray(np.load(self.folder / TOKEN_TABLE, mmap_mode="r"))

    @cached_property
    def _tokenizer(self) -> Any:
        tokenizer = Tokenizer.from_file(str(self.folder / TOKENIZER))
        tokenizer.padding = tokenizer.truncation = None
        return tokenizer.compile()

    @cached_property
    def _session(self) -> Any:
        import onnxruntime  # slow to import, and not needed for vectors that are stored

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # one batch a thread scales better, and the result is the same on any machine
        return onnxruntime.InferenceSession(self.folder / LAYERS, options, providers=["CPUExecutionProvider"])


def beginning(text: str, tokens: int) -> str:
    """The part of a text that decides its vector."""
    return " ".join(text[: tokens * _CHARACTERS_PER_TOKEN].split())


def _pooled(session: Any, embed: Callable[[Array], Array], ids: list[list[int]]) -> Array:
    """The sum of each text's token states."""
    lengths = np.array([len(row) for row in ids], np.int32)
    padded = np.array([row + row[-1:] * (lengths.max() - len(row)) for row in ids])
    (states,) = session.run(None, {"tokens": embed(padded), "lengths": lengths})
    return np.asarray(states.sum(axis=1, where=(np.arange(lengths.max()) < lengths[:, None])[:, :, None]))


def _batches(lengths: list[int]) -> Iterator[list[int]]:
    """Rows of similar length, so that little is padding."""
    batch: list[int] = []
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[row] > _BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(row)
    if batch:
        yield batch
