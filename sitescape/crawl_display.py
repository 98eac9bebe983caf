"""The command-line options, progress bar and summary of a crawl."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import Field, fields
from time import monotonic
from typing import TYPE_CHECKING, Any

import click

from crawler.options import POLITENESS, REMEMBERED, CrawlOptions
from sitescape.api.progress import Progress
from sitescape.terminal import F, note, print_rows
from storage.formatting import pluralize, printable
from storage.options import CRAWL, as_arguments

if TYPE_CHECKING:
    from storage.reports.status import Status

_LOG_SECONDS = 30
_LISTED_SEEDS = 40


def crawl_options(*only: str) -> Callable[[F], F]:
    """Add the named crawl options to a command; by default, all of them."""

    def decorate(command: F) -> F:
        for option in reversed(fields(CrawlOptions)):
            if option.metadata["help"] and (option.name in only or not only):
                # Only the crawl takes all remembered options. The other commands take those of politeness.
                from_store = option.name in (POLITENESS if only else REMEMBERED)
                command = _click_option(option, from_store=from_store)(command)
        return command

    return decorate


def _click_option(option: Field[Any], *, from_store: bool) -> Callable[[F], F]:
    """An option that may come from the store is None unless it is given."""
    flag, many = option.default is False, option.default == ()
    shown = "" if flag or many or option.default is None else f"  [default: {option.default}]"
    return click.option(
        f"--{option.name.replace('_', '-')}",
        default=None if from_store else option.default,
        is_flag=flag,
        multiple=many,
        callback=(lambda _context, _option, values: values or None) if many and from_store else None,
        type=option.metadata["type"],
        metavar=option.metadata["metavar"],
        help=option.metadata["help"] + shown,
    )


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A progress bar on a terminal; otherwise a periodic log line."""
    if not sys.stderr.isatty():
        yield _progress_lines()
        return
    from rich import progress as rich
    from rich.console import Console

    columns = "Crawling", rich.BarColumn(), rich.MofNCompleteColumn(), "pages", rich.TimeElapsedColumn()
    with rich.Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task("", total=None)
        yield lambda pages, budget: bar.update(task, completed=pages, total=budget, refresh=True)


def _progress_lines() -> Progress:
    last = monotonic()

    def show(pages: int, budget: int) -> None:
        nonlocal last
        if monotonic() - last >= _LOG_SECONDS:
            last = monotonic()
            note(f"{pages:,} of at most {budget:,} pages")

    return show


def print_summary(status: "Status") -> None:
    stored = f"{pluralize(status.pages, 'page')} from {pluralize(status.sites, 'site')}"
    if status.other_pages:
        stored += f", and {status.other_pages:,} without content, such as error pages"
    click.echo(printable(f"{stored}. Stopped: {status.stop_reason}."))
    print_options(status, CRAWL)
    print_seeds(status, every_seed=False)


def print_options(status: "Status", command: str) -> None:
    if options := status.options[command]:
        click.echo(printable(f"Remembered for {command}: {as_arguments(options)}"))


def print_seeds(status: "Status", *, every_seed: bool) -> None:
    """Print the seeds' outcomes. A long list shows only seeds with a problem, unless `every_seed` is set."""
    if not status.seeds:
        return
    outcomes = Counter(outcome for _, outcome, *_ in status.seeds)
    click.echo("Seeds: " + ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.most_common()) + ".")
    shown = status.seeds
    if len(shown) > _LISTED_SEEDS and not every_seed:
        shown = [seed for seed in shown if seed[1] != "fine"][:_LISTED_SEEDS]
    if shown:
        click.echo()
        print_rows(("seed", "outcome", "pages", "detail"), [(s, outcome, n, detail) for s, outcome, detail, n in shown])
    if len(shown) < len(status.seeds):
        click.echo("`sitescape status` lists every seed.")
    if status.next_steps:
        click.echo("\nNext steps:")
        for outcome, step in status.next_steps:
            click.echo(f"  {outcome}: {step}")
