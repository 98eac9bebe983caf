"""Finds recommendations, such as related products, which a site draws anew for each visit."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product

from selectolax.lexbor import LexborNode

from mining.changes.cards import CardList, card_lists
from mining.changes.elements import compact, hrefs, is_page_wrapper, names_of
from mining.changes.prices import PRICE
from mining.text.html_tree import text_of

# "recommended" alone marks the favourite in a table of plans.
_NAME = re.compile(
    r"\b(?:related|relatedposts|yarpp|recommendations?|recommender|suggestions|(?:cross|up|x) ?sell(?:s|ing)?"
    r"|also (?:bought|like|viewed|purchased)|recently viewed|bought together"
    r"|(?:recommended|similar|suggested|complementary) (?:products?|items?|posts?|articles?|for you))\b"
)
_HEADING = re.compile(
    "|".join(
        [
            r"\b(?:related|similar|recommended|suggested) (?:products?|items?|articles?|posts?|stories|reading)",
            r"\byou (?:may|might|could|.ll|will) (?:also )?(?:like|love|enjoy|need|be interested)|\bmore like this",
            r"\balso (?:bought|viewed|purchased|liked?)\b|\b(?:recommended|picked) for you|\brecently viewed",
            r"\bbought together|\b(?:goes|pairs?) well with|\bcomplete the look|^we (?:also )?recommend\W*$",
            r"\b(?:ähnliche|verwandte|passende|empfohlene) (?:produkte|artikel|beiträge)|\bkauften auch|\bauch gekauft",
            r"\bkönnten? (?:\w+ ){0,2}(?:gefallen|interessieren)|\bzuletzt angesehen|\bdazu passt|\bzusammen gekauft",
            r"\bebenfalls (?:angesehen|gekauft)",
            r"\b(?:produits|articles) (?:similaires|associés|apparentés|connexes|liés|recommandés)",
            r"\bvous (?:aimerez|pourriez) (?:\S+ )?(?:aussi|aimer|également)|\bont (?:également|aussi) acheté",
            r"\b(?:productos|artículos|produtos|artigos|entradas) (?:relacionad|similares|recomendad|semelhantes)",
            r"\btambién (?:\w+ ){1,2}(?:gustar|interesar|recomendamos)|\b(?:también|também) comprar(?:on|am)",
            r"\b(?:também pode|pode também|poderá também) gostar",
            r"\b(?:prodotti|articoli) (?:correlati|simili|consigliati)|\bpotrebber?o? (?:\w+ )?(?:piacer|interessar)",
            r"\b(?:gerelateerde|vergelijkbare|aanbevolen) (?:producten|artikelen|berichten)|\bkochten ook",
            r"\banderen bekeken|\b(?:podobne|powiązane|polecane) (?:produkty|artykuły)",
            r"\b(?:relaterade|liknande|relaterede|relaterte) (?:produkter|varer)",
            r"(?:похожие|сопутствующие|рекомендуемые) (?:товары|статьи)|с этим товаром|может понравиться",
            r"関連(?:商品|記事|製品)|おすすめ(?:の)?(?:商品|記事)|こちらもおすすめ|こんな商品も|最近チェックした",
            r"相[关關](?:产品|產品|商品|文章|推荐)|猜你喜[欢歡]|为[你您]推荐|推荐(?:产品|商品)|관련 ?상품|추천 ?상품",
        ]
    )
)
_HEADING_LENGTH = 90  # characters
_HEADINGS = "h2, h3, h4, h5, h6, [role=heading]"
_TEASER_LENGTH = 300  # characters
_DRAWN_CARDS = 3  # at least, in a list that nothing marks


def marked(body: LexborNode) -> list[LexborNode]:
    """The elements that hold recommendations by their class or their heading, in any of the main languages."""
    length = len(compact(body.text()))
    named = body.css("* [class], * [id], [data-section-type], [data-testid], product-recommendations")
    blocks = [[node] for node in named if _NAME.search(names_of(node))]
    blocks += [_section_under(heading) for heading in _headings(body)]
    return [
        node
        for block in blocks
        if _holds_teasers(block) and not any(is_page_wrapper(node, length) for node in block)
        for node in block
    ]


def unmarked(
    old: Sequence[CardList], new: Sequence[CardList], were_known: Callable[[Iterable[str]], bool]
) -> Iterator[tuple[list[LexborNode], list[LexborNode]]]:
    """The old and new cards of the lists that kept their length while half their cards or more were replaced.

    So that a catalogue's new products stay news, the cards must be offers below the page's own price, or lead to
    addresses that `were_known` before.
    """
    for was, now in _changed_lists(old, new):
        drawn = now.cards.keys() - was.cards.keys()
        if len(was.cards) == len(now.cards) >= _DRAWN_CARDS and 2 * len(drawn) >= len(now.cards):
            nodes = list(now.cards.values())
            if _follow_own_price(nodes) or (_present_pages(nodes) and were_known(frozenset().union(*drawn))):
                yield list(was.cards.values()), nodes


def _changed_lists(old: Sequence[CardList], new: Sequence[CardList]) -> Iterator[tuple[CardList, CardList]]:
    """Each changed list's two versions. Among lists of one kind, those that share the most cards are paired first."""

    def changed_by_path(own: Sequence[CardList], other: Sequence[CardList]) -> dict[tuple[str, ...], list[CardList]]:
        unchanged, found = {frozenset(card_list.cards) for card_list in other}, defaultdict(list)
        for card_list in own:
            if frozenset(card_list.cards) not in unchanged:
                found[card_list.path].append(card_list)
        return found

    earlier = changed_by_path(old, new)
    for path, later in changed_by_path(new, old).items():
        unpaired_old, unpaired_new = dict(enumerate(earlier[path])), dict(enumerate(later))
        best_first = sorted(
            (-len(was.cards.keys() & now.cards.keys()), len(was.cards) != len(now.cards), i, j)
            for (i, was), (j, now) in product(unpaired_old.items(), unpaired_new.items())
        )
        for *_, i, j in best_first:
            if i in unpaired_old and j in unpaired_new:
                yield unpaired_old.pop(i), unpaired_new.pop(j)


