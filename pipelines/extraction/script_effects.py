"""Does to a parsed page what two well-known scripts would do in a browser, without running them."""

import re
from contextlib import suppress

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pipelines.extraction.signs import PROTECTED_ADDRESS, STREAMING

# React's calls that move a hidden segment: $RC(boundary, segment), $RR with styles, and $RS(segment, placeholder).
_MOVE = re.compile(rb'\$R([CRS])\("([\w:-]+)","([\w:-]+)"')
_MAX_MOVES = 500
_PROTECTED_LINK = "/cdn-cgi/l/email-protection"


def apply_script_effects(tree: LexborHTMLParser, source: bytes, signs: set[str]) -> None:
    if STREAMING in signs:
        _place_streamed_segments(tree, source)
    if PROTECTED_ADDRESS in signs:
        _decode_addresses(tree)


def _place_streamed_segments(tree: LexborHTMLParser, source: bytes) -> None:
    """Put content that was streamed after the footer in place of its loading message."""
    place_of = {}
    for call, first, second in _MOVE.findall(source)[:_MAX_MOVES]:
        segment, place = (first, second) if call == b"S" else (second, first)
        place_of[segment.decode()] = place.decode()
    if not place_of:
        return
    places = {node.id: node for node in tree.css("template[id]")}
    # Inserting copies a node, so later segments, which may belong inside earlier ones, go first.
    for segment in reversed(tree.css("[hidden][id]")):
        if (place := places.pop(place_of.get(segment.id or "", ""), None)) and not _is_within(place, segment):
            _remove_fallback(place)
            for child in list(segment.iter(include_text=True)):
                place.insert_before(child)
            segment.decompose(recursive=False)


def _is_within(node: LexborNode | None, ancestor: LexborNode) -> bool:
    while node is not None and node.mem_id != ancestor.mem_id:
        node = node.parent
    return node is not None


def _remove_fallback(place: LexborNode) -> None:
    """A boundary's fallback runs from its template to the matching <!--/$-->."""
    if place.prev is None or place.prev.html != "<!--$?-->":
        return
    fallback: list[LexborNode] = []
    depth, node = 1, place.next
    while node is not None:
        if node.is_comment_node:
            comment = node.html or ""
            depth += comment.startswith("<!--$") - (comment == "<!--/$-->")
        if not depth:
            for shown in fallback:
                shown.decompose(recursive=False)
            return
        fallback.append(node)
        node = node.next


def _decode_addresses(tree: LexborHTMLParser) -> None:
    """Cloudflare hides e-mail addresses behind a key that changes with every response."""
    for link in tree.css(f'a[href*="{_PROTECTED_LINK}"]'):
        link.attrs["href"] = "mailto:"
    for node in tree.css("[data-cfemail]"):
        with suppress(ValueError):
            key, *hidden = bytes.fromhex(node.attributes["data-cfemail"] or "")
            if (address := bytes(byte ^ key for byte in hidden).decode()).isprintable():
                for child in list(node.iter(include_text=True)):
                    child.decompose(recursive=False)
                node.insert_child(address)
