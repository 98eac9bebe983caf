"""The one reader for every table that users bring: text with any usual separator, or a workbook."""

import csv
import io
import logging
import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from itertools import chain, islice
from pathlib import Path

from storage import limits
from storage.errors import UserError

log = logging.getLogger(__name__)

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_SEPARATORS = "\t;,|"
_END = "\ufdd0"  # a noncharacter, read after the last line: it ends up in a cell whose quotation is left open
_HEADER_ROWS = 50  # how far down a header may stand
_SAMPLE_LINES = 2000  # that tell the encoding and the separator

Line = tuple[int, list[str]]


@dataclass(frozen=True)
class Column:
    """A column that a command looks for. Headings match whatever their case, spaces and punctuation."""

    name: str
    aliases: Sequence[str] = ()  # earlier ones win
    required: bool = True
    # Tells this column's values from other text, so that it can be found under any heading, or none.
    recognises: Callable[[str], object] | None = None


@dataclass(slots=True)
class Row:
    number: int  # as an editor or a spreadsheet shows it
    values: dict[str, str]  # by `Column.name`; "" for an empty cell or an absent column
    others: dict[str, str]  # the remaining cells that hold something, by the user's own headings

    def __getitem__(self, name: str) -> str:
        return self.values[name]


def read_table(path: Path, columns: Sequence[Column], *, plain_list: bool = False) -> Iterator[Row]:
    """The rows under the header, stripped, without empty rows and `#` comments.

    With `plain_list`, a file with neither header nor columns is taken as one value a line for the first column.
    """
    for lines in _readings(path):
        top = list(islice(lines, _HEADER_ROWS))
        if layout := _by_heading(top, columns):
            if len(layout.headings) == 1 and not _is_workbook(path):  # one column: a comma is part of its value
                header, lines = top[layout.start - 1][0], next(_readings(path, whole_lines=True))
                return _rows(path, (line for line in lines if line[0] > header), layout, columns)
            return _rows(path, chain(top[layout.start :], lines), layout, columns)
    if any(column.recognises for column in columns):
        found = [(layout, top, lines) for top, lines in _tops(path) if (layout := _by_values(top, columns, path))]
        if found:
            layout, top, lines = max(found, key=lambda reading: reading[0].matches)
            return _rows(path, chain(top[layout.start :], lines), layout, columns)
    if plain_list and not _has_columns(path):
        lines = next(_readings(path, whole_lines=True))
        return _rows(path, lines, _Layout(0, [], {columns[0].name: 0}), columns)
    raise UserError(_missing(path, columns))


def names_a_table(text: str) -> bool:
    """Whether an argument means a file and not a site: a missing sites.csv would pass for a domain."""
    return os.path.isfile(text) or ("://" not in text and text.lower().endswith((".csv", ".tsv", ".txt", *_WORKBOOKS)))  # noqa: PTH113


def read_text(path: Path) -> str:
    """A user's text file, whichever way it was saved."""
    return "".join(_text_lines(path, _encoding(path)))


def folded(cell: str) -> str:
    """Equal for words that differ only in case, width, spacing or a last full stop."""
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split()).rstrip(".。")


def skip_row(path: Path, row: Row, problem: str) -> None:
    """Tell the user of a row that cannot be used."""
    log.warning("%s, row %d: %s; skipped", path.name, row.number, problem)


@dataclass
class _Layout:
    start: int  # how many lines stand above the first row
    headings: list[str]
    places: dict[str, int]
    matches: tuple[int, int] = (0, 0)


def _rows(path: Path, lines: Iterable[Line], layout: _Layout, columns: Sequence[Column]) -> Iterator[Row]:
    headings, places, taken = layout.headings, layout.places, set(layout.places.values())
    absent = {column.name: "" for column in columns}
    for number, cells in lines:
        if cells == headings:  # repeated where two files were joined
            continue
        cells += [""] * (len(headings) - len(cells))
        values = absent | {name: cells[place] for name, place in places.items() if place < len(cells)}
        others = {
            headings[place] if place < len(headings) and headings[place] else f"column {place + 1}": cell
            for place, cell in enumerate(cells)
            if cell and place not in taken
        }
        yield Row(number, values, others)


