"""Raw bodies. Each is compressed with the text of its version as the zstd dictionary, since it repeats that text.

So whatever changes `page_version.text` must write the body again in the same transaction.
"""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import zstandard

from storage import bulk

_MIN_TEXT_SHARE = 0.15  # of the body: a smaller dictionary saves too little for the time that it takes


class Body(NamedTuple):
    url: str
    status: int
    fetched_at: str
    headers: str  # JSON
    content: bytes


class Capture(NamedTuple):
    body: bytes
    text: str
    fetched_at: str


def compress(body: bytes, text: str) -> bytes:
    if len(text) <= _MIN_TEXT_SHARE * len(body):
        return zstandard.compress(body, level=1)
    # With the checksum, a wrong text gives an error instead of a wrong body.
    return zstandard.ZstdCompressor(level=1, dict_data=_dictionary(text), write_checksum=True).compress(body)


def decompress(zstd: bytes, text: str) -> bytes:
    """Also reads what was compressed without a dictionary, whatever the text."""
    return zstandard.ZstdDecompressor(_dictionary(text)).decompress(zstd) if zstd else b""


def _dictionary(text: str) -> zstandard.ZstdCompressionDict:
    return zstandard.ZstdCompressionDict(text.encode(errors="replace"), zstandard.DICT_TYPE_RAWCONTENT)


def save(db: sqlite3.Connection, rows: Sequence[tuple[int, str, bytes]]) -> None:
    """Save rows of (version id, headers as JSON, compressed body)."""
    statement = """insert or fail into body {values}
        on conflict do update set headers = excluded.headers, zstd = excluded.zstd"""
    bulk.write(db, statement, rows)


def recompress(db: sqlite3.Connection, version_id: int, text: str) -> None:
    """Call before a version gets another text and keeps its body."""
    for body in read(db, [version_id]):
        save(db, [(version_id, body.headers, compress(body.content, text))])


def read(db: sqlite3.Connection, version_ids: Iterable[int]) -> Iterator[Body]:
    """The stored responses. Each is read separately, so that no read transaction stays open."""
    query = """select url, status, fetched_at, headers, zstd, text from body
        join page_version as v on v.id = version_id join url on url.id = url_id where version_id = ?"""
    for id in version_ids:
        for url, status, fetched_at, headers, zstd, text in db.execute(query, (id,)).fetchall():
            yield Body(url, status, fetched_at, headers, decompress(zstd, text))


def latest_html(db: sqlite3.Connection, url_id: int, max_compressed_bytes: int) -> Capture | None:
    """None for a page with a user's fields, which may be read from any part of the body."""
    query = """select zstd, text, v.fetched_at from page
        join page_version as v on v.id = page.version_id join body on body.version_id = v.id
        where page.url_id = ? and content_type = 'text/html' and fields is null and length(zstd) <= ?"""
    for zstd, text, fetched_at in db.execute(query, (url_id, max_compressed_bytes)).fetchall():
        return Capture(decompress(zstd, text), text, fetched_at)
    return None
