"""Finds and kills processes. Any of them may end between being listed and being read."""

from contextlib import suppress

import psutil


def descendants(pid=None, running_command=""):
    """Those whose command line holds `running_command`."""
    found = psutil.Process(pid).children(recursive=True)
    return _having(lambda process: running_command in " ".join(process.cmdline()), found)


def running(processes):
    return _having(lambda process: process.is_running() and process.status() != psutil.STATUS_ZOMBIE, processes)


def kill(processes):
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


def _having(test, processes):
    found = []
    for process in processes:
        with suppress(psutil.Error):
            if test(process):
                found.append(process)
    return found
