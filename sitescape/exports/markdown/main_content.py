"""Finds the text nodes that the crawl's own extraction leaves out of a page's main text."""

from collections.abc import Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from pipelines.extraction.layout import read_layout
from pipelines.extraction.main_text import MIN_REPEAT_LENGTH, boilerplate, main_lines
from pipelines.extraction.markers import BREAK, LINK_END, LINK_START, Marked


@dataclass(frozen=True)
class Omitted:
    """Text nodes by `mem_id`. A link without text is represented by its last child, the marker that ends it."""

    boilerplate: set[int]
    repeats: set[int]


def omitted_nodes(root: LexborNode, marked: Marked) -> Omitted:
    layout = read_layout(marked.text)
    kept = main_lines(layout, boilerplate(layout))
    omitted, seen = Omitted(set(), set()), set[str]()
    if not any(line for line, is_kept in zip(layout.lines, kept, strict=True) if is_kept):
        return omitted  # the main text is then the whole text
    for nodes, line, is_kept in zip(nodes_by_line(root), layout.lines, kept, strict=False):
        if not is_kept:
            omitted.boilerplate.update(nodes)
        elif line in seen:
            omitted.repeats.update(nodes)
        elif len(line) >= MIN_REPEAT_LENGTH:
            seen.add(line)
    return omitted


def nodes_by_line(root: LexborNode) -> Iterator[list[int]]:
    """The text nodes of a marked tree, grouped as `read_layout` groups their text."""
    nodes: list[int] = []
    for node in root.traverse(include_text=True):
        if not (text := node.text_content):
            continue
        if text.startswith(BREAK):
            if nodes:
                yield nodes
                nodes = []
            if LINK_START in text:  # an area or frame is a line of its own
                yield []
        elif text in (LINK_START, LINK_END) or _is_visible(text):
            nodes.append(node.mem_id)
    if nodes:
        yield nodes


def _is_visible(text: str) -> bool:
    """`read_layout` makes no line of a zero-width space or a soft hyphen."""
    return not text.isspace() and (text.isascii() or bool(read_layout(text).lines))
