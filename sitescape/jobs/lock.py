"""One runner for a store at a time.

The runner's child inherits the lock, so a job that outlives its runner is not started a second time. The system
frees the lock when the last of the two has died.
"""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import sleep

from storage.store import StorePath

_GLANCE_SECONDS = 0.05  # outlasts `has_runner`


@contextmanager
def runner_lock(db: StorePath, *, patient: bool = True) -> Iterator[int | None]:
    """The descriptor that holds the lock, or None if another runner has it."""
    with Path(f"{Path(db).resolve()}.jobs.lock").open("a") as file:
        held = _take(file.fileno())
        if not held and patient:
            sleep(_GLANCE_SECONDS)
            held = _take(file.fileno())
        yield file.fileno() if held else None


def has_runner(db: StorePath) -> bool:
    with runner_lock(db, patient=False) as lock:
        return lock is None


def _take(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
