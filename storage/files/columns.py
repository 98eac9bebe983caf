"""Describes the columns that a command looks for in a table."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from storage.files.hyperlinks import LinkedText, formula_link


@dataclass(frozen=True)
class Column:
    """A column that a command looks for. Headings match whatever their case, spaces and punctuation."""

    name: str
    aliases: Sequence[str] = ()  # in order of preference
    required: bool = True
    # Recognises this column's values, so that it can be found under any heading, or none, or in a cell's hyperlink.
    recognises: Callable[[str], object] | None = None
    pattern: str | None = None  # finds other headings, as lower-case words, if the table has no listed one
    has_fallbacks: bool = False  # an empty cell is filled from the table's other columns that have a listed heading
    is_website: bool = False  # of companies: a column whose addresses all share a host points into a directory
    option: str | None = None  # with which the user chooses among several candidates
    chosen: str | None = None  # the heading that the user gave with that option

    def under(self, heading: str | None) -> Self:
        """This column under the heading that the user chose, if any, and under no other."""
        if heading is None:
            return self
        return replace(self, chosen=heading, required=True, pattern=None, is_website=False)

    @property
    def headings(self) -> Sequence[str]:
        return (self.name, *self.aliases) if self.chosen is None else (self.chosen,)

    def value_of(self, cell: str) -> str:
        """What the cell shows, unless only its hyperlink is recognised. A CSV file may hold the link's formula."""
        if not self.recognises:
            return cell
        link = cell if isinstance(cell, LinkedText) else formula_link(cell) if cell.startswith("=") else None
        if link is None or not self.recognises(link.target):
            return cell
        return str(link) if self.recognises(link) and not link.endswith(("…", "...")) else link.target

    def holds(self, cell: str) -> bool:
        return bool(self.recognises and self.recognises(self.value_of(cell)))


def heading_key(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.casefold())
