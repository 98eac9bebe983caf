"""Reads JSON Lines, one object a line, as a table whose columns are the objects' keys."""

import json
from collections.abc import Iterable
from pathlib import Path

from storage.errors import UserError
from storage.files.table_source import MemoryTable

EXTENSIONS = (".jsonl", ".ndjson")


def read_json_lines(path: Path, lines: Iterable[str]) -> MemoryTable:
    """An empty line or a comment is an empty row, so that rows have the numbers of their lines."""
    records = [_record(path, number, line) for number, line in enumerate(lines, 1)]
    header = list(dict.fromkeys(key for record in records for key in record))
    return MemoryTable(list(header), [[_cell(record.get(key)) for key in header] for record in records], path.name)


def _record(path: Path, number: int, line: str) -> dict[str, object]:
    line = line.strip().rstrip("\x1a")
    if not line or line.startswith(("#", "//", "```")):
        return {}
    if line.startswith("["):
        raise UserError(f"{path}, line {number}: this is a JSON array; JSON Lines has one object on each line")
    try:
        record = json.loads(line, strict=False, parse_constant=lambda _: None)  # Python writes NaN for no value
    except (ValueError, RecursionError) as error:
        problem = f"{error.msg} at column {error.colno}" if isinstance(error, json.JSONDecodeError) else "too large"
        raise UserError(f"{path}, line {number}: not JSON ({problem}); each line must hold one whole object") from None
    if not isinstance(record, dict):
        raise UserError(f'{path}, line {number}: each line must hold one object, such as {{"name": "Acme"}}')
    return record


def _cell(value: object) -> object:
    """A list of plain values is joined by commas. Other structures, true and false stay JSON."""
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return ", ".join(str(_cell(item)) for item in value if item is not None)
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict | bool) else value
