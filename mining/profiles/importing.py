"""Importing a table of company descriptions as profiles."""

from collections.abc import Iterator, Sequence

from storage import runs, store
from storage.crawl import sites
from storage.errors import UserError
from storage.files.addresses import split_addresses
from storage.files.company_columns import DESCRIPTION, NAME, website_column
from storage.files.table_source import Table, TableSource, table_source
from storage.files.tables import Column, Row, is_missing, read_table, skip_row
from storage.miners import profiles
from storage.web.boundaries import Boundaries
from storage.web.urls import from_typed

_ID = Column("id", ("key",), required=False)
_WEBSITE = website_column("website", "url", "site", "domain", "homepage", "web", required=False, option="--url-column")


def import_profiles(
    file: Table,
    db: store.StorePath = store.DEFAULT_PATH,
    *,
    replace: bool = False,
    name_column: str | None = None,
    description_column: str | None = None,
    id_column: str | None = None,
    url_column: str | None = None,
) -> int:
    """Store company descriptions as profiles, and return their number.

    `file` is a path, a list of dicts or a DataFrame with the columns `name` and `description`, and optionally `id` and
    `website`. The key is the id, else the name. Known keys are updated; `replace` deletes earlier imports first.
    The headings of CRM exports are known too, and the parameters that end in `_column` name any other.

    >>> sitescape.import_profiles([{"name": "Acme", "description": "Anvils and rockets"}], db="acme.db")
    1
    """
    source = table_source(file)
    columns = (
        NAME.under(name_column),
        DESCRIPTION.under(description_column),
        _ID.under(id_column),
        _WEBSITE.under(url_column),
    )
    rows = dict(_keyed(source, columns))
    if not rows:
        raise UserError(f"{source} holds no profiles")
    with (
        store.writing(db) as connection,
        runs.recording(connection, "import profiles", {"file": str(source), "replace": replace}),
    ):
        boundaries = Boundaries(sites.boundaries(connection))
        profiles.save(connection, (_profile(key, row, boundaries) for key, row in rows.items()), replace=replace)
    return len(rows)


def _keyed(source: TableSource, columns: Sequence[Column]) -> Iterator[tuple[str, Row]]:
    seen: dict[str, Row] = {}
    name_counts: dict[str, int] = {}
    for row in read_table(source, columns):
        key = row["id"] or row["name"]
        previous = seen.get(key)
        if not key:
            skip_row(source, row, "it has neither a name nor an id")
        elif not (row["name"] or row["description"] or row["website"]):
            skip_row(source, row, "it has nothing but an id")
        elif previous and (row["id"] or row.values == previous.values):
            skip_row(source, row, f"{key!r} is in row {previous.number} already")
        else:
            name = key
            while key in seen:  # two companies may share a name
                name_counts[name] = name_counts.get(name, 1) + 1
                key = f"{name} ({name_counts[name]})"
            seen[key] = row
            yield key, row


def _profile(key: str, row: Row, boundaries: Boundaries) -> profiles.Imported:
    first, *more = split_addresses(row["website"]) or [""]
    url = from_typed(first)
    unused = {"other websites": " ".join(more)} if more else {}
    if not url and not is_missing(row["website"]):
        unused = {"website": row["website"]}
    site = boundaries.site_of(url) if url else None
    description = "" if is_missing(row["description"]) else "\n".join(row["description"].splitlines())
    return profiles.Imported(key, row["name"] or key, description, url, site, row.others | unused)
