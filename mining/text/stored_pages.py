"""Parses the stored body of a page."""

import json
import sqlite3

from selectolax.lexbor import LexborHTMLParser

from mining.text import html_tree
from storage.miners import changes


def stored_tree(db: sqlite3.Connection, version_id: int, url: str) -> LexborHTMLParser | None:
    """The tree without scripts and styles, or None if the version has no body or is not HTML."""
    if not (stored := changes.html_body(db, version_id)):
        return None
    content_type = next((value for name, value in json.loads(stored[0]) if name.lower() == "content-type"), "")
    source = html_tree.decode(url, stored[1], content_type).encode()
    tree = html_tree.parse(html_tree.within_limits(source)[0])
    tree.strip_tags(["script", "style"])
    return tree
