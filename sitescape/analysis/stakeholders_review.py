"""The review loop: the least certain rows go out as a sheet, and a person's corrections come back."""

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
        corrected = {(company, site): type_ for company, site, type_ in stakeholders.corrections(db)}
        if _is_sheet(out) and any(
            corrected.get(pair, AUTOMATIC) != type_ for _, pair, type_ in read_types(out, Sites(db), review=True)
        ):
            raise UserError(f"{out} holds corrections that are not in the store; read them with --corrections first")
    return write_sheet(out, SHEET, found)


def import_corrections(path: store.StorePath, file: str | Path) -> int:
    """Apply a sheet's corrections, now and in every later run, and return their number."""
    file = Path(file)
    with store.writing(path, create=False) as db, runs.recording(db, "stakeholders review", {"corrections": file}):
        rows = list(read_types(file, Sites(db), review=True))
        if not rows:
            raise UserError(f"{file} holds no correction; write the right type in its column 'correction'")
        present = {*stakeholders.typed(db), *((company, site) for company, site, _ in stakeholders.corrections(db))}
        types: dict[stakeholders.PairKey, str | None] = {}
        for row, pair, type_ in rows:
            if pair in present:
                types[pair] = None if type_ == AUTOMATIC else type_
            else:
                skip_row(file, row, f"{pair[1]} is not among the stakeholders of {pair[0]}")
        stakeholders.correct(db, types)
    return len(types)


def _is_sheet(file: Path) -> bool:
    try:
        return any(read_table(file, [Column("correction")]))
    except UserError:
        return False
