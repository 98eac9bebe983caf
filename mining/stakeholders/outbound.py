"""Builds the pairs that a company's own pages give: by links, by known names, and by what they list."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache, lru_cache

from mining.stakeholders import text_names
from mining.stakeholders.common_words import is_ordinary
from mining.stakeholders.lexicon import Lexicon
from mining.stakeholders.listings import Listing
from mining.stakeholders.mentions import MentionReader, Span, stated_mention
from mining.stakeholders.names import Party, compact, label_of, name_key, resembles
from mining.stakeholders.pairs import Page, Pair, add_mention, link_span
from mining.stakeholders.parties import Parties, site_of

_ITEM_CHARACTERS = 60
_MAX_LISTINGS = 6  # of one party


def outbound_pairs(
    company: Party,
    pages: Sequence[Page],
    listings: Iterable[tuple[str, Listing]],
    parties: Parties,
    lexicon: Lexicon,
    decided: Collection[str] = (),
) -> Iterator[Pair]:
    """One pair for each party that the pages link to or name. Each listing comes with its page's URL.

    Links to social networks are the company's own accounts or buttons for sharing, unless the user `decided` otherwise.
    """
    pairs: dict[str, Pair] = {}
    for url, listing in listings:
        key = parties.key(listing.name)
        mentions = pairs.setdefault(key, Pair(company, key)).mentions
        if len(mentions) < _MAX_LISTINGS:
            mentions.append(stated_mention(url, listing.name, listing.quote, listing.cue))
    for key, found in _spans(pages, parties, lexicon).items():
        if lexicon.is_social(key) and key not in decided:
            continue
        pair, seen_contexts = pairs.setdefault(key, Pair(company, key)), set[object]()
        if site_of(key):
            named = _site_party(key)
            spelled = (span.label for _, span in found if name_key(span.label) == compact(label_of(key)))
            pair.name = next(spelled, None)
        else:
            named, pair.name = Party([], [found[0][1].label]), found[0][1].label
        logo_pages = {mention.url for mention in pair.mentions}
        for page, span in sorted(found, key=lambda mention: not mention[1].main):
            if span.start < span.end or page.url not in logo_pages:  # a linked logo has been read with its wall
                reader = MentionReader(page.url, page.title, company, named, False, lexicon.vocabulary)
                add_mention(pair.mentions, reader, _within_section(page, span), seen_contexts)
    return iter(pairs.values())


@lru_cache(maxsize=10_000)
def _site_party(site: str) -> Party:
    return Party([site])


def _spans(pages: Sequence[Page], parties: Parties, lexicon: Lexicon) -> dict[str, list[tuple[Page, Span]]]:
    spans: dict[str, list[tuple[Page, Span]]] = defaultdict(list)
    seen, has_cue = set[str](), cache(lexicon.has_cue)  # menus recur on every page
    for page in pages:
        for link in page.links:
            cited = not link.to_home and not resembles(link.anchor, link.site)
            spans[link.site].append((page, link_span(page, link)._replace(cited=cited)))
        for key, span in _unlinked(page, parties, has_cue, seen):
            spans[key].append((page, span))
    return spans


def _unlinked(
    page: Page, parties: Parties, has_cue: Callable[[str], bool], seen: set[str]
) -> Iterator[tuple[str, Span]]:
    """Each party that the page names in a line not seen before, where a cue could apply to it."""
    headings, heading, start = set(page.headings.splitlines()), "", 0
    linked = {link.site for link in page.links}
    cued_page = has_cue(page.url.split("/", 3)[3])
    cued_heading = in_list = False
    for line in page.text.split("\n"):
        cued = has_cue(line)
        if line not in seen and (cued or cued_heading or cued_page or in_list):
            seen.add(line)
            found = [(*name.span(), parties.key(name[0])) for name in text_names.incorporated(line)]
            for first, last, key in [*found, *parties.gazetteer.find(line)]:
                if (key not in linked or last - first < len(line)) and not _is_plain_word(line, first, last):
                    yield key, Span(page.text, start + first, start + last, line[first:last], heading, True, False)
        if line in headings:
            heading, cued_heading = line, cued
        in_list = (cued and line.endswith(":")) or (in_list and len(line) < _ITEM_CHARACTERS)
        start += len(line) + 1


def _is_plain_word(line: str, start: int, end: int) -> bool:
    """Whether ordinary words have a capital for another reason: they open a sentence, or all words have one."""
    if not is_ordinary(line[start:end]):
        return False
    opens = not any(map(str.isalpha, re.split(r"[.!?:|•]", line[:start])[-1]))
    return opens or not any(word.islower() and len(word) > 3 for word in line.split())


def _within_section(page: Page, span: Span) -> Span:
    """Drop the heading if the span is outside its section."""
    content = page.sections.get(compact(span.heading))
    if content is None or "".join(span.label.split()) in content:
        return span
    return span._replace(heading="", main=False)
