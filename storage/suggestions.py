"""Suggests the name that a mistyped one was meant to be."""

from collections.abc import Iterable

_MIN_SIMILARITY = 0.75  # at difflib's 0.6, any two short domains under .com are alike
_MIN_PREFIX = 4
_SHOWN = 3


def did_you_mean(typed: str, names: Iterable[str]) -> str:
    """A remark in brackets to follow `typed` in a message, or "" if no name is close. Letter case is ignored."""
    from difflib import get_close_matches

    wanted, spellings = typed.strip().casefold()[:200], dict[str, str]()
    for name in names:
        spellings.setdefault(name.casefold(), name)
    close = get_close_matches(wanted, spellings, _SHOWN, _MIN_SIMILARITY)
    if not close and len(wanted) >= _MIN_PREFIX:
        close = sorted((name for name in spellings if name.startswith(wanted)), key=len)[:_SHOWN]
    return f" (did you mean {' or '.join(repr(spellings[name][:80]) for name in close)}?)" if close else ""
