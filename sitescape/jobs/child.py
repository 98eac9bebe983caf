"""One try of a job, in a process of its own."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from storage.jobs import Job, Outcome
from storage.store import StorePath

LOG_CHARACTERS = 100_000  # of each output stream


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
    """Output goes to files beside the store, which outlive a runner that dies; a pipe would also break the child."""
    command = [sys.executable, "-P", "-m", "sitescape", *with_store(job.arguments, db)]
    environment = os.environ | {"SITESCAPE_JOB": job.name, "PYTHONIOENCODING": "utf-8", "PYTHONUNBUFFERED": "1"}
    out_file, err_file = _output_files(db)
    with out_file.open("wb") as out, err_file.open("wb") as err:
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
            take_output(db)
            return Ending(Outcome("failed", f"it cannot start in {job.folder}: {error.strerror}", ""))
        stopped = False
        try:
            child.wait()
        except KeyboardInterrupt:
            stopped = True
            child.terminate()  # a store loses nothing to a sudden end
            child.wait()
    output, errors = take_output(db)
    return Ending(
        Outcome(*_verdict(child.returncode, errors, stopped), as_log(output, errors)), output, errors, stopped
    )


def take_output(db: StorePath) -> tuple[str, str]:
    """The output and errors of the last try. Their files are removed."""
    output, errors = map(_taken, _output_files(db))
    return output, errors


def as_log(output: str, errors: str) -> str:
    """What the store keeps: of a long stream, the start and the end."""
    return _shortened(output) + _shortened(errors)


def _output_files(db: StorePath) -> list[Path]:
    return [Path(f"{Path(db).resolve()}.jobs.{stream}") for stream in ("out", "err")]


def _verdict(code: int, errors: str, stopped: bool) -> tuple[str, str | None]:
    if code == 0:
        return "done", None
    if stopped:
        return "interrupted", "its runner was stopped"
    if code < 0:
        return "interrupted", f"the process was killed ({signal.strsignal(-code)})"
    return "failed", errors.strip().rpartition("\n")[2].removeprefix("Error: ") or f"exit status {code}"


def _taken(path: Path) -> str:
    text = path.read_bytes().decode(errors="replace") if path.exists() else ""
    path.unlink(missing_ok=True)
    return text


def _shortened(text: str) -> str:
    if (surplus := len(text) - LOG_CHARACTERS) <= 0:
        return text
    half = LOG_CHARACTERS // 2
    return f"{text[:half]}\n[{surplus:,} characters left out]\n{text[-half:]}"
