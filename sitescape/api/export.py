"""Files for other programs."""

from sitescape.exports.export import export as write_export
from storage.errors import UserError
from storage.store import DEFAULT_PATH, StorePath


def export(what: str, out: StorePath, db: StorePath = DEFAULT_PATH, *, knows: float | None = None) -> str:
    """Write a view, a query's rows, the pages, a graph or the taxonomy, and return a summary of what was written.

    The extension of `out` selects the format. In FOAF, two people know each other if their overlap is `knows` or more.

    >>> sitescape.export("select site from sites limit 3", "sites.csv")
    '3 rows'
    """
    if knows is not None and not 0 <= knows <= 1:
        raise UserError(f"knows must be between 0 and 1, not {knows}")
    return write_export(what, out, db, knows=knows)
