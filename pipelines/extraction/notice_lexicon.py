"""Loads notices.toml, and finds its phrases in a text and its markers in a page's source."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from functools import cache, cached_property
from importlib.resources import files
from itertools import filterfalse, product
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, BytesAhoCorasick

from storage.scripts import UNSPACED_LETTER

STATEMENT, HEADLINE, KEYWORD, HINT = "statements", "headlines", "keywords", "hints"
SUBJECT, STATE, EXCEPTION = "subjects", "states", "exceptions"
MARKER, SCRIPT = "markers", "scripts"

_SENTENCE_END = re.compile(r"[.!?:]+(?:\s|$)|[|。！？…·•]|\s[-–—]\s")
_DOMAIN_ENDING = re.compile(r"\.(?!php|html?\b)[a-z]{2,}\b")
_EMAIL = re.compile(r"@[\w.-]+")
_OPENING_QUOTE = re.compile(r"[“„«]|(?<!\S)['‘](?=\w)")
_TOKEN = re.compile(r'\w+|["\n]')
_ACCENT = re.compile("[\u0300-\u036f]")
_CHOICE = re.compile(r"\{(.*?)\}")


class Kind(NamedTuple):
    """A kind of notice: a table of the lexicon."""

    name: str
    verdict: str
    in_template: bool = False
    home_only: bool = False
    redirect_wins: bool = False
    terse: bool = False
    to_reader: bool = False


class Term(NamedTuple):
    kind: Kind
    role: str
    text: str


class Match(NamedTuple):
    term: Term
    sentence: str  # its words
    is_own: bool  # after a word such as "this" or "our"
    is_readers: bool  # after a word such as "your"


class Lexicon:
    def __init__(self) -> None:
        tables = tomllib.loads(files(__package__).joinpath("notices.toml").read_text(encoding="utf-8"))
        self._supposing = frozenset(tables.pop("supposing").split())
        self._pointing = frozenset(tables.pop("pointing").split())
        self._addressing = frozenset(tables.pop("addressing").split())
        shared = {SUBJECT: tables.pop(SUBJECT)}
        self.phrases: list[Term] = []
        self._markers: list[Term] = []
        for name, table in tables.items():
            kind = Kind(name, **{key: table[key] for key in Kind._fields if key in table})
            for role in (STATEMENT, HEADLINE, KEYWORD, HINT, SUBJECT, STATE, EXCEPTION):
                templates = shared.get(role, "") + table.get(role, "")
                self.phrases += (Term(kind, role, text) for text in _expand(templates))
            for role in (MARKER, SCRIPT):
                self._markers += (Term(kind, role, text) for text in table.get(role, "").splitlines())
        self._in_text = AhoCorasick(map(_pattern, self.phrases))
        self._in_source = BytesAhoCorasick([marker.text.encode() for marker in self._markers])

    def phrases_in(self, text: str) -> Iterator[Match]:
        """Each phrase that is not quoted or supposed."""
        words = _normalize(text)
        for index, start, end in self._in_text.find_matches_as_indexes(words, overlapping=True):
            term = self.phrases[index]
            opening = words.rfind("\n", 0, start + 1)
            before = words[opening:start].split()
            if term.role not in (STATEMENT, KEYWORD, STATE) or self._supposing.isdisjoint(before):
                sentence = words[opening : words.find("\n", end - 1)].strip()
                is_own = not self._pointing.isdisjoint([*before[-2:], term.text])
                yield Match(term, sentence, is_own, not self._addressing.isdisjoint(before[-2:]))

    def known_share(self, text: str) -> float:
        """The share of the text's words that occur anywhere in the lexicon."""
        words = [word for word in _normalize(text).split() if word.isalpha()]
        return sum(word in self._words or word.startswith(self._stems) for word in words) / len(words) if words else 1

    def markers_in(self, source: bytes) -> set[Term]:
        return {self._markers[index] for index, _, _ in self._in_source.find_matches_as_indexes(source.lower())}

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(word for term in self.phrases for word in term.text.split())

    @cached_property
    def _stems(self) -> tuple[str, ...]:
        return tuple(word[:-1] for word in self._words if word.endswith("*"))


lexicon = cache(Lexicon)


def _normalize(text: str) -> str:
    """Words in lower case between spaces, one sentence a line."""
    text = _SENTENCE_END.sub("\n", _DOMAIN_ENDING.sub(" dotcom", _EMAIL.sub("", text.lower())))
    return " ".join(_TOKEN.findall("\n" + _OPENING_QUOTE.sub('"', text) + "\n"))


def _expand(templates: str) -> list[str]:
    phrases: list[str] = []
    for template in templates.replace("'", " ").splitlines():
        phrases += map("".join, product(*(part.split("|") for part in _CHOICE.split(template))))
    accented = filterfalse(str.isascii, phrases)
    unaccented = (_ACCENT.sub("", unicodedata.normalize("NFD", phrase)) for phrase in accented)
    return list(dict.fromkeys([*phrases, *filter(str.isascii, unaccented)]))


def _pattern(term: Term) -> str:
    if term.role == HEADLINE:
        return f"\n {term.text} \n"
    if UNSPACED_LETTER.match(term.text):
        return term.text
    return f" {term.text[:-1]}" if term.text.endswith("*") else f" {term.text} "
