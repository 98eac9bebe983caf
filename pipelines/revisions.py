"""Whether a page that was fetched again deserves a new version."""

from collections import Counter


def same_text(before: str, after: str) -> bool:
    """The same blocks, in any order."""
    return before == after or Counter(before.splitlines()) == Counter(after.splitlines())
