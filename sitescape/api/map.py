"""The map, with a result that a notebook can show."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import ParamSpec

from mining.map.make_map import MapResult, make_map
from storage.store import DEFAULT_PATH

P = ParamSpec("P")


@dataclass(frozen=True)
class StoredMap(MapResult):
    db: str  # absolute, since a notebook may change its folder

    def _repr_html_(self) -> str:
        """The explorer of the store as it is now."""
        from sitescape.api.report import report

        with TemporaryDirectory() as folder:
            return report(Path(folder, "map.html"), self.db)._repr_html_()


def _with_store(function: Callable[P, MapResult]) -> Callable[P, StoredMap]:
    @wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> StoredMap:
        result = function(*args, **kwargs)
        db = inspect.signature(function).bind(*args, **kwargs).arguments.get("db", DEFAULT_PATH)
        return StoredMap(**vars(result), db=str(Path(db).absolute()))

    return wrapper


map_store = _with_store(make_map)
