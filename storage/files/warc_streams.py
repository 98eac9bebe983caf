"""Opens the WARC data of a file: plain, gzipped, or inside a WACZ, which is a ZIP file. Nothing is unpacked to disk."""

import gzip
import io
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from warcio.exceptions import ArchiveLoadFailed

from storage import limits
from storage.errors import UserError

_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_ENCRYPTED = 1  # a flag of a ZIP member


class Allowance:
    """The bytes that may yet be unpacked from one file, however many layers and members it has."""

    def __init__(self, path: Path) -> None:
        self._path, self._left = path, limits.ARCHIVE_EXPANSION * path.stat().st_size

    def spend(self, count: int) -> None:
        self._left -= count
        if self._left < 0:
            raise UserError(f"{self._path} unpacks to over {limits.ARCHIVE_EXPANSION:,} times its size")


class WarcStream:
    """Unlike warcio's own reader, verifies checksums, detects truncation and reads a file gzipped as a whole."""

    def __init__(self, file: IO[bytes], allowance: Allowance) -> None:
        self._file: io.BufferedReader | gzip.GzipFile = io.BufferedReader(file)  # type: ignore[arg-type]
        self._allowance, self._position = allowance, 0
        self._header_end: int | None = None

    def expect_header(self, expected: bool) -> None:
        """warcio reads a header's lines whole, so one without an end would fill the memory."""
        self._header_end = self._position + 2 * limits.HEADER_BYTES if expected else None

    def read(self, size: int) -> bytes:
        try:
            for _ in range(
                0 if self._position else 2
            ):  # a download may add a layer, which warcio would unpack unchecked
                if self._file.peek(2).startswith(_GZIP):
                    self._file = gzip.GzipFile(fileobj=self._file)
            data = self._file.read1(size)
        except EOFError:  # warcio would treat this as the normal end of the file
            raise ArchiveLoadFailed("cut short") from None
        if not self._position and data.startswith(_GZIP):
            raise ArchiveLoadFailed("too many layers of gzip")
        self._position += len(data)
        self._allowance.spend(len(data))
        if self._header_end is not None and self._position > self._header_end:
            raise ArchiveLoadFailed("an endless header")
        return data


def warc_streams(path: Path) -> Iterator[WarcStream]:
    """One for a WARC file, and one for each WARC file of a WACZ, in the order of their names."""
    allowance = Allowance(path)
    with path.open("rb") as file:
        if not file.peek(4).startswith(_ZIP):
            yield WarcStream(file, allowance)
            return
        with ZipFile(file) as archive:
            for name in _warc_names(path, archive):
                with archive.open(name) as member:
                    yield WarcStream(member, allowance)


def _warc_names(path: Path, archive: ZipFile) -> list[str]:
    members = [member for member in archive.infolist() if member.filename.lower().endswith((".warc", ".warc.gz"))]
    members = [member for member in members if not member.filename.startswith("__MACOSX/")]
    if not members:
        is_collection = any(name.lower().endswith(".wacz") for name in archive.namelist())
        advice = "; unzip it, and import each WACZ file in it" if is_collection else ""
        raise UserError(f"{path} is a ZIP file that holds no WARC file{advice}")
    # Python unpacks the other methods, such as bzip2, without a bound on memory.
    if any(
        member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or member.flag_bits & _ENCRYPTED for member in members
    ):
        raise UserError(f"{path} is encrypted or unusually compressed; unzip it, and import the WARC files in it")
    return sorted({member.filename for member in members})