def _by_heading(top: list[Line], columns: Sequence[Column]) -> _Layout | None:
    for start, (_, cells) in enumerate(top, 1):
        places = _places(cells, columns)
        if places and all(_stands_in(column, places, top[start:]) for column in columns if column.required):
            return _Layout(start, _distinct(cells), places)
    return None


def _stands_in(column: Column, places: dict[str, int], rows: list[Line]) -> bool:
    """A heading such as "Domain" may stand over something else, while another column has the values looked for."""
    if column.name not in places or not column.recognises:
        return column.name in places
    holding = {place for _, cells in rows for place, cell in enumerate(cells) if column.recognises(cell)}
    return places[column.name] in holding or not holding - set(places.values())


def _places(cells: list[str], columns: Sequence[Column]) -> dict[str, int]:
    headings, places = [_heading_key(cell) for cell in cells], dict[str, int]()
    for column in columns:
        for name in map(_heading_key, (column.name, *column.aliases)):
            if name in headings and headings.index(name) not in places.values():
                places[column.name] = headings.index(name)
                break
    return places


def _by_values(top: list[Line], columns: Sequence[Column], path: Path) -> _Layout | None:
    """Find the one required column by its values. The widest line above them is the header, if there is one."""
    wanted, *more = (column for column in columns if column.required)
    if more or not wanted.recognises:
        return None
    hits: dict[int, list[int]] = {}
    for index, (_, cells) in enumerate(top):
        for place, cell in enumerate(cells):
            if wanted.recognises(cell):
                hits.setdefault(place, []).append(index)
    if not hits:
        return None
    place = max(hits, key=lambda place: (len(hits[place]), place))
    first, widths = hits[place][0], [len(cells) for _, cells in top]
    full = [index for index in range(first) if widths[index] > max(place, widths[first] > 1)]
    start = max(full, key=widths.__getitem__) + 1 if full else first
    headings = _distinct(top[start - 1][1]) if full else []
    places = {name: at for name, at in _places(headings, columns).items() if at != place} | {wanted.name: place}
    # A separator that is part of a value, as in /a,b or ;jsessionid, splits only some of the lines.
    even = {widths[index] for index in hits[place]} == {widths[first]} and path.suffix.lower() != ".txt"
    has_columns = len(headings) > 1 or (widths[first] > 1 and even and len(hits[place]) > 1)
    return _Layout(start, headings, places, (len(hits[place]), has_columns))


def _has_columns(path: Path) -> bool:
    """Whether most lines are cut into cells. A comma or semicolon is punctuation in a .txt file, or before a space."""
    cut = re.compile(r"\t" if path.suffix.lower() == ".txt" else r"\t|[;,|](?! )")
    top = [cells for _, cells in islice(next(_readings(path, whole_lines=True), iter(())), _HEADER_ROWS)]
    if _is_workbook(path):
        return sum(len(cells) > 1 for cells in top) > len(top) / 2
    return sum(bool(cut.search(line)) for (line,) in top) > len(top) / 2


def _tops(path: Path) -> Iterator[tuple[list[Line], Iterator[Line]]]:
    for lines in chain(_readings(path, whole_lines=True), _readings(path)):
        yield list(islice(lines, _HEADER_ROWS)), lines


def _readings(path: Path, *, whole_lines: bool = False) -> Iterator[Iterator[Line]]:
    """Each way to read the file: a workbook's sheets, or a text by each separator, the likeliest first."""
    if _is_workbook(path):
        yield from (_filled(enumerate(sheet, 1)) for sheet in _sheets(path))
        return
    encoding = _encoding(path)
    if whole_lines:
        yield _filled((n, [_unquoted(line)]) for n, line in enumerate(_text_lines(path, encoding), 1))
        return
    sample = "".join(islice(_text_lines(path, encoding), _SAMPLE_LINES))[:100_000]
    for separator in sorted(_SEPARATORS, key=lambda separator: -_evenness(sample, separator)):
        yield _filled(_split(path, _text_lines(path, encoding), separator))


