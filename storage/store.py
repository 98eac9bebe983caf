"""Opens a store for any number of readers and one writer. A file that is not a store is never modified."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from urllib.parse import quote

from storage.errors import SitescapeError, UserError
from storage.system import system

APPLICATION_ID = 0x53495445  # "SITE"
FORMAT = 2
DEFAULT_PATH = "sitescape.db"
MIN_SQLITE = (3, 38)  # the first with format(), and with JSON in every build

StorePath = str | os.PathLike[str]


class StoreBusy(SitescapeError):
    """Another command is writing to the store."""


@contextmanager
def reading(path: StorePath) -> Iterator[sqlite3.Connection]:
    """A connection that cannot write, and that works while a crawl runs."""
    outdated = _format(Path(path), create=False) < FORMAT
    if is_writable(path):
        if outdated:
            _upgrade(path)
        connection = connect(path)
    else:
        connection = _upgraded_copy(path) if outdated else _connect_read_only(path)
    with closing(connection) as db:
        db.execute("pragma query_only = on")
        yield db


@contextmanager
def writing(path: StorePath, *, create: bool = True, exclusive: bool = True) -> Iterator[sqlite3.Connection]:
    """A connection in autocommit mode: group writes with `transaction`.

    An exclusive writer holds the store's lock. Only brief writes that cannot affect a crawl go without it.
    """
    outdated = _format(Path(path), create=create) < FORMAT
    if not is_writable(path):
        raise UserError(f"cannot write to {path}: it or its folder is read-only")
    if outdated:
        _upgrade(path)
    with ExitStack() as stack:
        if exclusive:
            stack.enter_context(_lock(path))
        yield stack.enter_context(closing(connect_writer(path)))


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """An atomic block. Inside another transaction it becomes part of that one."""
    if db.in_transaction:
        yield
        return
    db.execute("begin immediate")
    with db:
        yield


def path_of(db: sqlite3.Connection) -> str:
    return os.fsdecode(db.execute("select cast(file as blob) from pragma_database_list").fetchone()[0])


def connect(path: StorePath) -> sqlite3.Connection:
    """One more connection to a store that `reading` or `writing` has checked."""
    db = sqlite3.connect(Path(path).absolute(), timeout=30, isolation_level=None, check_same_thread=False)
    db.execute("pragma synchronous = normal")
    db.execute("pragma cache_size = -8000")
    return db


def connect_writer(path: StorePath) -> sqlite3.Connection:
    db = connect(path)
    db.execute("pragma cache_size = -24000")  # a batch's changes should fit, or they are written twice
    return db


def has_writer(path: StorePath) -> bool:
    if not is_writable(path):  # the lock cannot be probed, but a writer always has a write-ahead log
        return _beside(path, "-wal").exists()
    try:
        with _lock(path, timeout=0):
            return False
    except StoreBusy:
        return True


def is_writable(path: StorePath) -> bool:
    """The folder counts too, since SQLite keeps its -wal and -shm files there."""
    file = Path(path).resolve()
    return os.access(file.parent, os.W_OK) and (not file.exists() or os.access(file, os.W_OK))


def _beside(path: StorePath, suffix: str) -> Path:
    return Path(f"{Path(path).resolve()}{suffix}")


def _connect_read_only(path: StorePath) -> sqlite3.Connection:
    """Creates no -wal or -shm file: one that a reader leaves is read-only too, and blocks later writes."""
    if not _beside(path, "-wal").exists():
        return _open(path, "immutable=1")
    if _beside(path, "-shm").exists():
        return _open(path, "mode=ro")
    db = _open(path, f"mode=ro&vfs={system.LOCKLESS_SQLITE_VFS}")
    db.execute("pragma locking_mode = exclusive")  # keeps the log's index in memory; this VFS takes no lock
    return db


def _open(path: StorePath, access: str) -> sqlite3.Connection:
    # Not `as_uri`, which names the server of a Windows network folder as a host; SQLite refuses that.
    uri = f"file:{quote(bytes(Path(path).absolute()), safe='')}?{access}"
    return sqlite3.connect(uri, uri=True, timeout=30, isolation_level=None, check_same_thread=False)


@contextmanager
def _lock(path: StorePath, timeout: float = 0.5) -> Iterator[None]:
    """The system frees this lock when its process dies. The timeout outlasts a probe by `has_writer`."""
    from filelock import FileLock, Timeout

    lock = FileLock(_beside(path, ".lock"), thread_local=False)
    try:
        lock.acquire(timeout=timeout)
    except Timeout:
        raise StoreBusy(f"another command is writing to {path}; wait for it, or name another file with --db") from None
    try:
        yield
    finally:
        lock.release()


def _upgrade(path: StorePath) -> None:
    """Create the schema in an empty file, or migrate an older store."""
    from storage import schema

    # Long enough for another command to finish the same upgrade.
    with _lock(path, timeout=10), closing(connect(path)) as db:
        db.execute("pragma page_size = 8192")
        # Set first, so that a store whose creation was interrupted is still recognized.
        db.execute(f"pragma application_id = {APPLICATION_ID}")
        db.execute("pragma journal_mode = wal")
        if db.execute("select 1 from sqlite_schema").fetchall():
            from storage.migrations import migrate  # sqlite-utils is slow to import: it loads NumPy

            migrate(db)
        else:
            with transaction(db):
                schema.execute(db, schema.read_scripts())
                db.execute(f"pragma user_version = {FORMAT}")


def _upgraded_copy(path: StorePath) -> sqlite3.Connection:
    """A read-only file cannot be upgraded in place, so it is read from a temporary copy."""
    from storage.migrations import migrate

    copy = sqlite3.connect("", isolation_level=None, check_same_thread=False)
    with closing(_connect_read_only(path)) as original:
        original.backup(copy)
    migrate(copy)
    return copy


def _format(path: Path, *, create: bool) -> int:
    """The format of the store at `path`, or 0 if it has yet to be created."""
    if sqlite3.sqlite_version_info < MIN_SQLITE:
        raise SitescapeError(
            f"this Python has SQLite {sqlite3.sqlite_version}, and Sitescape needs {MIN_SQLITE[0]}.{MIN_SQLITE[1]} or"
            " later; install it with a Python that has its own, as those from uv and conda-forge do"
        )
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
        is_store = _pragma(_open(path, "immutable=1"), "application_id") == APPLICATION_ID
    except sqlite3.DatabaseError:
        is_store = (
            _beside(path, "-wal").exists() and _pragma(_connect_read_only(path), "application_id") == APPLICATION_ID
        )
    if not is_store:
        raise UserError(f"{path} is not a Sitescape store; name another file with --db")
    found = _pragma(_open(path, "mode=rw") if is_writable(path) else _connect_read_only(path), "user_version")
    if found > FORMAT:
        raise UserError(f"{path} was written by a newer Sitescape (format {found}); upgrade to open it")
    return found


def _pragma(connection: sqlite3.Connection, name: str) -> int:
    with closing(connection) as db:
        return int(db.execute(f"pragma {name}").fetchone()[0])
