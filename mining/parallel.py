"""Sharing pure-Python work among processes."""

import gc
import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from storage import store
from storage.processes import GC_THRESHOLD

_MAX_PROCESSES = 8

Item = TypeVar("Item")
Result = TypeVar("Result")
StoreWork = Callable[[sqlite3.Connection, Sequence[Item]], list[Result]]  # one result for each item


def process_count(work: int, least_each: int) -> int:
    """`least_each` is the work that repays starting a process."""
    if work < 2 * least_each:
        return 1
    from joblib import cpu_count  # slow to import

    return int(min(cpu_count(), _MAX_PROCESSES, work // least_each))


@contextmanager
def process_pool(count: int) -> Iterator[Any]:
    """A joblib `Parallel`. It starts `python -P`, or a user's random.py would replace the real one."""
    from joblib import Parallel

    before = os.environ.get("PYTHONSAFEPATH")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        with Parallel(count) as parallel:
            yield parallel
    finally:
        if before is None:
            os.environ.pop("PYTHONSAFEPATH", None)
        else:
            os.environ["PYTHONSAFEPATH"] = before


def map_over_store(
    db: sqlite3.Connection, work: StoreWork[Item, Result], items: Sequence[Item], count: int
) -> list[Result]:
    """`work(db, items)`, split among `count` processes. Others than this one would not see an open transaction."""
    if count == 1 or db.in_transaction:
        return work(db, items)
    from joblib import delayed

    with process_pool(count) as parallel:
        shares = parallel(delayed(_with_connection)(store.path_of(db), work, items[n::count]) for n in range(count))
    return [shares[n % count][n // count] for n in range(len(items))]


def _with_connection(path: str, work: StoreWork[Item, Result], items: Sequence[Item]) -> list[Result]:
    gc.set_threshold(*GC_THRESHOLD)
    with store.reading(path) as db:
        return work(db, items)
