"""Reading seeds from a table, a list or a browser's bookmarks."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from pipelines.spider_output import SpiderRequest
from storage import store
from storage.crawl import seeds as stored
from storage.errors import UserError
from storage.files.addresses import listed_urls
from storage.files.cells import is_table_path, read_text
from storage.files.company_columns import website_column
from storage.files.table_source import DataFrame, Table, TableSource, table_source
from storage.files.tables import Row, read_table, skip_row, warn_of_secret
from storage.redaction import redact
from storage.web.urls import from_typed, has_scheme

URL_COLUMN = website_column(
    "url", "urls", "website", "websites", "homepage", "seed", "seeds", "domain", "domains", option="--url-column"
)


@dataclass
class Seed:
    url: str
    written: str  # as the user typed it, without any password or key
    attributes: dict[str, str] = field(default_factory=dict)
    named: bool = True  # given by the user, not found by a search; only then may its host have a private address
    login: str | None = field(default=None, repr=False)  # USER:PASSWORD from its address, for this run alone
    request: SpiderRequest | None = None  # if it comes from the `start` of a user's spider

    def __post_init__(self) -> None:
        self.url, self.written = redact(self.url), redact(self.written)


Seeds = Table | Iterable[str | os.PathLike[str] | Seed]


def read_seeds(source: Seeds, url_column: str | None = None) -> list[Seed]:
    """From a file, an address, http(s) URLs in one string, a list of those, a list of dicts or a DataFrame.

    A table's bad rows are skipped with a warning. A bad address in a list or a string is an error.
    `url_column` is the heading of the addresses in each table.
    """
    if isinstance(source, str):
        if has_scheme(source):
            return list(map(typed_seed, re.split(r"\s+|,(?=https?://)", source.strip())))
        return _seeds_in(Path(source), url_column) if _names_a_file(source) else [typed_seed(source)]
    if not isinstance(source, Iterable) or isinstance(source, Mapping | DataFrame):
        return _seeds_in(table_source(source), url_column)
    items = list[Any](source)
    if all(isinstance(item, str | Seed | os.PathLike) for item in items):
        return [seed for item in items for seed in ([item] if isinstance(item, Seed) else read_seeds(item, url_column))]
    return _seeds_in(table_source(items), url_column)


def profile_seeds(path: store.StorePath, *, only_without_seeds: bool = False) -> list[Seed]:
    """The websites of imported profiles. They are mostly someone else's data, so none may have a private address."""
    with store.reading(path) as db:
        if only_without_seeds and stored.count(db):
            return []
        urls = stored.imported_websites(db)
    if not urls and not only_without_seeds:
        raise UserError("--profiles: no imported profile has a website; import a table with the column `website`")
    # The import gave a bare domain https. Without its scheme it is tried over http too.
    return [Seed(url, url.removeprefix("https://"), named=False) for url in urls]


def _names_a_file(text: str) -> bool:
    """A missing seeds.html would parse as a domain, and a pipe such as /dev/stdin is no regular file."""
    has_file_ending = "/" not in text and text.lower().endswith((".htm", ".html", ".json", ".list", ".lst", ".ods"))
    return is_table_path(text) or has_file_ending or (not from_typed(text) and os.path.exists(text))  # noqa: PTH110


def typed_seed(text: str) -> Seed:
    written = redact(text).strip()
    if url := from_typed(written):
        if written != text.strip():
            warn_of_secret(written)
        return Seed(url, written, login=_login_in(text))
    raise UserError(f"{written!r} is not a web address")


def _seeds_in(table: TableSource, url_column: str | None) -> list[Seed]:
    if isinstance(table, Path) and table.suffix.lower() in (".html", ".htm"):
        rows = _bookmarks(table)
    else:
        rows = read_table(table, [URL_COLUMN.under(url_column)], plain_list=True)
    seeds = []
    for row in rows:
        cell, logins = row["url"], _logins(row.unredacted["url"]) if row.unredacted else {}
        found = listed_urls(cell)
        for written, url in found.items():
            seeds.append(Seed(url, written, row.others, login=logins.get(url)))
        if not found and not cell.startswith("#"):
            skip_row(table, row, f"{cell[:80]!r} is not a web address" if cell else "there is no web address")
    if not seeds:
        raise UserError(f"{table} holds no web address; give one in each row, such as example.com")
    return seeds


def _bookmarks(path: Path) -> Iterator[Row]:
    from bs4 import BeautifulSoup

    for link in BeautifulSoup(read_text(path), "html.parser").find_all("a", href=True):
        folder = (listing := link.find_parent("dl")) and listing.find_previous_sibling("h3")
        others = {"name": link.get_text(strip=True), "folder": folder.get_text(strip=True) if folder else ""}
        number, address = link.sourceline or 0, str(link["href"])
        if redact(address) != address:
            warn_of_secret(f"{path.name}, row {number}")
        yield Row(number, {"url": redact(address)}, {k: redact(v) for k, v in others.items() if v}, {"url": address})


def _logins(cell: str) -> dict[str, str | None]:
    """By URL, so that one address's login is not sent to another in the same cell."""
    pieces = (piece.strip(",;|") for piece in re.split(r"\s+|[,;|](?=https?://)", cell))
    return {url: _login_in(piece) for piece in pieces for url in list(listed_urls(redact(piece)).values())[:1]}


def _login_in(address: str) -> str | None:
    """What `redact` takes from before the host."""
    if "@" not in address:
        return None
    address, kept = (re.sub(r"^\W*(\w+:)?//", "", text.strip()) for text in (address, redact(address)))
    host = re.split(r"[/?#\s]", kept)[0]
    login, found, _ = address.partition(f"@{host}")
    if not found or address.startswith(f"{host}/"):
        return None
    user, _, password = login.partition(":")
    return f"{unquote(user)}:{unquote(password)}"
