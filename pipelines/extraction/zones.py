"""Classifies an element by its tag, its ARIA role and the words of its class and id."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode

# Each kind is one character, so that it fits in a marker.
HEADING = "h"
TITLE = "t"  # an h1
MAIN = "m"
ARTICLE = "a"
HEADER = "b"
NAVIGATION = "n"
FOOTER = "f"
ASIDE = "s"  # beside the content: sidebars, related reading, sharing, forms, advertisements
NOTICE = "c"  # over the content: cookie notices and other dialogs
COMMENTS = "r"
KINDS = (HEADING, TITLE, MAIN, ARTICLE, HEADER, NAVIGATION, FOOTER, ASIDE, NOTICE, COMMENTS)

BY_TAG = {
    "h1": TITLE,
    **dict.fromkeys(["h2", "h3", "h4", "h5", "h6"], HEADING),
    "main": MAIN,
    "article": ARTICLE,
    "header": HEADER,
    "nav": NAVIGATION,
    "footer": FOOTER,
    **dict.fromkeys(["aside", "form", "select"], ASIDE),
    "dialog": NOTICE,
}
_BY_ROLE = {
    "main": MAIN,
    "article": ARTICLE,
    "banner": HEADER,
    **dict.fromkeys(["navigation", "menu", "menubar", "search", "toolbar"], NAVIGATION),
    "contentinfo": FOOTER,
    "complementary": ASIDE,
    **dict.fromkeys(["dialog", "alertdialog"], NOTICE),
}
# The earlier kind wins when an element has words of several.
_WORDS = {
    NOTICE: "cookie cookies consent gdpr cookiebot onetrust cookiebar cookiebanner cookienotice modal popup"
    " popover lightbox drawer",
    FOOTER: "footer colophon copyright",
    NAVIGATION: "nav navbar navigation menu megamenu submenu mainmenu topnav subnav breadcrumb breadcrumbs pagination"
    " pager toc topbar toolbar skip dropdown",
    ASIDE: "sidebar related recommended recommendations share sharing social newsletter subscribe signup login ad ads"
    " advert advertisement promo filter filters facets tags author byline meta cta aside trending popular"
    " actions disclaimer",
    COMMENTS: "comments commentlist disqus respond",
    HEADER: "header masthead",
}
_RANKED = [*_WORDS, ""]
_RANK_BY_WORD = {word: rank for rank, words in enumerate(_WORDS.values()) for word in words.split()}
_MAX_NAMES_LENGTH = 300  # keeps the cache small
_CAMEL_CASE_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])")
# Names that give a state, a subject or a style, not the element's role: has-sidebar, tag-cookies, top-[--nav].
_MODIFIER = re.compile(r"(?:^|[-_])(?:has|with|without|no|is)[-_]|^(?:tag|category)-|[\[:]")


def kind_of(element: LexborNode, attributes: dict[str, str | None]) -> str:
    """The kind that the element's attributes name, or ""."""
    if "role" in attributes and (kind := _BY_ROLE.get(attributes["role"] or "")):
        return kind
    if (names := attributes.get("class")) and (kind := _kind_by_names(names[:_MAX_NAMES_LENGTH])):
        return kind
    if (name := attributes.get("id")) and (kind := _kind_by_names(name[:_MAX_NAMES_LENGTH])):
        # In documents, ids are made from headings and terms: "filter-objects", "how-we-use-cookies".
        is_subject = element.tag in ("section", "dt", "p") or len(_words(name)) > 3
        return kind if kind == COMMENTS or not is_subject else ""
    return ""


@lru_cache(maxsize=30_000)
def _kind_by_names(names: str) -> str:
    """Two caches, since sites combine a few class names in many ways."""
    return _RANKED[min(map(_rank_of_name, names.split()), default=-1)]


@lru_cache(maxsize=30_000)
def _rank_of_name(name: str) -> int:
    ranks = [_RANK_BY_WORD[word] for word in _words(name) if word in _RANK_BY_WORD]
    return min(ranks) if ranks and not _MODIFIER.search(name) else len(_WORDS)


def _words(names: str) -> list[str]:
    if not names.islower():
        names = _CAMEL_CASE_BOUNDARY.sub(" ", names).lower()
    return names.replace("-", " ").replace("_", " ").split()
