"""Rows as Parquet. SQLite types values and Parquet types columns, so all rows are seen before any is written."""

import logging
import pickle
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from storage.errors import UserError
from storage.extras import how_to_add
from storage.files.output import atomic_write
from storage.formatting import Rows, unique_names

log = logging.getLogger(__name__)

_GROUP_BYTES = 16_000_000  # roughly, for one row group, which is held in memory
_CELL_BYTES = 16
_MAX_EXACT_FLOAT = 2**53
_DECLARED = {"INT": "int64", "INTEGER": "int64", "REAL": "float64"}


class _Column:
    """The types of the values seen so far."""

    def __init__(self) -> None:
        self.types: set[type] = set()
        self.fits_float = True

    def add(self, values: Sequence[Any]) -> None:
        types = set(map(type, values)) - {type(None)}
        self.types |= types
        if int in types and any(type(value) is int and abs(value) > _MAX_EXACT_FLOAT for value in values):
            self.fits_float = False

    def arrow_type(self, declared: str) -> str:
        """The narrowest type that holds every value exactly."""
        if not self.types:
            return _DECLARED.get(declared.upper(), "string")
        if self.types == {int}:
            return "int64"
        if self.types <= {int, float} and self.fits_float:
            return "float64"
        return "binary" if self.types == {bytes} else "string"


def write_parquet(out: Path, names: Sequence[str], rows: Rows, declared: Mapping[str, str] | None = None) -> int:
    """Return the number of rows. `declared` has SQL types by name, for columns that hold only nulls."""
    try:
        import pyarrow as pa
        import pyarrow.parquet as pq
    except ImportError:
        raise UserError(f"Parquet needs pyarrow: {how_to_add('parquet')}") from None
    names, columns = unique_names(names), [_Column() for _ in names]
    count = groups = 0
    with atomic_write(out) as temporary, TemporaryFile(dir=temporary.parent) as spool:
        for group in _row_groups(rows):
            for column, values in zip(columns, group, strict=True):
                column.add(values)
            pickle.dump(group, spool)
            count, groups = count + len(group[0]), groups + 1
        types = [column.arrow_type((declared or {}).get(name, "")) for name, column in zip(names, columns, strict=True)]
        mixed = [n for n, column in enumerate(columns) if types[n] == "string" and column.types - {str}]
        schema = pa.schema(zip(names, map(pa.type_for_alias, types), strict=True))
        spool.seek(0)
        with temporary.open("wb") as file, pq.ParquetWriter(file, schema, compression="zstd") as writer:
            for _ in range(groups):
                group = pickle.load(spool)
                for position in mixed:
                    group[position] = list(map(_as_text, group[position]))
                writer.write_batch(pa.record_batch(group, schema=schema))
    if mixed:
        log.warning("written as text, for values of several types: %s", ", ".join(names[n] for n in mixed))
    return count


def _row_groups(rows: Rows) -> Iterator[list[Sequence[object]]]:
    """Each group is a list of columns."""
    group, size = [], 0
    for row in rows:
        group.append(row)
        size += _CELL_BYTES * len(row) + sum([len(cell) for cell in row if isinstance(cell, (str, bytes))])
        if size >= _GROUP_BYTES:
            yield list(zip(*group, strict=True))
            group, size = [], 0
    if group:
        yield list(zip(*group, strict=True))


def _as_text(value: object) -> str | None:
    if value is None:
        return None
    return value.hex() if isinstance(value, bytes) else str(value)
