"""Lists of cards: sibling elements of one kind, each of which presents a product, a plan or an article."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from mining.changes.elements import hrefs
from mining.changes.prices import PRICE, words_around
from mining.text.html_tree import text_of

_CARD_TAGS = frozenset(["a", "article", "div", "figure", "li", "section", "tr"])
_CARD_LENGTH = 600  # characters
_CARD_DEPTH = 6  # elements between a card and its link or price
_MAX_LINKS = 5_000  # of a page that are examined


class CardList(NamedTuple):
    path: tuple[str, ...]  # the kinds of the card and of its ancestors, which identify the list in another version
    cards: dict[frozenset[str], LexborNode]  # by the addresses that they link to


def card_lists(root: LexborNode) -> list[CardList]:
    """The lists of two or more cards that link to different addresses."""
    found = []
    for siblings in _sibling_groups(root.css("a[href]")[:_MAX_LINKS], root):
        cards = {hrefs(node): node for node in siblings}
        if len(cards) > 1:
            found.append(CardList(tuple(map(_kind, _lineage(siblings[0]))), cards))
    return found


def prices_come_first(root: LexborNode) -> bool:
    """Whether the page has cards that begin with their price and go on to their name."""
    prices = (node for node in root.traverse(include_text=True) if node.is_text_node and PRICE.search(node.text()))
    for siblings in _sibling_groups(prices, root):
        texts = [text_of(node) for node in siblings]
        if all(PRICE.match(text) for text in texts) and len(set(map(words_around, texts))) == len(texts):
            return True
    return False


def _sibling_groups(parts: Iterable[LexborNode], root: LexborNode) -> Iterator[list[LexborNode]]:
    """The groups of two or more short siblings of one kind that each contain one of these parts."""
    groups: dict[tuple[int, str], dict[int, LexborNode]] = defaultdict(dict)
    for part in parts:
        for node in _lineage(part)[:_CARD_DEPTH]:
            if node.mem_id == root.mem_id or not node.parent:
                break
            if node.tag in _CARD_TAGS:
                groups[node.parent.mem_id, _kind(node)][node.mem_id] = node
    for group in groups.values():
        if len(group) > 1 and all(len(text_of(node)) <= _CARD_LENGTH for node in group.values()):
            yield list(group.values())


def _lineage(node: LexborNode) -> list[LexborNode]:
    """The node and its nearest ancestors."""
    found = [node]
    while len(found) <= _CARD_DEPTH and (parent := found[-1].parent):
        found.append(parent)
    return found


def _kind(node: LexborNode) -> str:
    """The tag and first class, without the digits by which themes number their cards."""
    classes = (node.attributes.get("class") or "").split() if node.is_element_node else []
    return "".join(character for character in " ".join([node.tag or "", *classes[:1]]) if not character.isdigit())
