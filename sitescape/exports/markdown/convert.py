"""Converts the main content of a response to Markdown."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from mining.text import html_tree
from pipelines.extraction.html import base_url
from pipelines.extraction.markers import BREAK, mark, plain_text
from pipelines.extraction.script_effects import apply_script_effects
from pipelines.extraction.signs import signs_in
from sitescape.exports.markdown import tables
from sitescape.exports.markdown.inline import BOLD, CODE, ITALIC, PLAIN, STRUCK, Span, fence, line_of
from sitescape.exports.markdown.main_content import Omitted, omitted_nodes
from storage.formatting import printable_lines
from storage.redaction import redact
from storage.web import urls

_MARKS = {
    **dict.fromkeys(("b", "strong"), BOLD),
    **dict.fromkeys(("i", "em"), ITALIC),
    **dict.fromkeys(("s", "del", "strike"), STRUCK),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), CODE),
}
_NUMBER_CHARACTERS = "0123456789+-−"
_SCRIPTS = {  # without them 10<sup>3</sup> would read 103
    "sup": str.maketrans(_NUMBER_CHARACTERS, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻"),
    "sub": str.maketrans(_NUMBER_CHARACTERS, "₀₁₂₃₄₅₆₇₈₉₊₋₋"),
}
_HEADINGS = {f"h{level}": "#" * level for level in range(1, 7)}
_LISTS = ("ul", "ol", "menu", "dir")
_PREFORMATTED = ("pre", "xmp", "listing", "plaintext")
_CONTAINERS = {*_HEADINGS, *_LISTS, "li", "blockquote", "table"}
_MAX_DEPTH = 16  # containers nested deeper become paragraphs
_MAX_HEADING_BLOCKS = 4  # an unclosed heading contains the rest of the page
_CONTACT = re.compile(r"(?:mailto|tel):[^?#]+", re.IGNORECASE)
_LANGUAGE = re.compile(r"\b(?:language|lang|highlight-source|highlight)-([\w+#]+)", re.ASCII)
_SIGNS = ("¶", "#", "§", "🔗")  # the text of a heading's link to itself


class _Style(NamedTuple):
    mark: str = PLAIN
    url: str | None = None
    numbers: "count[int] | None" = None  # of the enclosing ordered list
    depth: int = 0
    script: str = ""  # "sup" or "sub"
    in_table: bool = False
    keeps_repeats: bool = False  # in a list that has something new, as each plan of a price list has
    shows_alt: bool = False  # in a link or a cell that has only images, such as a logo or a tick
    one_line: bool = False  # in a heading or a cell, where there are no blocks


@dataclass
class _Blocks:
    """The finished blocks of one container, and the paragraph that is being read."""

    texts: list[str] = field(default_factory=list)
    items: set[int] = field(default_factory=set)  # the blocks that need no empty line before them
    lines: list[str] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    after_item: bool = False

    def end_line(self) -> None:
        if self.spans and (line := line_of(self.spans)):
            self.lines.append(line)
        elif self.lines:  # a second <br>
            self._append("  \n".join(self.lines))
            self.lines = []
        self.spans = []

    def end_paragraph(self) -> None:
        if self.spans or self.lines:
            self.end_line()
            self.end_line()

    def add(self, text: str, *, is_item: bool = False) -> None:
        self.end_paragraph()
        if text:
            if is_item and self.after_item:
                self.items.add(len(self.texts))
            self._append(text)
            self.after_item = is_item

    def joined(self) -> str:
        parts = (("\n" if number in self.items else "\n\n") + text for number, text in enumerate(self.texts))
        return "".join(parts).lstrip("\n")

    def _append(self, text: str) -> None:
        self.texts.append(text)
        self.after_item = False


def from_html(url: str, source: bytes, *, xhtml: bool = False) -> str:
    """The main content of a page whose source is UTF-8."""
    tree = html_tree.parse(html_tree.within_limits(source)[0], xhtml=xhtml)
    if tree.root is None:
        return ""
    apply_script_effects(tree, source, signs_in(source))
    marked = mark(tree.root)  # removes scripts and the like, and puts a break at each end of a block
    base = base_url(url, marked.elements["base"])
    omitted = omitted_nodes(tree.root, marked)
    worded = {href for node, href, _ in marked.links if _has_content(node, omitted) and plain_text(node)}
    converter = _Converter(omitted, base, worded)
    return converter.blocks([tree.root], _Style()).joined()


def from_text(text: str) -> str:
    """Plain text, with each line as a paragraph."""
    return "\n\n".join(filter(None, (line_of([Span(line)]) for line in text.splitlines())))


@dataclass(frozen=True)
class _Converter:
    omitted: Omitted
    base: str
    worded: set[str]  # the hrefs of the content's links that have text

    def blocks(self, nodes: Iterable[LexborNode], style: _Style) -> _Blocks:
        """Only containers recurse, since unclosed inline elements may nest thousands deep."""
        blocks, stack = _Blocks(), [(iter(nodes), style)]
        while stack:
            siblings, style = stack[-1]
            for node in siblings:
                if (text := node.text_content) is not None:
                    self._text(node, text, style, blocks)
                elif inner := self._element(node, style, blocks):
                    stack.append((node.iter(include_text=True), inner))
                    break
            else:
                stack.pop()
        blocks.end_paragraph()
        return blocks

    def _text(self, node: LexborNode, text: str, style: _Style, blocks: _Blocks) -> None:
        if text.startswith(BREAK):
            if (blocks.spans or blocks.lines) and (following := node.next) and following.tag == "br":
                blocks.end_line()
            else:
                blocks.end_paragraph()
        elif text.isspace():
            if blocks.spans:
                blocks.spans.append(Span(" ", style.mark, style.url))
        elif not text.startswith("\0") and (style.in_table or self._is_shown(node, style)):
            if style.script and not text.strip().strip(_NUMBER_CHARACTERS):
                text = text.translate(_SCRIPTS[style.script])
            blocks.spans.append(Span(text, style.mark, style.url))

    def _element(self, node: LexborNode, style: _Style, blocks: _Blocks) -> _Style | None:
        """Write the element, or return the style in which its children are to be read."""
        tag = node.tag or ""
        if tag in _MARKS:
            is_new = _MARKS[tag] in (CODE, STRUCK) or not (style.mark or (style.one_line and not style.in_table))
            return style._replace(mark=_MARKS[tag]) if is_new else style
        if tag in _SCRIPTS:
            return style._replace(script=tag)
        if tag == "a":
            return self._link(node, style, blocks)
        if tag == "img":
            if style.shows_alt and (alt := node.attributes.get("alt")):
                blocks.spans.append(Span(f" {alt} ", PLAIN, style.url))
            return None
        if tag in _PREFORMATTED and not style.one_line:
            blocks.add(_code_block(node) if _has_content(node, self.omitted) else "")
            return None
        if tag not in _CONTAINERS or style.depth >= _MAX_DEPTH or style.one_line:
            return style
        return self._container(node, tag, style._replace(depth=style.depth + 1), blocks)

    def _container(self, node: LexborNode, tag: str, style: _Style, blocks: _Blocks) -> _Style | None:
        if tag in _LISTS:
            start = (node.attributes.get("start") or "").strip()[:6]
            numbers = count(int(start) if start.isdecimal() else 1) if tag == "ol" else None
            is_new = any(text not in self.omitted.repeats for text in _content(node, self.omitted))
            return style._replace(numbers=numbers, keeps_repeats=style.keeps_repeats or is_new)
        if not _has_content(node, self.omitted):
            return None
        if tag == "table":
            return self._table(node, style, blocks)
        if tag in _HEADINGS:
            texts = self._inner(node, style._replace(mark=PLAIN, one_line=True)).texts
            if len(texts) > _MAX_HEADING_BLOCKS:
                return style
            if title := _on_one_line(texts):
                blocks.add(f"{_HEADINGS[tag]} " + re.sub("(?<= )#+$", r"\\\g<0>", title))
        elif text := self._inner(node, style._replace(numbers=None)).joined():
            if tag == "li":
                bullet = f"{next(style.numbers)}. " if style.numbers else "- "
                blocks.add(bullet + re.sub(r"\n(?=.)", "\n" + " " * len(bullet), text), is_item=True)
            else:
                blocks.add("\n".join(f"> {line}" if line else ">" for line in text.split("\n")))
        return None

    def _table(self, node: LexborNode, style: _Style, blocks: _Blocks) -> _Style | None:
        """A table of data is kept whole, even where a cell's class is also the name of a menu."""
        if not (grid := tables.data_grid(node)):
            return style

        def text_of(cell: LexborNode) -> str:
            in_cell = style._replace(in_table=True, one_line=True, shows_alt=not plain_text(cell))
            return _on_one_line(self._inner(cell, in_cell).texts)

        for caption in (child for child in node.iter() if child.tag == "caption"):
            blocks.add(text_of(caption))
        blocks.add(tables.table_of(grid, text_of))
        return None

    def _link(self, node: LexborNode, style: _Style, blocks: _Blocks) -> _Style | None:
        """Only web, e-mail and telephone links remain links. Those within the page have no target any more."""
        href = node.attributes.get("href") or ""
        words = plain_text(node)
        is_thumbnail = href in self.worded and not words
        if not style.in_table and (is_thumbnail or not _has_content(node, self.omitted)):
            if blocks.spans:
                blocks.spans.append(Span(" "))
            return None
        href = href.strip()
        if not href or href.startswith("#"):
            return None if words in _SIGNS else style
        style = style._replace(shows_alt=not words)
        if contact := _CONTACT.match(href):
            return style._replace(url="".join(contact[0].split()))
        if blocks.spans and blocks.spans[-1].url:  # adjacent links are displayed apart
            blocks.spans.append(Span(" "))
        url, fragment = urls.resolve(self.base, href), href.partition("#")[2]
        return style._replace(url=url and redact(f"{url}#{fragment}" if fragment else url))

    def _inner(self, node: LexborNode, style: _Style) -> _Blocks:
        return self.blocks(node.iter(include_text=True), style)

    def _is_shown(self, node: LexborNode, style: _Style) -> bool:
        is_repeat = node.mem_id in self.omitted.repeats and not style.keeps_repeats
        return not (is_repeat or node.mem_id in self.omitted.boilerplate)


