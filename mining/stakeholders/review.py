"""Exports the least confident rows as a review sheet, and imports the corrections."""

import sqlite3
from pathlib import Path

from mining.stakeholders.dataset import Dataset
from mining.stakeholders.input_files import AUTOMATIC, NONE, SiteLookup, read_lexicon, read_types
from mining.stakeholders.lexicon import TYPES
from storage import runs, store
from storage.errors import UserError
from storage.files.output import check_writable, file_extension
from storage.files.sheets import write_sheet
from storage.files.table_source import Table, table_source
from storage.files.tables import Column, read_table, skip_row
from storage.miners import stakeholders

SHEET = ("company", "name", "site", "type", "correction", "confidence", "quote", "url", "cues")


def export_review(path: store.StorePath, out: str | Path, rows: int = 100) -> int:
    """Write the least certain rows with an empty column `correction`, and return their number."""
    out = Path(out)
    check_sheet(out)
    with store.reading(path) as db:
        if not (found := list(stakeholders.least_certain(db, rows))):
            raise UserError("there is nothing to review; first run `sitescape stakeholders COMPANY`")
        if _is_nonempty(out) and _has_unimported_corrections(db, out):
            raise UserError(f"{out} holds corrections that are not in the store; read them with --corrections first")
    return write_sheet(out, SHEET, found)


def check_sheet(out: Path) -> None:
    """Require a format that can be read back. Only an earlier review sheet may be overwritten, never a label file."""
    file_extension(out, (".csv", ".xlsx"))
    check_writable(out)
    if _is_nonempty(out):
        try:
            read_table(out, [Column("correction")])
        except UserError:
            raise UserError(f"{out} is not a review sheet, and would be replaced; name another file") from None


def import_corrections(path: store.StorePath, table: Table) -> int:
    """Apply a sheet's corrections, now and in every later run, and return their number."""
    file = table_source(table)
    with store.writing(path, create=False) as db, runs.recording(db, "stakeholders review", {"corrections": file}):
        sheet, stored = list(read_types(file, SiteLookup(db), review=True)), stakeholders.stored_types(db)
        rows = [row for row in sheet if row.type]
        if not rows:
            raise UserError(f"{file} holds no correction; write the right type in its column 'correction'")
        present = {*stored, *((company, site) for company, site, _ in stakeholders.corrections(db))}
        types: dict[stakeholders.PairKey, str | None] = {}
        for row, pair, type_ in rows:
            if pair in present:
                types[pair] = None if type_ == AUTOMATIC else type_
            else:
                skip_row(
                    file, row, f"{row['site'] or row['name'] or pair[1]} is not among the stakeholders of {pair[0]}"
                )
        for row, pair, type_ in sheet:
            if not type_ and pair in stored and row.others.get("type", stored[pair]).lower() != stored[pair]:
                skip_row(file, row, "its type differs from the stored one, but only the column 'correction' is read")
        _apply(db, types)
    return len(types)


def correct_one(db: sqlite3.Connection, pair: stakeholders.PairKey, type_: str) -> str:
    """Apply one correction, written as in a sheet. Returns the correction that would undo it."""
    if type_ not in (*TYPES, NONE, AUTOMATIC):
        raise UserError(f"{type_[:80]!r} is none of {', '.join(TYPES)}")
    previous = _corrections(db).get(pair, AUTOMATIC)
    _apply(db, {pair: None if type_ == AUTOMATIC else type_})
    return previous


def _corrections(db: sqlite3.Connection) -> dict[stakeholders.PairKey, str]:
    return {(company, site): type_ for company, site, type_ in stakeholders.corrections(db)}


def _apply(db: sqlite3.Connection, types: dict[stakeholders.PairKey, str | None]) -> None:
    with store.transaction(db):
        stakeholders.correct(db, types)
        _classify_again(db, stakeholders.without_automatic_type(db))


def _classify_again(db: sqlite3.Connection, pairs: set[stakeholders.PairKey]) -> None:
    if pairs:
        dataset = Dataset(db, SiteLookup(db), read_lexicon([]), {company: [] for company, _ in pairs}, None)
        stakeholders.set_automatic_type(db, [row for row, _ in dataset.predict(None) if row.key in pairs])


def _is_nonempty(file: Path) -> bool:
    return file.exists() and file.stat().st_size > 0


def _has_unimported_corrections(db: sqlite3.Connection, file: Path) -> bool:
    corrected = _corrections(db)
    rows = read_types(file, SiteLookup(db), review=True)
    return any(type_ not in ("", corrected.get(pair, AUTOMATIC)) for _, pair, type_ in rows)
