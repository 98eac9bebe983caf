"""A page's links, each with its words, its heading and its region."""

from collections.abc import Callable

from selectolax.lexbor import LexborNode

from pipelines.extraction.layout import CONTEXT, LINK_TEXT, Layout, Zone
from pipelines.extraction.markers import Link
from pipelines.extraction.strings import squeeze
from pipelines.extraction.zones import COMMENTS, FOOTER
from pipelines.items import Anchor

_HEADING_TEXT = 120
_REGIONS = {FOOTER: "footer", COMMENTS: "main"}
_new = tuple.__new__  # skips the Python-level constructor of a named tuple


def read_anchors(
    links: list[Link], layout: Layout, dropped: list[Zone], resolve: Callable[[str], str | None]
) -> list[Anchor]:
    anchors = []
    stretches = iter(_stretches(layout, dropped))
    until, heading, region = 0, "", "main"
    for (node, href, rel), (line, text, context) in zip(links, layout.links, strict=False):
        if not (url := resolve(href)):
            continue
        while line >= until:
            until, heading, region = next(stretches)
        if not text:
            text = _label(node)
            context = f"{context} {text}".strip()
        if heading and len(context) < len(text) + CONTEXT and heading not in context:
            context = f"{heading}: {context}" if context else heading  # a name in a list says little by itself
        anchors.append(_new(Anchor, (url, text, context, heading, region, squeeze(rel.lower()) if rel else "")))
    return anchors


def framed(iframes: list[LexborNode], resolve: Callable[[str], str | None]) -> list[Anchor]:
    sources = ((resolve(source), _label(node)) for node in iframes if (source := node.attributes.get("src")))
    return [Anchor(url, text, text, "", "main", "") for url, text in sources if url]


def _stretches(layout: Layout, dropped: list[Zone]) -> list[tuple[int, str, str]]:
    """Runs of lines with one heading and region, as (end, heading, region).

    A menu or footer neither takes the content's heading nor passes its own on.
    """
    changes = [(line, 2, text[:_HEADING_TEXT].rstrip()) for line, text in layout.headings]
    for start, end, kind in dropped:
        changes += (start, 1, _REGIONS.get(kind, "navigation")), (end, 0, "")
    stretches = []
    heading = outer_heading = ""
    region = "main"
    for line, change, value in sorted(changes):
        stretches.append((line, heading, region))
        if change == 2:
            heading = value
        elif change == 1:
            heading, outer_heading, region = "", heading, value
        else:
            heading, region = outer_heading, "main"
    return [*stretches, (len(layout.lines), heading, region)]


def _label(link: LexborNode) -> str:
    """The name of a link without words: its picture's alt text, else a label or title on it or within it."""
    fallback = ""
    for number, node in enumerate(link.traverse()):
        attributes = node.attributes
        if alt := squeeze(attributes.get("alt") or ""):
            return alt[:LINK_TEXT]
        fallback = fallback or attributes.get("aria-label") or attributes.get("title") or ""
        if number > 20:
            break
    return squeeze(fallback)[:LINK_TEXT]
