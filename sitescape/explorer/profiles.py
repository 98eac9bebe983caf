"""Profile data for the explorer: a short row for each, and as much detail as the size limit allows."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sitescape.explorer import page
from sitescape.explorer.layout import marker_positions
from storage import options
from storage.errors import UserError
from storage.formatting import pluralize
from storage.miners.profiles import load as load_profiles
from storage.reports import explorer
from storage.reports.graphs import Record
from storage.suggestions import did_you_mean

MAX_PROFILES = 100_000
MAX_DETAILED = 10_000
SUMMARY_LENGTH = 1_500


class DetailLevel(NamedTuple):
    summary: int  # characters
    similar: int
    links: int  # per direction
    phrases: int  # key phrases; half as many shared phrases are listed per similar profile


_DETAIL_LEVELS = (
    DetailLevel(SUMMARY_LENGTH, 10, 200, 12),
    DetailLevel(400, 8, 30, 8),
    DetailLevel(240, 5, 15, 6),
    DetailLevel(100, 3, 5, 4),
)
_SAMPLE_SIZE = 500  # profiles used to estimate the size of a detail level


def profile_data(
    db: sqlite3.Connection, profiles: list[Record], columns: Sequence[str] | None, byte_budget: int, left_out: list[str]
) -> Record:
    """Profiles refer to each other by rank. The first MAX_DETAILED of them fit in `byte_budget`."""
    listed = profiles[:MAX_PROFILES]
    rows = _rows(listed)
    byte_budget -= page.size(rows[:MAX_DETAILED])
    full_details = _details(db, listed, _headings(profiles, columns))
    level = _choose_level(full_details, byte_budget)
    details = page.take_within_size((_shortened(detail, level) for detail in full_details), byte_budget)
    if len(listed) < len(profiles):
        left_out.append(f"Of {len(profiles):,} profiles, the {len(listed):,} most important are shown.")
    if len(details) < len(listed):
        left_out.append(f"Summaries, similar profiles and links are given for the {len(details):,} most important.")
    if level != _DETAIL_LEVELS[0]:
        left_out.append(
            f"To keep the file small, each profile has at most {level.summary} characters of summary, "
            f"{level.similar} similar profiles and {level.links} links each way."
        )
    if 0 < len(unmapped := {profile["key"] for profile in listed if profile["x"] is None}) < len(listed):
        left_out += _unmapped_notes(db, unmapped)
    return {"profiles": rows, "details": details}


def _unmapped_notes(db: sqlite3.Connection, keys: set[str]) -> Iterator[str]:
    """Why these profiles are not on the map."""
    least = options.load(db, options.MAP).get("min_relevance")
    if isinstance(least, int | float):
        relevant = keys & {profile.key for profile in load_profiles(db, min_relevance=least, pages=0)}
        if below := len(keys - relevant):
            yield f"The map omits {pluralize(below, 'listed site')} with a relevance below {least:g}."
        keys = relevant
    if keys:
        yield f"The map omits {pluralize(len(keys), 'listed profile')} added after it was built."


def _choose_level(details: list[Record], byte_budget: int) -> DetailLevel:
    stride = len(details) // _SAMPLE_SIZE + 1
    for level in _DETAIL_LEVELS:
        if stride * page.size([_shortened(detail, level) for detail in details[::stride]]) <= 0.95 * byte_budget:
            break
    return level


def _rows(profiles: list[Record]) -> list[list[object]]:
    top = max((profile["importance"] for profile in profiles), default=0) or 1
    positions = iter(
        marker_positions([(profile["x"], profile["y"]) for profile in profiles if profile["x"] is not None])
    )
    return [
        [
            profile["key"],
            page.truncate(profile["label"], 120),
            profile["cluster_id"],
            round(100 * profile["importance"] / top, 1),
            *(() if profile["x"] is None else next(positions)),
        ]
        for profile in profiles
    ]


def _headings(profiles: list[Record], columns: Sequence[str] | None) -> list[str]:
    """The requested columns, or for None all, spelled as in the user's file."""
    if columns is not None and not columns:
        return []
    written = dict.fromkeys(heading for profile in profiles for heading in json.loads(profile["attributes"]))
    if columns is None:
        return list(written)
    known = {heading.casefold(): heading for heading in written}
    for column in columns:
        if column.casefold() not in known:
            raise UserError(
                f"no seed or profile has a column {column!r}{did_you_mean(column, known.values())};"
                f" there are: {', '.join(known.values()) or 'none'}"
            )
    return [column if column in written else known[column.casefold()] for column in columns]


def _details(db: sqlite3.Connection, profiles: list[Record], headings: list[str]) -> list[Record]:
    ranks = {profile["key"]: rank for rank, profile in enumerate(profiles)}
    links_in, links_out = _links(db, profiles)
    similar = defaultdict(list)
    for key, other, score, phrases, direction, citers in explorer.similar(db, list(ranks)[:MAX_DETAILED]):
        if other in ranks:
            links = (direction, citers) if direction or citers else ()
            similar[key].append([ranks[other], round(100 * score), phrases, *links])
    return [
        {
            "url": profile["url"],
            "site": profile["site"] if profile["site"] != profile["key"] else None,
            "title": page.truncate(profile["title"] or "", 200) if profile["title"] != profile["label"] else None,
            "summary": profile["summary"],
            "phrases": profile["phrases"],
            "pages": profile["pages"],
            "seed": profile["is_seed"],
            "class": profile["class"],
            "columns": [pair for pair in json.loads(profile["attributes"]).items() if pair[0] in headings],
            "similar": similar[profile["key"]],
            "in": links_in[profile["site"]],
            "out": links_out[profile["site"]],
            "ins": len(links_in[profile["site"]]),
            "outs": len(links_out[profile["site"]]),
        }
        for profile in profiles[:MAX_DETAILED]
    ]


def _links(db: sqlite3.Connection, profiles: list[Record]) -> tuple[dict[str, list[int]], dict[str, list[int]]]:
    """For each site, the ranks of the profiles that link to it and that it links to, those with most links first."""
    # Several imported profiles may name one site; links point to the most important of them.
    ranks = {profile["site"]: rank for rank, profile in reversed(list(enumerate(profiles))) if profile["site"]}
    sites = {id: (name, ranks[name]) for id, name in explorer.site_ids(db, ranks)}
    inward, outward = defaultdict(list), defaultdict(list)
    for source_id, target_id in explorer.links_among(db, sites):
        (source, source_rank), (target, target_rank) = sites[source_id], sites[target_id]
        outward[source].append(target_rank)
        inward[target].append(source_rank)
    return inward, outward


def _shortened(detail: Record, level: DetailLevel) -> Record:
    short = detail | {
        "summary": page.truncate(detail["summary"], level.summary),
        "phrases": _first_phrases(detail["phrases"] or "", level.phrases),
        "similar": [
            [other, score, _first_phrases(shared, level.phrases // 2), *links]
            for other, score, shared, *links in detail["similar"][: level.similar]
        ],
        "in": detail["in"][: level.links],
        "out": detail["out"][: level.links],
    }
    return {name: value for name, value in short.items() if value}


def _first_phrases(phrases: str, count: int) -> str:
    return phrases if phrases.count(", ") < count else ", ".join(phrases.split(", ")[:count])
