"""A metadata file with which Datasette lists the views, hides the tables beneath them, and searches `pages`."""

import json
from pathlib import Path

from storage import schema
from storage.files.output import atomic_write

_MAIN_VIEWS = ("companies", "pages", "sites", "clusters", "stakeholders", "links")


def write_metadata(name: str, out: Path) -> str:
    """`name` is the stem of the store's file. Datasette 1.0 moves the tables' options to its configuration."""
    ours = schema.created_objects(schema.read_scripts())
    tables: dict[str, object] = {name: {"hidden": True} for name, kind in ours.items() if kind == "table"}
    tables["sqlite_sequence"] = {"hidden": True}
    tables["pages"] = {"fts_table": "page_search", "fts_pk": "version_id"}
    description = f"Start with {', '.join(_MAIN_VIEWS)}. The view pages has full-text search."
    metadata = {"title": "Sitescape", "databases": {name: {"description": description, "tables": tables}}}
    with atomic_write(out) as temporary:
        temporary.write_text(json.dumps(metadata, indent=1), encoding="utf-8")
    return f"Datasette's metadata for {name!r}"
