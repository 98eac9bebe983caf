"""Renders data, styles and scripts as one HTML page, whose Content-Security-Policy blocks everything else."""

import base64
import hashlib
import html
import json
import posixpath
import re
import sqlite3
from collections.abc import Iterable
from graphlib import TopologicalSorter
from importlib.resources import files
from string import Template
from typing import TypeVar

from storage import demo
from storage.formatting import without_bidi
from storage.reports.graphs import Record

T = TypeVar("T")

_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))
_IMPORT = re.compile(r'^import [^;]+ from "(.+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def default_title(db: sqlite3.Connection) -> str:
    return demo.title(db) or "Market landscape"


def render(data: Record, extension: str | None = None) -> str:
    """`extension` is a package whose assets/main.js and assets/style.css are added.

    Such a page may call its server, and fetches `as_json(data)` from it.
    """
    *modules, main = _modules(__package__)
    style = _asset("layout.css") + _asset("components.css")
    if extension:
        modules += ["{", *_modules(extension), "}"]  # a block, so that its names cannot clash with the explorer's
        style += _asset("style.css", extension)
    script = "\n".join([*modules, main])
    return Template(_asset("page.html")).substitute(
        title=html.escape(without_bidi(data["title"])),
        hash=f"'{_hash(script)}'",
        connect="'self'" if extension else "'none'",
        style=style,
        data="" if extension else as_json(data),
        script=script,
    )


def size(data: object) -> int:
    """The number of bytes that `data` adds to the page."""
    return len(as_json(data).encode(errors="replace"))


def take_within_size(items: Iterable[T], byte_budget: int) -> list[T]:
    """The longest prefix of `items` that fits in `byte_budget`."""
    kept = []
    for item in items:
        byte_budget -= size(item) + 1
        if byte_budget < 0:
            break
        kept.append(item)
    return kept


def truncate(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    head = text[: length - 1]
    return (head.rpartition(" ")[0] if " " in head[-20:] else head) + "…"


def as_json(data: object) -> str:
    # Without "<", no text can end the script element that holds it.
    return without_bidi(_ENCODER.encode(data)).replace("<", "\\u003c")


def _modules(package: str) -> list[str]:
    """A package's ES modules in dependency order, ready to be concatenated. Their top-level names must be unique."""
    imports: dict[str, list[str]] = {}
    pending = ["main.js"]
    while pending:
        if (name := pending.pop()) not in imports:
            found = _IMPORT.findall(_asset(name, package))
            paths = [posixpath.normpath(posixpath.join(posixpath.dirname(name), path)) for path in found]
            imports[name] = [path for path in paths if not path.startswith("../")]  # not another package's
            pending += imports[name]
    return [
        _EXPORT.sub("", _IMPORT.sub("", _asset(name, package))) for name in TopologicalSorter(imports).static_order()
    ]


def _asset(name: str, package: str = __package__) -> str:
    return files(package).joinpath("assets", name).read_text(encoding="utf-8")


def _hash(script: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
