"""Facts that need a page's HTML: its banners, recommendations, ordered lists and links."""

import re
import sqlite3
from collections.abc import Iterable
from functools import cached_property

from selectolax.lexbor import LexborNode

from mining.changes import cards, recommendations
from mining.changes.elements import compact, hrefs, is_page_wrapper, names_of
from mining.text.html_tree import text_of
from mining.text.stored_pages import stored_tree
from storage.web import urls

_ROTATING = re.compile(
    r"\b(?:banners?|carousel|slider|slideshow|swiper|rotator|rotating|rotation|ticker|marquee|random|promo|promotion"
    r"|ads?|advert|advertisement|sponsored|cookies?|consent)\b"
)
_NOTICE_BAR = ("banner", "ticker", "marquee")
# Shops and themes use <ol> for these too, though their order means nothing.
_UNORDERED = re.compile(r"\b(?:products?|grid|breadcrumbs?|indicators|comments?|commentlist)\b")


class Markup:
    """A stored version's body, parsed on first use."""

    def __init__(self, db: sqlite3.Connection, url: str, version_id: int) -> None:
        self._db, self.url, self._version_id = db, url, version_id
        self.unmarked_recommendations: list[LexborNode] = []  # they show only in comparison with another version

    @cached_property
    def body(self) -> LexborNode | None:
        tree = stored_tree(self._db, self._version_id, self.url)
        return tree.body if tree else None

    def rotates(self, line: str) -> bool:
        """Whether this line of the text lies in a banner, a carousel or an advertisement."""
        return any(compact(line) in text for _, text in self._rotating)

    def in_notice_bar_at_most(self, line: str) -> bool:
        """Whether all the rotating elements around this line are of a kind that also carries announcements."""
        around = (names_of(node) for node, text in self._rotating if compact(line) in text)
        return all(name in _NOTICE_BAR for names in around for name in _ROTATING.findall(names))

    def links_in(self, line: str) -> set[str]:
        """The texts of the links that make up this line, or nothing if it has other words too."""
        text = compact(line)
        return {link for link in self._link_texts if link in text} if text in "".join(self._link_texts) else set()

    @property
    def recommendations(self) -> list[LexborNode]:
        return self._marked_recommendations + self.unmarked_recommendations

    @cached_property
    def card_lists(self) -> list[cards.CardList]:
        return cards.card_lists(self.body) if self.body else []

    @property
    def prices_first(self) -> bool:
        return self.body is not None and cards.prices_come_first(self.body)

    @cached_property
    def ordered_lists(self) -> list[list[str]]:
        """The texts of the items of each list whose order is part of its meaning."""
        found = [
            [text_of(item) for item in node.iter() if item.tag == "li"]
            for node in self._select("ol")
            if not _UNORDERED.search(names_of(node))
        ]
        return [items for items in found if items and not self.rotates(items[0])]

    @cached_property
    def hosts(self) -> set[str]:
        return {urls.host_of(url) for url in self._resolve(hrefs(self.body) if self.body else ())}

    @cached_property
    def rotating_links(self) -> set[str]:
        """The keys of the URLs that only banners and recommendations link to."""
        blocks = [node for node, _ in self._rotating] + self.recommendations
        inside = {link.mem_id for block in blocks for link in block.css("a[href]")}
        if not inside:
            return set()
        targets: dict[bool, set[str]] = {True: set(), False: set()}
        for link in self._select("a[href]"):
            targets[link.mem_id in inside].add(link.attributes["href"] or "")
        return self.keys_of(targets[True]) - self.keys_of(targets[False])

    def keys_of(self, addresses: Iterable[str]) -> set[str]:
        return {urls.key_of(url) for url in self._resolve(addresses)}

    @cached_property
    def _marked_recommendations(self) -> list[LexborNode]:
        return recommendations.marked(self.body) if self.body else []

    @cached_property
    def _rotating(self) -> list[tuple[LexborNode, str]]:
        if not self.body:
            return []
        length = len(compact(self.body.text()))
        candidates = self._select("* [class], * [id], [role=banner], marquee")
        named = (node for node in candidates if _ROTATING.search(names_of(node)))
        return [(node, compact(node.text())) for node in named if not is_page_wrapper(node, length)]

    @cached_property
    def _link_texts(self) -> list[str]:
        return [text for link in self._select("a, button") if (text := compact(link.text()))]

    def _select(self, selector: str) -> list[LexborNode]:
        return self.body.css(selector) if self.body else []

    def _resolve(self, addresses: Iterable[str]) -> set[str]:
        return {url for href in addresses if (url := urls.resolve(self.url, href))}
