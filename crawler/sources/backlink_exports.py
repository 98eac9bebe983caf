"""Reading the backlink exports of Ahrefs, Semrush, Majestic, Moz and Search Console."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from storage.errors import UserError
from storage.files.table_source import Table, table_source
from storage.files.tables import Column, Row, read_table, skip_row
from storage.sources.backlinks import ReportedLink
from storage.sources.site_resolver import SiteResolver
from storage.web.urls import from_typed

SELF, LOST, SPAM, UNUSABLE = "self links", "marked as lost", "marked as spam", "without a web address"

_PAGE_HEADINGS = (
    *("referring page", "source url", "linking page", "linking url", "referring url", "source page", "url from"),
    *("from url", "backlink", "url", "site", "referring domain", "root domain", "source", "domain"),
)
_TARGET_HEADINGS = ("target page", "target site", "link url", "url to", "to url", "destination url", "target")
_PAGE = Column("referring page url", _PAGE_HEADINGS, recognises=from_typed, option="--url-column")
_TARGET = Column("target url", _TARGET_HEADINGS, required=False, recognises=from_typed, option="--target-column")
_LOST = Column("lost", ("lost link", "is lost", "date lost", "lost date", "flag deleted"), required=False)
_SPAM = Column("is spam", required=False)
# True, as spreadsheets of several languages save it; or 1, or a date in any form. Moz writes "--" for no date.
_IS_SET = re.compile(r"true|yes|wahr|vrai|verdadero|verdadeiro|vero|waar|sant|prawda|истина|.*[1-9].*", re.IGNORECASE)
_SAMPLE_ROWS = 1000  # rows sampled to validate the choice of columns
_MAX_WARNINGS = 20  # unusable rows that are reported individually


class BacklinkExport:
    """A backlink export. `reports` streams its rows, after which `dropped` counts the skipped ones by reason."""

    def __init__(self, table: Table, target: str | None, url_column: str | None, target_column: str | None) -> None:
        source = table_source(table)
        self._table, self._default_target, self.dropped = source, target, Counter[str]()
        rows = read_table(source, [_PAGE.under(url_column or None), _TARGET.under(target_column or None), _LOST, _SPAM])
        sample = list(islice(rows, _SAMPLE_ROWS))
        if not any(from_typed(row[_PAGE.name]) for row in sample):
            advice = "; name their column with --url-column" if sample else ""
            raise UserError(f"{source} holds no linking pages{advice}")
        if not target and not any(from_typed(row[_TARGET.name]) for row in sample):
            advice = "name the site with --target, or the column with --target-column"
            raise UserError(f"{source} does not say which site its pages link to; {advice}")
        self._rows = chain(sample, rows)

    def reports(self, resolver: SiteResolver) -> Iterator[ReportedLink]:
        default_target = resolver.require_site(self._default_target) if self._default_target else None
        for row in self._rows:
            page, target_url = row[_PAGE.name], row[_TARGET.name]
            if not (target := resolver.site(target_url) if target_url else default_target):
                self._skip(row, f"its target, {target_url[:80]!r}, is not a web address")
            elif not (report := resolver.report(target, page)):
                self._skip(row, f"{page[:80]!r} is not a web address")
            elif report.site == target:
                self.dropped[SELF] += 1
            elif _IS_SET.fullmatch(row[_LOST.name]):
                self.dropped[LOST] += 1
            elif _IS_SET.fullmatch(row[_SPAM.name]):
                self.dropped[SPAM] += 1
            else:
                yield report

    def _skip(self, row: Row, problem: str) -> None:
        self.dropped[UNUSABLE] += 1
        if self.dropped[UNUSABLE] <= _MAX_WARNINGS:
            skip_row(self._table, row, problem)
