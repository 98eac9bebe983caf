"""A page's main text is mostly a part of its text, so it is stored as a range of that and what lies around it."""

from bisect import bisect_left
from typing import NamedTuple

_PROBES = (0.5, 0.25, 0.75)  # where in the main text to look for a shared range
_PROBE_LENGTH = 100


class Parts(NamedTuple):
    """The columns from which `page_version.main_text` is generated. The range is in bytes of UTF-8, from 0."""

    main_start: int = 0
    main_length: int = 0
    main_head: str | None = None
    main_tail: str = ""


def split(main_text: str | None, text: str) -> Parts:
    """Any main text comes back from its parts. One that shares nothing with the text is all in the tail."""
    if main_text is None:
        return Parts()
    start = end = offset = 0
    for share in _PROBES:
        probe = int(share * len(main_text))
        if start <= probe < end or (found := text.find(main_text[probe : probe + _PROBE_LENGTH])) < 0:
            continue
        first, last = _shared_range(main_text, probe, text, found)
        if last - first > end - start:
            start, end, offset = first, last, found - probe
    before, shared = text[: start + offset], main_text[start:end]
    return Parts(len(before.encode()), len(shared.encode()), main_text[:start], main_text[end:])


def _shared_range(main_text: str, probe: int, text: str, found: int) -> tuple[int, int]:
    """The longest range around `probe` that the text has around `found`."""
    back = bisect_left(
        range(1, probe + 1), True, key=lambda n: not text.endswith(main_text[probe - n : probe], 0, found)
    )
    ahead = bisect_left(
        range(probe + 1, len(main_text) + 1), True, key=lambda end: not text.startswith(main_text[probe:end], found)
    )
    return probe - back, probe + ahead
