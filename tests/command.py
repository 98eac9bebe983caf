"""Runs `sitescape` or `scrapy` in a process of its own, forked from one that has done most of the imports.

They are most of the time of a short command. `start_command` and the manual's examples import everything themselves.
"""

import gc
import multiprocessing
import os
import runpy
import signal
import subprocess
import sys
import time
from contextlib import chdir
from functools import cache
from multiprocessing import forkserver
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pytest

from tests.processes import descendants, kill

WINDOWS = sys.platform == "win32"
posix_only = pytest.mark.skipif(WINDOWS, reason="needs a POSIX call")

_LIBRARIES = "pytest scrapy.crawler scrapy.core.engine aiohttp scipy.sparse.linalg scipy.fft sklearn.svm networkx bs4"
_CHECKOUT = Path(__file__).parents[1]
_PACKAGES = "storage mining pipelines crawler sitescape"
_NOT_PRELOADED = {"__main__", "windows", "distributed", "rendering", "encoder", "workbench"}  # slow, or seldom used


def _own_modules():
    for package in _PACKAGES.split():
        for file in sorted((_CHECKOUT / package).rglob("*.py")):
            parts = file.relative_to(_CHECKOUT).with_suffix("").parts
            if _NOT_PRELOADED.isdisjoint(parts):
                yield ".".join(parts).removesuffix(".__init__")


@cache
def _fork_server():
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([*_LIBRARIES.split(), *_own_modules()])
    with chdir(_CHECKOUT):  # it imports from its folder first, and a test's may hold a pipelines.py
        forkserver.ensure_running()
    return context


def start_command(command, folder):
    """In a session or a console of its own."""
    apart = {"creationflags": subprocess.CREATE_NO_WINDOW} if WINDOWS else {"start_new_session": True}
    return subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, encoding="utf-8", **apart)


def stop_command(process, how):
    """Send SIGINT, SIGTERM or SIGKILL to a started command and its children, or on Windows Ctrl-C or a kill."""
    if not WINDOWS:
        os.killpg(process.pid, signal.Signals[how])
    elif how == "SIGKILL":
        kill([psutil.Process(process.pid), *descendants(process.pid)])
    else:
        console = Path(__file__).parent / "windows/console.py"
        subprocess.run([sys.executable, console, str(process.pid)], check=True)


def run_command(arguments, folder, program="sitescape"):
    if WINDOWS:  # it cannot fork
        command = [sys.executable, "-P", "-m", program, *arguments]
        return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    with TemporaryDirectory() as scratch:
        outputs = [Path(scratch, name) for name in ("stdout", "stderr")]
        process = _fork_server().Process(target=_main, args=(program, arguments, folder, dict(os.environ), outputs))
        process.start()
        process.join()
        return subprocess.CompletedProcess(arguments, process.exitcode, *(file.read_text() for file in outputs))


def _main(program, arguments, folder, environment, outputs):
    gc.freeze()  # a collection would copy the fork server's memory
    for descriptor, file in enumerate(outputs, 1):
        os.dup2(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_APPEND), descriptor)
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    os.chdir(folder)
    sys.path = [entry for entry in sys.path if entry]  # as with `python -P`
    sys.argv = [program, *arguments]
    runpy.run_module(program, run_name="__main__")
