"""The demo's steps: real commands, run one after another against the made-up market."""

import io
import shlex
from collections.abc import Callable
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path

from sitescape.cli import sitescape
from sitescape.demo.server import serving

TITLE = "Clean energy: a made-up market"
FIRST_WEEK = (
    "crawl seeds.csv --delay 0",
    "map --clusters 7,13",
    "stakeholders sunwhistle.example voltnook.example plugwick.example warmwren.example galemoor.example",
)
SECOND_WEEK = (
    "concepts --top 12",
    "groups --names names.txt --keywords keywords.txt",
    f"report --title '{TITLE}'",
)


def take_tour(folder: Path, tell: Callable[[str], None]) -> None:
    """`folder` holds the input files, and receives sitescape.db and report.html."""
    with serving() as market, chdir(folder):
        for step in FIRST_WEEK:
            _run(step, tell)
        market.next_week()
        tell("A week passes: prices change, a page goes, a new company opens.")
        for step in SECOND_WEEK:
            _run(step, tell)


def _run(step: str, tell: Callable[[str], None]) -> None:
    """The report shows the results, so the commands' own output is dropped."""
    tell(f"  sitescape {step}")
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        sitescape.main(shlex.split(step), "sitescape", standalone_mode=False)
