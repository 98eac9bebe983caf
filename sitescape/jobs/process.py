"""Runs one attempt of a job in a child process."""

import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from storage.jobs import Job, Outcome
from storage.store import StorePath
from storage.system import system

MAX_LOG_CHARACTERS = 100_000  # of each output stream
_WAKE_SECONDS = 0.25  # on Windows, Ctrl-C does not interrupt an endless wait


class ProcessResult(NamedTuple):
    outcome: Outcome
    output: str = ""  # standard output
    errors: str = ""
    stopped: bool = False  # the runner was interrupted


def with_db_option(arguments: Sequence[str], db: StorePath) -> list[str]:
    """The arguments with `--db` added, unless they name a store themselves."""
    end = arguments.index("--") if "--" in arguments else len(arguments)
    if any(word.partition("=")[0] == "--db" for word in arguments[:end]):
        return list(arguments)
    return [*arguments[:end], f"--db={Path(db).absolute()}", *arguments[end:]]


def run_process(job: Job, db: StorePath, lock: int) -> ProcessResult:
    """Output goes to files beside the store: they survive a runner crash, which would break a pipe and the child."""
    command = [sys.executable, "-P", "-m", "sitescape", *with_db_option(job.arguments, db)]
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
                **system.inheriting(lock),
            )
        except OSError as error:
            collect_output(db)
            return ProcessResult(Outcome("failed", f"it cannot start in {job.folder}: {error.strerror}", ""))
        stopped = False
        try:
            while child.poll() is None:
                with suppress(subprocess.TimeoutExpired):
                    child.wait(_WAKE_SECONDS)
        except KeyboardInterrupt:
            stopped = True
            child.terminate()  # safe, because writes to the store are transactional
            child.wait()
    output, errors = collect_output(db)
    return ProcessResult(
        Outcome(*_status_and_reason(child.returncode, errors, stopped), format_log(output, errors)),
        output,
        errors,
        stopped,
    )


def collect_output(db: StorePath) -> tuple[str, str]:
    """Read the standard output and error of the last attempt, and delete their files."""
    output, errors = map(_read_and_remove, _output_files(db))
    return output, errors


def format_log(output: str, errors: str) -> str:
    """The log to store. A long stream is cut to its start and end."""
    return _truncate(output) + _truncate(errors)


def _output_files(db: StorePath) -> list[Path]:
    return [Path(f"{Path(db).resolve()}.jobs.{stream}") for stream in ("out", "err")]


def _status_and_reason(code: int, errors: str, stopped: bool) -> tuple[str, str | None]:
    if code == 0:
        return "done", None
    if stopped:
        return "interrupted", "its runner was stopped"
    if cause := system.cause_of_death(code, errors):
        return "interrupted", f"the process was killed ({cause})"
    return "failed", errors.strip().rpartition("\n")[2].removeprefix("Error: ") or f"exit status {code}"


def _read_and_remove(path: Path) -> str:
    text = path.read_bytes().decode(errors="replace") if path.exists() else ""
    with suppress(PermissionError):  # on Windows, a killed job's children may still have it open
        path.unlink(missing_ok=True)
    return text


def _truncate(text: str) -> str:
    if (excess := len(text) - MAX_LOG_CHARACTERS) <= 0:
        return text
    half = MAX_LOG_CHARACTERS // 2
    return f"{text[:half]}\n[{excess:,} characters left out]\n{text[-half:]}"
