"""Reads the parties that a company's page presents: in logo walls, directories, testimonials and sentences."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from mining.stakeholders import text_names
from mining.stakeholders.common_words import is_generic, is_ordinary
from mining.stakeholders.lexicon import Cue, Lexicon
from mining.stakeholders.logo_walls import Wall, find_walls
from mining.stakeholders.mentions import sentence_around
from mining.stakeholders.names import Party, compact
from mining.stakeholders.sections import HEADINGS, section_of
from mining.text import words
from mining.text.html_tree import text_of


def _cue(text: str, zone: str, named: str, weight: float) -> Cue:
    return Cue(text, zone, "unknown", named, weight)


# Weights are log odds, like the lexicon's: 2.5 gives a confidence of 0.61, 3 of 0.72 and 4 of 0.88.
_UNCAPTIONED = _cue("logos on a home or product page", "wall", "customer", 2.9)
_UNEXPLAINED = _UNCAPTIONED._replace(weight=1)  # other firms also show their own brands and their suppliers so
_FUNDS = _cue("names of funds", "wall", "investor", 4)
_PRESS = _cue("names of publications", "wall", "media", 4)
_TESTIMONIAL = _cue("testimonial", "form", "customer", 3.5)
_CASE_STUDY = _cue("case study", "form", "customer", 4)
_STORY = _cue("customer story", "form", "customer", 3.3)
_DIRECTORIES = (
    (r"customers?|clients?|case-stud(?:y|ies)|(?:customer|success)-stor(?:y|ies)|kunden|referenzen", _CASE_STUDY),
    (r"integrations?|integrationen|integraciones|connectors?", _cue("integration directory", "form", "partner", 4)),
    (r"partners?|partenaires", _cue("partner directory", "form", "partner", 3)),
)
_FOLDERS = "|".join(f"({folders})" for folders, _ in _DIRECTORIES)
_ENTRY = re.compile(rf"/(?:{_FOLDERS})/([\w-]+)/?$")
_HAS_ENTRY = re.compile(f"/(?:{_FOLDERS})/\\w".encode())
_FUND = re.compile(r"(?i)\b(?:capital|ventures?|vc|fund|equity|combinator|investments?)\b")
_SELLING_PAGE = re.compile(
    r"(?i)^(?:[a-z]{2}(?:-[a-z]{2})?/?)?(?:$|index|home|product|platform|solution|pricing|enterprise)"
)
_SELLS_SOFTWARE = re.compile(r"(?i)\b(?:demo|démo|free trial|for free|pricing|contact sales|talk to sales|api)\b")
_MIN_TITLE, _MIN_QUOTATION = 14, 40  # characters
_QUOTE_CHARACTERS = 200
_FURTHER_LINE = 0.9  # the share of a cue's weight that is left for each line between it and the wall
_DECISIVE = 4  # a weaker cue needs pictures that are plainly logos
_MARKUP = 0.8  # and for a cue in a class or id


class Listing(NamedTuple):
    name: str
    href: str  # of the link around a logo, or ""
    cue: Cue
    quote: str


def in_markup(tree: LexborHTMLParser, url: str, owner: Party, lexicon: Lexicon) -> Iterator[Listing]:
    """Removes the tree's menus, which are neither walls nor captions."""
    yield from _directory_entries(tree)
    menus = " ".join(menu.text(separator=" ") for menu in tree.tags("nav"))
    tree.strip_tags(["nav"])
    for wall in find_walls(tree):
        logos = [logo for logo in wall.logos if not owner.is_named_in(logo.name)]
        social = sum(lexicon.kind_of(f"{compact(logo.name)}.com") in ("unknown", "community") for logo in logos)
        if social * 2 < len(logos):
            wall = wall._replace(logos=logos)
            cue, line = _wall_cue(wall, url, owner, lexicon)
            if cue and cue.text == _UNCAPTIONED.text and not _SELLS_SOFTWARE.search(menus + tree.text(separator=" ")):
                cue = _UNEXPLAINED if wall.marked else None
            if cue and cue.named != "unknown":
                for logo in logos:
                    quote = " … ".join(filter(None, [_shortened(line), f"{logo.name} (logo)"]))
                    yield Listing(logo.name, logo.href, cue, quote)


def section_contents(tree: LexborHTMLParser, lexicon: Lexicon) -> dict[str, str]:
    """For each heading with a cue, the compacted words and descriptions of its section."""
    contents: dict[str, str] = {}
    for heading in tree.css(HEADINGS)[:300]:
        if lexicon.has_cue(title := text_of(heading)) and any(lexicon.find("heading", words.tokens(title.lower()))):
            section = section_of(heading)
            described = (value or "" for node in section.css("img, a") for value in _descriptions(node.attributes))
            content = re.sub(r"\s", "", " ".join([section.text(), *described]))
            contents[compact(title)] = contents.get(compact(title), "") + content
    return contents


def _descriptions(attributes: dict[str, str | None]) -> Iterator[str | None]:
    return map(attributes.get, ("alt", "aria-label", "title"))


