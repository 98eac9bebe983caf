from pathlib import Path

import click

import sitescape
from sitescape.terminal import db_option


@click.command()
@click.argument("what")
@click.option(
    "--out", required=True, type=click.Path(path_type=Path), metavar="FILE", help="The extension selects the format."
)
@click.option(
    "--knows",
    type=click.FloatRange(0, 1),
    metavar="OVERLAP",
    help="In FOAF, state foaf:knows for ties of this overlap or more.  [default: never]",
)
@db_option
def command(what: str, out: Path, knows: float | None, db: Path) -> None:
    """Write a view, the pages, a graph or the taxonomy for another program.

    \b
    WHAT                                extension of FILE
    any view, map, or a SELECT query    .csv .xlsx .jsonl .parquet
    markdown                            .jsonl .parquet, or none for a folder
    map, links, stakeholders, groups    .gexf .graphml .json (VOSviewer)
    taxonomy                            .ttl .rdf .nt .jsonld (SKOS) .owl (OWL)
    groups                              .ttl .rdf .nt .jsonld (FOAF)
    warc                                .warc.gz
    datasette                           .json (its metadata)
    """
    click.echo(f"Wrote {sitescape.export(what, out, db, knows=knows)} to {out}.")
