import shlex
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

import sitescape
from sitescape.terminal import db_option, format_option, note, print_rows
from storage.store import DEFAULT_PATH

if TYPE_CHECKING:
    from sitescape.jobs.runner import JobRun

_PRINTING_COMMANDS = ("changes", "find", "sql", "status")  # commands whose only result is what they print

_verbose_option = click.option("--verbose", is_flag=True, help="Print every job's output and outcome.")


@click.group()
def command() -> None:
    """Run commands on a schedule."""


@command.command()
@click.argument("name")
@click.argument("cron")
@click.argument("arguments", nargs=-1, metavar="-- COMMAND...")
@click.option("--timezone", "--tz", metavar="ZONE", help="Such as Europe/Berlin.  [default: the machine's]")
@click.option("--replace", is_flag=True, help="Redefine the job of this name.")
@db_option
def add(name: str, cron: str, arguments: tuple[str, ...], timezone: str | None, replace: bool, db: Path) -> None:
    """Add a job, which is due at once and then as CRON says.

    \b
    sitescape schedule add weekly '0 6 * * mon' -- crawl seeds.csv --refresh
    """
    from sitescape.jobs.cron import describe_cron

    sitescape.schedule_add(name, cron, arguments, db, timezone=timezone, replace=replace)
    store = "" if db == Path(DEFAULT_PATH) else f' --db "{db}"'
    note(
        f"Added {name}: {describe_cron(cron)} ({timezone or 'local time'})."
        f" It runs only when `sitescape schedule run{store}` is called, or while `schedule serve` is running."
    )


@command.command("list")
@format_option
@db_option
def list_(format_: str, db: Path) -> None:
    """Show the jobs, with their next and last runs."""
    from sitescape.jobs.timetable import JobSummary

    columns = [*JobSummary._fields[:-2], "command", "folder"]
    print_rows(columns, [(*job[:-2], shlex.join(job.arguments), job.folder) for job in sitescape.schedule(db)], format_)


@command.command()
@click.argument("name")
@db_option
def remove(name: str, db: Path) -> None:
    """Remove a job. Its past runs are kept."""
    sitescape.schedule_remove(name, db)


@command.command()
@_verbose_option
@db_option
def run(verbose: bool, db: Path) -> None:
    """Run what is due, and exit. For cron or a systemd timer.

    It prints only failures and what `changes`, `find`, `sql` and `status` print. It exits 1 if a job failed.
    """
    runs = sitescape.schedule_run(db, on_finished=partial(_print_run, verbose))
    if not runs and (verbose or sys.stderr.isatty()):
        note("No job ran: none is due, or another command has the store.")
    sys.exit(any(run.status != "done" for run in runs))


@command.command()
@_verbose_option
@db_option
def serve(verbose: bool, db: Path) -> None:
    """Keep running jobs as they become due, until stopped."""
    if sys.stderr.isatty():
        note("Waiting for jobs; Ctrl-C stops.")
    with suppress(KeyboardInterrupt):
        sitescape.schedule_serve(db, on_finished=partial(_print_run, verbose))


def _print_run(verbose: bool, run: "JobRun") -> None:
    if verbose or run.command in _PRINTING_COMMANDS:
        click.echo(run.errors, err=True, nl=False)
        click.echo(run.output, nl=False)
    if verbose or run.status != "done" or sys.stderr.isatty():
        note(f"Job {run.name}: {run.status}" + (f": {run.reason}" if run.reason else ""))
