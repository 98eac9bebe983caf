"""Finds a table's header, and the position of each wanted column, from its first rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from storage.files.addresses import split_addresses
from storage.files.cells import Line
from storage.files.columns import Column, heading_key
from storage.web.urls import from_typed, key_of


@dataclass
class Layout:
    start: int  # the number of lines above the first row
    headings: list[str]
    positions: dict[str, int]  # by `Column.name`
    fallbacks: dict[str, list[int]] = field(default_factory=dict)
    ambiguous: dict[str, list[int]] = field(default_factory=dict)  # the candidates, where none is the best
    passed_over: dict[str, int] = field(default_factory=dict)  # a better heading, whose addresses are a directory's
    matches: tuple[int, int] = (0, 0)  # of a column found by its values: how many, and whether there are other columns

    @property
    def is_list(self) -> bool:
        """Whether the values come first on their lines, with neither a header nor regular columns."""
        return not self.headings and not self.matches[1] and list(self.positions.values()) == [0]

    def heading_at(self, position: int) -> str:
        return (self.headings[position] if position < len(self.headings) else "") or f"column {position + 1}"


def by_heading(top: list[Line], columns: Sequence[Column], *, by_pattern: bool = False) -> Layout | None:
    """The first line that has the required columns' listed headings, or with `by_pattern` any that fit."""
    for start, (_, cells) in enumerate(top, 1):
        is_row = by_pattern and any(column.holds(cell) for column in columns for cell in cells)
        if is_row or not (by_pattern or listed_positions(cells, columns)):
            continue
        rows = top[start:]
        layout = _under_header(start, cells, rows, columns, by_pattern)
        if layout.positions and all(_is_present(column, layout, rows) for column in columns if column.required):
            return layout
    return None


def has_values(layout: Layout, top: list[Line], columns: Sequence[Column]) -> bool:
    """False for a summary sheet that only names the columns."""
    checked = (column for column in columns if column.required and column.recognises)
    return all(layout.positions[column.name] in _recognised(column, top[layout.start :]) for column in checked)


def by_values(top: list[Line], columns: Sequence[Column], *, is_text: bool) -> Layout | None:
    """Find the one required column by its values. The widest line above them is the header, if there is one."""
    wanted, *more = (column for column in columns if column.required)
    if more or wanted.chosen is not None or not (hits := _recognised(wanted, top)):
        return None
    position = max(hits, key=lambda position: (len(hits[position]), position))
    candidates = [position]
    if wanted.is_website:
        candidates = _websites(wanted, [at for at in hits if len(hits[at]) * 2 >= len(hits[position])], top)
        position = max(candidates, key=lambda position: len(hits[position]))
    first, widths = min(hits[at][0] for at in candidates), [len(cells) for _, cells in top]
    full = [index for index in range(first) if widths[index] > max(position, widths[first] > 1)]
    start = max(full, key=widths.__getitem__) + 1 if full else first
    headings = _unique(top[start - 1][1]) if full else []
    others = {name: at for name, at in listed_positions(headings, columns).items() if at != position}
    # A separator that is part of a value, as in /a,b or ;jsessionid, splits only some of the lines.
    even = {widths[index] for index in hits[position]} == {widths[first]} and not is_text
    has_columns = len(headings) > 1 or (widths[first] > len(candidates) and even and len(hits[position]) > 1)
    ambiguous = {wanted.name: candidates} if len(candidates) > 1 else {}
    matches = len(hits[position]), has_columns
    return Layout(start, headings, others | {wanted.name: position}, ambiguous=ambiguous, matches=matches)


def listed_positions(cells: list[str], columns: Sequence[Column]) -> dict[str, int]:
    keys, positions = list(map(heading_key, cells)), dict[str, int]()
    for column in sorted(columns, key=lambda column: column.chosen is None):
        if free := [at for at in _listed(column, keys) if at not in positions.values()]:
            positions[column.name] = free[0]
    return positions


def _listed(column: Column, keys: list[str]) -> list[int]:
    return [keys.index(key) for key in dict.fromkeys(map(heading_key, column.headings)) if key in keys]


def _under_header(
    start: int, cells: list[str], rows: list[Line], columns: Sequence[Column], by_pattern: bool
) -> Layout:
    layout = Layout(start, _unique(cells), listed_positions(cells, columns))
    keys = list(map(heading_key, cells))
    for column in columns:
        taken = {at for name, at in layout.positions.items() if name != column.name}
        found = [at for at in _listed(column, keys) if at not in taken]
        is_listed = bool(found)
        if not found and column.pattern and len(cells) > 1 and (by_pattern or not column.required):
            found = [at for at, cell in enumerate(cells) if at not in taken and re.search(column.pattern, _words(cell))]
        if column.is_website and found:
            filled = _recognised(column, rows)
            unfilled = [at for at in found if is_listed and at not in filled]
            candidates = [at for at in found if at in filled]
            found = _websites(column, candidates, rows, distinct=not is_listed) + unfilled
            if is_listed and candidates and found[0] != candidates[0]:
                layout.passed_over[column.name] = candidates[0]
        if not found:
            continue
        layout.positions[column.name] = found[0]
        if is_listed and column.has_fallbacks:
            layout.fallbacks[column.name] = found[1:]
        elif not is_listed and len(found) > 1:
            layout.ambiguous[column.name] = found
    return layout


def _is_present(column: Column, layout: Layout, rows: list[Line]) -> bool:
    """A heading such as "Domain" does not count if the values are in another column."""
    if column.name not in layout.positions or column.chosen is not None:
        return column.name in layout.positions
    recognised = _recognised(column, rows).keys()
    return layout.positions[column.name] in recognised or not recognised - set(layout.positions.values())


def _recognised(column: Column, rows: list[Line]) -> dict[int, list[int]]:
    """For each position, the indexes of the rows whose cell there is a value of this column."""
    hits: dict[int, list[int]] = {}
    for index, (_, cells) in enumerate(rows if column.recognises else ()):
        for position, cell in enumerate(cells):
            if column.holds(cell):
                hits.setdefault(position, []).append(index)
    return hits


def _websites(column: Column, positions: list[int], rows: list[Line], *, distinct: bool = True) -> list[int]:
    """Those that do not point into one directory, such as LinkedIn, and with `distinct` do not repeat another."""
    hosts = {at: _hosts(column, [cells[at] for _, cells in rows if at < len(cells)]) for at in positions}
    varied = [at for at in positions if len(set(hosts[at])) * 2 > max(len(hosts[at]), 2)]
    kept: list[int] = []
    for at in [at for at in positions if len(set(hosts[at])) > 1 or len(hosts[at]) == 1] if varied else positions:
        if not (distinct and any(len(set(hosts[at]) - set(hosts[other])) * 2 < len(hosts[at]) for other in kept)):
            kept.append(at)
    return kept


def _hosts(column: Column, cells: list[str]) -> list[str]:
    """Of each cell's first address, without `www` or a country's subdomain, as in de.linkedin.com."""
    firsts = (address for cell in cells for address in split_addresses(column.value_of(cell))[:1])
    hosts = (key_of(url).partition("/")[0] for url in map(from_typed, firsts) if url)
    return [re.sub(r"^[a-z]{2}\.(?=[^.]{4,}\.)", "", host) for host in hosts]


def _words(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", heading[:100]).casefold()))


def _unique(headings: list[str]) -> list[str]:
    return [f"{name} {n + 1}" if name and name in headings[:n] else name for n, name in enumerate(headings)]
