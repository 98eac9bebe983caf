"""Chooses the few pages on which a company describes itself, and parses them."""

import json
import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

from mining.text import html_tree
from storage.crawl import bodies
from storage.miners.companies import Fact, PageEntry, StoredPage


class Role(StrEnum):
    HOME = "home"
    CONTACT = "contact"
    IMPRINT = "imprint"
    ABOUT = "about"


_ROLE_WORDS = {
    Role.CONTACT: r"contact(s|o|os|ar|us|ez|anos|enos)?|kontakt\w*|contatt[io]|contato|get in touch|nous contacter"
    r"|fale conosco|anfahrt|access|inquiry|お問い?合わ?せ|アクセス|联系我们",
    Role.IMPRINT: r"imprint|impressum|legal notice|mentions? l[ée]gales?|aviso legal|note legali|colofon|特定商取引\w*",
    Role.ABOUT: r"about(us)?|(our )?company|who we are|corporate|(ue|ü|u)ber uns|unternehmen|[aà] propos"
    r"|qui sommes nous"
    r"|qui[eé]nes somos|(sobre )?nosotros|empresa|chi siamo|azienda|over ons|quem somos|sobre|outline|profile"
    r"|会社概要|会社案内|企業情報|关于我们",
}
_ROLES = {
    role: re.compile(rf"\W*({words})( (us|nous|sales|info|html?|php|aspx?|index))*\W*", re.I)
    for role, words in _ROLE_WORDS.items()
}
_FRONT_PATH = re.compile(r"/([a-z]{2}([-_][a-z]{2})?/?)?((index|home|default)(\.\w+)?/?)?", re.I)
TITLE_SEPARATOR = re.compile(r"\s+[-\u2013—·•»«›>/\\~:]+\s+|\s*[|｜│]+\s*|:\s+|[：【】]")


def choose_pages(entries: Sequence[PageEntry]) -> dict[Role, PageEntry]:
    """The home page, or else the first one, and the first page of each other role."""
    fronts = (entry for entry in entries if _FRONT_PATH.fullmatch(_path(entry.url)))
    home = min(fronts, key=lambda entry: entry.url.split("/")[2].removeprefix("www.").count("."), default=entries[0])
    chosen = {Role.HOME: home}
    for entry in entries:
        last_segment = re.sub(r"(/index\.\w+|/)$", "", _path(entry.url)).rpartition("/")[2]
        labels = (re.sub(r"[-_.]+", " ", unquote(last_segment)), TITLE_SEPARATOR.split(entry.title)[0])
        role = next((role for role, words in _ROLES.items() if any(map(words.fullmatch, labels))), None)
        if role and entry is not home:
            chosen.setdefault(role, entry)
    return {role: chosen[role] for role in Role if role in chosen}


def _path(url: str) -> str:
    return "/" + url.split("/", 3)[3].partition("?")[0]


class Page:
    """A stored page with its markup."""

    def __init__(self, role: Role, stored: StoredPage) -> None:
        self.role, self.stored = role, stored
        self.headers = {name.lower(): value for name, value in json.loads(stored.headers or "[]")}
        self.lines = stored.text.splitlines()
        self.organization: dict[str, Any] = json.loads(stored.organization or "{}")

    def fact(self, fact: str, value: str, evidence: str) -> Fact:
        return Fact(fact, value, self.stored.url_id, evidence)

    @cached_property
    def tree(self) -> LexborHTMLParser:
        body = bodies.decompress(self.stored.zstd or b"", self.stored.text)
        source = html_tree.as_utf8(self.stored.url, body, self.headers.get("content-type", ""))
        return html_tree.parse(html_tree.within_limits(source)[0])

    @cached_property
    def metadata(self) -> dict[str, str]:
        """The content of meta elements by name or property; that of a repeated one is joined by line breaks."""
        found: dict[str, list[str]] = {}
        for node in self.tree.tags("meta"):
            attributes = node.attributes
            if (name := attributes.get("property") or attributes.get("name")) and (text := attributes.get("content")):
                found.setdefault(name.lower(), []).append(" ".join(text.split()))
        return {name: "\n".join(dict.fromkeys(texts)) for name, texts in found.items()}

    def declared(self, *path: str) -> list[str]:
        """The texts at a path of properties in the page's schema.org organisation."""
        return list(texts_at(self.organization, *path))


def texts_at(value: object, *path: str) -> Iterator[str]:
    """In schema.org any property can hold a list, and a text can be a thing with a name."""
    if isinstance(value, list):
        for item in value:
            yield from texts_at(item, *path)
    elif isinstance(value, dict):
        yield from texts_at(value.get(path[0] if path else "name"), *path[1:])
    elif isinstance(value, str | int) and not path and (text := " ".join(str(value).split())):
        yield text
