"""Data for the Changes view: the digest of the latest refresh, and the dated findings of earlier ones."""

import sqlite3
from collections.abc import Callable
from typing import Any

from mining.changes.digest import Digest, read_digest
from mining.changes.pairing import from_columns
from mining.changes.passages import excerpts
from sitescape.explorer import disclosure
from sitescape.explorer.page import size, truncate
from storage.formatting import pluralize
from storage.reports.graphs import Record

MAX_ENTRIES = 300  # under each heading
MAX_HISTORY = 1_000
MAX_LINE_BYTES = 2_000_000  # of all changed lines; past it, an entry keeps only its first
_FIRST_LINES = 6
_MAX_LINE_LENGTH = 240

_Entry = list[Any]  # a site, a URL, a remark, and pairs of lines before and after


def changes(db: sqlite3.Connection, left_out: list[str]) -> Record | None:
    """An entry of the history also has its date and its kind."""
    digest = read_digest(db, redact=disclosure.fetch_problem)
    if digest.run_id is None:
        return None
    parts = {f"{kind}s": [entry for _, entry in found] for kind, found in _findings(digest).items()}
    parts["Failed to fetch (may still exist)"] = [_entry(r["site"], r["url"], r["reason"]) for r in digest.failed]
    parts["Not visited"] = [_entry(row["site"], row["url"], row["reason"]) for row in digest.not_visited]
    if any(len(entries) > MAX_ENTRIES for entries in parts.values()):
        left_out.append(f"Only the first {MAX_ENTRIES} changes of each kind are listed.")
    history = _history(db)
    if len(history) > MAX_HISTORY:
        left_out.append(f"Only the newest {MAX_HISTORY:,} findings of earlier refreshes are listed.")
    listed = [entry for entries in parts.values() for entry in entries[:MAX_ENTRIES]] + history[:MAX_HISTORY]
    if shortened := _limit_lines(listed):
        left_out.append(f"Only the first {_FIRST_LINES} lines are given of {pluralize(shortened, 'changed page')}.")
    return {
        "finished_at": digest.finished_at,
        "known": digest.known,
        "checked": digest.checked,
        "warnings": digest.warnings,
        "has_news": digest.has_news,
        "parts": [[heading, len(entries), entries[:MAX_ENTRIES]] for heading, entries in parts.items() if entries],
        "history": ["Earlier findings", len(history), history[:MAX_HISTORY]],
    }


def _limit_lines(entries: list[_Entry]) -> int:
    """Cut the lines of the entries past MAX_LINE_BYTES, and return how many entries lost any."""
    used = shortened = 0
    for _, _, _, lines, *_ in entries:
        used += size(lines)
        if used > MAX_LINE_BYTES and len(lines) > _FIRST_LINES:
            del lines[_FIRST_LINES:]
            shortened += 1
    return shortened


def _history(db: sqlite3.Connection) -> list[_Entry]:
    """The findings before the latest refresh, the newest first."""
    digest = read_digest(db, since="")
    dated = [
        (row, [*entry, row["found_at"], kind]) for kind, found in _findings(digest).items() for row, entry in found
    ]
    return [
        entry for row, entry in sorted(dated, key=lambda pair: -pair[0]["run_id"]) if row["run_id"] != digest.run_id
    ]


def _findings(digest: Digest) -> dict[str, list[tuple[Record, _Entry]]]:
    kinds: list[tuple[str, list[Record], Callable[[Record], _Entry]]] = [
        ("Changed page", digest.changed, _changed_page),
        ("New page", digest.new, lambda row: _entry(row["site"], row["url"], row["after"].partition("\n")[0])),
        ("Gone page", digest.gone, _gone_page),
        ("New site", digest.new_sites, _new_site),
        ("New link", digest.new_links, _new_link),
        ("New stakeholder", digest.new_stakeholders, _new_stakeholder),
    ]
    return {kind: [(row, describe(row)) for row in rows] for kind, rows, describe in kinds}


def _entry(site: str | None, url: str | None, remark: str | None) -> _Entry:
    return [site, url, truncate(remark or "", _MAX_LINE_LENGTH), []]


def _changed_page(row: Record) -> _Entry:
    lines = [excerpts(*pair, _MAX_LINE_LENGTH) for pair in from_columns(row["before"], row["after"])]
    remark = f"The same on {row['pages']:,} pages of this site, such as:" if row["pages"] > 1 else ""
    return [row["site"], row["url"], remark, lines]


def _gone_page(row: Record) -> _Entry:
    title = truncate((row["before"] or "").partition("\n")[0], _MAX_LINE_LENGTH // 2)
    return _entry(row["site"], row["url"], " · ".join(filter(None, (title, row["after"]))))


def _new_site(row: Record) -> _Entry:
    return _entry(row["site"], row["linked_from"], "Linked from" if row["linked_from"] else "")


def _new_link(row: Record) -> _Entry:
    return _entry(None, row["source_url"], f"{row['anchor']} → {row['target_url']}")


def _new_stakeholder(row: Record) -> _Entry:
    return _entry(
        row["site"] or row["name"], row["url"], f"{row['type'].capitalize()} of {row['company']}: “{row['quote']}”"
    )