def _has_content(element: LexborNode, omitted: Omitted) -> bool:
    return any(_content(element, omitted))


def _content(element: LexborNode, omitted: Omitted) -> Iterator[int]:
    """The `mem_id` of each text node that is not boilerplate."""
    for node in element.traverse(include_text=True):
        text = node.text_content
        if text and node.mem_id not in omitted.boilerplate and not text.isspace() and not text.startswith(BREAK):
            yield node.mem_id


def _on_one_line(paragraphs: list[str]) -> str:
    return " ".join(paragraphs).replace("  \n", " ")


def _code_block(element: LexborNode) -> str:
    code = ""
    for node in element.traverse(include_text=True):
        text = node.text_content or ""
        if node.tag == "br":
            code += "\n"
        elif not text.startswith("\0"):
            code += text
        elif text.startswith(BREAK) and not code.endswith("\n") and not (node.next and node.next.tag == "br"):
            code += "\n"
    code = printable_lines(code).replace("\r", "").rstrip().lstrip("\n")
    parent = element.parent
    holders = (element.css_first("code"), element, parent, parent and parent.parent)
    language = _LANGUAGE.search(" ".join(holder.attributes.get("class") or "" for holder in holders if holder))
    ticks = fence(code, 3)
    return f"{ticks}{language[1] if language else ''}\n{code}\n{ticks}" if code else ""
