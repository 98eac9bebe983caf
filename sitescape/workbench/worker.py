"""The server's side of a worker process, in which slow jobs neither hold up requests nor keep their memory."""

import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, cast

from sitescape import SitescapeError
from sitescape.workbench.jobs import Job


class WorkerEnded(SitescapeError):
    """The process ended before its job did."""


class Worker:
    def __init__(self, db: Path) -> None:
        self._db = db
        command = [sys.executable, "-P", "-m", "sitescape.workbench.worker_main"]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._requests, self._replies = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)

    def run(self, job: Job, arguments: dict[str, Any], listen: Callable[[str, Any], None] | None = None) -> Any:
        """Blocks until the job ends. `listen` receives ("progress", fields) and ("warning", text)."""
        try:
            self._requests.write(pickle.dumps((job, self._db, arguments)))
            self._requests.flush()
            while (reply := pickle.load(self._replies))[0] not in ("result", "error"):
                if listen:
                    listen(*reply)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            raise WorkerEnded("the work ended unexpectedly; the terminal of `sitescape serve` may say why") from None
        kind, value = reply
        if kind == "error":
            raise value
        return value

    def interrupt(self) -> None:
        """The job stops as it would on Ctrl-C, and the process ends."""
        with suppress(OSError):
            self._requests.close()

    def close(self) -> None:
        self.interrupt()
        self._process.wait()
        self._replies.close()
