"""Finds the text that introduces an element, and how far a heading reaches."""

from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from mining.text.html_tree import text_of

HEADINGS = "h1, h2, h3, h4, h5, h6"

_CAPTION_CHARACTERS = 450  # a longer block is content, and introduces nothing
_CAPTION_LINES = 4
_SECTIONS = frozenset(("section", "article", "aside", "footer", "header", "main", "body"))


def ancestors(node: LexborNode) -> Iterator[LexborNode]:
    while (parent := node.parent) and parent.tag != "html":
        yield (node := parent)


def caption(node: LexborNode) -> list[str]:
    """The short blocks before the element, nearest first, up to a heading or the start of its section."""
    lines: list[str] = []
    for level in (node, *ancestors(node)):
        for block in _preceding(level):
            if not (text := text_of(block)):
                continue
            headings = block.css(HEADINGS) if block.is_element_node else []
            if _is_content(block, text, headings):
                if not _is_sibling_item(block, level):
                    return lines
                continue
            lines.append(text)
            if headings:
                title = text_of(headings[-1])
                return [*lines[:-1], title, *filter(None, [text.replace(title, "").strip()]), *_label_over(block)]
            if len(lines) == _CAPTION_LINES:
                return lines
        if lines and level.parent and level.parent.tag in _SECTIONS:
            break
    return lines


def section_of(heading: LexborNode) -> LexborNode:
    """The smallest element that holds the heading and some content."""
    length = len(text_of(heading))
    for node in ancestors(heading):
        if node.tag in _SECTIONS - {"header"} or len(node.css("a, img, li")) > 2:
            return node
        if len(text_of(node)) > length + _CAPTION_CHARACTERS:
            return node
    return heading


def _preceding(node: LexborNode) -> Iterator[LexborNode]:
    while previous := node.prev:
        node = previous
        if not node.is_comment_node:
            yield node


def _is_content(block: LexborNode, text: str, headings: list[LexborNode]) -> bool:
    """Whether the block is a section of its own, so that its heading is not for what follows it."""
    if len(text) > _CAPTION_CHARACTERS or len(headings) > 2:
        return True
    return block.is_element_node and len(block.css("img")) > 2


def _is_sibling_item(block: LexborNode, node: LexborNode) -> bool:
    """Whether both are rows or cards of one list, which share its caption."""
    alike = block.tag == node.tag and block.attributes.get("class") == node.attributes.get("class")
    return alike and block.tag not in _SECTIONS and not block.css_first(HEADINGS) and len(text_of(block)) < 80


def _label_over(heading: LexborNode) -> list[str]:
    """The word or two that designers set above a heading, such as "Investors"."""
    text = next(filter(None, map(text_of, _preceding(heading))), "")
    return [text] if heading.tag in HEADINGS.split(", ") and 0 < len(text.split()) <= 3 and text[-1].isalpha() else []
