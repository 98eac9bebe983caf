"""Reading and writing web archives (WARC), plain or gzipped. WACZ files are read too."""

import gzip
import io
import logging
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from http.client import responses
from pathlib import Path
from typing import IO, Any, NamedTuple
from zipfile import BadZipFile

from warcio.archiveiterator import WARCIterator
from warcio.bufferedreaders import ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.limitreader import LimitReader
from warcio.statusandheaders import StatusAndHeaders, StatusAndHeadersParser
from warcio.warcwriter import WARCWriter

from storage import content_encoding
from storage.errors import UserError
from storage.files.warc_streams import warc_streams
from storage.limits import BODY_BYTES, HEADER_BYTES, MB
from storage.timestamps import timestamp
from storage.web import urls

logger = logging.getLogger(__name__)

_HTTP = StatusAndHeadersParser([], verify=False)
_TRANSPORT = ("content-encoding", "transfer-encoding", "content-length")
_DATE = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d")
_TOKEN = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


class Capture(NamedTuple):
    """One response. Its body is de-chunked and decompressed, so the transport headers are omitted."""

    url: str
    status: int
    headers: list[tuple[str, str]]
    body: bytes
    date: str  # as 2024-05-18T01:58:10Z


class _Record(NamedTuple):
    capture: Capture
    digest: str | None
    is_revisit: bool


def read_warc(path: Path) -> Iterator[Capture]:
    """The archive's http(s) responses and resources in order, then the revisits that change a URL's body.

    A revisit refers to the body of another record, and is dropped if its URL had that body already. A file that
    is damaged or is not a WARC raises `UserError` after the readable records.
    """
    latest: dict[int, int] = {}  # hashes of URL and digest, to keep large archives small in memory
    revisits: dict[str, _Record] = {}
    for record in _records(path, warn=True):
        url = record.capture.url
        if not record.is_revisit:
            revisits.pop(url, None)
            latest[hash(url)] = hash(record.digest)
            yield record.capture
        elif latest.get(hash(url)) == hash(record.digest):
            revisits.pop(url, None)
        elif record.digest and record.capture.status != 304:
            revisits[url] = record
    if revisits:
        yield from _resolve_revisits(path, revisits.values())


def write_warc(path: Path, captures: Iterable[Capture]) -> int:
    """Write the captures as response records, gzipped if the name ends in .gz. Returns how many."""
    count = 0
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            writer = WARCWriter(file, gzip=path.suffix.lower() == ".gz")
            writer.write_record(writer.create_warcinfo_record(path.name, {"software": "Sitescape"}))
            for capture in captures:
                writer.write_record(_response_record(writer, capture))
                count += 1
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    return count


def _response_record(writer: WARCWriter, capture: Capture) -> Any:
    url, status, headers, body, date = capture
    headers = [(name, " ".join(value.split())) for name, value in _end_to_end(headers) if _TOKEN.fullmatch(name)]
    http = StatusAndHeaders(
        f"{status} {responses.get(status, 'Unknown')}", [*headers, ("Content-Length", str(len(body)))], "HTTP/1.1"
    )
    return writer.create_warc_record(
        url, "response", io.BytesIO(body), len(body), warc_headers_dict={"WARC-Date": date}, http_headers=http
    )


def _resolve_revisits(path: Path, revisits: Iterable[_Record]) -> Iterator[Capture]:
    """Resolve revisits in a second pass, since a gzipped file is not seekable and its bodies do not fit in memory."""
    unresolved = defaultdict(list)
    for revisit in revisits:
        unresolved[revisit.digest].append(revisit.capture)
    for original, digest, is_revisit in _records(path, warn=False):
        for capture in [] if is_revisit else unresolved.pop(digest, []):
            header_source = capture if capture.status else original
            yield Capture(capture.url, header_source.status, header_source.headers, original.body, capture.date)
        if not unresolved:
            return
    count = sum(map(len, unresolved.values()))
    logger.warning("%s: left out %d revisit records whose bodies are in another archive", path, count)


def _records(path: Path, *, warn: bool) -> Iterator[_Record]:
    count = 0
    try:
        for stream in warc_streams(path):
            stream.expect_header(True)
            for record in WARCIterator(stream, no_record_parse=True):
                stream.expect_header(False)
                try:
                    found = _read_record(record)
                except content_encoding.Undecodable as error:
                    found = None
                    if warn:
                        logger.warning("left out %s: %s", record.rec_headers.get_header("WARC-Target-URI"), error)
                _read_to_end(record)
                stream.expect_header(True)
                count += 1
                if found:
                    yield found
    except (ArchiveLoadFailed, gzip.BadGzipFile, BadZipFile, zlib.error):
        if count:
            raise UserError(f"{path} is cut short or damaged after record {count:,}") from None
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from None
    if not count:
        raise UserError(f"{path} is not a WARC file, or is damaged from its start")


def _read_record(record: Any) -> _Record | None:
    header = record.rec_headers.get_header
    target = header("WARC-Target-URI", "")
    url = urls.from_typed(target) if urls.has_scheme(target) else None
    if not url or record.length is None or record.rec_type not in ("response", "resource", "revisit"):
        return None
    is_revisit = record.rec_type == "revisit"
    if record.rec_type == "resource":
        status, http = 200, StatusAndHeaders("", [("Content-Type", record.content_type or "")])
    else:
        status, http = _read_head(LimitReader(record.raw_stream, HEADER_BYTES))
    if not is_revisit and status < 200:
        return None
    body = b"" if is_revisit else _read_body(record.raw_stream, http)
    date = f"{match[0]}Z" if (match := _DATE.match(header("WARC-Date", ""))) else timestamp()
    return _Record(
        Capture(url, status, _end_to_end(http.headers), body, date), header("WARC-Payload-Digest"), is_revisit
    )


def _read_head(stream: IO[bytes]) -> tuple[int, StatusAndHeaders]:
    """The status, or 0 if there is none, and the headers."""
    try:
        http = _HTTP.parse(stream)
    except EOFError:
        return 0, StatusAndHeaders("", [])
    code = http.get_statuscode()
    if code in ("100", "103"):  # the final response follows
        http = _HTTP.parse(stream, stream.readline() or b"\n")
        code = http.get_statuscode()
    return int(code) if re.fullmatch("[0-9]{3}", code) else 0, http


def _read_body(stream: IO[bytes], http: StatusAndHeaders) -> bytes:
    payload = stream.read(BODY_BYTES + 1)
    if len(payload) > BODY_BYTES:
        raise content_encoding.Undecodable(f"the body is over {BODY_BYTES // MB} MB")
    if "chunked" in http.get_header("Transfer-Encoding", "").lower():
        payload = ChunkedDataReader(io.BytesIO(payload)).read()
    try:
        return content_encoding.decode(payload, http.get_header("Content-Encoding", ""))
    except content_encoding.Undecodable:
        if payload.lstrip().startswith(b"<"):  # browsers' recorders store decoded bodies under the original headers
            return payload
        raise


def _read_to_end(record: Any) -> None:
    """Raise if the record is truncated, which warcio does not detect."""
    while record.raw_stream.read(MB):
        pass
    if record.length is None or record.raw_stream.limit or not record.rec_headers.get_header("Content-Length"):
        raise ArchiveLoadFailed("cut short")


def _end_to_end(headers: list[tuple[str, str]]) -> list[tuple[str, str]]:
    return [(name, value) for name, value in headers if name.lower() not in _TRANSPORT]
