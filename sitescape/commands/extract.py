from pathlib import Path
from typing import Any

import click

import sitescape
from sitescape.crawl_display import crawl_options
from sitescape.terminal import db_option
from storage.formatting import pluralize


@click.command()
@crawl_options("field", "pipeline", "set")
@db_option
def command(db: Path, **options: Any) -> None:
    """Extract stored pages again, without fetching."""
    click.echo(f"Extracted {pluralize(sitescape.extract(db, **options), 'page')}.")
