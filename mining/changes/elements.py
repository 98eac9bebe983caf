"""The names, text and links of HTML elements, in forms that can be compared."""

import re

from selectolax.lexbor import LexborNode

_NAMING_ATTRIBUTES = ("class", "id", "role", "data-section-type", "data-testid")
_WORD_BOUNDARY = re.compile(r"[^A-Za-z]+|(?<=[a-z])(?=[A-Z])")
_NOT_WORD = re.compile(r"\W+")
_WRAPPER = 2_000  # characters; an element with more, and with most of the page's text, is content whatever its name


def names_of(node: LexborNode) -> str:
    """The element's tag, classes and id as lower-case words: `topBanner` gives "top banner"."""
    attributes = node.attributes
    names = " ".join([node.tag or "", *(attributes.get(name) or "" for name in _NAMING_ATTRIBUTES)])
    return _WORD_BOUNDARY.sub(" ", names).lower()


def compact(text: str) -> str:
    """Only the letters and digits, on which an element and the lines extracted from it agree."""
    return _NOT_WORD.sub("", text)


def hrefs(node: LexborNode) -> frozenset[str]:
    return frozenset(link.attributes["href"] or "" for link in node.css("a[href]"))


def is_page_wrapper(node: LexborNode, page_length: int) -> bool:
    if node.tag == "body" or node.css_first("h1, main"):
        return True
    return len(compact(node.text())) > max(_WRAPPER, page_length / 2)
