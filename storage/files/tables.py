"""The one reader for every table that users bring: text with any usual separator, or a workbook."""

import logging
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, filterfalse, islice

from storage.errors import UserError
from storage.files.cells import Line, candidate_parses, is_workbook, with_json_loaded
from storage.files.columns import Column, heading_key
from storage.files.layouts import Layout, by_heading, by_values, has_values, listed_positions
from storage.files.report_rows import with_continuations, without_footer
from storage.files.table_source import MemoryTable, TableSource
from storage.redaction import redact
from storage.suggestions import did_you_mean

__all__ = ["Column", "Row", "comparison_key", "is_missing", "read_table", "skip_row", "warn_of_secret"]

log = logging.getLogger(__name__)

_HEADER_ROWS = 50  # rows searched for the header
_MISSING = frozenset(("", "-", "--", "—", "n.a.", "n/a", "#n/a", "null", "(no value)"))


@dataclass(slots=True)
class Row:
    number: int  # as an editor or a spreadsheet shows it
    values: dict[str, str]  # by `Column.name`; "" for an empty cell or an absent column
    others: dict[str, str]  # the remaining non-empty cells, by the user's own headings
    unredacted: dict[str, str] = field(default_factory=dict, repr=False)  # `values`, if the row held a secret

    def __getitem__(self, name: str) -> str:
        return self.values[name]


def read_table(path: TableSource, columns: Sequence[Column], *, plain_list: bool = False) -> Iterator[Row]:
    """The rows under the header, stripped, without empty rows and `#` comments.

    With `plain_list`, a file with neither header nor columns is taken as one value a line for the first column.
    A list of strings has no header, so each of its items is a value.
    """
    path = with_json_loaded(path)
    if isinstance(path, MemoryTable) and path.header is None and path.rows:
        wanted, *more = [column for column in columns if column.required] or columns[:1]
        if more:
            names = " and ".join(repr(column.name) for column in (wanted, *more))
            raise UserError(f"{path} needs the columns {names}; give dicts with those keys instead of strings")
        return _rows(path, next(candidate_parses(path)), Layout(0, [], {wanted.name: 0}), columns)
    if rows := _under_headings(path, columns, by_pattern=False):
        return rows
    if any(column.pattern for column in columns) and (rows := _under_headings(path, columns, by_pattern=True)):
        return rows
    if any(column.recognises for column in columns):
        is_text = path.suffix.lower() == ".txt"
        found = [
            (layout, top, rest) for top, rest in _heads(path) if (layout := by_values(top, columns, is_text=is_text))
        ]
        if found:
            layout, top, rest = max(found, key=lambda parse: parse[0].matches)
            body: Iterable[Line] = chain(top[layout.start :], rest)
            if layout.is_list and columns[0].is_website:
                body = _with_listed_values(body, columns[0])
            return _rows(path, body, _unambiguous(path, layout, columns), columns)
    if plain_list and columns[0].chosen is None and not _has_columns(path):
        lines = (line for line in next(candidate_parses(path, whole_lines=True)) if line[0] > 0)  # 0: column names
        return _rows(path, lines, Layout(0, [], {columns[0].name: 0}), columns)
    raise UserError(_missing_column_message(path, columns))


def comparison_key(cell: str) -> str:
    """A comparison key that ignores case, width, spacing and a final full stop."""
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split()).rstrip(".。")


def is_missing(cell: str) -> bool:
    """Whether the cell is empty, or holds what an export writes for no value."""
    return cell.lower() in _MISSING


def skip_row(path: TableSource, row: Row, problem: str) -> None:
    """Warn about a row that cannot be used."""
    log.warning("%s, row %d: %s; skipped", path.name, row.number, problem)


def warn_of_secret(place: str) -> None:
    log.warning(
        "%s: a password or key is not stored, and only a seed's login is used; docs/http.md says how to send others",
        place,
    )


def _under_headings(path: TableSource, columns: Sequence[Column], *, by_pattern: bool) -> Iterator[Row] | None:
    """The rows of the first parse that has the headings and values under them, or else the headings alone."""
    best = None
    for lines in candidate_parses(path):
        top = list(islice(lines, _HEADER_ROWS))
        if layout := by_heading(top, columns, by_pattern=by_pattern):
            if has_values(layout, top, columns) or not is_workbook(path):
                best = layout, top, lines
                break
            best = best or (layout, top, lines)
    if not best:
        return None
    layout, top, lines = best
    if len(layout.headings) == 1 and not is_workbook(path):  # one column: a comma is part of its value
        header, lines = top[layout.start - 1][0], next(candidate_parses(path, whole_lines=True))
        return _rows(path, (line for line in lines if line[0] > header), layout, columns)
    return _rows(path, chain(top[layout.start :], lines), _unambiguous(path, layout, columns), columns)


