from pathlib import Path
from typing import Any

import click

import sitescape
from sitescape.commands.search import fetch_options
from sitescape.crawl_display import progress_bar
from sitescape.terminal import db_option, format_option, note, print_rows
from storage.formatting import pluralize
from storage.sources.backlinks import PER_SITE, TargetSummary

per_site_option = click.option(
    "--per-site",
    type=click.IntRange(1, 10**9),
    default=PER_SITE,
    show_default=True,
    metavar="N",
    help="Pages to keep per linking site and target.",
)


@click.command()
@click.argument("sites", nargs=-1, metavar="[SITE]...")
@click.option(
    "--source", multiple=True, metavar="NAME", help="Use this source. Repeatable.  [default: all that are configured]"
)
@click.option(
    "--max-results",
    type=click.IntRange(1),
    metavar="N",
    help="Results per source and site.  [default: 100; 1,000 from a graph]",
)
@per_site_option
@click.option("--graph", type=click.Path(exists=True), metavar="FOLDER", help="Common Crawl's domain graph files.")
@fetch_options
@format_option
@db_option
def command(sites: tuple[str, ...], format_: str, db: Path, **options: Any) -> None:
    """Collect the pages that link to sites, and verify each.

    SITE is a domain or a seed file; without any, the store's seeds and earlier targets are used. The sources are store
    (its links and imports), wikipedia, hackernews and stackexchange; dataforseo and ahrefs once their key is set; and
    commoncrawl with --graph.
    """
    with progress_bar() as progress:
        found = sitescape.backlinks(sites, db, progress=progress, **options)
    print_rows(("target_site", "url", "anchor", "sources"), found.verified, format_)
    for line in [*map(str, found.sources), *map(_describe, found.targets)]:
        note(line)
    if any(target.candidates for target in found.targets):
        note("To verify the remaining candidates, run it again with --source store.")


def _describe(summary: TargetSummary) -> str:
    others = {
        "not checked yet": summary.candidates,
        "without the link": summary.no_link,
        "unreachable": summary.unreachable,
    }
    verified = f"{summary.verified:,} verified on {pluralize(summary.sites, 'site')}"
    return f"{summary.target}: " + ", ".join([verified, *(f"{n:,} {what}" for what, n in others.items() if n)])
