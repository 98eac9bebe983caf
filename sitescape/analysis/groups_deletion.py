"""Deleting a person from the groups on request, and keeping them out."""

import hashlib
import logging
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from storage import groups, runs, store
from storage.errors import UserError

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Deleted:
    """The people who were deleted from a store."""

    digests: set[bytes]

    def __contains__(self, name: str) -> bool:
        return bool(self.digests) and _digest(name) in self.digests

    def absent(self, phrases: Sequence[str]) -> list[int]:
        """The places of the phrases that name none of them."""
        kept = [place for place, phrase in enumerate(phrases) if phrase not in self]
        if len(kept) < len(phrases):
            log.warning("Left out %d name(s) deleted on request.", len(phrases) - len(kept))
        return kept

    def removed_from(self, phrases: Sequence[str]) -> list[str]:
        return [phrases[place] for place in self.absent(phrases)]


def delete_person(db_path: store.StorePath, name: str) -> bool:
    """Take the person out of the groups, now and in later runs. Says whether the present result held them."""
    if not re.search(r"[^\W_]", name):
        raise UserError("give the name of the person to delete")
    digest = _digest(name)
    with store.writing(db_path, create=False) as db, runs.recording(db, "groups", {"delete": 1}):
        spellings = [phrase for phrase in groups.phrases(db) if _digest(phrase) == digest]
        groups.delete_person(db, digest, spellings)
    return bool(spellings)


def restore_person(db_path: store.StorePath, name: str) -> None:
    """Let a deleted person into later results again."""
    with store.writing(db_path, create=False) as db:
        if not groups.restore_person(db, _digest(name)):
            raise UserError(f"{name!r} was not deleted")


def given_name_first(name: str) -> str:
    family, _, given = name.partition(",")
    return f"{given} {family}".strip()


def _digest(name: str) -> bytes:
    """The same whatever the letter case, Latin accents, spaces and punctuation, and for "Lovelace, Ada"."""
    letters = unicodedata.normalize("NFKD", given_name_first(name)).casefold()
    kept = (c for c in letters if unicodedata.category(c)[0] in "LMN" and not "\u0300" <= c <= "\u036f")
    return hashlib.sha256("".join(kept).encode()).digest()