def _encoding(path: Path) -> str:
    """Judged by the first lines that are not ASCII, so that a large file is never in memory whole."""
    from bs4.dammit import EncodingDetector, UnicodeDammit

    with _checked(path).open("rb") as file:
        _, marked = EncodingDetector.strip_byte_order_mark(file.peek(4))
        sample = b"" if marked else b"".join(islice((line for line in file if not line.isascii()), _SAMPLE_LINES))
    return marked or UnicodeDammit(sample + b"\n", user_encodings=["utf-8", "cp1252"]).original_encoding or "utf-8"


def _text_lines(path: Path, encoding: str) -> Iterator[str]:
    with path.open(encoding=encoding, errors="replace", newline="") as file:
        for line in file:
            if "\0" in line:
                raise UserError(f"{path} is not a text file or a workbook; save it as CSV or XLSX")
            yield _composed(line.removeprefix("\ufeff"))


def _evenness(sample: str, separator: str) -> int:
    """How many lines the separator cuts into the same number of cells."""
    widths = [len(cells) for cells in islice(csv.reader(io.StringIO(sample, newline=None), delimiter=separator), 200)]
    return max((widths.count(width) for width in set(widths) if width > 1), default=0)


def _split(path: Path, lines: Iterable[str], separator: str) -> Iterator[Line]:
    csv.field_size_limit(limits.CELL_CHARACTERS)
    number = 0
    try:
        for number, cells in enumerate(csv.reader(chain(lines, _END), delimiter=separator, skipinitialspace=True), 1):
            if cells and cells[-1].endswith(_END):
                if cells == [_END]:
                    return
                raise UserError(f"{path}, row {number}: a quotation mark is never closed")
            yield number, cells
    except csv.Error:
        size = f"{limits.CELL_CHARACTERS:,} characters"
        raise UserError(f"{path}, row {number + 1}: a cell is over {size}; is a quotation mark left open?") from None


def _sheets(path: Path) -> Iterator[Iterator[list[str]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                if sum(part.file_size for part in archive.infolist()) > limits.WORKBOOK_BYTES:
                    raise UserError(f"{path} unpacks to over {limits.WORKBOOK_BYTES // limits.MB} MB; save it as CSV")
        workbook = CalamineWorkbook.from_path(path)
        for name in workbook.sheet_names:
            rows = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            yield ([_as_shown(value) for value in row] for row in rows)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise UserError(f"{path} cannot be read as a workbook: {error}") from None


def _as_shown(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return value.isoformat() if isinstance(value, date) else _composed(str(value))


def _composed(text: str) -> str:
    """Text from macOS may hold each accent apart from its letter, unlike the web's."""
    return unicodedata.normalize("NFC", text)


def _filled(lines: Iterable[Line]) -> Iterator[Line]:
    for number, raw in lines:
        cells = [cell.strip("\ufeff\u200b\x1a").replace("\xa0", " ").strip() for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not (len(cells) == 1 and cells[0].startswith(("# ", "sep=", "```"))):
            yield number, cells


def _unquoted(line: str) -> str:
    line = line.strip().rstrip(",;")
    return line[1:-1].replace('""', '"') if re.fullmatch(r'"([^"]|"")*"', line) else line


def _distinct(headings: list[str]) -> list[str]:
    return [f"{name} {n + 1}" if name and name in headings[:n] else name for n, name in enumerate(headings)]


def _heading_key(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.casefold())


def _is_workbook(path: Path) -> bool:
    return _checked(path).suffix.lower() in _WORKBOOKS


def _checked(path: Path) -> Path:
    if not path.is_file():
        raise UserError(f"there is no file {path}")
    if path.stat().st_size > limits.TABLE_BYTES:
        raise UserError(f"{path} is over {limits.TABLE_BYTES // limits.MB:,} MB; split it")
    return path


def _missing(path: Path, columns: Sequence[Column]) -> str:
    top = list(islice(next(_readings(path), iter(())), _HEADER_ROWS))
    if not top:
        return f"{path} is empty"
    header = max((cells for _, cells in top), key=lambda cells: (len(_places(cells, columns)), len(cells)))
    missing = [column.name for column in columns if column.required and column.name not in _places(header, columns)]
    names = " or ".join(map(repr, missing or [columns[0].name]))
    return f"{path} has no column {names}; its header seems to be {', '.join(header)[:200]!r}"
