from collections.abc import Sequence
from pathlib import Path

import click

import sitescape
from sitescape.terminal import FILE, db_option, format_option, note, print_rows

_sites = click.argument("sites", nargs=-1, required=True, metavar="SITE...")
_unfetched = click.option("--unfetched", is_flag=True, help="Add the sites that are only linked to.")
_NEXT = "Later crawls follow this. Run `map` to update the map."


@click.group(invoke_without_command=True)
@click.option("--limit", type=click.IntRange(0), default=50, show_default=True, metavar="N", help="0 lists all.")
@_unfetched
@format_option
@db_option
@click.pass_context
def command(context: click.Context, limit: int, unfetched: bool, format_: str, db: Path) -> None:
    """Accept, reject, tag, merge and split sites.

    By itself it lists the sites, the undecided and most relevant first.
    """
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"db": db}}
        return
    listed = sitescape.review(db, unfetched=unfetched, limit=limit + 1 if limit else None)
    _print_sites(listed[: limit or None], format_)
    if not listed:
        note("There are no sites to review; start with `sitescape crawl SEEDS`.")
    elif 0 < limit < len(listed):
        note("There are more: use --limit 0, or `sitescape review export sites.xlsx`.")


@command.command()
@click.option("--limit", type=click.IntRange(0), default=20, show_default=True, metavar="N", help="0 lists all.")
@format_option
@db_option
def queue(limit: int, format_: str, db: Path) -> None:
    """List the sites whose review would teach the crawl most."""
    _print_sites(sitescape.review_queue(db, limit=limit), format_)


@command.command()
@_sites
@db_option
def accept(sites: tuple[str, ...], db: Path) -> None:
    """Count sites as examples of the topic, and always map them."""
    note(f"Accepted {', '.join(sitescape.review_accept(sites, db))}. {_NEXT}")


@command.command()
@_sites
@db_option
def reject(sites: tuple[str, ...], db: Path) -> None:
    """Count sites as off topic, and neither crawl nor mine them.

    SITE may be an imported profile's key or name, or a pattern such as '*.io'.
    """
    note(f"Rejected {', '.join(sitescape.review_reject(sites, db))}. {_NEXT}")


@command.command()
@_sites
@db_option
def reset(sites: tuple[str, ...], db: Path) -> None:
    """Undo an acceptance or a rejection."""
    note(f"Undecided again: {', '.join(sitescape.review_reset(sites, db))}. {_NEXT}")


@command.command()
@click.argument("site")
@click.argument("tags", nargs=-1, required=True, metavar="TAG...")
@click.option("--remove", is_flag=True, help="Remove these tags.")
@db_option
def tag(site: str, tags: tuple[str, ...], remove: bool, db: Path) -> None:
    """Tag a site. The view `site_tags` shows the tags."""
    note(f"Tags of {site}: {', '.join(sitescape.review_tag(site, tags, db, remove=remove)) or 'none'}.")


@command.command()
@click.argument("site")
@click.argument("others", nargs=-1, required=True, metavar="OTHER...")
@db_option
def merge(site: str, others: tuple[str, ...], db: Path) -> None:
    """Make other sites a part of SITE."""
    note(f"Merged {', '.join(others)} into {sitescape.review_merge(site, others, db)}. {_NEXT}")


@command.command()
@click.argument("prefixes", nargs=-1, required=True, metavar="PREFIX...")
@db_option
def split(prefixes: tuple[str, ...], db: Path) -> None:
    """Make a subdomain or a path a site of its own, or undo a merge.

    \b
    sitescape review split labs.example.com example.com/solar
    """
    note(f"Now sites of their own: {', '.join(sitescape.review_split(prefixes, db))}. {_NEXT}")


@command.command()
@db_option
def undo(db: Path) -> None:
    """Undo the latest decision. Repeat it to go further back."""
    note(f"Undone: {sitescape.review_undo(db)}.")


@command.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--limit", type=click.IntRange(0), metavar="N", help="The first N sites only.")
@_unfetched
@db_option
def export(file: Path, limit: int | None, unfetched: bool, db: Path) -> None:
    """Write the sites to a CSV or XLSX sheet to fill in."""
    count = sitescape.review_export(file, db, unfetched=unfetched, limit=limit)
    note(f"{count:,} site(s) are in {file}. Fill it in, then run `sitescape review import {file}`.")


@command.command("import")
@click.argument("file", type=FILE)
@db_option
def import_(file: Path, db: Path) -> None:
    """Apply a filled-in sheet: the columns review, tags, merge_into and split."""
    changes = sitescape.review_import(file, db)
    note(f"{changes:,} change(s) made. {_NEXT}" if changes else "The sheet changed nothing.")


def _print_sites(sites: Sequence[tuple[object, ...]], format_: str) -> None:
    from storage.crawl.review import SiteRow

    shown = SiteRow._fields.index("description") if format_ == "table" else None
    print_rows(SiteRow._fields[:shown], (site[:shown] for site in sites), format_)
