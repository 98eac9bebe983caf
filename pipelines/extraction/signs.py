"""Finds the signs of rare markup in one pass over a page's source, which is quicker than a search for each."""

from ahocorasick_rs import BytesAhoCorasick, MatchKind

STREAMING, PROTECTED_ADDRESS, MICRODATA = "streaming", "protected address", "microdata"
_SIGNS = {
    b"$RC(": STREAMING,
    b"$RR(": STREAMING,
    b"$RS(": STREAMING,
    b"/cdn-cgi/l/email-protection": PROTECTED_ADDRESS,
    b"data-cfemail": PROTECTED_ADDRESS,
    b"itemtype=": MICRODATA,
}
_KINDS = list(_SIGNS.values())
_find = BytesAhoCorasick(list(_SIGNS), MatchKind.LeftmostFirst).find_matches_as_indexes


def signs_in(source: bytes) -> set[str]:
    return {_KINDS[index] for index, _, _ in _find(source)}
