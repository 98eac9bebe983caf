from pathlib import Path
from typing import Any

import click

import sitescape
from sitescape.crawl_display import crawl_options
from sitescape.terminal import FILE, db_option
from storage.formatting import pluralize


@click.command()
@click.argument("archive", type=FILE, metavar="FILE")
@crawl_options("field", "pipeline", "set")
@db_option
def command(archive: Path, db: Path, **options: Any) -> None:
    """Store the pages of a web archive, as if they had been crawled.

    FILE is a WARC file, plain or gzipped, or a WACZ file.
    """
    click.echo(f"Read {pluralize(sitescape.import_warc(archive, db, **options), 'page')}.")
