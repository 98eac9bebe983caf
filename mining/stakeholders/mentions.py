"""Extracts a page's mentions of another party: the words on each side, with names masked."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from mining.stakeholders.lexicon import OUR, SPELLINGS, WE, Cue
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
_tokens = lru_cache(maxsize=5_000)(words.tokens)  # a page's mentions share its title, headings and sentences
_LIST_SEPARATORS = frozenset((",", ";", "and", "&", "or", "/", "the", ".", "(", ")", "'", "s", "!", "+"))


class Span(NamedTuple):
    """A span of a page's text that names a party. It is empty for an image, whose position is unknown."""

    text: str
    start: int
    end: int
    label: str  # the words that name the party
    heading: str
    main: bool  # not in a menu or footer
    linked: bool = True
    cited: bool = False  # a link to an article or a file, whose text does not name the site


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
    third_party: bool  # the sentence is about someone other than the page's owner
    linked: bool = True
    cited: bool = False
    stated: Cue | None = None  # by the form of the mention, such as a logo wall; no other cue then applies


def locate(text: str, anchor: str, context: str, heading: str, main: bool) -> Span:
    """Find a link in its page's text, from its stored context."""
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
        return Span(text, at + len(words_around), at + len(words_around), anchor, heading, main)
    return Span(text, at + start, at + start + len(anchor), anchor, heading, main)


def _standing_alone(text: str, anchor: str, heading: str, main: bool) -> Span:
    """A link that is a line of its own, or an image."""
    section = max(_line_start(text, heading, 0), 0)
    if (start := _line_start(text, anchor, section)) >= 0:
        return Span(text, start, start + len(anchor), anchor, heading, main)
    opening = text[section : section + _BEFORE].split("\n")[: 3 if heading else 0]  # may say "Trusted by"
    lines = "\n".join([*opening, ""])
    return Span(lines, len(lines), len(lines), anchor, heading, main)


def _line_start(text: str, line: str, start: int) -> int:
    """Like `find`, for a whole line."""
    if text == line or text.startswith(f"{line}\n", start):
        return start if line else -1
    if (found := text.find(f"\n{line}\n", start)) >= 0:
        return found + 1
    return len(text) - len(line) if line and text.endswith(f"\n{line}") else -1


@dataclass(frozen=True)
class MentionReader:
    """Reads one page's mentions of one party."""

    url: str
    title: str
    owner: Party
    named: Party
    inbound: bool
    vocabulary: Collection[str]  # the lexicon's words, which are not names though capitalised

    def read(self, span: Span) -> Mention:
        lead, before, after, listed = _surroundings(span)
        first, name, last = self._label(span.label)
        leading, left, right = self.masked(lead), self.masked(before) + first, last + self.masked(after)
        titled = not any(len(token) > 4 and token.islower() and token != NAMED for token in left + right)
        normalised_left = _normalised(left, self.vocabulary, titled)
        normalised_right = _normalised([NAMED, *right], self.vocabulary, titled)[1:]
        path = self.url.split("/", 3)[3].partition("?")[0].replace("_", " ")
        headings = (span.heading, self.title, path) if span.main else (span.heading, "", "")
        return Mention(
            self.url,
            self.inbound,
            name,
            quote=_quote(span, before, after, lead if listed else ""),
            lead=_normalised(leading, self.vocabulary, listed),
            before=normalised_left,
            after=normalised_right,
            headings=[list(map(str.lower, self.masked(text[:_AFTER]))) for text in headings],
            window=list(map(str.lower, [*(leading + left)[-_WINDOW:], NAMED, *right[:_WINDOW]])),
            listed=listed,
            third_party=_is_third_party(normalised_left, normalised_right),
            linked=span.linked,
            cited=span.cited,
        )

    def masked(self, text: str) -> list[str]:
        """Tokens, with a placeholder for the party named and "we" for the page's owner."""
        if not text:
            return []
        tokens = self.owner.replaced(self.named.replaced(_tokens(text), NAMED), WE)
        return list(map(SPELLINGS.get, tokens, tokens))

    def _label(self, label: str) -> tuple[list[str], list[str], list[str]]:
        """Split a link's text into the words before the name, the name and the rest, by capitalisation."""
        if label in _POSSESSIVES:
            return [], [], ["'", "s"]
        tokens = self.masked(label)
        cues = self.vocabulary if NAMED in tokens else ()  # as in "Acme Reseller"
        plain = [token.islower() or token == "'" or (len(token) > 2 and token.lower() in cues) for token in tokens]
        named = [n for n, token in enumerate(tokens) if token == NAMED or not plain[n]] or [len(tokens)]
        start, end = named[0], named[-1] + 1
        return [token for token in tokens[:start] if token not in _FIRMS], tokens[start:end], tokens[end:]


