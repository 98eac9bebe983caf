from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import sitescape
from sitescape.commands.crawl import seed_options
from sitescape.commands.map import map_options, print_map
from sitescape.commands.report import print_report, report_options
from sitescape.crawl_display import crawl_options, print_summary, progress_bar
from sitescape.option_sections import SectionedCommand
from sitescape.terminal import db_option, reset_option

if TYPE_CHECKING:
    from storage.reports.status import Status


@click.command(cls=SectionedCommand)
@seed_options
@crawl_options()
@map_options
@report_options
@reset_option
@db_option
def command(seeds: tuple[str, ...], db: Path, **options: Any) -> None:
    """Crawl, map and report in one step. Repeat the command to resume.

    SEEDS are addresses, TXT, CSV, TSV or XLSX files, or a browser's bookmarks. Or start from --query.
    """
    with ExitStack() as bar:

        def print_crawl(status: "Status") -> None:
            bar.close()
            print_summary(status)
            click.echo()

        progress = bar.enter_context(progress_bar())
        result = sitescape.run(seeds, db, progress=progress, on_crawled=print_crawl, **options)
    print_map(result.map)
    print_report(result.report)
