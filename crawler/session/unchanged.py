"""Spares a refresh the parsing and storing of a page whose only change is its clock."""

import sqlite3

from mining.changes.clock import differs_only_by_clock
from storage.content_encoding import Undecodable, decode_checked
from storage.crawl import bodies
from storage.timestamps import timestamp

_MAX_BYTES = 2_000_000  # comparing a larger body would hold up the event loop


def is_unchanged(db: sqlite3.Connection, url_id: int, payload: bytes, content_encoding: str) -> bool:
    try:
        body, truncated = decode_checked(payload, content_encoding, _MAX_BYTES)
    except Undecodable:
        return False
    stored = None if truncated else bodies.latest_html(db, url_id, len(body))
    return bool(stored and differs_only_by_clock(stored, body, timestamp()))
