"""Everything that one parse of an HTML page yields."""

import re
from collections.abc import Mapping, Sequence

from selectolax.lexbor import LexborNode

from pipelines import urls
from pipelines.extraction import organization, parsing
from pipelines.extraction.anchors import read_anchors
from pipelines.extraction.fields import Field, read_fields
from pipelines.extraction.layout import read_layout
from pipelines.extraction.main_text import boilerplate, main_lines
from pipelines.extraction.markers import mark
from pipelines.extraction.metadata import read_metadata
from pipelines.extraction.resolver import resolver
from pipelines.extraction.strings import squeeze
from pipelines.items import Content

_PLACEHOLDER = re.compile(r"javascript|loading|please wait", re.IGNORECASE)
_PLACEHOLDER_LENGTH = 150


def read_html(url: str, source: bytes, fields: Sequence[Field], *, xhtml: bool = False) -> Content:
    """The content of a page whose source is UTF-8."""
    content = Content()
    source, content.error = parsing.within_limits(source)
    tree = parsing.parse(source, xhtml=xhtml)
    if tree.root is None:
        return content
    if fields:
        content.fields = read_fields(fields, tree, source)
    microdata = organization.from_microdata(tree) if b"itemtype=" in source else None
    marked = mark(tree.root)
    elements = marked.elements
    resolve = resolver(_base(url, elements["base"]))
    read_metadata(content, elements, resolve)
    content.organization = organization.from_json_ld(elements["script"]) or microdata
    alts = (image.attributes.get("alt") for image in elements["img"])
    content.alt_text = list(filter(None, map(squeeze, dict.fromkeys(filter(None, alts)))))

    layout = read_layout(marked.text)
    dropped = boilerplate(layout)
    content.headings = [text for _, text in layout.headings]
    content.anchors = read_anchors(marked.links, layout, dropped, resolve)
    content.text = content.main_text = "\n".join(filter(None, layout.lines))
    if dropped and 0 < len(main := "\n".join(filter(None, main_lines(layout, dropped)))) < len(content.text):
        content.main_text = main
    if _is_shell(content, elements):
        content.needs_javascript, content.main_text = True, ""
    return content


def _base(url: str, bases: list[LexborNode]) -> str:
    hrefs = (base.attributes["href"] or "" for base in bases if "href" in base.attributes)
    return (urls.resolve(url, href) if (href := next(hrefs, "")) else None) or url


def _is_shell(content: Content, elements: Mapping[str, list[LexborNode]]) -> bool:
    """Whether the page has scripts, and nothing to read or follow until they have run."""
    if content.redirect or len(content.text) > _PLACEHOLDER_LENGTH:
        return False
    if _PLACEHOLDER.search(content.text) is None and (content.text or content.anchors):
        return False
    types = ((script.attributes.get("type") or "module").lower() for script in elements["script"])
    return len(content.anchors) <= 1 and any("module" in kind or "script" in kind for kind in types)
