"""Reading the places where a page names another party: the words on each side, with the names taken out."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from mining.stakeholders.lexicon import OUR, SPELLINGS, WE
from mining.stakeholders.names import Party
from mining.text import words

# Placeholders. No token can equal them, since `words.tokens` splits at an underscore.
NAMED, OTHER, NUMBER = "_named", "_other", "_number"

_BEFORE, _AFTER = 500, 200  # characters
_QUOTE_SIDE = 200
_WINDOW = 25  # tokens on each side, as Glover et al. take
_ITEM_WORDS, _FRAGMENT_WORDS = 6, 10
_SENTENCE_END = re.compile(
    r"[.!?](?<!\b[A-Z]\.)(?<!\b(?:Co|St|Dr|Mr|Ms|No|vs|Vs|Jr)\.)(?<!\b(?:Inc|Ltd|Mrs|e\.g|i\.e)\.)"
    r"(?<!\b(?:Corp|Bros|Prof)\.)\s+(?![a-z,])|[。！？]"
)
_FIRST_PERSON = frozenset((WE, OUR, "i", "my", "me"))
_THIRD_PERSON = frozenset(("it", "its", "they", "their"))  # near a sentence's start, most often the owner
_FIRMS = frozenset(("company", "firm", "business", "studio", "agency"))
_POSSESSIVES = ("its", "their")
_LIST_GLUE = frozenset((",", ";", "and", "&", "or", "/", "the", ".", "(", ")", "'", "s", "!", "+"))


class Place(NamedTuple):
    """A span of a page's text that names a party. For an image, whose place is not known, the span is empty."""

    text: str
    start: int
    end: int
    label: str  # the words that name the party
    heading: str
    main: bool  # not in a menu or footer


@dataclass(slots=True)
class Mention:
    url: str
    inbound: bool  # the page is the other site's, and names the company
    name: list[str]  # the tokens that name the party here
    quote: str
    lead: list[str]  # the sentence or lines that come before
    before: list[str]
    after: list[str]
    headings: list[list[str]]  # the section's heading, then the page's title and path
    window: list[str]  # the extended anchor text, with other parties' names left in
    listed: bool  # it stands alone, in a list or as a logo
    hearsay: bool  # the sentence is about someone other than the page's owner


