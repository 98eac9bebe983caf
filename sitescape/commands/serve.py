from contextlib import suppress
from pathlib import Path

import click

import sitescape
from sitescape.terminal import db_option, note


@click.command()
@db_option
@click.option("--port", type=int, default=0, metavar="N", help="The port on 127.0.0.1.  [default: any free one]")
@click.option("--no-open", is_flag=True, help="Only print the address; do not open a browser.")
def command(db: Path, port: int, no_open: bool) -> None:
    """Open the workbench: crawl, review and map in a browser.

    Prints its address, which works only on this machine and only with the token in it.
    """
    with sitescape.serve(db, port=port, no_open=no_open) as server, suppress(KeyboardInterrupt):
        click.echo(server.address)
        note(f"The workbench is running on {db}. Press Ctrl-C to stop it.")
        server.wait()
