from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import sitescape
from mining.map.options import LAYOUTS, METHODS
from sitescape.option_sections import SectionedCommand
from sitescape.terminal import F, db_option, note, print_rows, reset_option

if TYPE_CHECKING:
    from mining.map.make_map import MapResult


_LISTED = 60  # deeper levels are listed while the whole tree stays this short
_SHARE = click.FloatRange(0, 1)


def _counts(_context: click.Context, _option: click.Parameter, text: str | None) -> tuple[int, ...] | None:
    try:
        return tuple(map(int, text.split(","))) if text else None
    except ValueError:
        raise click.BadParameter("give whole numbers, such as 8 or 8,40") from None


_OPTIONS: dict[str, dict[str, Any]] = {
    "clusters": {"callback": _counts, "metavar": "K[,K2...]", "help": "Total number at each level; else automatic."},
    "method": {"type": click.Choice(METHODS), "help": "The clustering method. The default is fused."},
    "layout": {"type": click.Choice(LAYOUTS), "help": "How positions are computed. The default is tsne."},
    "alpha": {"type": _SHARE, "help": "The share of links, for the spectral and genetic methods."},
    "beta": {"type": _SHARE, "help": "The share of content; co-citation has the rest."},
    "classes": {"metavar": "COLUMN", "help": "Compare the clusters with this column of your profiles or seeds."},
    "min_relevance": {"type": _SHARE, "help": "Leave out crawled sites less relevant than this."},
    "label_language": {"metavar": "CODE", "help": "The language of the labels. The default is the commonest."},
    "fresh": {"is_flag": True, "help": "Do not start from the last map. Names that you gave are still kept."},
    "random_state": {"type": click.IntRange(0), "help": "Seed of all randomness. The default is 0."},
}


def map_options(function: F) -> F:
    """Add the options that `make_map` takes as keyword arguments."""
    for name, settings in reversed(_OPTIONS.items()):
        function = click.option(f"--{name.replace('_', '-')}", **settings)(function)
    return function


@click.command(cls=SectionedCommand)
@map_options
@reset_option
@db_option
def command(db: Path, **options: Any) -> None:
    """Find similar profiles, their clusters and their positions on a map."""
    print_map(sitescape.map(db, **options))


def print_map(result: "MapResult") -> None:
    """Print the cluster tree and its metrics against the known classes."""
    deepest = result.clusters[_LISTED].level - 1 if len(result.clusters) > _LISTED else _LISTED
    listed = [row for row in result.clusters if row.level <= max(deepest, 1)]

    def branch(parent_id: int | None) -> Iterator[tuple[object, ...]]:
        children = [row for row in listed if row.parent_id == parent_id]
        for row in children:
            if parent_id is None or len(children) > 1:  # an only child has the same members as its parent
                yield row.id, row.size, "  " * (row.level - 1) + row.name, ", ".join(row.keywords.split(", ")[:5])
            yield from branch(row.id)

    if listed:
        print_rows(("id", "size", "label", "keywords"), branch(None))
    deeper = len(result.clusters) - len(listed)
    more = f" The view `clusters` has {deeper:,} deeper ones." if deeper else ""
    note(f"Profiles mapped: {result.profiles:,}.{more}")
    names = {row.id: row.name for row in result.clusters}
    for level, metrics in enumerate(result.metrics, 1):
        click.echo(f"\nLevel {level}: purity {metrics.purity:.3f}, NMI {metrics.nmi:.3f}")
        if level == 1:
            rows = zip(metrics.clusters, metrics.table.tolist(), strict=True)
            print_rows(("id", "label", *metrics.classes), ((id_, names[id_], *cells) for id_, cells in rows))
