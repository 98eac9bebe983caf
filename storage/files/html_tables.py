"""Reads a web page's tables as sheets. Salesforce and other web applications export such a page as an .xls file."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from storage import limits
from storage.errors import UserError
from storage.files.hyperlinks import LinkedText


def is_html(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(100_000).removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    return start.startswith(b"<") and b"<table" in start and b"<workbook" not in start


def read_html_tables(path: Path) -> Iterator[Iterator[tuple[int, Sequence[object]]]]:
    from bs4.dammit import UnicodeDammit
    from lxml.html import HTMLParser, document_fromstring

    if path.stat().st_size > limits.HTML_TABLE_BYTES:
        raise UserError(f"{path} is a web page of over {limits.HTML_TABLE_BYTES // limits.MB} MB; export it as CSV")
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8"], is_html=True).unicode_markup or ""
    page = document_fromstring(text.encode(), HTMLParser(encoding="utf-8"))
    for line_break in page.iter("br"):
        line_break.tail = f"\n{line_break.tail or ''}"
    for table in page.iter("table"):
        rows = table.xpath("tr | thead/tr | tbody/tr")
        yield enumerate(([_cell(cell) for cell in row.iterchildren("td", "th")] for row in rows), 1)


def _cell(cell: Any) -> str:
    text, targets = str(cell.text_content()), cell.xpath(".//a/@href")
    return LinkedText(text, "\n".join(targets)) if targets else text
