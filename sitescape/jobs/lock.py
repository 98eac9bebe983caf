"""A file lock that allows one job runner per store.

The runner's child inherits the lock, so a job that outlives its runner is not started a second time. The system
releases the lock when both have exited.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import sleep

from storage.store import StorePath
from storage.system import system

_RETRY_SECONDS = 0.05  # longer than `has_runner` holds the lock


@contextmanager
def runner_lock(db: StorePath, *, retry: bool = True) -> Iterator[int | None]:
    """The lock, or None if another runner has it."""
    path = Path(f"{Path(db).resolve()}.jobs.lock")
    with system.inheritable_lock(path) as lock:
        if lock is not None or not retry:
            yield lock
            return
    sleep(_RETRY_SECONDS)
    with system.inheritable_lock(path) as lock:
        yield lock


def has_runner(db: StorePath) -> bool:
    with runner_lock(db, retry=False) as lock:
        return lock is None
