"""Adding, listing and removing jobs."""

import logging
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from time import time
from typing import NamedTuple
from zoneinfo import ZoneInfo

import click

from crawler.options import CREDENTIALS
from crawler.stock.given import is_secret
from sitescape.jobs import cron as crons
from sitescape.jobs.lock import has_runner
from sitescape.jobs.process import with_db_option
from storage import jobs, store
from storage.errors import UserError
from storage.jobs import Job
from storage.redaction import redact
from storage.store import DEFAULT_PATH, StorePath
from storage.suggestions import did_you_mean

_SECRET_OPTIONS = [f"--{name}" for name in CREDENTIALS]


class JobSummary(NamedTuple):
    name: str
    cron: str
    timezone: str
    next_run: str  # in its own time zone
    last_run: str | None
    last_status: str | None
    arguments: list[str]
    folder: str


def add_job(
    name: str,
    cron: str,
    arguments: Sequence[str],
    db: StorePath = DEFAULT_PATH,
    *,
    timezone: str | None = None,
    replace: bool = False,
) -> None:
    """Schedule `sitescape ARGUMENTS`, to run in the current directory and on this store. It is due at once."""
    if not name.strip() or not name.isprintable():
        raise UserError("a job's name is one line of text, such as weekly")
    zone = crons.canonical_timezone(timezone) if timezone else None
    crons.next_time(cron, zone, time())
    words = list(arguments[1:] if arguments and arguments[0] == "sitescape" else arguments)
    if any(map(_holds_secret, words)):
        raise UserError(
            "a job's command is stored, so it cannot hold a password, key, header or cookie; "
            "give those in the environment of `schedule run`, as docs/http.md and docs/settings.md describe"
        )
    _check_command(words, db)
    with store.writing(db, exclusive=False) as connection, store.transaction(connection):
        if not replace and any(job.name == name for job in jobs.load_all(connection)):
            raise UserError(f"there is a job {name!r} already; --replace redefines it")
        jobs.save(connection, Job(name, cron, zone, words, str(Path.cwd()), int(time())))


def remove_job(name: str, db: StorePath = DEFAULT_PATH) -> None:
    """Its past runs stay in `runs`, and a run in progress continues."""
    with store.writing(db, create=False, exclusive=False) as connection:
        if not jobs.remove(connection, name):
            raise UserError(f"there is no job {name!r}; `sitescape schedule list` shows the jobs")


def list_jobs(db: StorePath = DEFAULT_PATH) -> list[JobSummary]:
    with store.reading(db) as connection:
        found = jobs.load_all(connection)
        last = jobs.last_outcomes(connection, [job.name for job in found])
    listed = []
    for job in found:
        started_at, status = last.get(job.name, (None, None))
        if job.started_at:
            started_at, status = job.started_at, "running" if has_runner(db) else "interrupted"
        due = datetime.fromtimestamp(job.due_at).astimezone(ZoneInfo(job.timezone) if job.timezone else None)
        when = job.cron, job.timezone or "local", due.isoformat(timespec="seconds"), started_at
        listed.append(JobSummary(job.name, *when, status, job.arguments, job.folder))
    return listed


def _holds_secret(word: str) -> bool:
    name, equals, _ = word.removeprefix("--set=").partition("=")
    is_secret_setting = bool(equals) and name.strip().isupper() and is_secret(name.strip())
    return redact(word) != word or name in _SECRET_OPTIONS or is_secret_setting


def _check_command(words: list[str], db: StorePath) -> None:
    """Parse the command now, so that mistakes are reported when the job is added and not when it runs."""
    from sitescape.cli import sitescape

    if not words:
        raise UserError("name the command after `--`, as in: schedule add weekly '0 6 * * mon' -- crawl --refresh")
    if words[0] == "schedule":
        raise UserError("a job cannot itself be `schedule`")
    command: click.Command = sitescape
    rest = with_db_option(words, db)
    try:
        context = command.make_context("sitescape", [], resilient_parsing=True, help_option_names=[])
        while isinstance(command, click.Group) and rest and (inner := command.get_command(context, rest[0])):
            command, rest = inner, rest[1:]
        if command is sitescape:
            close = did_you_mean(words[0], sitescape.list_commands(context))
            raise click.UsageError(f"there is no command {words[0]!r}{close}")
        command.make_context(command.name, rest, parent=context)
    except click.ClickException as error:
        if not (isinstance(error, click.BadParameter) and "does not exist" in error.message):
            raise UserError(f"that command would fail: {error.format_message()}") from None
        logging.warning("Warning: %s The job will fail unless it exists when the job runs.", error.message)
