"""The lexicon: short cues, the page zone in which each applies, and the types that it indicates."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from importlib.resources import files
from itertools import compress, count, product
from math import prod
from string import punctuation
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, BytesAhoCorasick, MatchKind

from mining.text import words
from storage.scripts import HAN, HIRAGANA, KATAKANA, THAI_LETTERS

TYPES = (
    *("unknown", "customer", "supplier", "partner", "competitor", "investor", "affiliate", "employee"),
    *("government", "education", "media", "portal", "community", "recruiter"),
)
# Zones for the relation between a page's owner and a party that it names.
RELATION_ZONES = ("before", "after", "near", "heading", "list", "wall", "markup")
# Zones for the kind of site.
KIND_ZONES = ("title", "text", "site", "schema")

# References to a page's owner are normalised to these two words, so one cue covers "us", "we" and its name.
WE, OUR = "we", "our"
SPELLINGS = {"us": WE, "ours": OUR, "’": "'"}

_OWNER_WORDS = (WE, OUR, "us", "'s")
_AROUND_NAME = ("before", "after", "heading")
_CONVERSE = {"customer": "supplier", "supplier": "customer", "investor": "affiliate"} | {
    mutual: mutual for mutual in ("partner", "competitor", "affiliate")
}
_NO_PUNCTUATION = bytes.maketrans(f"{punctuation}\n".encode(), b" " * (len(punctuation) + 1))
_UNSPACED = re.compile(f"[{HAN}{HIRAGANA}{KATAKANA}{THAI_LETTERS}]")
_MAX_WEIGHT = 10
_MAX_VARIANTS = 1000


class Cue(NamedTuple):
    text: str
    zone: str
    owner: str  # what the page's owner is to the party that it names
    named: str  # and the reverse
    weight: float


def parse_cues(row: Mapping[str, str]) -> list[Cue]:
    """One row of a lexicon file; a word may list alternatives, as in `supplier|vendor to`. Raises ValueError."""
    zone, owner, named = (row.get(column, "").lower() for column in ("zone", "owner", "named"))
    if zone not in RELATION_ZONES + KIND_ZONES:
        raise ValueError(f"the zone {zone!r} is none of {', '.join(RELATION_ZONES + KIND_ZONES)}")
    if not (owner or (named and zone in RELATION_ZONES)):
        raise ValueError("the cue has no type under 'owner'")
    owner, named = owner or _CONVERSE.get(named, "unknown"), named or _CONVERSE.get(owner, "unknown")
    if invalid := {owner, named}.difference(TYPES):
        raise ValueError(f"the type {min(invalid)!r} is none of {', '.join(TYPES)}")
    choices = [word.split("|") for word in row["cue"].lower().split()]
    if not any(map(str.isalnum, row["cue"])) or prod(map(len, choices)) > _MAX_VARIANTS:
        raise ValueError(f"a cue needs a word, and has at most {_MAX_VARIANTS:,} spellings")
    weight = _weight(row.get("weight") or "4")
    return [Cue(" ".join(filter(None, spelling)), zone, owner, named, weight) for spelling in product(*choices)]


def _weight(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (weight := float(text.replace(",", "."))) <= _MAX_WEIGHT:
            return weight
    raise ValueError(f"the weight {text!r} is not a number from 0 to {_MAX_WEIGHT}")


class Lexicon:
    """The built-in cues and the user's. A later cue replaces one with the same words and zone; weight 0 removes it."""

    def __init__(self, extra: Iterable[Cue] = ()) -> None:
        self._extra = extra = list(extra)
        lines = files("mining.stakeholders").joinpath("lexicon.csv").read_text(encoding="utf-8").splitlines()
        cues = [*(cue for row in csv.DictReader(lines) for cue in parse_cues(row)), *extra]
        self._sites = {cue.text: cue for cue in cues if cue.zone == "site"}
        latest = {(cue.zone, _words(cue.text)): cue for cue in cues if cue.zone != "site"}
        self._cues = {key: cue for key, cue in latest.items() if cue.weight and key[1]}
        self.terms = {term for zone, term in self._cues if zone not in ("list", "wall", "markup")}
        self.vocabulary = {word for term in self.terms for word in term}
        self._lengths: dict[str, dict[str, int]] = {zone: {} for zone in RELATION_ZONES + KIND_ZONES}
        for zone, term in sorted(self._cues, key=lambda key: len(key[1])):
            self._lengths[zone][term[0]] = len(term)

        self._text_cues = [cue for cue in self._cues.values() if cue.zone == "text"]
        self._text_finder = BytesAhoCorasick([_phrase(cue.text) for cue in self._text_cues])
        self._list_cues = [cue for cue in self._cues.values() if cue.zone == "list"]
        self._list_finder = AhoCorasick([cue.text for cue in self._list_cues], matchkind=MatchKind.LeftmostLongest)
        # The owner's name may stand for "we", so such cues are searched for without that word.
        relations = (cue for cue in self._cues.values() if cue.zone in _AROUND_NAME and cue.weight > 1)
        phrases = {" ".join(word for word in cue.text.split() if word not in _OWNER_WORDS) for cue in relations}
        self._relation_finder = BytesAhoCorasick([_phrase(phrase) for phrase in sorted(phrases) if phrase])
        self.of_site = lru_cache(maxsize=100_000)(self._of_site)

    def __reduce__(self) -> tuple[type["Lexicon"], tuple[list[Cue]]]:
        """The automata cannot be pickled, so another process builds its own."""
        return Lexicon, (self._extra,)

    def find(self, zone: str, tokens: Sequence[str]) -> Iterator[tuple[int, int, Cue]]:
        """Start, end and cue of each match in lower-case tokens. A longer cue hides those inside it."""
        lengths, reach = self._lengths[zone], 0
        for start in compress(count(), map(lengths.__contains__, tokens)):
            for end in range(min(start + lengths[tokens[start]], len(tokens)), max(start, reach), -1):
                if cue := self._cues.get((zone, tuple(tokens[start:end]))):
                    yield start, end, cue
                    reach = end
                    break

    def of_text(self, text: str) -> list[Cue]:
        """The cues in a page's full text. Matches are rare, so the text is searched without tokenising."""
        matches = self._text_finder.find_matches_as_indexes(_plain(text), overlapping=True)
        return [self._text_cues[number] for number in sorted({match[0] for match in matches})]

    def introductions(self, text: str) -> Iterator[tuple[int, int, Cue]]:
        """Start, end and cue of each phrase that introduces a list of names."""
        lowered = text.replace("İ", "i").lower()  # the one letter that grows longer in lower case
        for number, start, end in self._list_finder.find_matches_as_indexes(lowered):
            if not text[start - 1 : start].isalpha() and not text[end : end + 1].isalpha():
                yield start, end, self._list_cues[number]

    def has_cue(self, text: str) -> bool:
        """Whether the text has a cue to a relation that is more than a hint."""
        return bool(self._relation_finder.find_matches_as_indexes(_plain(text)))

    def is_social(self, site: str) -> bool:
        """Whether the site is a social network or a forum where companies have accounts, or an account there."""
        return self.kind_of(site) in ("unknown", "community") or site.startswith("github.com")

    def kind_of(self, site: str) -> str | None:
        """The type of a well-known site. That of a social network is `unknown`."""
        cue = self._sites.get(site.partition("/")[0])
        return cue.owner if cue and cue.weight else None

    def _of_site(self, site: str) -> list[Cue]:
        """The cues that a site's name matches: its domain, a part of its suffix, or the first or last word."""
        host = site.partition("/")[0]
        label, *suffix = host.split(".")
        tails = [".".join(["", label, *suffix][start:]) for start in range(1, len(suffix) + 2)]
        names = [
            *tails,
            *(f".{tail}" for tail in tails),
            *(f".{part}" for part in suffix[-2:-1] if len(suffix[-1]) == 2),
        ]
        names = [name for name in names if "." in name]
        names += [label.partition("-")[0], *(label[start:] for start in range(len(label) - 3))]
        return [cue for name in dict.fromkeys(names) if (cue := self._sites.get(name)) and cue.weight]


def _phrase(cue: str) -> bytes:
    """Padded with spaces so that only whole words match, except in scripts without spaces."""
    return _plain(cue).strip() if _UNSPACED.search(cue) else _plain(cue)


def _plain(text: str) -> bytes:
    return f" {text} ".lower().encode().translate(_NO_PUNCTUATION)


def _words(text: str) -> tuple[str, ...]:
    return tuple(SPELLINGS.get(token, token) for token in words.tokens(text))
