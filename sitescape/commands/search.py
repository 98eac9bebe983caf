from pathlib import Path
from typing import Any

import click

import sitescape
from crawler.options import CrawlOptions
from sitescape.crawl_display import crawl_options, progress_bar
from sitescape.terminal import FILE, F, db_option, format_option, note, print_rows


def fetch_options(command: F) -> F:
    """Add the options for fetching the pages that sources return. Unlike a crawl's, this budget is for one run."""
    budget = click.option(
        "--max-pages",
        type=click.IntRange(1),
        default=CrawlOptions.max_pages,
        show_default=True,
        metavar="N",
        help="Pages to fetch in this run.",
    )
    others = crawl_options(
        "delay", "concurrency", "site_concurrency", "patience", "refresh", "field", "pipeline", "set"
    )
    return budget(others(command))


@click.command()
@click.argument("queries", nargs=-1, metavar="[QUERY]...")
@click.option("--queries", "file", type=FILE, metavar="FILE", help="A file with one query per line.")
@click.option(
    "--source", multiple=True, metavar="NAME", help="Use this source. Repeatable.  [default: all that are configured]"
)
@click.option("--max-results", type=click.IntRange(1), metavar="N", help="Results per source and query.  [default: 50]")
@click.option("--count", is_flag=True, help="Print hit counts instead of results.")
@click.option("--out", type=click.Path(path_type=Path), metavar="FILE", help="Write the best results as a seed file.")
@fetch_options
@crawl_options("max_site_pages")
@format_option
@db_option
def command(
    queries: tuple[str, ...], file: Path | None, count: bool, out: Path | None, format_: str, db: Path, **options: Any
) -> None:
    """Search several sources at once, fuse their results and fetch the pages.

    Each QUERY is one search: put quotes around its words. The sources are wikipedia, hackernews, openalex and tavily;
    searxng, mojeek and serper once their address or key is set; and dataforseo and marginalia when named.
    """
    if queries and file:
        raise click.UsageError("give queries or --queries, not both")
    with progress_bar() as progress:
        found = sitescape.search(file or queries, db, count=count, out=out, progress=progress, **options)
    if count:
        print_rows(("query", "source", "hits"), found.counts, format_)
    else:
        columns = "query", "rank", "url", "sources", "outcome", "title"
        print_rows(columns, ([getattr(result, name) for name in columns] for result in found.results), format_)
    for stats in found.sources:
        note(str(stats))
    if out:
        note(f"Seeds written to {out}: {found.seeds_written:,}. Next: sitescape run {out}")
