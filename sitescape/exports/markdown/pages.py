"""The stored pages as Markdown documents, and as a folder of files."""

import hashlib
import json
import re
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from mining.text.html_tree import as_utf8
from pipelines.extraction.media import Kind, kind_of
from sitescape.exports.markdown.convert import from_html, from_text
from storage.files.output import atomic_folder
from storage.formatting import printable
from storage.reports import documents

_MAX_NAME_LENGTH = 60  # with the site's folder, well within the 260 characters of a Windows path
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)")  # names that Windows reserves


class MarkdownPage(NamedTuple):
    url: str
    site: str
    title: str
    language: str | None
    fetched_at: str
    markdown: str

    @property
    def document(self) -> str:
        """The Markdown, after the other fields as YAML front matter."""
        fields = (f"{name}: {_yaml(value)}\n" for name, value in zip(self._fields[:-1], self, strict=False) if value)
        return f"---\n{''.join(fields)}---\n\n{self.markdown}\n"


def read_pages(db: sqlite3.Connection, url_ids: Iterable[int]) -> Iterator[MarkdownPage]:
    for page in documents.read(db, url_ids):
        yield MarkdownPage(page.url, page.site, page.title, page.language, page.fetched_at, _markdown(page))


def write_folder(pages: Iterable[MarkdownPage], out: Path) -> int:
    count = 0
    with atomic_folder(out) as folder:
        for page in pages:
            path = folder / file_name(page.site, page.url)
            path.parent.mkdir(exist_ok=True)
            path.write_text(page.document, encoding="utf-8", newline="\n")
            count += 1
    return count


def file_name(site: str, url: str) -> Path:
    """SITE/PATH-HASH.md, valid on every file system. The hash of the URL makes it unique and stable."""
    digest = hashlib.sha256(url.encode()).hexdigest()[:12]
    return Path(_slug(site), f"{_slug(url.split('/', 3)[-1])}-{digest}.md")


def _slug(text: str) -> str:
    slug = re.sub(r"[^a-z0-9.]+", "-", text.lower())[:_MAX_NAME_LENGTH].strip(".-") or "index"
    return f"_{slug}" if _DEVICE.match(slug) else slug


def _markdown(page: documents.Document) -> str:
    if (body := page.body) is not None:
        content_type = next((v for name, v in json.loads(page.headers) if name.lower() == "content-type"), "")
        if (kind := kind_of(body, content_type)) in (Kind.HTML, Kind.XHTML):
            return from_html(page.url, as_utf8(page.url, body, content_type), xhtml=kind is Kind.XHTML)
    return from_text(page.main_text)


def _yaml(text: object) -> str:
    """A quoted string. `<` and `[` are escaped too, for viewers that take front matter for Markdown."""
    quoted = json.dumps(printable(str(text)), ensure_ascii=False)
    return re.sub("[<[\u2028\u2029\ufffe\uffff]", lambda found: f"\\u{ord(found[0]):04x}", quoted)
