"""The hyperlinks of a workbook's cells. Calamine gives those of XLSX, but neither formulas nor the links of ODS."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, pairwise
from typing import IO, Any, Self
from zipfile import ZipFile

from storage.limits import MB

# Only a literal address: where a formula builds one from other cells, those cells hold it.
_FORMULA = re.compile(r'(?:of:)?=?\s*HYPERLINK\(\s*"((?:[^"]|"")*)"\s*(?:[,;]\s*(?:"((?:[^"]|"")*)"\s*\))?|\))', re.I)
_REFERENCE = re.compile(r"([A-Z]{1,3})(\d{1,7})")
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_MAX_REPEATS = 100  # of a linked cell or row of ODS that are read; a few bytes can ask for millions


class LinkedText(str):
    """A cell's text, with the address that it links to."""

    target: str

    def __new__(cls, text: str, target: str) -> Self:
        cell = super().__new__(cls, text)
        cell.target = target
        return cell


Links = Iterator[tuple[int, int, LinkedText]]  # row and column count from 0; the text may be empty


def formula_link(formula: str) -> LinkedText | None:
    """The link that a HYPERLINK formula makes."""
    if not (found := _FORMULA.match(formula)):
        return None
    target, text = (part.replace('""', '"') for part in found.groups(""))
    return LinkedText(text or target, target)


def xlsx_formula_links(archive: ZipFile, sheet: str) -> Links:
    part = _sheet_part(archive, sheet)
    if part not in archive.namelist() or not _mentions(archive, part, b"hyperlink("):
        return
    with archive.open(part) as file:
        for row in _elements(file, "{*}row"):
            for formula in row.iterfind("{*}c/{*}f"):
                place = _REFERENCE.fullmatch(formula.getparent().get("r", ""))
                if place and (link := formula_link(formula.text or "")):
                    column = sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(place[1])))
                    yield int(place[2]) - 1, column - 1, link


def ods_links(archive: ZipFile, sheet: str) -> Links:
    if not _mentions(archive, "content.xml", b"hyperlink(", b"href="):
        return
    number = 0
    with archive.open("content.xml") as file:
        for row in _elements(file, f"{_TABLE}table-row"):
            if any(table.get(f"{_TABLE}name") == sheet for table in row.iterancestors(f"{_TABLE}table")):
                repeats = int(row.get(f"{_TABLE}number-rows-repeated", 1))
                for column, link in _ods_row_links(row):
                    yield from ((number + n, column, link) for n in range(min(repeats, _MAX_REPEATS)))
                number += repeats


def _ods_row_links(row: Any) -> Iterator[tuple[int, LinkedText]]:
    column = 0
    for cell in row.iterchildren("{*}table-cell", "{*}covered-table-cell"):
        link = formula_link(cell.get(f"{_TABLE}formula", ""))
        if targets := [a.get("{http://www.w3.org/1999/xlink}href", "") for a in cell.iterfind("{*}p//{*}a")]:
            link = LinkedText("", "\n".join(targets))
        if link is not None:
            yield column, link
        column += int(cell.get(f"{_TABLE}number-columns-repeated", 1))


def _sheet_part(archive: ZipFile, sheet: str) -> str:
    """The name of the sheet's XML file within the archive, or "" if the workbook is not laid out as Excel's are."""
    book, relations = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
    if not {book, relations} <= set(archive.namelist()):
        return ""
    with archive.open(book) as file:
        named = (found.items() for found in _elements(file, "{*}sheet") if found.get("name") == sheet)
        ids = [value for name, value in chain.from_iterable(named) if name.endswith("}id")]
    with archive.open(relations) as file:
        targets = [found.get("Target", "") for found in _elements(file, "{*}Relationship") if found.get("Id") in ids]
    return posixpath.normpath(posixpath.join("/xl", targets[0])).lstrip("/") if targets else ""


def _mentions(archive: ZipFile, part: str, *words: bytes) -> bool:
    """Most sheets have no link, and scanning one is far quicker than parsing it."""
    with archive.open(part) as file:
        blocks = chain([b""], map(bytes.lower, iter(partial(file.read, MB), b"")))
        return any(word in before[-len(word) :] + block for before, block in pairwise(blocks) for word in words)


def _elements(file: IO[bytes], tag: str) -> Iterator[Any]:
    """Each is dropped after use, so that memory does not grow with the sheet."""
    from lxml.etree import iterparse

    for _, element in iterparse(file, tag=tag, resolve_entities=False, recover=True):
        yield element
        element.clear()
        while element.getprevious() is not None:
            del element.getparent()[0]