def in_text(text: str, owner: Party, lexicon: Lexicon) -> Iterator[Listing]:
    for start, end, cue in lexicon.introductions(text):
        if names := text_names.enumerated(text, end):
            before, after = sentence_around(text, start, end)
            if _is_about_owner(before, owner):
                quote = _shortened(f"{before}{text[start:end]}{after}", 2 * _QUOTE_CHARACTERS)
                yield from (Listing(name, "", cue, quote) for name in names)
    lines = text.split("\n")
    yield from _testimonials(lines)
    for line in lines:
        if _MIN_TITLE <= len(line) <= _QUOTE_CHARACTERS:
            if name := text_names.case_study_subject(line):
                yield Listing(name, "", _CASE_STUDY, line)
            elif (name := text_names.story_subject(line)) and owner.is_named_in(line):
                yield Listing(name, "", _STORY, line)


def _testimonials(lines: list[str]) -> Iterator[Listing]:
    """A quotation with a signature in the three lines after it, or else in the line before."""
    for number, line in enumerate(lines):
        if len(line) > _MIN_QUOTATION and (line[0] in '“"„«「' or line[-1] in '”"»」'):
            for signature in [*lines[number + 1 : number + 4], *lines[max(number - 1, 0) : number]]:
                if name := text_names.employer(signature):
                    cue = _TESTIMONIAL._replace(named="investor", weight=3) if _FUND.search(name) else _TESTIMONIAL
                    yield Listing(name, "", cue, f"{_shortened(line)} … {signature}")
                    break


def _is_about_owner(before: str, owner: Party) -> bool:
    """Whether the words before a cue leave the page's owner as the subject."""
    tokens = words.tokens(before.lower())
    if {"not", "never", "no", "nicht", "pas"}.intersection(tokens[-3:]):
        return False
    first_person = {"we", "our", "us", "wir", "unsere", "unseren", "nous", "nos", "nuestros", "somos"}
    subject = " ".join(before.split()[-12:])
    is_fragment = len(tokens) < 8 and is_ordinary(before)
    return is_fragment or not first_person.isdisjoint(tokens[-14:]) or owner.is_named_in(subject)


def _wall_cue(wall: Wall, url: str, owner: Party, lexicon: Lexicon) -> tuple[Cue | None, str]:
    """What the wall shows, and the line that says so: by its caption, its names, its markup or its page."""
    count, nearest = len(wall.logos), next(iter(wall.caption), "")
    found = [
        (cue._replace(zone="wall", weight=cue.weight * _FURTHER_LINE**distance), line)
        for distance, line in enumerate(wall.caption)
        for cue in _caption_cues(line, owner, lexicon)
        if cue.weight >= _DECISIVE or cue.named == "unknown" or (count > 2 and wall.marked) or count > 5
    ]
    if count > 2:
        if sum(bool(_FUND.search(logo.name)) for logo in wall.logos) * 4 > count:
            found.append((_FUNDS, nearest))
        if sum(lexicon.kind_of(f"{compact(logo.name)}.com") == "media" for logo in wall.logos) * 3 > count:
            found.append((_PRESS, nearest))
        markup = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", wall.markup)
        path = url.split("/", 3)[3].partition("?")[0]
        for text, zone in ((markup, "markup"), (path if wall.marked else "", "path")):
            cues = lexicon.find("markup", words.tokens(text.lower()))
            found += [(cue._replace(zone=zone, weight=cue.weight * _MARKUP), "") for _, _, cue in cues]
        if not found and count > 3 and _SELLING_PAGE.match(path):
            if wall.marked:
                found.append((_UNCAPTIONED, ""))
            elif (
                count > 5
                and sum(not (logo.captioned or is_ordinary(logo.name)) for logo in wall.logos) * 3 >= count * 2
            ):
                found.append((_UNCAPTIONED._replace(weight=2.4), ""))
    return max(found, key=lambda item: item[0].weight) if found else (None, "")


def _caption_cues(line: str, owner: Party, lexicon: Lexicon) -> Iterator[Cue]:
    """A long line is prose, where a cue counts for less."""
    tokens = [token.lower() for token in owner.replaced(words.tokens(line), "we")]
    share = 1 if len(tokens) < 16 else 0.75
    for zone in ("wall", "heading"):
        for _, _, cue in lexicon.find(zone, tokens):
            if cue.weight * share > 2 and (cue.named != "competitor" or "we" in tokens):
                yield cue._replace(weight=cue.weight * share)


def _directory_entries(tree: LexborHTMLParser) -> Iterator[Listing]:
    """Links such as /customers/acme or /integrations/acme, whose text has the name that the address spells."""
    for link in tree.tags("a") if _HAS_ENTRY.search(tree.raw_html) else ():
        if entry := _ENTRY.search(link.attrs.get("href") or ""):
            *folders, slug = entry.groups()
            cue = next(cue for folder, (_, cue) in zip(folders, _DIRECTORIES, strict=True) if folder)
            text = " ".join([text_of(link), *(image.attrs.get("alt") or "" for image in link.css("img"))]).strip()
            names = re.findall(text_names.NAME, text[:400])
            starts = (" ".join(name.split()[:end]) for name in names for end in range(1, 5))
            name = next((start for start in starts if compact(start) == compact(slug)), "")
            if name and not is_generic(name) and not is_ordinary(name):
                yield Listing(name, "", cue, f"{_shortened(text)} ({entry[0]})")


def _shortened(text: str, length: int = _QUOTE_CHARACTERS) -> str:
    return text.strip() if len(text) <= length else f"{text[:length].rsplit(' ', 1)[0].strip()} …"
