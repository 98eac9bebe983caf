"""Finds the web addresses in a cell, which may list several."""

import re

from storage.web.suffixes import rules, suffix_labels
from storage.web.urls import from_typed, has_scheme, host_of

_SEPARATOR = re.compile(r"([\s,;|，；、]+)")
_COMMENT = re.compile(r"(?<=\s)#.*|(?<=\s)\([^()\n]*\)")
_CONNECTORS = frozenset(("", "/", "-", "&", "+", "•", "and", "or", "und", "et"))
_LOCAL_ENDINGS = ("test", "example", "localhost", "local", "internal")
_FILE_NAME = re.compile(r"[^/?]*\.([sx]?html?|php|aspx?|jsp|cfm|pdf|docx?|xlsx?|txt|xml|json|jpe?g|png)\b", re.I)


def split_addresses(cell: str) -> list[str]:
    """Each address as it is written."""
    return list(listed_urls(cell))


def listed_urls(cell: str) -> dict[str, str]:
    """Each URL by its written form. Other words are dropped, and a bare domain within a sentence is no address."""
    parts = _parts(cell)
    urls = {part: url for part in parts if (url := from_typed(part))}
    if len(parts) < 2:
        return urls
    first = urls.get(parts[0])
    return {part: url for part, url in urls.items() if _has_web_prefix(part) or (first and _is_domain(url, first))}


def is_addresses(cell: str) -> bool:
    """Whether the cell holds one address or more, and nothing else."""
    parts = _parts(cell)
    return bool(parts) and all(map(from_typed, parts))


def _parts(cell: str) -> list[str]:
    if not _SEPARATOR.search(cell) and not cell.startswith("["):  # nearly every cell of a long list
        return [cell]
    text = _COMMENT.sub("", cell).strip()
    if text.startswith("#"):
        return []
    if text.startswith(("['", '["')) and text.endswith("]"):  # a list, as JSON or Python prints it
        text = text[1:-1]
    first, *rest = _SEPARATOR.split(text)
    parts = [[first]]
    for separator, word in zip(rest[::2], rest[1::2], strict=True):
        if _continues(parts[-1][0], separator, word):
            parts[-1] += [separator, word]
        else:
            parts.append([word])
    return [part for part in map("".join, parts) if part.lower() not in _CONNECTORS]


def _continues(start: str, separator: str, word: str) -> bool:
    """Whether the word belongs to the address before it, whose path or query may hold a separator: /a,b.html."""
    if separator not in (",", ";", "|", " ") or word.lower() in _CONNECTORS or _has_web_prefix(word):
        return False
    if not re.search("[/?]", start.partition("://")[2] or start) or not from_typed(start):
        return False
    if separator == " " and start.endswith("/"):
        return False
    return ("?" in start and separator != " ") or not from_typed(word) or bool(_FILE_NAME.match(word))


def _is_domain(url: str, first: str) -> bool:
    """Tells a list's further domain from a word such as Node.js. A list of intranet hosts shares their ending."""
    ending, first_ending = (host_of(each).rstrip(".").rpartition(".")[2] for each in (url, first))
    if ending in (first_ending, *_LOCAL_ENDINGS) or not ending.isalpha():
        return True
    return ending in rules() or suffix_labels(host_of(url)) > 1


def _has_web_prefix(word: str) -> bool:
    word = word.lstrip("<\"'")
    return has_scheme(word) or word.lower().startswith("www.")
