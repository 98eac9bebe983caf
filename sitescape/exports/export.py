"""Selects an export writer by the requested data and the file extension."""

import re
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from mining.companies.update import update_before_reading
from sitescape.exports import graph_files
from sitescape.exports.companies import write_companies
from sitescape.exports.datasette import write_metadata
from sitescape.exports.networks import NETWORKS, map_table
from sitescape.exports.parquet import write_parquet
from storage import store
from storage.errors import UserError
from storage.files import sheets
from storage.files.output import atomic_write, check_writable, file_extension
from storage.formatting import Rows, pluralize
from storage.reports import documents, graphs, queries
from storage.suggestions import did_you_mean

_ROW_EXTENSIONS = (*sheets.EXTENSIONS, ".parquet")
_MARKDOWN_EXTENSIONS = (".jsonl", ".parquet")
_RDF_EXTENSIONS = (".ttl", ".rdf", ".nt", ".jsonld")

Writer = Callable[[sqlite3.Connection, Path], str]  # returns a description of what it wrote


def export(
    what: str, out: store.StorePath, db: store.StorePath = store.DEFAULT_PATH, *, knows: float | None = None
) -> str:
    """Write a view, a query's rows, the pages, a graph or the taxonomy. Returns a description of the output.

    In FOAF, `knows` is the minimum page overlap at which two people get a foaf:knows relation.
    """
    out = Path(out)
    what = what.strip()
    is_folder = what.lower() == "markdown" and _names_folder(out)
    if not is_folder:
        check_writable(out)
    if what.lower() == "markdown" and not is_folder and out.suffix.lower() not in _MARKDOWN_EXTENSIONS:
        raise UserError(
            f"name a folder, without an extension, or a file that ends in {' or '.join(_MARKDOWN_EXTENSIONS)}"
        )
    update_before_reading(db, what if out.suffix.lower() in _ROW_EXTENSIONS and what != "map" else None)
    with store.reading(db) as connection:
        graphs.begin_snapshot(connection)
        writers = _writers(connection, what, Path(db))
        writer = _markdown if is_folder else writers[file_extension(out, writers)]
        if knows is None:
            return writer(connection, out)
        if writer is not _foaf:
            raise UserError("--knows goes with FOAF, as in `sitescape export groups --out groups.ttl`")
        return _foaf(connection, out, knows)


def _writers(db: sqlite3.Connection, what: str, path: Path) -> dict[str, Writer]:
    """The writers available for `what`, by file extension."""
    if re.match(r"(select|with)\b", what, re.IGNORECASE):
        return dict.fromkeys(_ROW_EXTENSIONS, partial(_query, what))
    formats: list[tuple[str, tuple[str, ...], Writer]] = [
        *((view, _ROW_EXTENSIONS, partial(_view, view)) for view in queries.views(db)),
        *((name, graph_files.EXTENSIONS, partial(_network, name)) for name in NETWORKS),
        ("companies", (".csv", ".xlsx"), write_companies),
        ("map", _ROW_EXTENSIONS, _map_sheet),
        ("markdown", _MARKDOWN_EXTENSIONS, _markdown),
        ("datasette", (".json",), lambda _, out: write_metadata(path.stem, out)),
        ("taxonomy", _RDF_EXTENSIONS, partial(_taxonomy, False)),
        ("taxonomy", (".owl",), partial(_taxonomy, True)),
        ("skos", _RDF_EXTENSIONS, partial(_taxonomy, False)),
        ("owl", (".owl", *_RDF_EXTENSIONS), partial(_taxonomy, True)),
        ("groups", _RDF_EXTENSIONS, _foaf),
        ("foaf", _RDF_EXTENSIONS, _foaf),
        ("warc", (".warc.gz",), _warc),
    ]
    wanted = what.lower().replace("-", "_")
    writers = {extension: writer for name, extensions, writer in formats if name == wanted for extension in extensions}
    if not writers:
        names = sorted({name for name, _, _ in formats})
        raise UserError(f"there is no {what!r} to export{did_you_mean(what, names)}; choose from {', '.join(names)}")
    return writers


def _query(query: str, db: sqlite3.Connection, out: Path, declared: Mapping[str, str] | None = None) -> str:
    cursor = queries.select(db, query)
    return pluralize(_write_rows(out, queries.columns(cursor), cursor, declared), "row")


def _view(view: str, db: sqlite3.Connection, out: Path) -> str:
    return _query(graphs.whole_view(view), db, out, queries.declared_types(db, view))


def _map_sheet(db: sqlite3.Connection, out: Path) -> str:
    return pluralize(_write_rows(out, *map_table(db)), "row")


def _write_rows(out: Path, columns: Sequence[str], rows: Rows, declared: Mapping[str, str] | None = None) -> int:
    if file_extension(out, _ROW_EXTENSIONS) == ".parquet":
        return write_parquet(out, columns, rows, declared)
    return sheets.write_sheet(out, columns, rows)


def _markdown(db: sqlite3.Connection, out: Path) -> str:
    from sitescape.exports.markdown.pages import MarkdownPage, read_pages, write_folder

    if not (url_ids := documents.distinct_pages(db)):
        raise UserError("the store holds no pages; start with `sitescape crawl SEEDS`")
    pages = read_pages(db, url_ids)
    count = write_folder(pages, out) if _names_folder(out) else _write_rows(out, MarkdownPage._fields, pages)
    return f"{pluralize(count, 'page')} as Markdown"


def _names_folder(out: Path) -> bool:
    return not out.suffix or out.is_dir()


def _network(name: str, db: sqlite3.Connection, out: Path) -> str:
    build, command = NETWORKS[name]
    network = build(db)
    if not network.nodes:
        raise UserError(f"the graph {name!r} is empty; run `sitescape {command}` first")
    graph_files.write_network(network, out)
    return f"{pluralize(len(network.nodes), 'node')} and {pluralize(len(network.edges), 'edge')}"


def _taxonomy(owl: bool, db: sqlite3.Connection, out: Path) -> str:
    from sitescape.exports.taxonomy import write_taxonomy

    return f"{pluralize(write_taxonomy(db, out, owl=owl), 'cluster')} as {'OWL' if owl else 'SKOS'}"


def _foaf(db: sqlite3.Connection, out: Path, knows: float | None = None) -> str:
    from sitescape.exports.foaf import write_foaf

    write_foaf(db, out, knows=knows)
    return "the groups as FOAF"


def _warc(db: sqlite3.Connection, out: Path) -> str:
    from sitescape.exports.warc import write_crawl

    with atomic_write(out) as temporary:
        written, omitted = write_crawl(db, temporary)
    versions = pluralize(written, "page version")
    return f"{versions} (without {omitted:,} marked noindex or noarchive)" if omitted else versions
