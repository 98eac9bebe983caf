"""An encoder whose vectors are kept in the store."""

import logging
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from xxhash import xxh3_128_digest

from mining.algorithms.vectors import Array
from mining.text.encoder.encoder import DEFAULT_TOKENS, Encoder, beginning
from mining.text.encoder.loading import load_encoder
from storage import demo, runs
from storage.miners import vectors

log = logging.getLogger(__name__)

_SAVED_TOGETHER = 2000  # an interrupted run loses no more than this
_MANY = 100  # texts; beside their time, that of loading the model again does not count


@dataclass(frozen=True)
class StoredEncoder:
    db: sqlite3.Connection
    encoder: Encoder

    @property
    def name(self) -> str:
        return self.encoder.name

    @property
    def multilingual(self) -> bool:
        return self.encoder.multilingual

    def encode(self, texts: Sequence[str], tokens: int = DEFAULT_TOKENS) -> Array:
        """As `Encoder.encode`. Only new texts cost time, and the result is the same whichever are new."""
        digests = [xxh3_128_digest(beginning(text, tokens).encode(errors="replace"), tokens) for text in texts]
        known = vectors.load(self.db, self.encoder.name, set(digests))
        new = list({digest: text for digest, text in zip(digests, texts, strict=True) if digest not in known}.items())
        if len(new) > _SAVED_TOGETHER:
            log.warning("Encoding %d texts. The store keeps the result, so this is done once.", len(new))
        for start in range(0, len(new), _SAVED_TOGETHER):
            part = dict(new[start : start + _SAVED_TOGETHER])
            encoded = self.encoder.encode(list(part.values()), tokens, singly=True).astype("<f2")
            found = dict(zip(part, (row.tobytes() for row in encoded), strict=True))
            vectors.save(self.db, self.encoder.name, found)
            known |= found
        if len(new) >= _MANY:
            self.encoder.release()
        joined = np.frombuffer(b"".join(known[digest] for digest in digests), "<f2")
        return joined.reshape(len(texts), self.encoder.dimensions).astype(np.float32)


class EncoderSource(Protocol):
    """`stored_encoder`, bound to a store."""

    def __call__(self, *, multilingual: bool, coarser: str, download: bool = True) -> StoredEncoder | None: ...


class RecordedEncoders:
    """An `EncoderSource` that notes each request and the name of its answer, in a form that JSON can hold."""

    def __init__(self, source: EncoderSource) -> None:
        self._source = source
        self.requests: list[tuple[dict[str, Any], str | None]] = []

    def __call__(self, **request: Any) -> StoredEncoder | None:
        encoder = self._source(**request)
        self.requests.append((request, encoder.name if encoder else None))
        return encoder

    def answers_as(self, requests: list[Any]) -> bool:
        """Whether an earlier run's requests get the same encoders now."""
        return all(getattr(self._source(**request), "name", None) == name for request, name in requests)


def stored_encoder(
    db: sqlite3.Connection, *, multilingual: bool, coarser: str, download: bool = True
) -> StoredEncoder | None:
    """The encoder for the current run of the store's writer, which records it. The demo's store uses none."""
    encoder = None if demo.title(db) else load_encoder(multilingual=multilingual, coarser=coarser, download=download)
    if not encoder:
        return None
    runs.record_model(db, encoder.name)
    return StoredEncoder(db, encoder)
