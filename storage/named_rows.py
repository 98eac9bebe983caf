"""A list of rows that knows its columns, so that an empty result gives a DataFrame with them."""

from collections.abc import Iterable
from typing import Any, TypeVar

from storage.formatting import Rows

T = TypeVar("T")


class NamedRows(list[T]):
    def __init__(self, rows: Iterable[T] = (), names: Iterable[str] = ()) -> None:
        super().__init__(rows)
        self.names = list(names)


def as_dicts(columns: Iterable[str], rows: Rows) -> NamedRows[dict[str, Any]]:
    names = list(columns)
    return NamedRows((dict(zip(names, row, strict=True)) for row in rows), names)
