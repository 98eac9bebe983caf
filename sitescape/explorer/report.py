"""Collects each view's data from the store and writes the HTML report."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from sitescape.explorer import disclosure, page, sections
from sitescape.explorer.changes import changes
from sitescape.explorer.profiles import SUMMARY_LENGTH, profile_data
from sitescape.exports.palette import COLOURS, UNCLUSTERED_COLOUR
from sitescape.exports.profiles import ranked_profiles
from storage import store
from storage.errors import UserError
from storage.files.output import atomic_write, check_writable, file_extension
from storage.reports import explorer, graphs
from storage.reports.graphs import Record

_MAX_DATA_BYTES = 9_500_000  # keeps the file under 10 MB


@dataclass(frozen=True)
class Report:
    path: Path
    profiles: int
    left_out: list[str]  # notes on omitted data, also shown in the report


def write_report(
    db: store.StorePath, out: store.StorePath = "report.html", title: str | None = None, columns: Sequence[str] = ()
) -> Report:
    """Write the explorer. User columns of seeds and imported profiles are included only if named in `columns`."""
    out = Path(out)
    check_report_path(out)
    with store.reading(db) as connection, atomic_write(out) as temporary:
        graphs.begin_snapshot(connection)
        data = collect_data(connection, title, columns)
        if not any(data[name] for name in ("total", "concepts", "stakeholders", "groups", "crawl")):
            raise UserError("there is nothing to report yet; run `sitescape crawl SEEDS`, then `sitescape map`")
        data = disclosure.without_parameters(data, disclosure.parameter_names(explorer.given_urls(connection)))
        temporary.write_text(page.render(data), encoding="utf-8", errors="replace", newline="\n")
    return Report(out, data["total"], data["left_out"])


def check_report_path(out: Path) -> None:
    file_extension(out, (".html", ".htm"))
    check_writable(out)


def collect_data(db: sqlite3.Connection, title: str | None = None, columns: Sequence[str] | None = ()) -> Record:
    """With `columns=None` all of the user's own columns are included."""
    profiles, measure = ranked_profiles(db, SUMMARY_LENGTH + 1)
    clusters, left_out = graphs.clusters(db), list[str]()
    data = {
        "title": title or page.default_title(db),
        "created": date.today().isoformat(),
        "colours": COLOURS,
        "unclustered_colour": UNCLUSTERED_COLOUR,
        "total": len(profiles),
        "noun": "site" if all(profile["key"] == profile["site"] for profile in profiles) else "profile",
        "measure": measure,
        "clusters": clusters,
        "concepts": sections.concepts(db, left_out),
        "stakeholders": sections.stakeholders(db, profiles, left_out),
        "groups": sections.groups(db, left_out),
        "changes": changes(db, left_out),
        "crawl": sections.crawl(db, left_out),
    }
    byte_budget = _MAX_DATA_BYTES - page.size(data)
    return data | profile_data(db, profiles, columns, byte_budget, left_out) | {"left_out": left_out}
