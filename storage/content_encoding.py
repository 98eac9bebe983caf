"""Decodes a body's Content-Encoding, with a limit on the decoded size, and tells whether the body is complete."""

import re
import zlib
from contextlib import suppress
from typing import NamedTuple

import brotli
import zstandard

from storage.limits import DECOMPRESSED_BYTES, MB

ACCEPTED = "gzip, deflate, br, zstd"
CUT_OFF = "the body was cut off"
DOCUMENT_END_BYTES = 1024
_GZIP_OR_ZLIB, _RAW_DEFLATE = 47, -15
_GZIP_MAGIC = b"\x1f\x8b"
_COMPRESSED = re.compile("gzip|deflate|br|zstd", re.IGNORECASE)
_STEP = 65_536  # of input, so that many small members do not each copy the whole rest
_DOCUMENT_END = re.compile(
    rb"(?:</(?:html|body|urlset|sitemapindex|rss|feed)\s*>|%%EOF)(?:\s|<!--[^>]*>)*+\Z", re.IGNORECASE
)


class Undecodable(ValueError):
    """The body is too large once decompressed, or is not what its header says."""


class Decoded(NamedTuple):
    body: bytes
    truncated: bool  # the compressed stream stops before its end


def decode(payload: bytes, coding: str, limit: int = DECOMPRESSED_BYTES) -> bytes:
    return _decode(payload, coding, limit, checked=False).body


def decode_checked(payload: bytes, coding: str, limit: int = DECOMPRESSED_BYTES) -> Decoded:
    return _decode(payload, coding, limit, checked=True)


def _decode(payload: bytes, coding: str, limit: int, *, checked: bool) -> Decoded:
    """Unless `checked`, a cut zstd stream goes unnoticed, since finding that takes a second pass."""
    truncated = False
    for name in reversed(coding.lower().split(",")):
        try:
            payload, cut = _decompress(payload, name.strip(), limit + 1, checked)
        except (zlib.error, brotli.error, zstandard.ZstdError):
            raise Undecodable(f"the body is not valid {name.strip()}") from None
        if len(payload) > limit:
            raise Undecodable(f"the body is over {limit // MB} MB when decompressed")
        truncated |= cut
    return Decoded(payload, truncated and not ends_document(payload))  # else only the checksum is missing


def ends_document(body: bytes) -> bool:
    """Whether the body ends as a page, a sitemap, a feed or a PDF does."""
    return bool(_DOCUMENT_END.search(body[-DOCUMENT_END_BYTES:]))


def is_complete(payload: bytes, coding: str) -> bool:
    """Whether a body shows by itself that all of it arrived."""
    if not payload or not _COMPRESSED.search(coding):
        return ends_document(payload)
    try:
        return not decode_checked(payload, coding).truncated
    except Undecodable:
        return False


def _decompress(payload: bytes, name: str, max_bytes: int, checked: bool) -> Decoded:
    if not payload:
        return Decoded(payload, False)
    if name == "deflate":  # servers send it with and without the zlib wrapper
        with suppress(zlib.error):
            return _inflate(payload, _RAW_DEFLATE, max_bytes)
    if name in ("gzip", "x-gzip", "deflate"):
        return _inflate(payload, _GZIP_OR_ZLIB, max_bytes)
    if name == "br":
        stream = brotli.Decompressor()
        body = bytes(stream.process(payload, output_buffer_limit=max_bytes))
        while len(body) < max_bytes and not stream.is_finished() and (more := stream.process(b"")):
            body += more
        return Decoded(body, not stream.is_finished())
    if name == "zstd":
        body = zstandard.ZstdDecompressor().stream_reader(payload, read_across_frames=True).read(max_bytes)
        return Decoded(body, checked and len(body) < max_bytes and not _ends_zstd_frame(payload))
    return Decoded(payload, False)


def _inflate(payload: bytes, window: int, max_bytes: int) -> Decoded:
    """Reads every member of a gzip stream. Other bytes after a member are ignored, as in browsers."""
    stream, parts, position = zlib.decompressobj(window), [], 0
    while position < len(payload) and max_bytes > 0:
        if stream.eof:
            if not _GZIP_MAGIC.startswith(payload[position : position + 2]):
                break
            stream = zlib.decompressobj(_GZIP_OR_ZLIB)
        step = payload[position : position + _STEP]
        parts.append(stream.decompress(step, max_bytes))
        max_bytes -= len(parts[-1])
        position += len(step) - len(stream.unused_data)
    return Decoded(b"".join(parts), not stream.eof)


def _ends_zstd_frame(payload: bytes) -> bool:
    """A second pass: zstandard's reader limits the size but hides a cut, and its decompressobj does the reverse."""
    decompressor = zstandard.ZstdDecompressor()
    stream, position = decompressor.decompressobj(), 0
    while position < len(payload):
        if stream.eof:
            stream = decompressor.decompressobj()
        step = payload[position : position + _STEP]
        stream.decompress(step)
        position += len(step) - len(stream.unused_data)
    return stream.eof
