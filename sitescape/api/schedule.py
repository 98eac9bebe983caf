"""Scheduled jobs."""

import shlex
from collections.abc import Callable, Sequence
from typing import NoReturn

from sitescape.jobs.runner import JobRun, run_jobs, serve_jobs
from sitescape.jobs.timetable import JobSummary, add_job, list_jobs, remove_job
from storage.errors import UserError
from storage.store import DEFAULT_PATH, StorePath
from storage.system import system


def schedule(db: StorePath = DEFAULT_PATH) -> list[JobSummary]:
    """Return the jobs, with their next and last runs.

    >>> sitescape.schedule_add("weekly", "0 6 * * mon", "crawl --refresh")
    >>> [(job.name, job.cron, job.arguments) for job in sitescape.schedule()]
    [('weekly', '0 6 * * mon', ['crawl', '--refresh'])]
    """
    return list_jobs(db)


def schedule_add(
    name: str,
    cron: str,
    arguments: str | Sequence[str],
    db: StorePath = DEFAULT_PATH,
    *,
    timezone: str | None = None,
    replace: bool = False,
) -> None:
    """Schedule `sitescape ARGUMENTS` in the current folder and on this store. It is due at once, then as `cron` says.

    `arguments` is a list, or one string with shell quoting. `replace` redefines an existing job of this name.

    >>> sitescape.schedule_add("digest", "@daily", ["changes"], timezone="Europe/Berlin")
    >>> sitescape.schedule()[0].timezone
    'Europe/Berlin'
    """
    try:
        words = _split(arguments) if isinstance(arguments, str) else arguments
    except ValueError as error:
        raise UserError(f"cannot parse the command {arguments!r}: {error}") from None
    add_job(name, cron, words, db, timezone=timezone, replace=replace)


def _split(command: str) -> list[str]:
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", system.SHELL_ESCAPE
    return list(words)


def schedule_remove(name: str, db: StorePath = DEFAULT_PATH) -> None:
    """Remove a job. Its past runs are kept.

    >>> sitescape.schedule_add("digest", "@daily", "changes")
    >>> sitescape.schedule_remove("digest")
    >>> sitescape.schedule()
    []
    """
    remove_job(name, db)


def schedule_run(db: StorePath = DEFAULT_PATH, *, on_finished: Callable[[JobRun], None] | None = None) -> list[JobRun]:
    """Run each job that is due, in a process of its own, and return the runs. A job that fails raises nothing.

    `on_finished` receives each run as it ends. While another process writes to the store, jobs wait for a later call.

    >>> sitescape.schedule_add("check", "@daily", "status")
    >>> [(run.name, run.status) for run in sitescape.schedule_run()]
    [('check', 'done')]
    """
    return run_jobs(db, on_finished)


def schedule_serve(db: StorePath = DEFAULT_PATH, *, on_finished: Callable[[JobRun], None] | None = None) -> NoReturn:
    """Run jobs as they become due, until interrupted or until `on_finished` raises.

    >>> sitescape.schedule_add("check", "@daily", "status")
    >>> def stop(run):
    ...     raise RuntimeError(f"{run.name} is {run.status}")
    >>> sitescape.schedule_serve(on_finished=stop)
    Traceback (most recent call last):
    RuntimeError: check is done
    """
    serve_jobs(db, on_finished)
