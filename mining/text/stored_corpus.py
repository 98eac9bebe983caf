"""A corpus that is kept in the store, so that a later run reads and tokenises only the documents that changed."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from functools import cache
from importlib.metadata import version
from itertools import chain

import numpy as np
import zstandard
from xxhash import xxh3_128_hexdigest

from mining.text.corpus import Corpus, Document, read_corpus
from storage.miners import corpora

_TEXTS = ("openings", "spellings", "languages", "stems")
_ARRAYS = ("term_of", "passages", "spelling")


def stored_corpus(db: sqlite3.Connection, name: str, digests: Sequence[str], read: Callable[[int], Document]) -> Corpus:
    """The same corpus whatever was stored under `name`. `read` gives the document of the digest at an index."""
    known, corpus = _load(db, name)
    if known == digests:
        return corpus
    row_of = {digest: row for row, digest in enumerate(known)}
    new = {digest: index for index, digest in enumerate(digests) if digest not in row_of}
    if new:
        added = read_corpus(map(read, new.values()))
        row_of |= {digest: row for row, digest in enumerate(new, corpus.size)}
        corpus = corpus.followed_by(added) if known else added
    corpus = corpus.of(np.array([row_of[digest] for digest in digests], int))
    _save(db, name, digests, corpus)
    return corpus


def digest_of(*inputs: object) -> str:
    """`inputs` are all that a document is made from."""
    return xxh3_128_hexdigest(repr(inputs).encode())


def _load(db: sqlite3.Connection, name: str) -> tuple[list[str], Corpus]:
    parts = {part: zstandard.decompress(data) for part, data in corpora.load(db, name).items()}
    if parts.get("versions") != package_versions():
        return [], read_corpus([])
    texts = {part: json.loads(parts[part]) for part in _TEXTS}
    term_of, passages, spelling = (np.frombuffer(parts[part], "<i4") for part in _ARRAYS)
    corpus = Corpus(**texts, term_of=term_of, passages=passages.reshape(-1, 3), spelling=spelling)
    return json.loads(parts["digests"]), corpus


def _save(db: sqlite3.Connection, name: str, digests: Sequence[str], corpus: Corpus) -> None:
    parts = chain(
        [("versions", package_versions()), ("digests", json.dumps(digests).encode())],
        ((part, json.dumps(getattr(corpus, part)).encode()) for part in _TEXTS),
        ((part, getattr(corpus, part).astype("<i4").tobytes()) for part in _ARRAYS),
    )
    corpora.save(db, name, {part: zstandard.compress(data, 1) for part, data in parts})


@cache
def package_versions() -> bytes:
    """Of the packages that decide the tokens and stems."""
    return " ".join(map(version, ("sitescape", "PyStemmer", "stop-words"))).encode()
