"""The explorer as an HTML file."""

from collections.abc import Sequence

from mining.companies.update import update_before_reading
from sitescape.explorer.report import Report, write_report
from sitescape.notebook.inline import framed
from storage.store import DEFAULT_PATH, StorePath

DEFAULT_REPORT = "report.html"


class InlineReport(Report):
    """A report that a notebook shows."""

    def _repr_html_(self) -> str:
        return framed(self.path)


def report(
    out: StorePath = DEFAULT_REPORT,
    db: StorePath = DEFAULT_PATH,
    *,
    title: str | None = None,
    columns: str | Sequence[str] = (),
) -> InlineReport:
    """Write the explorer as one offline HTML file. Of your seed and profile tables it shows only `columns`.

    >>> sitescape.report("energy.html", title="Clean energy", columns=["segment"]).path.name
    'energy.html'
    """
    update_before_reading(db)
    return InlineReport(**vars(write_report(db, out, title, [columns] if isinstance(columns, str) else columns)))
