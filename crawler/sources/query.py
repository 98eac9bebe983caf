"""A query as plain words and phrases, so that no search engine can read any of it as an operator."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from storage.errors import UserError
from storage.limits import QUERY_CHARACTERS

_WORD_SYMBOLS = frozenset(".-'’&+#_/@\u200c\u200d")  # as in AT&T, C++ and Node.js; other symbols separate words
_PREFIXES = "-'’&+#_/@"
_OPERATORS = frozenset({"AND", "OR", "NOT", "NEAR"})
_QUOTES = str.maketrans("“”„", '"""')


@dataclass(frozen=True)
class Query:
    """A conjunction of terms. `str(query)` is the syntax that most engines accept."""

    terms: tuple[str, ...]  # each a word, or a phrase in double quotes

    @classmethod
    def parse(cls, text: str) -> Self:
        """Parse a user's query. Double quotes mark a phrase; there is no other syntax."""
        parts, terms = text.translate(_QUOTES).split('"'), list[str]()
        for place, part in enumerate(parts):
            quoted = place % 2 and place < len(parts) - 1
            terms += cls.from_phrases([part]).terms if quoted else _words(part)
        query = cls(tuple(terms))
        if not terms:
            raise UserError(f"the query {text!r} has no words")
        if not query.fits:
            raise UserError(f"the query {text[:40]!r}… is over {QUERY_CHARACTERS} characters")
        return query

    @classmethod
    def from_phrases(cls, phrases: Iterable[str]) -> Self:
        return cls(tuple(f'"{" ".join(words)}"' for words in map(_words, phrases) if words))

    @property
    def fits(self) -> bool:
        return len(str(self)) <= QUERY_CHARACTERS

    @property
    def has_phrase(self) -> bool:
        return any(term.startswith('"') for term in self.terms)

    def __str__(self) -> str:
        return " ".join(self.terms)


def _words(text: str) -> list[str]:
    kept = (
        c if c in _WORD_SYMBOLS or unicodedata.category(c)[0] in "LMN" else " "
        for c in unicodedata.normalize("NFC", text)
    )
    words = (word.lstrip(_PREFIXES) for word in "".join(kept).split())
    return [word.lower() if word in _OPERATORS else word for word in words if any(map(str.isalnum, word))]
