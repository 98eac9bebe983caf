"""Reading the backlink exports of Ahrefs, Semrush, Majestic, Moz and Search Console."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from pipelines.backlinks import Naming
from pipelines.tables import Column, Row, read_table, skip_row
from pipelines.urls import from_typed
from storage.backlinks import Report
from storage.errors import UserError

SELF, LOST, UNUSABLE = "self links", "marked as lost", "without a web address"

_PAGE_HEADINGS = (
    *("referring page", "source url", "linking page", "linking url", "referring url", "source page", "url from"),
    *("from url", "backlink", "url", "site", "referring domain", "root domain", "source", "domain"),
)
_TARGET_HEADINGS = ("target page", "target site", "link url", "url to", "to url", "destination url", "target")
_LOST = Column("lost", ("lost link", "is lost", "flag deleted"), required=False)
_IS_LOST = re.compile(r"true|yes|wahr|vrai|verdadero|1(\.0)?|.*\d\W+\d.*", re.IGNORECASE)  # a flag, or a date
_LISTED_ROWS = 20  # unusable rows that are named one by one


class Export:
    """Rows stream through `reports`, and `dropped` then counts those left out, by reason."""

    def __init__(self, path: Path, target: str | None, url_column: str | None, target_column: str | None) -> None:
        self.path, self._target, self.dropped = path, target, Counter[str]()
        page = Column("referring page url", _PAGE_HEADINGS, recognises=from_typed)
        self._page = Column(url_column) if url_column else page
        self._aim = Column(target_column) if target_column else Column("target url", _TARGET_HEADINGS, required=False)
        rows = read_table(path, [self._page, self._aim, _LOST])
        if not (first := next(rows, None)):
            raise UserError(f"{path} holds no backlinks")
        self._rows = chain([first], rows)

    def reports(self, naming: Naming) -> Iterator[Report]:
        usual, aimed = naming.named_site(self._target) if self._target else None, False
        page, aim = self._page.name, self._aim.name
        for row in self._rows:
            values = row.values
            target = (naming.site(values[aim]) if values[aim] else usual) or ""
            aimed = aimed or bool(target)
            if not (report := naming.report(target, values[page])):
                self._skip(row, f"{values[page][:80]!r} is not a web address")
            elif not target:
                if not aimed and self.dropped[UNUSABLE] >= _LISTED_ROWS:
                    break
                self._skip(row, f"its target, {values[aim][:80]!r}, is not a web address", quietly=not values[aim])
            elif report.site == target:
                self.dropped[SELF] += 1
            elif values["lost"] and _IS_LOST.fullmatch(values["lost"]):
                self.dropped[LOST] += 1
            else:
                yield report
        if not aimed:
            advice = "name the site with --target, or the column with --target-column"
            raise UserError(f"{self.path} does not say which site its pages link to; {advice}")

    def _skip(self, row: Row, problem: str, *, quietly: bool = False) -> None:
        self.dropped[UNUSABLE] += 1
        if self.dropped[UNUSABLE] <= _LISTED_ROWS and not quietly:
            skip_row(self.path, row, problem)
