"""Extracts all content from an HTML page in one parse."""

from collections.abc import Sequence
from itertools import compress

from selectolax.lexbor import LexborNode

from mining.text import html_tree
from pipelines.extraction import organization
from pipelines.extraction.anchors import iframe_anchors, read_anchors
from pipelines.extraction.fields import Field, read_fields
from pipelines.extraction.fingerprints import sketch
from pipelines.extraction.layout import Layout, read_layout
from pipelines.extraction.main_text import boilerplate, main_lines, without_repeats
from pipelines.extraction.markers import mark
from pipelines.extraction.metadata import read_metadata
from pipelines.extraction.resolver import resolver
from pipelines.extraction.script_effects import apply_script_effects
from pipelines.extraction.signs import MICRODATA, signs_in
from pipelines.extraction.strings import squeeze
from pipelines.extraction.substance import Substance
from pipelines.extraction.verdict import judge
from pipelines.items import Content
from storage.errors import UserError
from storage.web import urls

_FRAME_TEXT_LENGTH = 150


def read_html(url: str, source: bytes, fields: Sequence[Field], *, xhtml: bool = False) -> Content:
    """The content of a page whose source is UTF-8."""
    content = Content()
    source, content.error = html_tree.within_limits(source)
    tree = html_tree.parse(source, xhtml=xhtml)
    if tree.root is None:
        return content
    signs = signs_in(source)
    apply_script_effects(tree, source, signs)
    if fields:
        try:
            content.fields = read_fields(fields, tree, source)
        except UserError as error:  # an error in a predicate appears only on a page that evaluates it
            content.error = str(error)
    microdata = organization.from_microdata(tree) if MICRODATA in signs else None
    marked = mark(tree.root)
    elements = marked.elements
    resolve = resolver(base_url(url, elements["base"]))
    read_metadata(content, elements, resolve)
    if content.redirect == url:  # a reload
        content.redirect = content.redirect_kind = None
    content.organization = organization.from_json_ld(elements["script"]) or microdata
    alts = (image.attributes.get("alt") for image in elements["img"])
    content.alt_text = list(filter(None, map(squeeze, dict.fromkeys(filter(None, alts)))))

    layout = read_layout(marked.text)
    dropped = boilerplate(layout)
    content.headings = [text for _, text in layout.headings]
    kept = main_lines(layout, dropped)
    content.anchors = read_anchors(marked.links, layout, dropped, kept.index(True) if any(kept) else 0, resolve)
    _read_text(content, layout, kept)
    if len(content.text) <= _FRAME_TEXT_LENGTH:  # the page is only a frame around another
        content.anchors += iframe_anchors(elements["iframe"], resolve)
    judge(url, source, content, Substance(url, content, layout, kept, elements), tree, elements, resolve)
    return content


def _read_text(content: Content, layout: Layout, kept: list[bool]) -> None:
    content.text = content.main_text = "\n".join(filter(None, layout.lines))
    if not all(kept) and 0 < len(main := "\n".join(without_repeats(compress(layout.lines, kept)))) < len(content.text):
        content.main_text = main
    # Lines of links are left out of the sketch, since they may be an unmarked menu.
    lines = compress(zip(layout.lines, layout.linked, strict=True), kept)
    content.sketch = sketch("\n".join([line for line, linked in lines if 2 * linked < len(line)]))


def base_url(url: str, bases: list[LexborNode]) -> str:
    hrefs = (base.attributes["href"] or "" for base in bases if "href" in base.attributes)
    return (urls.resolve(url, href) if (href := next(hrefs, "")) else None) or url
