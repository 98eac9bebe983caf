"""Tells, without parsing, that a page differs from its stored body only by the time at which it was served."""

import re
from collections import Counter
from html import unescape
from itertools import compress
from operator import ne

from mining.changes.noise import differ_only_by_noise, without_clock
from storage.crawl.bodies import Capture

_MAX_DIFFERENCES = 200  # elements
_MAX_CLOCKS = 5  # different ones on a page
_MAX_TEXT = 500  # bytes of an element's text
# The parts of a tag that nothing is extracted from: a whole comment, a nonce, and the value of a form's token.
_UNREAD = re.compile(
    rb'\A!--.*--\Z|\snonce="[^"]*"'
    rb"""|(?P<kept>\Ainput type="hidden"(?: (?:name|id)="[^"]*")*|\Ameta name="csrf-token")"""
    rb'\s(?:value|content)="[^"]*"',
    re.DOTALL,
)
# Elements whose content is not markup, though it may look like a comment or a paragraph.
_RAW_TEXT = re.compile(rb"<(script|style|title|textarea|noscript)\b[^<>]*+>([^<]*+(?:<(?!/\1)[^<]*+)*+)", re.IGNORECASE)


def differs_only_by_clock(stored: Capture, body: bytes, fetched_at: str) -> bool:
    """False when in doubt, since the page is then parsed and compared in full."""
    if stored.body.count(b"<") != body.count(b"<"):
        return False
    old, new = stored.body.split(b"<"), body.split(b"<")
    differing = list(compress(zip(old, new, strict=True), map(ne, old, new)))
    if len(differing) > _MAX_DIFFERENCES or old[0] != new[0]:
        return False
    replaced = Counter[tuple[str, str]]()
    for elements in differing:
        (old_tag, _, was), (new_tag, _, now) = (element.partition(b">") for element in elements)
        if old_tag != new_tag and _UNREAD.sub(rb"\g<kept>", old_tag) != _UNREAD.sub(rb"\g<kept>", new_tag):
            return False
        if was != now:
            if max(len(was), len(now)) > _MAX_TEXT:
                return False
            replaced[_as_text(was), _as_text(now)] += 1
    return (
        len(replaced) <= _MAX_CLOCKS
        and all(_is_clock(stored, *texts, count, fetched_at) for texts, count in replaced.items())
        and _RAW_TEXT.findall(stored.body) == _RAW_TEXT.findall(body)
    )


def _is_clock(stored: Capture, was: str, now: str, count: int, fetched_at: str) -> bool:
    """It must show the day of each fetch, and be a timestamp by its form or its label too, as a deadline is not."""
    return (
        was != now
        and without_clock(was, stored.fetched_at) == without_clock(now, fetched_at)
        and stored.text.count(was) == count
        and differ_only_by_noise(stored.text, stored.text.replace(was, now))
    )


def _as_text(source: bytes) -> str:
    """Bytes that are not UTF-8 become characters that no stored text has."""
    return " ".join(unescape(source.decode(errors="surrogateescape")).split())
