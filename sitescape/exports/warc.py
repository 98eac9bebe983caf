"""A crawl as a web archive."""

import json
import sqlite3
from pathlib import Path

from storage.crawl import bodies, pages
from storage.files.warc import Capture, write_warc


def write_crawl(db: sqlite3.Connection, out: Path) -> tuple[int, int]:
    """Write every stored version of the pages that allow it, oldest first. Returns the counts written and omitted."""
    ids, omitted = pages.archivable_version_ids(db)
    captures = (
        Capture(url, status, json.loads(headers), body, fetched_at)
        for url, status, fetched_at, headers, body in bodies.read(db, ids)
    )
    return write_warc(out, captures), omitted
