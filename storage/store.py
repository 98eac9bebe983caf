"""Opening a store: any number of readers, one writer, and nothing touched that is not ours."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from storage.errors import SitescapeError, UserError

APPLICATION_ID = 0x53495445  # "SITE"
FORMAT = 1
DEFAULT_PATH = "sitescape.db"

StorePath = str | os.PathLike[str]


class StoreBusy(SitescapeError):
    """Another command is writing to the store."""


@contextmanager
def reading(path: StorePath) -> Iterator[sqlite3.Connection]:
    """A connection that cannot write, and that works while a crawl runs."""
    if _format(Path(path), create=False) < FORMAT:
        with writing(path, create=False):
            pass
    with closing(connect(path)) as db:
        db.execute("pragma query_only = on")
        yield db


@contextmanager
def writing(path: StorePath, *, create: bool = True, exclusive: bool = True) -> Iterator[sqlite3.Connection]:
    """A connection in autocommit mode: group writes with `transaction`.

    An exclusive writer holds the store's lock. Only brief writes that cannot upset a crawl do without it.
    """
    found = _format(Path(path), create=create)
    with ExitStack() as stack:
        if exclusive or found < FORMAT:
            stack.enter_context(_lock(path))
        db = stack.enter_context(closing(connect(path)))
        db.execute("pragma cache_size = -24000")  # a batch's changes should fit, or they are written twice
        if found < FORMAT:
            _upgrade(db)
        yield db


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """All or nothing. Inside another transaction it becomes part of that one."""
    if db.in_transaction:
        yield
        return
    db.execute("begin immediate")
    with db:
        yield


def connect(path: StorePath) -> sqlite3.Connection:
    """One more connection to a store that `reading` or `writing` has checked."""
    db = sqlite3.connect(Path(path).absolute(), timeout=30, isolation_level=None, check_same_thread=False)
    db.execute("pragma synchronous = normal")
    db.execute("pragma cache_size = -8000")
    return db


def has_writer(path: StorePath) -> bool:
    try:
        with _lock(path, patience=0):
            return False
    except StoreBusy:
        return True


@contextmanager
def _lock(path: StorePath, patience: float = 0.5) -> Iterator[None]:
    """The system frees this lock when its process dies. The patience outlasts a glance by `has_writer`."""
    from filelock import FileLock, Timeout

    lock = FileLock(f"{Path(path).resolve()}.lock", thread_local=False)
    try:
        lock.acquire(timeout=patience)
    except Timeout:
        raise StoreBusy(f"another command is writing to {path}; wait for it, or name another file with --db") from None
    try:
        yield
    finally:
        lock.release()


def _upgrade(db: sqlite3.Connection) -> None:
    from storage.migrations import migrate

    # Stamped first, so that a store whose making was cut short is still known as ours.
    db.execute("pragma page_size = 8192")
    db.execute(f"pragma application_id = {APPLICATION_ID}")
    db.execute("pragma journal_mode = wal")
    migrate(db)


def _format(path: Path, *, create: bool) -> int:
    """The format of the store at `path`, 0 for one yet to be made."""
    if path.is_dir():
        raise UserError(f"{path} is a folder; --db takes a file")
    if not path.exists() or path.stat().st_size == 0:
        if not create:
            raise UserError(f"there is no store at {path}; start with `sitescape crawl SEEDS`, or name one with --db")
        if not path.parent.is_dir():
            raise UserError(f"cannot make {path}: there is no folder {path.parent}")
        return 0
    # `immutable` reads the header without replaying a foreign database's journal or leaving files beside it.
    try:
        ours = _pragma(path, "application_id", "immutable=1") == APPLICATION_ID
    except sqlite3.DatabaseError:
        ours = Path(f"{path}-wal").exists() and _pragma(path, "application_id", "mode=ro") == APPLICATION_ID
    if not ours:
        raise UserError(f"{path} is not a Sitescape store; name another file with --db")
    found = _pragma(path, "user_version", "mode=rw")
    if found > FORMAT:
        raise UserError(f"{path} was written by a newer Sitescape (format {found}); upgrade to open it")
    return found


def _pragma(path: Path, name: str, access: str) -> int:
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?{access}", uri=True, timeout=30)) as db:
        return int(db.execute(f"pragma {name}").fetchone()[0])
