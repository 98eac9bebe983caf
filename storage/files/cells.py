"""Splits a text file, a workbook or a table in memory into numbered lines of cells."""

import csv
import io
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time
from itertools import chain, islice
from pathlib import Path

from storage import limits
from storage.errors import UserError
from storage.files import json_lines
from storage.files.hyperlinks import LinkedText
from storage.files.table_source import MemoryTable, TableSource

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_EXTENSIONS = (".csv", ".tsv", ".txt", *_WORKBOOKS, *json_lines.EXTENSIONS)
_SEPARATORS = "\t;,|"
_SENTINEL = "\ufdd0"  # a noncharacter appended to the input: it ends up in any cell with an unclosed quote
_SAMPLE_LINES = 2000  # used to detect the encoding and the separator
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_QUOTED_LINES = 100  # that one value of a list may span
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # in what was saved from a terminal

Line = tuple[int, list[str]]


def is_table_path(text: str) -> bool:
    """Whether an argument names a file rather than a site: a missing sites.csv would parse as a domain."""
    return os.path.isfile(text) or ("://" not in text and text.lower().endswith(_EXTENSIONS))  # noqa: PTH113


def read_text(path: Path) -> str:
    """The text of a user's file, in any supported encoding."""
    return "".join(_text_lines(path, _encoding(path)))


def with_json_loaded(source: TableSource) -> TableSource:
    """A file of JSON or JSON Lines as a table in memory, and any other source as it is."""
    if isinstance(source, Path) and source.suffix.lower() in (".json", *json_lines.EXTENSIONS):
        return json_lines.read_json(source, list(_text_lines(source, _encoding(source))))
    return source


def candidate_parses(path: TableSource, *, whole_lines: bool = False) -> Iterator[Iterator[Line]]:
    """The candidate parses: each sheet of a workbook, or a text split by each separator, the likeliest first."""
    if isinstance(path, MemoryTable):
        yield _non_empty(_memory_lines(path))
        return
    if is_workbook(path):
        from storage.files.workbooks import read_sheets  # most crawls start without it

        for sheet in read_sheets(path):
            yield (line for number, row in sheet for line in _sheet_line(number, row))
        return
    encoding = _encoding(path)
    if whole_lines:
        yield _non_empty(_whole_lines(_text_lines(path, encoding)))
        return
    sample = "".join(islice(_text_lines(path, encoding), _SAMPLE_LINES))[:100_000]
    for separator in sorted(_SEPARATORS, key=lambda separator: -_consistency(sample, separator)):
        yield _non_empty(_split(path, _text_lines(path, encoding), separator))


def _sheet_line(number: int, row: Sequence[object]) -> Iterator[Line]:
    """The row, unless it is empty. Its cells keep their hyperlinks."""
    for _, cells in _non_empty([(number, list(map(_cell_text, row)))]):
        pairs = zip(cells, row, strict=False)
        yield number, [LinkedText(text, raw.target) if isinstance(raw, LinkedText) else text for text, raw in pairs]


def _memory_lines(table: MemoryTable) -> Iterator[Line]:
    """The header is line 0, so that rows count from 1. NUL and lone surrogates cannot be stored."""
    for number, row in enumerate([table.header or [], *table.rows]):
        texts = (_COLOUR_CODE.sub("", _cell_text(value)) for value in row)
        cells = [text.replace("\0", "").encode(errors="replace").decode() for text in texts]
        if any(len(cell) > limits.CELL_CHARACTERS for cell in cells):
            raise UserError(f"{table}, row {number}: a cell is over {limits.CELL_CHARACTERS:,} characters")
        yield number, cells


def _encoding(path: Path) -> str:
    """Detected from the first non-ASCII lines, so that a large file is never loaded whole."""
    with _checked(path).open("rb") as file:
        start = file.peek(4)
        if not (sample := b"".join(islice((line for line in file if not line.isascii()), _SAMPLE_LINES))):
            return "utf-8"
    from bs4.dammit import EncodingDetector, UnicodeDammit  # slow to import

    _, bom_encoding = EncodingDetector.strip_byte_order_mark(start)
    return (
        bom_encoding or UnicodeDammit(sample + b"\n", user_encodings=["utf-8", "cp1252"]).original_encoding or "utf-8"
    )


def _text_lines(path: Path, encoding: str) -> Iterator[str]:
    with path.open(encoding=encoding, errors="replace", newline="") as file:
        for number, line in enumerate(file, 1):
            if "\0" in line:
                problem = f"line {number} holds a NUL character"
                raise UserError(f"{path} is not a text file or a workbook, as {problem}; save it as CSV or XLSX")
            yield _nfc((_COLOUR_CODE.sub("", line) if "\x1b" in line else line).removeprefix("\ufeff"))


def _consistency(sample: str, separator: str) -> int:
    """How many lines the separator splits into the same number of cells."""
    widths = [len(cells) for cells in islice(csv.reader(io.StringIO(sample, newline=None), delimiter=separator), 200)]
    return max((widths.count(width) for width in set(widths) if width > 1), default=0)


def _split(path: Path, lines: Iterable[str], separator: str) -> Iterator[Line]:
    csv.field_size_limit(limits.CELL_CHARACTERS)
    number = 0
    try:
        for number, cells in enumerate(
            csv.reader(chain(lines, _SENTINEL), delimiter=separator, skipinitialspace=True), 1
        ):
            if cells and cells[-1].endswith(_SENTINEL):
                if cells == [_SENTINEL]:
                    return
                raise UserError(f"{path}, row {number}: a quotation mark is never closed")
            yield number, cells
    except csv.Error:
        size = f"{limits.CELL_CHARACTERS:,} characters"
        raise UserError(f"{path}, row {number + 1}: a cell is over {size}; is a quotation mark left open?") from None


def _cell_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return value.isoformat() if isinstance(value, date) else _nfc(str(value))


def _nfc(text: str) -> str:
    """Normalize to NFC, as on the web. Text from macOS may have decomposed accents."""
    return unicodedata.normalize("NFC", text)


def _non_empty(lines: Iterable[Line]) -> Iterator[Line]:
    for number, raw in lines:
        cells = [cell.strip("\ufeff\u200b\x1a").replace("\xa0", " ").strip() for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not (len(cells) == 1 and cells[0].startswith(("# ", "sep=", "```"))):
            yield number, cells


def _whole_lines(lines: Iterable[str]) -> Iterator[Line]:
    """One value a line. A spreadsheet quotes a value that holds a comma or spans lines."""
    numbered = enumerate(lines, 1)
    for number, line in numbered:
        group = [(number, line)]
        if line.startswith('"') and line.count('"') % 2:
            for following in islice(numbered, _QUOTED_LINES):
                group.append(following)
                if following[1].count('"') % 2:
                    break
            if _QUOTED.fullmatch(joined := _trimmed("".join(text for _, text in group))):
                group = [(number, joined)]
        for start, text in group:
            value = _trimmed(text)
            yield start, [value[1:-1].replace('""', '"') if _QUOTED.fullmatch(value) else value]


def _trimmed(line: str) -> str:
    return line.strip().rstrip(",;")


def is_workbook(path: TableSource) -> bool:
    """Whether its cells are already separate, as those of a table in memory are too."""
    return isinstance(path, MemoryTable) or _checked(path).suffix.lower() in _WORKBOOKS


def _checked(path: Path) -> Path:
    if not path.is_file():
        raise UserError(f"there is no file {path}")
    if path.stat().st_size > limits.TABLE_BYTES:
        raise UserError(f"{path} is over {limits.TABLE_BYTES // limits.MB:,} MB; split it")
    return path