def locate(text: str, anchor: str, context: str, heading: str, main: bool) -> Place:
    """Find a link in its page's text, from the few words that the store keeps around it."""
    words_around = context.removeprefix(f"{heading}: ") if heading and context != heading else context
    if words_around == anchor:
        return _standing_alone(text, anchor, heading, main)
    at = text.find(words_around)
    if at < 0:
        text, at = words_around, 0
    # The link is in the middle of its context, unless its line ends sooner. An image's words are not there at all.
    start = words_around.find(anchor, max((len(words_around) - len(anchor)) // 2 - 12, 0))
    start = words_around.rfind(anchor) if start < 0 else start
    if start < 0 or not anchor:
        return Place(text, at + len(words_around), at + len(words_around), anchor, heading, main)
    return Place(text, at + start, at + start + len(anchor), anchor, heading, main)


def _standing_alone(text: str, anchor: str, heading: str, main: bool) -> Place:
    """A link that is a line of its own, or an image."""
    section = max(_line_start(text, heading, 0), 0)
    if (start := _line_start(text, anchor, section)) >= 0:
        return Place(text, start, start + len(anchor), anchor, heading, main)
    opening = text[section : section + _BEFORE].split("\n")[: 3 if heading else 0]  # may say "Trusted by"
    lines = "\n".join([*opening, ""])
    return Place(lines, len(lines), len(lines), anchor, heading, main)


def _line_start(text: str, line: str, start: int) -> int:
    """Like `find`, for a whole line."""
    if text == line or text.startswith(f"{line}\n", start):
        return start if line else -1
    if (found := text.find(f"\n{line}\n", start)) >= 0:
        return found + 1
    return len(text) - len(line) if line and text.endswith(f"\n{line}") else -1


@dataclass(frozen=True)
class Reader:
    """Reads one page's mentions of one party."""

    url: str
    title: str
    owner: Party
    named: Party
    inbound: bool
    vocabulary: Collection[str]  # the lexicon's words, which are not names though capitalised

    def read(self, place: Place) -> Mention:
        lead, before, after, listed = _surroundings(place)
        first, name, last = self._label(place.label)
        leading, left, right = self.masked(lead), self.masked(before) + first, last + self.masked(after)
        titled = not any(len(token) > 4 and token.islower() and token != NAMED for token in left + right)
        shaped_left = _shaped(left, self.vocabulary, titled)
        shaped_right = _shaped([NAMED, *right], self.vocabulary, titled)[1:]
        path = self.url.split("/", 3)[3].partition("?")[0].replace("_", " ")
        headings = (place.heading, self.title, path) if place.main else (place.heading, "", "")
        return Mention(
            self.url,
            self.inbound,
            name,
            quote=_quote(place, before, after, lead if listed else ""),
            lead=_shaped(leading, self.vocabulary, listed),
            before=shaped_left,
            after=shaped_right,
            headings=[list(map(str.lower, self.masked(text[:_AFTER]))) for text in headings],
            window=list(map(str.lower, [*(leading + left)[-_WINDOW:], NAMED, *right[:_WINDOW]])),
            listed=listed,
            hearsay=_is_hearsay(shaped_left, shaped_right),
        )

    def masked(self, text: str) -> list[str]:
        """Tokens, with a placeholder for the party named and "we" for the page's owner."""
        if not text:
            return []
        tokens = self.owner.replaced(self.named.replaced(words.tokens(text), NAMED), WE)
        return list(map(SPELLINGS.get, tokens, tokens))

    def _label(self, label: str) -> tuple[list[str], list[str], list[str]]:
        """A link's words before the name in it, those of the name, and those after. Capitals tell the name."""
        if label in _POSSESSIVES:
            return [], [], ["'", "s"]
        tokens = self.masked(label)
        cues = self.vocabulary if NAMED in tokens else ()  # as in "Acme Reseller"
        plain = [token.islower() or token == "'" or (len(token) > 2 and token.lower() in cues) for token in tokens]
        named = [n for n, token in enumerate(tokens) if token == NAMED or not plain[n]] or [len(tokens)]
        start, end = named[0], named[-1] + 1
        return [token for token in tokens[:start] if token not in _FIRMS], tokens[start:end], tokens[end:]


def _surroundings(place: Place) -> tuple[str, str, str, bool]:
    """What leads up to the sentence, its two halves, and whether it is a mere item of a list."""
    earlier, _, before = place.text[max(place.start - _BEFORE, 0) : place.start].rpartition("\n")
    after = place.text[place.end : place.end + _AFTER].partition("\n")[0]
    *sentences, before = _SENTENCE_END.split(before)
    after = _SENTENCE_END.split(after, maxsplit=1)[0]
    listed = not sentences and not before.strip() and len(after.split()) < _ITEM_WORDS and after.isascii()
    if sentences or not (listed and place.main):
        return "".join(sentences[-1:]), before, after, listed
    if place.heading:
        earlier = f"\n{earlier}\n".rpartition(f"\n{place.heading}\n")[2]
    return _introduction(earlier.strip().split("\n")), before, after, listed


def _introduction(lines: list[str]) -> str:
    """The items above one in a list, and the line that introduces them if there is one."""
    start = len(lines)
    while start and len(lines[start - 1].split()) < _ITEM_WORDS and not lines[start - 1].endswith(":"):
        start -= 1
    introduced = start and (lines[start - 1].endswith(":") or len(lines[start - 1].split()) <= _FRAGMENT_WORDS)
    return "\n".join(lines[start - bool(introduced) :])


def _shaped(tokens: list[str], vocabulary: Collection[str], titled: bool) -> list[str]:
    """Lower-case tokens in which any name, or list of names, is one placeholder."""
    shaped: list[str] = []
    stops, last_name = words.stop_words("en"), -1
    capital = [False, *(token[0].isupper() for token in tokens), False]
    for n, token in enumerate(tokens):
        word = token.lower()
        if capital[n + 1]:  # a name, unless it is a common word with another reason for its capital
            alone = not capital[n + 2] and (not capital[n] or shaped[-1] != OTHER)
            plain = (word in vocabulary or word in stops) and (titled or alone or n == 0 or word in _FIRST_PERSON)
            word = word if plain or (n == 0 and alone and word.endswith(("s", "ed", "ly", "ing"))) else OTHER
        elif word[0].isdigit():
            word = NUMBER
        if word == OTHER and last_name >= 0:
            del shaped[last_name:]
        elif word in _FIRMS and shaped[-1:] in (["the"], ["our"]):
            word, shaped = WE, shaped[:-1]
        elif word == "s" and shaped[-2:] == [WE, "'"]:
            word, shaped = OUR, shaped[:-2]
        last_name = len(shaped) if word == OTHER else last_name if word in _LIST_GLUE else -1
        shaped.append(word)
    return shaped


def _is_hearsay(before: list[str], after: list[str]) -> bool:
    """A full sentence in which the page's owner has no part. "Powered by X" is too short to need it."""
    if not _FIRST_PERSON.isdisjoint(before + after) or _THIRD_PERSON.intersection(before[:5]):
        return False
    return OTHER in before[:3] or sum(map(str.isalpha, before + after)) > _FRAGMENT_WORDS


def _quote(place: Place, before: str, after: str, lead: str) -> str:
    """The sentence. A name that stands alone is given under its heading and the line that introduces it."""
    if len(before) > _QUOTE_SIDE:
        start, end = before[: _QUOTE_SIDE * 2 // 3], before[-_QUOTE_SIDE // 3 :]
        before = f"{start.rsplit(' ', 1)[0]} … {end.split(' ', 1)[-1]}"
    if len(after) == _AFTER:
        after = f"{after.rsplit(' ', 1)[0]} …"
    sentence = f"{before}{place.label}{after}".strip()
    introductions = [line for line in lead.splitlines() if line.endswith((":", " by", " with", " include"))]
    heading = place.heading if len(sentence) < _QUOTE_SIDE / 2 and place.heading != sentence else ""
    return " … ".join(filter(None, [heading, *introductions[-1:], sentence]))