def _unambiguous(path: TableSource, layout: Layout, columns: Sequence[Column]) -> Layout:
    """Several candidates are an error for a required column. An optional one is left out, with a warning."""
    for column in columns:
        if column.name in layout.passed_over:
            passed, used = (layout.heading_at(at[column.name]) for at in (layout.passed_over, layout.positions))
            advice = f"; choose with {column.option}" if column.option else ""
            log.warning("%s: the addresses under %r share one host, so %r is read%s", path.name, passed, used, advice)
        if candidates := layout.ambiguous.get(column.name):
            shown = " or ".join(repr(layout.heading_at(position)[:80]) for position in candidates)
            option = f"choose one with {column.option}, or " if column.option and layout.headings else ""
            advice = f"{option}give the right one the heading {column.name!r}"
            message = f"{path}: the column {column.name!r} could be {shown}; {advice}"
            if column.required:
                raise UserError(message)
            log.warning("%s", redact(message))
            del layout.positions[column.name]
    return layout


def _rows(path: TableSource, lines: Iterable[Line], layout: Layout, columns: Sequence[Column]) -> Iterator[Row]:
    headings, positions, taken = layout.headings, layout.positions, set(layout.positions.values())
    names = list(map(redact, headings))
    absent = {column.name: "" for column in columns}
    derived = [column for column in columns if column.name in positions and (column.recognises or column.has_fallbacks)]
    if len(headings) > 1:
        lines = without_footer(lines if headings[0] else with_continuations(lines), columns)
    for number, cells in lines:
        if cells == headings:  # repeated where two files were joined
            continue
        cells += [""] * (len(headings) - len(cells))
        values = absent | {name: cells[position] for name, position in positions.items() if position < len(cells)}
        others = {
            names[position] if position < len(names) and names[position] else f"column {position + 1}": cell
            for position, cell in enumerate(cells)
            if cell and position not in taken
        }
        for column in derived:
            shown, value = values[column.name], _value(column, values[column.name], cells, layout)
            values[column.name] = value
            if value != shown and not is_missing(shown) and not _has_own_heading(column, layout):
                others[redact(layout.heading_at(positions[column.name]))] = shown  # a name that links to its website
        row = Row(number, values, others)
        if _holds_secret(*values.values(), *others.values()):
            warn_of_secret(f"{path.name}, row {number}")
            row = Row(
                number, {k: redact(v) for k, v in values.items()}, {k: redact(v) for k, v in others.items()}, values
            )
        yield row


def _holds_secret(*cells: str) -> bool:
    return list(map(redact, cells)) != list(cells)


def _value(column: Column, cell: str, cells: list[str], layout: Layout) -> str:
    value = column.value_of(cell)
    if is_missing(value):
        for other in (cells[position] for position in layout.fallbacks.get(column.name, ())):
            if column.holds(other) if column.recognises else not is_missing(other):
                return column.value_of(other)
    return value


def _has_own_heading(column: Column, layout: Layout) -> bool:
    return heading_key(layout.heading_at(layout.positions[column.name])) in map(heading_key, column.headings)


def _with_listed_values(lines: Iterable[Line], column: Column) -> Iterator[Line]:
    """In a list without columns, the further addresses on a line belong to its first cell."""
    for number, cells in lines:
        if len(cells) > 1 and column.holds(cells[0]):
            cells = ["\n".join(filter(column.holds, cells)), *filterfalse(column.holds, cells)]
        yield number, cells


def _has_columns(path: TableSource) -> bool:
    """Whether most lines have several cells. A comma or semicolon is punctuation in a .txt file, or before a space."""
    separator = re.compile(r"\t" if path.suffix.lower() == ".txt" else r"\t|[;,|](?! )")
    top = [cells for _, cells in islice(next(candidate_parses(path, whole_lines=True), iter(())), _HEADER_ROWS)]
    if is_workbook(path):
        return sum(len(cells) > 1 for cells in top) > len(top) / 2
    return sum(bool(separator.search(line)) for (line,) in top) > len(top) / 2


def _heads(path: TableSource) -> Iterator[tuple[list[Line], Iterator[Line]]]:
    for lines in chain(candidate_parses(path, whole_lines=True), candidate_parses(path)):
        yield list(islice(lines, _HEADER_ROWS)), lines


def _missing_column_message(path: TableSource, columns: Sequence[Column]) -> str:
    parses = islice(candidate_parses(path), None if is_workbook(path) else 1)
    top = [line for lines in parses for line in islice(lines, _HEADER_ROWS)]
    if not top:
        return f"{path} is empty"
    header = max((cells for _, cells in top), key=lambda cells: (len(listed_positions(cells, columns)), len(cells)))
    present = listed_positions(header, columns)
    missing = [column for column in columns if column.required and column.name not in present] or columns[:1]
    names = " or ".join(repr(column.headings[0]) + did_you_mean(column.headings[0], header) for column in missing)
    options = " and ".join(column.option for column in missing if column.option and column.chosen is None)
    advice = f"; choose with {options}" if options else ""
    return f"{path} has no column {names}; its header seems to be {redact(', '.join(header))[:400]!r}{advice}"
