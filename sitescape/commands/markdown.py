from pathlib import Path

import click

import sitescape
from sitescape.terminal import db_option


@click.command()
@click.argument("pages", nargs=-1)
@db_option
def command(pages: tuple[str, ...], db: Path) -> None:
    """Print the main content of stored pages as Markdown.

    Each of PAGES is a URL, or the name of a site. For files, use `sitescape export markdown`.
    """
    click.echo("\n".join(page.document for page in sitescape.markdown(pages, db)), nl=False)
