from pathlib import Path
from typing import Any

import click

from sitescape.collection.extracting import extract
from sitescape.crawl_display import crawl_options
from sitescape.terminal import amount, db_option


@click.command()
@crawl_options("field", "pipeline")
@db_option
def command(db: Path, **options: Any) -> None:
    """Extract stored pages anew, without fetching."""
    click.echo(f"Extracted {amount(extract(db, **options), 'page')}.")
