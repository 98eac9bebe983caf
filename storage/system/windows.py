"""Windows 10 and later. `posix` describes each name."""

import ctypes
import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import wintypes
from pathlib import Path
from typing import Any

import certifi

assert sys.platform == "win32"  # for mypy

EVENT_LOOP = "asyncio.ProactorEventLoop"  # the selector loop has at most 512 sockets, and no subprocess for Playwright
CAN_POLL_PIPES = False
STOP_SIGNAL = signal.SIGBREAK
NEW_PROCESS_GROUP: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
SHELL_ESCAPE = ""  # a backslash is part of a path
SCRATCH_FOLDER_MODE = 0o777  # a file that is moved out of a private folder would stay private
LOCKLESS_SQLITE_VFS = "win32-none"
EXTRA_ROOTS: str | None = certifi.where()  # Windows downloads most roots only when its own programs first need them
NO_ROUTE_CODES: tuple[int, ...] = (1214, 1231)  # ERROR_INVALID_NETNAME for EADDRNOTAVAIL, ERROR_NETWORK_UNREACHABLE
BROWSERS: tuple[str, ...] = tuple(
    str(Path(os.environ[folder], program))
    for program in (
        "Google/Chrome/Application/chrome.exe",
        "Chromium/Application/chrome.exe",
        "Microsoft/Edge/Application/msedge.exe",
    )
    for folder in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
    if folder in os.environ
)
INSTALL_BROWSER = "install Chrome or Edge"

_GENERIC_WRITE, _DELETE = 0x40000000, 0x10000
_FILE_SHARE_READ = 1
_OPEN_EXISTING, _OPEN_ALWAYS = 3, 4
_ERROR_SHARING_VIOLATION = 32
_EXTENDED_LIMIT_INFORMATION = 9
_LIMIT_PROCESS_MEMORY, _DIE_ON_UNHANDLED_EXCEPTION = 0x100, 0x400
_THIS_PROCESS = wintypes.HANDLE(-1)
_SCAN_SECONDS = 1.0  # for which a virus scanner or an indexer may hold a file

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateFileW.restype = _kernel.CreateJobObjectW.restype = wintypes.HANDLE

# The proactor loop logs an error whenever it closes a connection that the peer has reset.
logging.getLogger("asyncio").addFilter(lambda record: "._call_connection_lost" not in record.getMessage())


class _JobLimits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION."""

    _fields_ = (
        ("time_limits", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set_limits", ctypes.c_size_t * 2),
        ("process_limit", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("scheduling_classes", wintypes.DWORD * 2),
        ("io_counters", ctypes.c_uint64 * 6),
        ("process_memory", ctypes.c_size_t),
        ("job_memory_and_peaks", ctypes.c_size_t * 3),
    )


def is_root() -> bool:
    return False


def limit_memory(size: int) -> None:
    """If the process is in a job object that allows no other, it goes on without a limit."""
    job = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
    limits = _JobLimits(flags=_LIMIT_PROCESS_MEMORY | _DIE_ON_UNHANDLED_EXCEPTION, process_memory=size)
    if not _kernel.SetInformationJobObject(
        job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
    ):
        raise ctypes.WinError(ctypes.get_last_error())
    _kernel.AssignProcessToJobObject(job, _THIS_PROCESS)


def lower_priority() -> None:
    _kernel.SetPriorityClass(_THIS_PROCESS, subprocess.BELOW_NORMAL_PRIORITY_CLASS)


def allow_open_files(wanted: int) -> int:
    return wanted


def enlarge_pipe(descriptor: int, size: int) -> None:
    """A pipe's size is fixed when it is made."""


def cause_of_death(status: int, errors: str) -> str | None:
    """Task Manager and taskkill give the status 1, as a failure does, but leave no message."""
    failed = status == 1 and ("Error: " in errors or "Traceback" in errors)
    return None if status in (0, 2) or failed else f"exit status {status:#x}"


@contextmanager
def inheritable_lock(path: Path) -> Iterator[int | None]:
    """A child inherits no LockFile lock, but it does inherit a handle that denies other writers."""
    with _opened(path, _GENERIC_WRITE, _FILE_SHARE_READ, _OPEN_ALWAYS) as handle:
        yield handle


def inheriting(lock: int) -> dict[str, Any]:
    os.set_handle_inheritable(lock, True)
    return {"startupinfo": subprocess.STARTUPINFO(lpAttributeList={"handle_list": [lock]})}


def is_in_use(path: Path) -> bool:
    deadline = time.monotonic() + _SCAN_SECONDS
    while path.exists():
        with _opened(path, _DELETE, 0, _OPEN_EXISTING) as handle:
            if handle or time.monotonic() > deadline:
                return not handle
        time.sleep(0.05)
    return False


def replace_file(new: Path, old: Path) -> None:
    """The new file has the permissions of its folder."""
    is_in_use(new)  # waits for a virus scanner
    new.replace(old)


@contextmanager
def _opened(path: Path, access: int, sharing: int, creation: int) -> Iterator[int | None]:
    """The file's handle, or None if the access or the sharing conflicts with another handle's."""
    handle = _kernel.CreateFileW(str(path), access, sharing, None, creation, 0, None)
    if handle != wintypes.HANDLE(-1).value:
        try:
            yield handle
        finally:
            _kernel.CloseHandle(wintypes.HANDLE(handle))
    elif (code := ctypes.get_last_error()) == _ERROR_SHARING_VIOLATION:
        yield None
    else:
        raise OSError(None, ctypes.FormatError(code), str(path), code)
