"""Values as safe text for terminals, spreadsheets and JSON."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence

Rows = Iterable[Sequence[object]]

_BIDI = r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"  # these reorder the text around them
_BIDI_CONTROLS = re.compile(f"[{_BIDI}]")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]+")
_CONTROLS_IN_LINES = re.compile(r"([\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n))+")
_UNESCAPED_IN_JSON = re.compile(rf"[\x7f-\x9f{_BIDI}]")
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def printable(text: str) -> str:
    """One line without control characters, so that crawled text cannot send escape sequences to the terminal."""
    return _CONTROLS.sub(" ", without_bidi(text))


def printable_lines(text: str) -> str:
    """Like `printable`, but line breaks and tabs are kept."""
    return _CONTROLS_IN_LINES.sub(" ", without_bidi(text))


def without_bidi(text: str) -> str:
    """Without bidirectional controls, one of which can show 120 as 021. Right-to-left scripts need none."""
    return text if text.isascii() else _BIDI_CONTROLS.sub("", text)


def printable_json(value: object) -> str:
    """Indented JSON with every control character escaped, so that nothing is lost."""
    return _escape_controls(json.dumps(value, ensure_ascii=False, indent=1))


def _escape_controls(encoded: str) -> str:
    return _UNESCAPED_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", encoded)


def escape_formula(value: object) -> object:
    """A CSV cell that no spreadsheet will run as a formula."""
    if isinstance(value, bytes):
        return value.hex()
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def pluralize(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def unique_names(columns: Sequence[str]) -> list[str]:
    """A duplicate column name gets its position as a suffix."""
    return [name if name not in columns[:n] else f"{name}_{n + 1}" for n, name in enumerate(columns)]


def as_json(columns: Sequence[str], rows: Rows) -> Iterator[str]:
    """A JSON object for each row."""
    encode = json.JSONEncoder(ensure_ascii=False, default=escape_formula).encode
    names = unique_names(columns)
    return (_escape_controls(encode(dict(zip(names, row, strict=True)))) for row in rows)
