"""Reads the sheets of a workbook in memory proportional to the size of the file."""

import subprocess
import zipfile
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from storage import limits, processes
from storage.errors import UserError
from storage.files.html_tables import is_html, read_html_tables
from storage.files.hyperlinks import LinkedText, Links, ods_links, xlsx_formula_links
from storage.system import system

_MARGIN = 30  # columns on each side of the area in use that are searched for formulas without results

# Calamine allocates the whole rectangle around a sheet's cells, in every format, and aborts the process if it cannot.
# So a child process with a memory limit loads the sheets first, and prints a line for each that fits.
_TRIAL_LOAD = """
from python_calamine import CalamineWorkbook
from storage.system import system
system.limit_memory(int(sys.argv[2]))
workbook = CalamineWorkbook.from_path(sys.argv[1])
for name in workbook.sheet_names:
    workbook.get_sheet_by_name(name, load_merged_cells=False)
    print(flush=True)
"""


def read_sheets(path: Path) -> Iterator[Iterator[tuple[int, Sequence[object]]]]:
    """For each sheet, the number and values of each row that has any, from the first column in use."""
    from python_calamine import CalamineError, CalamineWorkbook

    if is_html(path):
        yield from read_html_tables(path)
        return
    try:
        memory = limits.SHEET_MEMORY_BYTES + limits.SHEET_MEMORY_FACTOR * _unpacked_size(path)
        too_large = _first_oversized_sheet(path.resolve(), path.stat().st_mtime_ns, memory)
        advice = "has cells too far apart to be read; delete the stray cells, or save it as CSV"
        if too_large == 0:  # some formats load every sheet on opening
            raise UserError(f"{path} {advice}")
        workbook = CalamineWorkbook.from_path(path)
        for index, name in enumerate(workbook.sheet_names):
            if index == too_large:
                raise UserError(f"{path}, sheet {name!r}, {advice}")
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False, load_hyperlinks=_is_xlsx(path))
            yield _rows(sheet, list(_links(path, sheet)))
    except (CalamineError, zipfile.BadZipFile) as error:
        raise UserError(f"{path} cannot be read as a workbook: {error}") from None


def _is_xlsx(path: Path) -> bool:
    return path.suffix.lower() in (".xlsx", ".xlsm")


def _links(path: Path, sheet: Any) -> Links:
    if _is_xlsx(path):
        for link in sheet.hyperlinks:
            (row, column), _ = link.range
            if link.target:
                yield row, column, LinkedText("", link.target)
    if _is_xlsx(path) or path.suffix.lower() == ".ods":
        with zipfile.ZipFile(path) as archive:
            yield from (xlsx_formula_links if _is_xlsx(path) else ods_links)(archive, sheet.name)


def _rows(sheet: Any, links: list[tuple[int, int, LinkedText]]) -> Iterator[tuple[int, Sequence[object]]]:
    """A formula that was saved without its result has a cell with 0, or none, even outside the area in use."""
    top, left = sheet.start or (0, 0)
    values = enumerate(sheet.to_python(skip_empty_area=True), top)
    rows: dict[int, list[object]] = {number: row for number, row in values if row.count("") < len(row)}
    margin = min(max([0, *(left - column for _, column, link in links if link)]), _MARGIN)
    for row in rows.values() if margin else ():
        row[:0] = [""] * margin
    for number, column, link in links:
        position = column - left + margin
        if 0 <= position < margin + sheet.width + _MARGIN:
            row = rows.setdefault(number, [])
            row += [""] * (position + 1 - len(row))
            if text := (shown if isinstance(shown := row[position], str) else "") or link:
                row[position] = LinkedText(text, link.target)
    return ((number + 1, rows[number]) for number in sorted(rows))


def _unpacked_size(path: Path) -> int:
    if not zipfile.is_zipfile(path):
        return path.stat().st_size
    with zipfile.ZipFile(path) as archive:
        size = sum(part.file_size for part in archive.infolist())
    if size > limits.WORKBOOK_BYTES:
        raise UserError(f"{path} unpacks to over {limits.WORKBOOK_BYTES // limits.MB} MB; save it as CSV")
    return size


@lru_cache(maxsize=8)
def _first_oversized_sheet(path: Path, _modified: int, memory: int) -> int | None:
    """Cached, since finding a table's header may open the workbook several times."""
    command = processes.python_command(_TRIAL_LOAD, str(path), str(memory))
    trial = subprocess.run(command, capture_output=True, check=False)
    aborted = system.cause_of_death(trial.returncode, trial.stderr.decode(errors="replace"))
    return trial.stdout.count(b"\n") if aborted else None
