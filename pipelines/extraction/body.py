"""Pure functions from a response body to its `Content`. Heavy readers are imported when a body needs them."""

from collections.abc import Sequence

from mining.text.html_tree import as_utf8, decode
from pipelines.extraction import fingerprints
from pipelines.extraction.fields import Field
from pipelines.extraction.html import read_html
from pipelines.extraction.language import language_of
from pipelines.extraction.media import Kind, kind_of
from pipelines.extraction.metadata import primary_language
from pipelines.extraction.plain import read_plain
from pipelines.items import Content
from storage.limits import PAGE_LINKS


def extract(
    url: str, body: bytes, content_type: str, fields: Sequence[Field] = (), language: str | None = None
) -> Content:
    """Extract a body whose Content-Encoding is already decoded. The two headers are passed as received.

    An unsupported type gives an empty `Content`. A damaged body, or one past a limit, gives what could be
    read and an `error`.
    """
    content = _read(url, body, content_type, fields)
    if len(content.anchors) > PAGE_LINKS:
        del content.anchors[PAGE_LINKS:]
        content.error = content.error or f"more than {PAGE_LINKS:,} links: the rest were not kept"
    content.language = language_of(content.main_text, content.language or primary_language(language))
    if not content.needs_javascript:
        content.text_hash = fingerprints.text_hash(content.text)
    return content


def _read(url: str, body: bytes, content_type: str, fields: Sequence[Field]) -> Content:
    match kind := kind_of(body, content_type):
        case Kind.HTML | Kind.XHTML:
            return read_html(url, as_utf8(url, body, content_type), fields, xhtml=kind is Kind.XHTML)
        case Kind.TEXT:
            return read_plain(decode(url, body, content_type))
        case Kind.PDF:
            from pipelines.extraction.pdf import read_pdf

            return read_pdf(url, body)
        case Kind.LISTING | Kind.GZIP:
            from pipelines.extraction.listings import gunzip, read_listing

            if kind is Kind.LISTING or kind_of(body := gunzip(body), "") is Kind.LISTING:
                return read_listing(url, body)
    return Content()
