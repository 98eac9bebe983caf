"""Fingerprints for detecting exact and near duplicates.

A sketch is the smallest hashes of a text's sentences: a MinHash sample, which estimates the share of sentences that two
texts have in common. Sentences are far fewer than word shingles, and so far cheaper. They also make the test strict
where it should be: one changed word is one changed sentence, which is much of a short text and little of a long one.
"""

import struct
from zlib import crc32

from xxhash import xxh3_64_intdigest

NEAR = 0.85  # the minimum Jaccard similarity of near duplicates' sentences
_SKETCH_SIZE = 64
_MIN_SENTENCE_BYTES = 16  # bytes: shorter ones are labels and numbers, which unrelated pages share
_MIN_SENTENCES = 10
_BANDS, _BAND_SIZE = 3, 2
_FULL_STOPS = ".。।"


def text_hash(text: str) -> int | None:
    return _signed_hash(text.encode()) if text else None


def sketch(text: str) -> bytes | None:
    """The sketch of a text, or None if too little of it consists of sentences."""
    data = text.encode()
    for stop in _FULL_STOPS:
        if stop in text:  # one character is found much faster than its bytes
            data = data.replace(stop.encode(), b"\n")
    sentences = [sentence.lstrip() for sentence in data.split(b"\n") if len(sentence) >= _MIN_SENTENCE_BYTES]
    hashes = sorted(set(map(crc32, sentences)))[:_SKETCH_SIZE]
    if len(hashes) < _MIN_SENTENCES or 3 * sum(map(len, sentences)) < 2 * len(data):
        return None
    return struct.pack(f"<{len(hashes)}I", *hashes)


def bands(sketch: bytes) -> list[int]:
    """Signed 64-bit lookup keys. Near duplicates very likely share one; `near` then decides."""
    hashes = _hashes(sketch)
    groups = ([value for value in hashes if value % _BANDS == band][:_BAND_SIZE] for band in range(_BANDS))
    return [_signed_hash(struct.pack(f"<{len(group)}I", *group)) for group in groups if group]


def near(a: bytes, b: bytes) -> bool:
    first, second = set(_hashes(a)), set(_hashes(b))
    sample = sorted(first | second)[:_SKETCH_SIZE]
    return len((first & second).intersection(sample)) >= NEAR * len(sample)


def _hashes(sketch: bytes) -> tuple[int, ...]:
    return struct.unpack(f"<{len(sketch) // 4}I", sketch)


def _signed_hash(data: bytes) -> int:
    return xxh3_64_intdigest(data) - (1 << 63)
