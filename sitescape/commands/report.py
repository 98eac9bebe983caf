from pathlib import Path

import click

from sitescape.terminal import F, db_option, note


def report_options(command: F) -> F:
    """Adds the arguments `out`, `title` and `columns` of `write_report`."""
    options = [
        click.option(
            "--out",
            default="report.html",
            show_default=True,
            type=click.Path(path_type=Path),
            metavar="FILE",
            callback=_checked,
            help="The report to write.",
        ),
        click.option("--title", metavar="TEXT", help="The report's heading."),
        click.option(
            "--column",
            "columns",
            multiple=True,
            metavar="NAME",
            help="Show this column of your seed or profile file in the report, which otherwise holds none of them.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def _checked(_context: click.Context, _parameter: click.Parameter, out: Path) -> Path:
    """Refuse a bad name at once: in `run`, the report comes after a long crawl."""
    from sitescape.explorer.report import check_name

    check_name(out)
    return out


def report(db: Path, out: Path, title: str | None, columns: tuple[str, ...]) -> None:
    """Write the report and say so."""
    from sitescape.explorer.report import write_report

    for omission in write_report(db, out, title, columns).left_out:
        note(omission)
    click.echo(f"Wrote {out}; open it in a browser.")


@click.command()
@report_options
@db_option
def command(db: Path, out: Path, title: str | None, columns: tuple[str, ...]) -> None:
    """Write the explorer, as one offline HTML file."""
    report(db, out, title, columns)
