from pathlib import Path
from typing import Any

import click

import sitescape
from sitescape.crawl_display import crawl_options, print_summary, progress_bar
from sitescape.option_sections import SectionedCommand
from sitescape.terminal import F, db_option, reset_option


def seed_options(command: F) -> F:
    """Add the parameters `seeds`, `query`, `source`, `hubs`, `profiles` and `url_column` of `crawl`."""
    for option in (
        click.option("--url-column", metavar="HEADING", help="The column of the addresses, if it is not found."),
        click.option("--profiles", is_flag=True, help="Add the websites of imported profiles to the seeds."),
        click.option("--hubs", is_flag=True, help="Add the hub pages among the verified backlinks to the seeds."),
        click.option("--source", multiple=True, metavar="NAME", help="Search this source for --query. Repeatable."),
        click.option("--query", multiple=True, metavar="TEXT", help="Start from a search's results. Repeatable."),
        click.argument("seeds", nargs=-1, shell_complete=click.Path().shell_complete),
    ):
        command = option(command)
    return command


@click.command(cls=SectionedCommand)
@seed_options
@crawl_options()
@reset_option
@db_option
def command(seeds: tuple[str, ...], db: Path, **options: Any) -> None:
    """Crawl from a seed file. Repeat the command to resume.

    SEEDS are addresses, TXT, CSV, TSV or XLSX files, or a browser's bookmarks. Without any, the store's seeds are used.
    """
    with progress_bar() as progress:
        status = sitescape.crawl(seeds, db, progress=progress, **options)
    print_summary(status)
