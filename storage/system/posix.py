"""Linux and other POSIX systems."""

import fcntl
import os
import resource
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

assert sys.platform != "win32"  # for mypy

EVENT_LOOP = "uvloop.Loop"
CAN_POLL_PIPES = True
STOP_SIGNAL = signal.SIGTERM  # treated as Ctrl-C is
NEW_PROCESS_GROUP: dict[str, Any] = {"process_group": 0}  # arguments of Popen, for a child that Ctrl-C does not reach
SHELL_ESCAPE = "\\"
SCRATCH_FOLDER_MODE = 0o700
LOCKLESS_SQLITE_VFS = "unix-none"
EXTRA_ROOTS: str | None = None  # a file of root certificates, trusted besides the system's
NO_ROUTE_CODES: tuple[int, ...] = ()  # values of `OSError.winerror`
BROWSERS: tuple[str, ...] = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chromium-headless-shell",
)
INSTALL_BROWSER = "install Chromium (apt install chromium)"


def is_root() -> bool:
    return os.geteuid() == 0


def limit_memory(size: int) -> None:
    """From now on this process cannot allocate more bytes than this, and leaves no dump if it then aborts."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # a lower limit is already set
        resource.setrlimit(resource.RLIMIT_DATA, (size, size))


def lower_priority() -> None:
    os.nice(5)


def allow_open_files(wanted: int) -> int:
    """Raise the limit on open files and sockets toward this number, and return how many of them are allowed."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if 0 <= soft < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return allowed


def enlarge_pipe(descriptor: int, size: int) -> None:
    if sys.platform == "linux":
        with suppress(PermissionError):
            fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, size)


def cause_of_death(status: int, errors: str) -> str | None:
    """What killed a child that ended with this status and standard error, or None if it exited by itself."""
    return signal.strsignal(-status) if status < 0 else None


@contextmanager
def inheritable_lock(path: Path) -> Iterator[int | None]:
    """A lock that lasts until this block and every child that inherits it have ended, or None if it is taken."""
    with path.open("ab") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            lock = file.fileno()
        except BlockingIOError:
            lock = None
        yield lock


def inheriting(lock: int) -> dict[str, Any]:
    """Arguments of Popen, for a child that shares the lock."""
    return {"pass_fds": [lock]}


def is_in_use(path: Path) -> bool:
    """Whether the file cannot be replaced because a program has it open."""
    return False


def replace_file(new: Path, old: Path) -> None:
    """Atomically, and keeping the permissions of the old file, if there is one."""
    if old.exists():
        new.chmod(old.stat().st_mode)
    new.replace(old)
