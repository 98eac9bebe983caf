from pathlib import Path
from typing import Any

import click

import sitescape
from sitescape.terminal import FILE, db_option


@click.command()
@click.argument("file", type=FILE)
@click.option("--replace", is_flag=True, help="Delete the profiles of earlier imports.")
@click.option("--name-column", metavar="HEADING", help="The column of the companies' names, if it is not found.")
@click.option("--description-column", metavar="HEADING", help="The column of their descriptions.")
@click.option("--url-column", metavar="HEADING", help="The column of their websites.")
@click.option("--id-column", metavar="HEADING", help="The column of their ids, which become the keys.")
@db_option
def command(file: Path, db: Path, **options: Any) -> None:
    """Import company descriptions.

    FILE has the columns name and description, and may have id and website, or is an export from a CRM or a
    company database. Other columns are kept.
    """
    count = sitescape.import_profiles(file, db, **options)
    click.echo(f"Imported {count:,} profile{'' if count == 1 else 's'}. Next: sitescape map")
