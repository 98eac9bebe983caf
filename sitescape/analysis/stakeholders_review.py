"""The review loop: the least certain rows go out as a sheet, and a person's corrections come back."""

import sqlite3
from pathlib import Path

from pipelines.tables import Column, read_table, skip_row
from sitescape.analysis.stakeholders_files import AUTOMATIC, Sites, read_types
from sitescape.exports.sheets import write_sheet
from storage import runs, stakeholders, store
from storage.errors import UserError

SHEET = ("company", "site", "type", "correction", "confidence", "quote", "url", "cues")


def export_review(path: store.StorePath, out: str | Path, rows: int = 100) -> int:
    """Write the least certain rows with an empty column `correction`, and return their number."""
    out = Path(out)
    with store.reading(path) as db:
        if not (found := list(stakeholders.least_certain(db, rows))):
            raise UserError("there is nothing to review; type some stakeholders with `sitescape stakeholders COMPANY`")
        if _holds_unread_work(db, out):
            raise UserError(f"{out} holds corrections that are not in the store; read them with --corrections first")
    return write_sheet(out, SHEET, found)


def import_corrections(path: store.StorePath, file: str | Path) -> int:
    """Apply a sheet's corrections, now and in every later run, and return their number."""
    file = Path(file)
    with store.writing(path, create=False) as db, runs.recording(db, "stakeholders review", {"corrections": file}):
        sheet, stored = list(read_types(file, Sites(db), review=True)), stakeholders.typed(db)
        rows = [row for row in sheet if row.type]
        if not rows:
            raise UserError(f"{file} holds no correction; write the right type in its column 'correction'")
        present = {*stored, *((company, site) for company, site, _ in stakeholders.corrections(db))}
        types: dict[stakeholders.PairKey, str | None] = {}
        for row, pair, type_ in rows:
            if pair in present:
                types[pair] = None if type_ == AUTOMATIC else type_
            else:
                skip_row(file, row, f"{pair[1]} is not among the stakeholders of {pair[0]}")
        for row, pair, type_ in sheet:
            if not type_ and pair in stored and row.others.get("type", stored[pair]).lower() != stored[pair]:
                skip_row(file, row, "its type is not the store's, but only the column 'correction' is read")
        stakeholders.correct(db, types)
    return len(types)


def _holds_unread_work(db: sqlite3.Connection, file: Path) -> bool:
    try:
        read_table(file, [Column("correction")])
    except UserError:  # no file, or no review sheet
        return False
    corrected = {(company, site): type_ for company, site, type_ in stakeholders.corrections(db)}
    rows = read_types(file, Sites(db), review=True)
    return any(type_ not in ("", corrected.get(pair, AUTOMATIC)) for _, pair, type_ in rows)
