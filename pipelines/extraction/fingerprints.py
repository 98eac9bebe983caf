"""Fingerprints of exact and near duplicates."""

from xxhash import xxh3_64_intdigest


def text_hash(text: str) -> int | None:
    return xxh3_64_intdigest(text.encode()) - (1 << 63) if text else None


def sketch(text: str) -> bytes | None:
    return None


def bands(sketch: bytes) -> list[int]:
    return [xxh3_64_intdigest(sketch) - (1 << 63)]


def near(a: bytes, b: bytes) -> bool:
    return a == b
