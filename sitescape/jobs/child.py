"""One try of a job, in a process of its own."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from storage.jobs import Job, Outcome
from storage.store import StorePath

LOG_BYTES = 100_000  # of each output stream


class Ending(NamedTuple):
    outcome: Outcome
    output: str = ""  # what the command printed as its result
    errors: str = ""
    stopped: bool = False  # the runner itself was told to stop


def with_store(arguments: Sequence[str], db: StorePath) -> list[str]:
    """The arguments with `--db` added, unless they name a store themselves."""
    end = arguments.index("--") if "--" in arguments else len(arguments)
    if any(word.partition("=")[0] == "--db" for word in arguments[:end]):
        return list(arguments)
    return [*arguments[:end], f"--db={Path(db).absolute()}", *arguments[end:]]


def run_child(job: Job, db: StorePath, lock: int) -> Ending:
    """Output goes to files, since a pipe would break the child if the runner died."""
    command = [sys.executable, "-P", "-m", "sitescape", *with_store(job.arguments, db)]
    environment = os.environ | {"SITESCAPE_JOB": job.name, "PYTHONIOENCODING": "utf-8", "PYTHONUNBUFFERED": "1"}
    with TemporaryFile() as out, TemporaryFile() as err:
        try:
            child = subprocess.Popen(
                command,
                cwd=job.folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                pass_fds=[lock],
            )
        except OSError as error:
            return Ending(Outcome("failed", f"it cannot start in {job.folder}: {error.strerror}", ""))
        stopped = False
        try:
            child.wait()
        except KeyboardInterrupt:
            stopped = True
            child.terminate()  # a store loses nothing to a sudden end
            child.wait()
        output, errors = _text(out), _text(err)
    return Ending(Outcome(*_verdict(child.returncode, errors, stopped), output + errors), output, errors, stopped)


def _verdict(code: int, errors: str, stopped: bool) -> tuple[str, str | None]:
    if code == 0:
        return "done", None
    if stopped:
        return "interrupted", "its runner was stopped"
    if code < 0:
        return "interrupted", f"the process was killed ({signal.strsignal(-code)})"
    return "failed", errors.strip().rpartition("\n")[2].removeprefix("Error: ") or f"exit status {code}"


def _text(file: IO[bytes]) -> str:
    """Of a long output, the start and the end."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    if size <= LOG_BYTES:
        return file.read().decode(errors="replace")
    start = file.read(LOG_BYTES // 2)
    file.seek(-LOG_BYTES // 2, os.SEEK_END)
    return (start + b"\n[%d bytes left out]\n" % (size - LOG_BYTES) + file.read()).decode(errors="replace")
