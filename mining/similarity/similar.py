"""The profiles of the stored map that are most similar to examples or to words, with the reasons."""

import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from storage import store
from storage.crawl import sites
from storage.errors import UserError
from storage.miners import maps
from storage.named_rows import NamedRows
from storage.suggestions import did_you_mean
from storage.web.boundaries import Boundaries
from storage.web.urls import from_typed

_DIRECTIONS = {"to": "{} links to it", "from": "it links to {}", "both": "they link to each other"}
_CITERS_SHOWN = 2


class Similar(NamedTuple):
    rank: int
    key: str
    name: str
    score: float
    content: float
    link: float
    cocitation: float
    why: str


def similar_profiles(
    key: str | Sequence[str] = (), db: store.StorePath = store.DEFAULT_PATH, *, text: str | None = None, top: int = 10
) -> list[Similar]:
    """The `top` profiles most similar to examples, to a description in `text`, or to both, with `score` and `why`.

    `key` is one example or a list: a profile's key or name, the start of a word in a name, or a URL on its site.

    >>> [similar.rank for similar in sitescape.similar("sunwhistle.example", top=3)]
    [1, 2, 3]
    >>> len(sitescape.similar(text="companies that install heat pumps", top=25))
    25
    """
    typed = [key] if isinstance(key, str) else list(key)
    if top < 1:
        raise UserError(f"top must be 1 or more, not {top}")
    if text is not None and not any(map(str.isalnum, text)):
        raise UserError("--text needs some words")
    if not (typed or text):
        raise UserError("name one profile or more, or describe them with --text")
    with store.reading(db) as connection:
        connection.execute("begin")  # one snapshot: a new map may be saved between the reads
        if not maps.is_mapped(connection):
            raise UserError("there is no map yet; run `sitescape map`")
        examples = list(dict.fromkeys(_resolve_key(connection, example.strip()) for example in typed))
        matches = _matches(connection, examples, text, top)
        names = maps.names(connection, [match.key for match in matches])
        rows = [
            Similar(
                rank,
                match.key,
                names.get(match.key, match.key),
                match.score,
                match.content,
                match.link,
                match.cocitation,
                _reasons(connection, match),
            )
            for rank, match in enumerate(matches, 1)
        ]
    return NamedRows(rows, Similar._fields)


def _matches(db: sqlite3.Connection, examples: list[str], text: str | None, top: int) -> list[maps.Match]:
    """For one example, the pairs that the map stored come first, so that the answer agrees with the view."""
    is_stored = len(examples) == 1 and not text
    stored = maps.similar(db, examples[0], top) if is_stored else []
    if len(stored) == top:
        return stored
    from mining.similarity.search import search  # NumPy is slow to import

    question = text and text.encode(errors="replace").decode()  # a terminal in another encoding gives surrogates
    found = search(db, examples, question, top - len(stored), {match.key for match in stored})
    if found is None:
        if (is_stored and top <= maps.SIMILAR_PER_PROFILE) or not maps.clusters(db):  # or no profile was placed
            return stored
        raise UserError("this map is from an earlier release, and has only ten for one profile; run `sitescape map`")
    ceiling = stored[-1].score if stored else 1
    return stored + [match._replace(score=min(match.score, ceiling)) for match in found]


def _resolve_key(db: sqlite3.Connection, text: str) -> str:
    if maps.is_mapped(db, text):
        return text
    url = from_typed(text)
    found = maps.matching(db, text, Boundaries(sites.boundaries(db)).site_of(url) if url else None)
    found = [match for match in found if match[2]] or found
    if not found:
        close = did_you_mean(text, maps.profile_names(db))
        raise UserError(
            f"there is no profile {text!r}{close}; `sitescape sql 'select key, name from profiles'` lists them"
        )
    if len(found) > 1:
        raise UserError(
            f"{text!r} matches several profiles; give a key: {', '.join(f'{k!r} ({n!r})' for k, n, _ in found)}"
        )
    if not maps.is_mapped(db, found[0][0]):
        raise UserError(f"{found[0][0]!r} is not on the last map; run `sitescape map` again")
    return found[0][0]


def _reasons(db: sqlite3.Connection, match: maps.Match) -> str:
    reasons = [match.words, _DIRECTIONS.get(match.direction or "", "").format(match.example)]
    if match.citers and (named := maps.common_citers(db, match.example, match.key, _CITERS_SHOWN)):
        more = f" and {match.citers - len(named)} more" if match.citers > len(named) else ""
        reasons.append(f"both cited by {', '.join(named)}{more}")
    return "; ".join(filter(None, reasons)) or "related words or neighbours"
