"""Reviewing many sites at once: export them as a spreadsheet, and import the decisions."""

import os
from collections.abc import Callable
from pathlib import Path

from crawler.review.decisions import SiteReviewer, list_sites, read_tags, reviewing
from mining.companies.update import update_before_reading
from storage import store
from storage.crawl import review
from storage.crawl.review import ACCEPTED, REJECTED, Site, SiteRow
from storage.errors import UserError
from storage.files.output import file_extension
from storage.files.sheets import SheetOptions, write_sheet
from storage.files.table_source import Table, TableSource, table_source
from storage.files.tables import Column, Row, comparison_key, read_table, skip_row
from storage.files.user_columns import user_columns
from storage.reports import companies
from storage.store import DEFAULT_PATH, StorePath

_SITE = Column("site", ("domain", "website", "url"))
_DECISIONS = (
    Column("review", ("decision", "verdict"), required=False),
    Column("tags", ("tag",), required=False),
    Column("merge_into", ("merge",), required=False),
    Column("split", required=False),
)
_REVIEWS: dict[str, str | None] = {
    **dict.fromkeys(("accepted", "accept", "yes", "y", "keep", "true", "1"), ACCEPTED),
    **dict.fromkeys(("rejected", "reject", "no", "n", "drop", "false", "0"), REJECTED),
    **dict.fromkeys(("undecided", "reset"), None),
}
_NO_TAGS = "none"
_OPTIONS = SheetOptions("Review", ("site", "url"), {"review": (ACCEPTED, REJECTED, "undecided")}, frozen_columns=1)


def export_sheet(
    file: str | os.PathLike[str], db: StorePath = DEFAULT_PATH, *, unfetched: bool = False, limit: int | None = None
) -> int:
    """Write the sites to a CSV or XLSX file with columns to fill in. Returns the number of sites.

    An existing file is not overwritten if its decisions differ from the store's.

    >>> sitescape.review_export("top-sites.csv", limit=5)
    5
    """
    out = Path(file)
    file_extension(out, (".csv", ".xlsx"))
    if not (listed := list_sites(db, unfetched=unfetched, limit=limit)):
        raise UserError("there are no sites to review; start with `sitescape crawl SEEDS`")
    if out.exists() and _has_unapplied_decisions(out, db):
        raise UserError(f"{out} differs from the store; `review import` it first, or delete it, or name another file")
    update_before_reading(db)
    with store.reading(db) as connection:
        by_site = companies.by_site(connection)
    known = [by_site.get(site.site, {}) for site in listed]
    columns = [_SITE.name, *(column.name for column in _DECISIONS), "name", "cluster", *SiteRow._fields[3:]]
    own = user_columns((company.get("attributes") for company in known), columns)
    rows = (
        (*site[:3], None, None, company.get("name"), company.get("cluster"), *site[3:], *cells)
        for site, company, *cells in zip(listed, known, *own.values(), strict=True)
    )
    return write_sheet(out, [*columns, *own], rows, _OPTIONS)


def import_sheet(file: Table, db: StorePath = DEFAULT_PATH) -> int:
    """Apply the decisions in a file, a list of dicts or a DataFrame. Returns the number of changes.

    The columns are `site` and any of `review`, `tags`, `merge_into` and `split`. An empty cell changes nothing. A row
    that cannot be used is logged and skipped.

    >>> sitescape.review_import([{"site": "voltnook.example", "tags": "storage, b2c"}])
    1
    """
    table = table_source(file)
    if not (rows := _rows(table)):
        raise UserError(f"{table} holds no decisions; fill in the column review, tags, merge_into or split")
    with reviewing(db, "import", ["of a sheet"]) as reviewer:
        sheet, changes = _Sheet(reviewer), 0
        # Split first, since a row may name a site that another splits off; merge last, which carries decisions over.
        for step in (sheet.split, sheet.decide, sheet.merge):
            done = [(row, _try_row(step, row, table)) for row in rows]
            rows = [row for row, count in done if count is not None]
            changes += sum(count or 0 for _, count in done)
    return changes


class _Sheet:
    """Each step returns the number of changes that it made for a row."""

    def __init__(self, reviewer: SiteReviewer) -> None:
        self._reviewer = reviewer
        self._decided: dict[int, tuple[str | None, int]] = {}
        self._tagged: set[int] = set()

    def split(self, row: Row) -> int:
        prefixes = _new_splits(self._reviewer, row)
        for prefix in prefixes:
            self._reviewer.split(prefix)
        return len(prefixes)

    def decide(self, row: Row) -> int:
        reviewer = self._reviewer
        site = reviewer.site(row["site"])
        decision, tags = _requested(row, site)
        if site.name != reviewer.name_of(row["site"]):
            if row["merge_into"] or (decision == site.review and tags <= site.tags):
                return 0
            raise UserError(f"{row['site']} has been merged into {site.name}; decide on that site")
        if row["review"]:
            first, number = self._decided.setdefault(site.id, (decision, row.number))
            if first != decision:
                raise UserError(f"row {number} has a different review for {site.name}")
        if row["tags"]:
            tags |= site.tags if site.id in self._tagged else frozenset()
            self._tagged.add(site.id)
        if decision != site.review:
            reviewer.decide_site(site, decision)
        review.set_tags(reviewer.db, site.id, tags)
        return (decision != site.review) + (tags != site.tags)

    def merge(self, row: Row) -> int:
        if merging := _merges(self._reviewer, row):
            self._reviewer.merge(row["merge_into"], row["site"])
        return merging


def _rows(file: TableSource) -> list[Row]:
    rows = read_table(file, [_SITE, *_DECISIONS])
    return [row for row in rows if any(row[column.name] for column in _DECISIONS)]


def _try_row(step: Callable[[Row], int], row: Row, file: TableSource) -> int | None:
    try:
        return step(row)
    except UserError as error:
        skip_row(file, row, str(error))
        return None


def _requested(row: Row, site: Site) -> tuple[str | None, frozenset[str]]:
    """The review and tags that a row gives a site."""
    word, tags = comparison_key(row["review"]), row["tags"].removeprefix("'")  # export's guard against formulas
    if word and word not in _REVIEWS:
        raise UserError(f"{row['review'][:40]!r} is not a review; write accepted, rejected or undecided")
    given = frozenset() if tags.lower() == _NO_TAGS else read_tags(tags)
    return _REVIEWS.get(word, site.review), given if tags else site.tags


def _new_splits(reviewer: SiteReviewer, row: Row) -> list[str]:
    """A prefix that starts with a slash is a path of the row's own site."""
    prefixes = (row["site"].rstrip("/") + part if part[0] == "/" else part for part in sorted(read_tags(row["split"])))
    return [prefix for prefix in prefixes if not reviewer.is_separate_site(prefix)]


def _merges(reviewer: SiteReviewer, row: Row) -> bool:
    if not row["merge_into"]:
        return False
    site, other = (review.find(reviewer.db, reviewer.name_of(row[name])) for name in ("merge_into", "site"))
    return site is None or site != other


def _has_unapplied_decisions(file: Path, db: StorePath) -> bool:
    """Whether the file holds decisions that overwriting it would lose."""
    with store.reading(db) as connection:
        reviewer = SiteReviewer(connection)
        try:
            for row in _rows(file) if file.stat().st_size else ():
                site = review.find(connection, reviewer.name_of(row["site"]))
                if not site or _new_splits(reviewer, row) or _merges(reviewer, row):
                    return True
                if not row["merge_into"] and _requested(row, site) != (site.review, site.tags):
                    return True
        except UserError:
            return True
    return False
