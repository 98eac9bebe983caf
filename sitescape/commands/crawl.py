from pathlib import Path
from typing import Any

import click

from sitescape.crawl_display import crawl_options, print_summary, progress_bar
from sitescape.crawling import crawl
from sitescape.terminal import db_option


@click.command()
@click.argument("seeds", required=False)
@crawl_options()
@db_option
def command(seeds: str | None, db: Path, **options: Any) -> None:
    """Crawl from a seed file. The same command again resumes.

    SEEDS is a TXT, CSV, TSV or XLSX file, a browser's bookmarks, or a URL. Without it, the store's seeds are used.
    """
    with progress_bar() as progress:
        status = crawl(seeds or (), db, progress=progress, **options)
    print_summary(status)
