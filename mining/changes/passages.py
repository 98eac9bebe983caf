"""The passages that one text has and another lacks, whatever their order."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from mining.changes.noise import gist
from mining.changes.prices import PRICE, repricings, words_around

_PAIRED_LINES = 300  # of those with prices; comparing each with each is quadratic


class Passage(NamedTuple):
    line: str
    repriced: bool = False  # the other text has it with another price
    label: str = ""  # what the price is for

    def __str__(self) -> str:
        return f"{self.label.rstrip(':')}: {self.line}" if self.label else self.line


class Difference(NamedTuple):
    removed: list[Passage]
    added: list[Passage]

    def __bool__(self) -> bool:
        return bool(self.removed or self.added)


def difference(before: str, after: str) -> Difference:
    """Compare two texts of one block a line. Order, timestamps and counters do not count; where a price stands does."""
    if before == after:
        return Difference([], [])
    old, new = before.splitlines(), after.splitlines()
    removed, added = _unmatched(old, new)
    _mark_repriced(removed, added)
    for label, was, now in repricings(old, new):
        if [PRICE.findall(old[n]) for n in was] != [PRICE.findall(new[n]) for n in now]:
            removed |= {n: Passage(old[n], True, label) for n in was}
            added |= {n: Passage(new[n], True, label) for n in now}
    return Difference([removed[n] for n in sorted(removed)], [added[n] for n in sorted(added)])


def excerpts(before: str, after: str, width: int) -> tuple[str, str]:
    """At most `width` characters of each, from a little before the place where they part."""
    start = 0
    parting = next((n for n, (a, b) in enumerate(zip(before, after, strict=False)) if a != b), None)
    parting = min(len(before), len(after)) if parting is None else parting
    if max(len(before), len(after)) > width and parting > width // 2:
        start = parting - width // 4
        start = before.find(" ", start, parting) + 1 or start

    def cut(text: str) -> str:
        text = f"…{text[start:]}" if start else text
        return text if len(text) <= width else f"{text[: width - 1]}…"

    return cut(before), cut(after)


def _unmatched(old: Sequence[str], new: Sequence[str]) -> tuple[dict[int, Passage], dict[int, Passage]]:
    """By line number. Only the few lines without an exact match are worth the cost of a gist."""
    old_gists = {n: gist(old[n], old[n - 1] if n else "") for n in _surplus(old, new)}
    new_gists = {n: gist(new[n], new[n - 1] if n else "") for n in _surplus(new, old)}

    def left(lines: Sequence[str], own: dict[int, str], other: dict[int, str]) -> dict[int, Passage]:
        numbers = list(own)
        return {numbers[i]: Passage(lines[numbers[i]]) for i in _surplus([*own.values()], [*other.values()])}

    return left(old, old_gists, new_gists), left(new, new_gists, old_gists)


def _surplus(own: Sequence[str], other: Sequence[str]) -> list[int]:
    """The places in `own` of what is left when each of `other` has cancelled one equal."""
    spare, places = Counter(other), []
    for place, value in enumerate(own):
        if spare.get(value):
            spare[value] -= 1
        else:
            places.append(place)
    return places


def _mark_repriced(removed: dict[int, Passage], added: dict[int, Passage]) -> None:
    """Pair lines that name the same thing, perhaps with a word more or less, at different prices."""

    def priced(passages: dict[int, Passage]) -> list[tuple[int, list[str], frozenset[str]]]:
        lines = ((n, PRICE.findall(line), line) for n, (line, *_) in passages.items())
        return [(n, prices, words_around(line)) for n, prices, line in lines if prices][:_PAIRED_LINES]

    candidates = priced(added)
    for old, old_prices, old_words in priced(removed):
        for new, new_prices, new_words in candidates:
            if old_prices != new_prices and len(old_words & new_words) == min(len(old_words), len(new_words)) >= 2:
                removed[old], added[new] = removed[old]._replace(repriced=True), added[new]._replace(repriced=True)
