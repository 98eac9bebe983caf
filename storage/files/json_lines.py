"""Reads JSON Lines, or one JSON array, as a table whose columns are the objects' keys."""

import json
from pathlib import Path
from typing import Any

from storage.errors import UserError
from storage.files.table_source import MemoryTable

EXTENSIONS = (".jsonl", ".ndjson")


def read_json(path: Path, lines: list[str]) -> MemoryTable:
    """An empty line or a comment is an empty row, so that rows have the numbers of their lines."""
    lines = [line.strip().rstrip("\x1a") for line in lines]
    lines = ["" if line.startswith(("#", "//", "```")) else line for line in lines]
    if next(filter(None, lines), "").startswith("["):
        items, unit = _parsed(path, 1, "\n".join(lines)), "item"
    else:
        items, unit = [_parsed(path, number, line) if line else {} for number, line in enumerate(lines, 1)], "line"
    if any(items) and all(isinstance(item, str) for item in items if item):
        return MemoryTable(None, [[item or None] for item in items], path.name)
    for number, item in enumerate(items, 1):
        if not isinstance(item, dict):
            raise UserError(f'{path}, {unit} {number}: each {unit} must hold one object, such as {{"name": "Acme"}}')
    header = list(dict.fromkeys(key for item in items for key in item))
    return MemoryTable(header, [[_cell(item.get(key)) for key in header] for item in items], path.name)


def _parsed(path: Path, first_line: int, text: str) -> Any:
    try:
        return json.loads(text, strict=False, parse_constant=lambda _: None)  # Python writes NaN for no value
    except json.JSONDecodeError as error:
        line, problem = first_line + error.lineno - 1, f"{error.msg} at column {error.colno}"
    except (ValueError, RecursionError):
        line, problem = first_line, "too large"
    raise UserError(f"{path}, line {line}: not JSON ({problem}); give one whole object a line, or one array of objects")


def _cell(value: object) -> object:
    """A list of plain values is joined by commas. Other structures, true and false stay JSON."""
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return ", ".join(str(_cell(item)) for item in value if item is not None)
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict | bool) else value