def without(text: str, blocks: Iterable[LexborNode]) -> str:
    """The text without the lines of these elements. An equal line elsewhere, such as the same price, stays."""
    lines = [(line, compact(line)) for line in text.splitlines()]
    nodes = {node.mem_id: node for node in blocks}
    for block in (node for node in nodes.values() if not any(parent.mem_id in nodes for parent in _ancestors(node))):
        start, end = _locate(compact(block.text()), [words for _, words in lines])
        del lines[start:end]
    return "\n".join(line for line, _ in lines)


def _locate(block: str, lines: list[str]) -> tuple[int, int]:
    """The range of lines that covers most of the block's text, in order. Parts of the block may be hidden."""
    best, most = (0, 0), len(block) // 4  # less is a coincidence, and the whole block is hidden
    for start in range(len(lines)):
        end, position, covered = start, 0, 0
        while end < len(lines) and (found := block.find(lines[end], position)) >= 0 and (lines[end] or covered):
            position, covered = found + len(lines[end]), covered + len(lines[end])
            end += 1
        if covered > most:
            best, most = (start, end), covered
        if most == len(block):
            break
    return best


def _headings(body: LexborNode) -> Iterator[LexborNode]:
    for node in body.css(f"{_HEADINGS}, [class*=title], [class*=heading], strong, b"):
        text = text_of(node)
        if len(text) <= _HEADING_LENGTH and _HEADING.search(text.lower()):
            yield node


def _section_under(heading: LexborNode) -> list[LexborNode]:
    """The heading, and the linked elements of one kind that follow it."""
    title = compact(heading.text())
    while (parent := heading.parent) and parent.tag != "body" and compact(parent.text()) == title:
        heading = parent
    section: list[LexborNode] = []
    node = heading.next
    while node:
        if node.is_element_node and (compact(node.text()) or hrefs(node)):
            is_teaser = bool(hrefs(node) or PRICE.search(text_of(node))) and node.tag != "footer"
            if section and (not is_teaser or node.tag != section[0].tag or card_lists(section[0])):
                break
            if is_teaser:
                section.append(node)
            elif node.tag == heading.tag or len(text_of(node)) > _HEADING_LENGTH:
                break
        node = node.next
    return [heading, *section] if section else []


def _holds_teasers(block: list[LexborNode]) -> bool:
    """Whether the elements point to other pages, unlike the recommendations of a report."""
    text = " ".join(map(text_of, block))
    links = [link for node in block for link in node.css("a[href]")]
    if prices := len(PRICE.findall(text)):
        return len(text) <= _TEASER_LENGTH * max(prices, len(links))
    is_mostly_links = 3 * sum(len(text_of(link)) for link in links) >= len(text)
    return bool(links) and (is_mostly_links or any(map(card_lists, block)) or len(block) > 2)


def _follow_own_price(cards: list[LexborNode]) -> bool:
    has_prices = all(PRICE.search(text_of(card)) for card in cards)
    return has_prices and any(
        PRICE.search(text_of(node)) and not _is_catalogue(node) for node in _content_above(cards[0])
    )


def _is_catalogue(node: LexborNode) -> bool:
    return any(all(PRICE.search(text_of(card)) for card in found.cards.values()) for found in card_lists(node))


def _content_above(card: LexborNode) -> Iterator[LexborNode]:
    """The elements between a card and the page's title. Above the title, a header may show the basket's total."""
    for node in _ancestors(card):
        if node.tag in ("main", "body"):
            return
        sibling = node.prev
        while sibling:
            if sibling.is_element_node and sibling.tag not in ("header", "nav", "aside"):
                yield sibling
            if sibling.is_element_node and sibling.css_first("h1"):
                return
            sibling = sibling.prev


def _present_pages(cards: list[LexborNode]) -> bool:
    """Whether each card's links carry its name or its picture, unlike the buttons in a table of plans."""
    titles = {" ".join(text_of(link) for link in card.css("a[href]")) for card in cards}
    return len(titles) == len(cards) or all(card.css_first("a[href] img") for card in cards)


def _ancestors(node: LexborNode) -> Iterator[LexborNode]:
    while node.parent and node.tag != "body":
        node = node.parent
        yield node