def stated_mention(url: str, name: str, quote: str, cue: Cue) -> Mention:
    window = words.tokens(quote.replace(name, "").lower())[-_WINDOW:]
    return Mention(
        url, False, words.tokens(name), quote, [], [], [], [[], [], []], window, True, False, linked=False, stated=cue
    )


def sentence_around(text: str, start: int, end: int) -> tuple[str, str]:
    """The rest of the sentence on each side."""
    return _surroundings(Span(text, start, end, "", "", False))[1:3]


def _surroundings(span: Span) -> tuple[str, str, str, bool]:
    """The preceding text, the sentence before and after the name, and whether the name is a list item."""
    earlier, _, before = span.text[max(span.start - _BEFORE, 0) : span.start].rpartition("\n")
    after = span.text[span.end : span.end + _AFTER].partition("\n")[0]
    *sentences, before = _SENTENCE_END.split(before)
    after = _SENTENCE_END.split(after, maxsplit=1)[0]
    listed = not sentences and not before.strip() and len(after.split()) < _ITEM_WORDS and after.isascii()
    if sentences or not (listed and span.main):
        return "".join(sentences[-1:]), before, after, listed
    if span.heading:
        earlier = f"\n{earlier}\n".rpartition(f"\n{span.heading}\n")[2]
    return _introduction(earlier.strip().split("\n")), before, after, listed


def _introduction(lines: list[str]) -> str:
    """The items above one in a list, and the line that introduces them if there is one."""
    start = len(lines)
    while start and len(lines[start - 1].split()) < _ITEM_WORDS and not lines[start - 1].endswith(":"):
        start -= 1
    introduced = start and (lines[start - 1].endswith(":") or len(lines[start - 1].split()) <= _FRAGMENT_WORDS)
    return "\n".join(lines[start - bool(introduced) :])


def _normalised(tokens: list[str], vocabulary: Collection[str], titled: bool) -> list[str]:
    """Lower-case tokens in which any name, or list of names, is one placeholder."""
    normalised: list[str] = []
    stops, last_name = words.stop_words("en"), -1
    capital = [False, *(token[0].isupper() for token in tokens), False]
    for n, token in enumerate(tokens):
        word = token.lower()
        if capital[n + 1]:  # a name, unless it is a common word with another reason for its capital
            alone = not capital[n + 2] and (not capital[n] or normalised[-1] != OTHER)
            plain = (word in vocabulary or word in stops) and (titled or alone or n == 0 or word in _FIRST_PERSON)
            word = word if plain or (n == 0 and alone and word.endswith(("s", "ed", "ly", "ing"))) else OTHER
        elif word[0].isdigit():
            word = NUMBER
        if word == OTHER and last_name >= 0:
            del normalised[last_name:]
        elif word in _FIRMS and normalised[-1:] in (["the"], ["our"]):
            word, normalised = WE, normalised[:-1]
        elif word == "s" and normalised[-2:] == [WE, "'"]:
            word, normalised = OUR, normalised[:-2]
        last_name = len(normalised) if word == OTHER else last_name if word in _LIST_SEPARATORS else -1
        normalised.append(word)
    return normalised


def _is_third_party(before: list[str], after: list[str]) -> bool:
    """Whether a full sentence omits the page's owner. Fragments such as "Powered by X" do not count."""
    if not _FIRST_PERSON.isdisjoint(before + after) or _THIRD_PERSON.intersection(before[:5]):
        return False
    return OTHER in before[:3] or sum(map(str.isalpha, before + after)) > _FRAGMENT_WORDS


def _quote(span: Span, before: str, after: str, lead: str) -> str:
    """The sentence. A name that stands alone is given under its heading and the line that introduces it."""
    if len(before) > _QUOTE_SIDE:
        start, end = before[: _QUOTE_SIDE * 2 // 3], before[-_QUOTE_SIDE // 3 :]
        before = f"{start.rsplit(' ', 1)[0]} … {end.split(' ', 1)[-1]}"
    if len(after) == _AFTER:
        after = f"{after.rsplit(' ', 1)[0]} …"
    gap = " " if span.start == span.end and before[-1:].strip() else ""  # an image's words are not in the text
    sentence = f"{before}{gap}{span.label}{after}".strip()
    introductions = [line for line in lead.splitlines() if line.endswith((":", " by", " with", " include"))]
    heading = span.heading if len(sentence) < _QUOTE_SIDE / 2 and span.heading != sentence else ""
    return " … ".join(filter(None, [heading, *introductions[-1:], sentence]))
