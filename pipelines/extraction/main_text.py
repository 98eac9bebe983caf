"""The main text of a page: its lines without menus, footers, sidebars and notices.

Prose means the characters that are not in links. A zone's kind only makes it a candidate for removal. The position
of the prose and the h1 decides, since "sidebar" or "header" often names a layout element around the content.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate
from operator import mul, sub

from pipelines.extraction.layout import Layout, Zone
from pipelines.extraction.zones import ARTICLE, ASIDE, COMMENTS, FOOTER, HEADER, MAIN, NAVIGATION, NOTICE, TITLE

_CANDIDATES = frozenset({HEADER, NAVIGATION, FOOTER, ASIDE, NOTICE, COMMENTS})
_CONSENT = re.compile(r"accept|agree|consent|privacy|brows|device|site|akzept|zustimm|acept|accett", re.IGNORECASE)
_MIN_ARTICLE_LENGTH = 1_000  # characters of prose that are enough to be a page's content
MIN_REPEAT_LENGTH = 50  # characters: shorter lines may repeat
_WRAPPER_SHARE = 0.5  # of the prose: a zone with more may be wrapped around the content
_CONTAINER_SHARES = ((MAIN, 0.3), (ARTICLE, 0.6))  # the share of the prose that the element must exceed


def boilerplate(layout: Layout) -> list[Zone]:
    """The outermost zones that are not content, in order."""
    zones = layout.zones
    if notices := _unmarked_notices(layout):
        zones = sorted(zones + notices, key=lambda zone: (zone.start, -zone.end))
    if not any(kind in _CANDIDATES for _, _, kind in zones):
        return []
    classifier = _ZoneClassifier(layout, zones)
    found = classifier.dropped(_CANDIDATES)
    left = classifier.prose[-1] - sum(map(classifier.prose_in, found))
    if 10 * left < sum(classifier.prose_in(zone) for zone in found if zone.kind == ASIDE):
        return classifier.dropped(_CANDIDATES - {ASIDE})  # the content itself is spread over "sidebars" or forms
    return found


def main_lines(layout: Layout, dropped: list[Zone]) -> list[bool]:
    """For each line, whether it is outside the dropped zones and within the main element or article, if credible."""
    kept = [True] * len(layout.lines)
    if not dropped:
        return kept
    for start, end, _ in dropped:
        kept[start:end] = [False] * (end - start)
    prose = [0, *accumulate(map(mul, map(sub, map(len, layout.lines), layout.linked), kept))]
    start, end = 0, len(kept)
    for wanted, share in _CONTAINER_SHARES:
        inside = [
            (prose[b] - prose[a], a, b) for a, b, kind in layout.zones if kind == wanted and start <= a < b <= end
        ]
        if not inside or (wanted == ARTICLE and _are_list_items([size for size, _, _ in inside])):
            continue
        if (best := max(inside))[0] > share * (prose[end] - prose[start]):
            _, start, end = best
    return [False] * start + kept[start:end] + [False] * (len(kept) - end)


def without_repeats(lines: Iterable[str]) -> Iterable[str]:
    """Drop repeats of long lines: pages hold a copy for each screen size. Short lines may repeat, as in tables."""
    return {
        line if len(line) >= MIN_REPEAT_LENGTH else number: line for number, line in enumerate(lines) if line
    }.values()


def _unmarked_notices(layout: Layout) -> list[Zone]:
    """Cookie consent lines before the content, whatever their element's name."""
    first = next((start for start, _, kind in layout.zones if kind in (MAIN, ARTICLE, TITLE)), 0)
    lines = enumerate(layout.lines[:first])
    return [Zone(number, number + 1, NOTICE) for number, line in lines if "ookie" in line and _CONSENT.search(line)]


def _are_list_items(sizes: list[int]) -> bool:
    """Whether the articles have similar lengths, as posts in a list do. Short ones beside a long one are teasers."""
    return len(sizes) > 1 and (max(sizes) < _MIN_ARTICLE_LENGTH or 4 * sorted(sizes)[-2] > max(sizes))


class _ZoneClassifier:
    """Prefix sums over the lines, so that each zone is classified in constant time."""

    def __init__(self, layout: Layout, zones: list[Zone]) -> None:
        self.zones = zones
        self.prose = [0, *accumulate(map(sub, map(len, layout.lines), layout.linked))]
        self.linked = [0, *accumulate(layout.linked)]
        self.mains = [start for start, end, kind in self.zones if kind == MAIN and start < end]
        self.titles = [start for start, end, kind in self.zones if kind == TITLE and start < end]

    def prose_in(self, zone: Zone) -> int:
        return self.prose[zone.end] - self.prose[zone.start]

    def dropped(self, candidates: frozenset[str]) -> list[Zone]:
        found = []
        done = container_end = dropped_prose = 0
        for zone in self.zones:
            start, end, kind = zone
            if start < done or start == end:
                continue
            if kind in (MAIN, ARTICLE):
                container_end = max(container_end, end)
            elif kind in candidates and not self._is_content(zone, start < container_end, dropped_prose):
                found.append(zone)
                done = end
                dropped_prose += self.prose_in(zone)
        return found

    def _is_content(self, zone: Zone, in_container: bool, dropped_prose: int) -> bool:
        if _contains_any(zone, self.mains):
            return True
        size = self.prose_in(zone)
        if zone.kind == COMMENTS:  # content if no article precedes them, as in a forum
            return self.prose[zone.start] - dropped_prose < _MIN_ARTICLE_LENGTH
        if zone.kind == HEADER:  # of an article or a section, or a page's opening words
            links = self.linked[zone.end] - self.linked[zone.start]
            return in_container or size > 2 * links
        if size <= _WRAPPER_SHARE * (self.prose[-1] - dropped_prose):
            return False
        if _contains_any(zone, self.titles):
            return zone.kind != NOTICE or len(self.titles) == 1
        return zone.kind in (ASIDE, NAVIGATION) and size > _MIN_ARTICLE_LENGTH


def _contains_any(zone: Zone, lines: list[int]) -> bool:
    first = bisect_left(lines, zone.start)
    return first < len(lines) and lines[first] < zone.end
