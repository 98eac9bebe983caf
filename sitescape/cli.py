"""The `sitescape` command: loads subcommands, and turns errors into a message and an exit status."""

import atexit
import gc
import io
import pkgutil
import signal
import sqlite3
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

import click

from sitescape.commands import SECTIONS
from storage.errors import SitescapeError
from storage.system import system

_UNSHORTENED = 1000  # click cuts a command's summary at this length, and wraps one that is set explicitly


class LazyGroup(click.Group):
    """A group with one subcommand for each module of a package, imported on demand."""

    def __init__(self, package: str, **options: Any) -> None:
        super().__init__(**options)
        self.package = package

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(self._modules())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = self._modules().get(cmd_name)
        if not module:
            return None
        command: click.Command = import_module(f"{self.package}.{module}").command
        for each in (command, *(command.commands.values() if isinstance(command, click.Group) else ())):
            each.short_help = each.get_short_help_str(_UNSHORTENED)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand as error:  # click suggests only commands that are loaded
            raise click.NoSuchCommand(error.command_name, possibilities=self.list_commands(ctx), ctx=ctx) from None

    def _modules(self) -> dict[str, str]:
        found = pkgutil.iter_modules(import_module(self.package).__path__)
        return {module.name.removesuffix("_"): module.name for module in found}


class RootGroup(LazyGroup):
    """Lists its commands by job."""

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        names = self.list_commands(ctx)
        unlisted = sorted(set(names).difference(*SECTIONS.values()))
        others = {name: command.get_short_help_str() for name in unlisted if (command := self.get_command(ctx, name))}
        width = max(map(len, names))
        for title, summaries in (SECTIONS | {"Other": others}).items():
            if summaries:
                with formatter.section(title):
                    formatter.write_dl([(name.ljust(width), summary) for name, summary in summaries.items()])


@click.group(cls=RootGroup, package="sitescape.commands", context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="sitescape")
@click.pass_obj
def sitescape(before_command: Callable[[], None] | None) -> None:
    """Crawl toward a topic, store the pages in one SQLite file, and map the sites.

    Try `sitescape demo`, then `sitescape run seeds.csv`. `sitescape COMMAND --help` describes a command.
    """
    if before_command:
        before_command()


def main() -> None:
    # A command is short-lived and creates few cycles, so garbage collection at import and exit is wasted.
    gc.set_threshold(200_000, 20, 20)
    atexit.register(gc.freeze)
    signal.signal(system.STOP_SIGNAL, signal.default_int_handler)
    # The same bytes everywhere: cron's locale may be ASCII, and Windows writes to a file in a legacy code page.
    for stream, errors in ((sys.stdout, "strict"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=errors, newline="\n")
    try:
        sitescape(prog_name="sitescape", obj=_configure_logging, windows_expand_args=False)  # '*.io' is no file
    except SitescapeError as error:
        _fail(error, error.exit_status)
    except (OSError, sqlite3.DatabaseError) as error:
        _fail(error, 1)


def _configure_logging() -> None:
    """Only once a command is chosen, so that `--help` does not wait for these imports."""
    import logging

    from storage.logs import SafeFormatter

    handler = logging.StreamHandler()
    handler.setFormatter(SafeFormatter())
    logging.basicConfig(handlers=[handler], level=logging.WARNING)


def _fail(error: Exception, status: int) -> None:
    from storage.logs import safe_message

    click.echo(safe_message(f"Error: {error}"), err=True)
    sys.exit(status)
