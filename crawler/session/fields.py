"""The store's registry of the user's fields."""

import sqlite3
from collections.abc import Mapping

from pipelines.extraction.fields import Field, parse_field
from storage import state, store
from storage.crawl import field_columns


def register_fields(db: sqlite3.Connection, given: Mapping[str, Field]) -> tuple[Field, ...]:
    """Add fields, keyed by their `--field` text, and return all of the store's. Naming one again redefines it."""
    specs = state.load(db, "fields", {}) | {field.name.lower(): spec for spec, field in given.items()}
    fields = tuple(map(parse_field, specs.values()))
    if given:
        with store.transaction(db):
            state.save(db, "fields", specs)
            field_columns.add_columns(db, [field.name for field in fields])
    return fields
