"""Decodes and parses HTML, within the limits on tags and nesting."""

import re
from codecs import BOM_UTF8
from collections import Counter
from itertools import islice

from frostwork import encoding
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode
from w3lib.encoding import http_content_type_encoding

from storage.limits import NESTING_DEPTH, PAGE_TAGS

_UNCHECKED_TAGS = 4 * NESTING_DEPTH  # this many tags parse quickly at any depth, so their depth is not measured
_TAG = re.compile(rb"<(?:script\b.*?(?:</script|\Z)|!--.*?(?:-->|\Z)|(/?[a-z][\w:-]*))", re.IGNORECASE | re.DOTALL)
# Elements that are empty, or that the next of their kind closes.
_NEVER_NESTED = frozenset(
    b"a area base br circle col dd dt ellipse embed hr img input li line link meta option p param path polygon polyline"
    b" rect rp rt source stop tbody td th tr track use wbr".split()
)
_SELF_CLOSED = re.compile(rb"<(script|style|title|textarea|iframe|a)(\s[^<>]*)?/>")
_READABLE = re.compile(r"<(?:a|p|h\d|li)[\s>]", re.IGNORECASE)
_NOTICE_CHARACTERS = 400  # characters; a shorter noscript that mentions JavaScript is only a request to enable it


def as_utf8(url: str, body: bytes, content_type: str) -> bytes:
    """The body as a browser reads it: by its BOM, its header, its declaration, or else a guess."""
    name = encoding.detect_encoding(body, http_content_type_encoding(content_type), url=url)
    return (body if name == "UTF-8" else encoding.decode(body, name).encode()).removeprefix(BOM_UTF8)


def decode(url: str, body: bytes, content_type: str) -> str:
    return as_utf8(url, body, content_type).decode(errors="replace")


def within_limits(source: bytes) -> tuple[bytes, str | None]:
    """The source, cut or flattened to parse in bounded time and memory, and the limit that it exceeded."""
    if len(source) < 3 * _UNCHECKED_TAGS or (tags := source.count(b"<")) <= _UNCHECKED_TAGS:
        return source, None
    error = None
    if tags > PAGE_TAGS and (extra := next(islice(_TAG.finditer(source), PAGE_TAGS, None), None)):
        source, error = source[: extra.start()], f"more than {PAGE_TAGS:,} tags: the rest was not read"
    if names := _nested_too_deep(source):
        source = re.sub(rb"(?i)<(?=/?(?:%b)(?![\w:-]))/?[\w:-]+" % b"|".join(names), b"<br", source)
        error = error or f"elements nested more than {NESTING_DEPTH:,} deep: they were flattened"
    return source, error


def _nested_too_deep(source: bytes) -> set[bytes]:
    """The names of the elements that nest past the limit. The parser's time grows with the square of the depth."""
    tags = b" ".join(_TAG.findall(source)).lower().split()
    unclosed: Counter[bytes] = Counter()
    names: set[bytes] = set()
    step = NESTING_DEPTH // 10
    for start in range(0, len(tags), step):
        counts = Counter(tags[start : start + step])
        for name in {tag.lstrip(b"/") for tag in counts} - _NEVER_NESTED - names:
            unclosed[name] += counts[name] - counts[b"/" + name]
        unclosed = +unclosed
        if unclosed.total() > NESTING_DEPTH:
            if len(names) + len(unclosed) > 100:
                return {rb"(?!a\b|script\b|style\b|title\b)[a-z][\w:-]*"}
            names |= {name for name, count in unclosed.items() if count > 20}
            unclosed.clear()
    return names


def parse(source: bytes, *, xhtml: bool = False) -> LexborHTMLParser:
    """Parse UTF-8 source, and inline the readable content of noscript elements."""
    if xhtml:
        source = _SELF_CLOSED.sub(rb"<\1\2></\1>", source)
    # With scripting on, noscript is plain text: its tracking pixels, refreshes and notices stay out of the tree.
    tree = LexborHTMLParser(source, options=LexborDocumentOptions.WO_EVENTS, scripting=True)
    for noscript in tree.tags("noscript"):
        if _READABLE.search(markup := noscript.text()) and (fallback := LexborHTMLParser(markup).body):
            words = " ".join(fallback.text().split())
            if len(words) > _NOTICE_CHARACTERS or (words and "javascript" not in words.lower()):
                fallback.strip_tags(["meta[http-equiv]", "base"])
                noscript.insert_before(fallback)
    return tree


def text_of(node: LexborNode) -> str:
    return " ".join(node.text(separator=" ").split())
