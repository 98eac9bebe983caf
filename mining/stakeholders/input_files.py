"""Reads the inputs of `stakeholders`: companies, labels, review sheets and lexicons."""

import logging
import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from mining.stakeholders.lexicon import TYPES, Cue, Lexicon, parse_cues
from mining.stakeholders.names import Gazetteer, Party, name_key, names_in_title
from mining.stakeholders.parties import named_key
from storage.errors import UserError
from storage.files.addresses import split_addresses
from storage.files.cells import is_table_path
from storage.files.company_columns import NAME, WEBSITES, website_column
from storage.files.table_source import TableSource
from storage.files.tables import Column, Row, comparison_key, read_table, skip_row
from storage.miners import predictions, stakeholders
from storage.sources.site_resolver import SiteResolver
from storage.suggestions import did_you_mean
from storage.web.urls import from_typed, key_of

AUTOMATIC = "auto"  # in a review sheet, removes a correction
NONE = "none"  # and this one removes the row

log = logging.getLogger(__name__)

_COMPANIES = (
    website_column("website", "url", "site", "domain", *WEBSITES, "company"),
    Column("name", NAME.aliases, required=False),
    Column("domains", ("other domains", "other sites"), required=False),
    Column("names", ("other names", "aliases"), required=False),
)
_PAIR = (
    Column("company"),
    Column("site", required=False),
    Column("name", ("stakeholder",), required=False),
    Column("url", ("website", "page"), required=False),
)
_CUES = (Column("cue"), Column("zone"), *(Column(name, required=False) for name in ("owner", "named", "weight")))


class LabelRow(NamedTuple):
    """A row of a label file or a review sheet."""

    row: Row
    pair: stakeholders.PairKey
    type: str


class SiteLookup:
    """Looks up the store's sites by URL, alias or name."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._resolver = SiteResolver(db)
        self.main = stakeholders.main_sites(db)
        self.rejected = stakeholders.rejected(db)

    def find(self, text: str) -> str | None:
        """The site of a URL, even one that is not in the store, or the site with this name."""
        if not text:
            return None
        return self.main.get(text) or self._resolver.site(text) or self._by_name.get(name_key(text))

    def of_page(self, text: str) -> str | None:
        """Like `find`, but follows stored redirects to another site."""
        url = from_typed(text)
        id = predictions.url_id(self._db, key_of(url)) if url else None
        return stakeholders.site_of(self._db, id) if id else self.find(text)

    def party(self, company: str, site: str, name: str, url: str) -> str | None:
        """The stakeholder that a row of a sheet means. Beside a name, the URL may be that of the company's page."""
        if found := self.find(site):
            return found
        linking, name = self.of_page(url), name or site
        if not name:
            return linking
        stored = self._stored_parties.get((company, named_key(name)))
        return stored or (linking if linking != company else None) or self._by_name.get(name_key(name), named_key(name))

    def gazetteer(self, companies: Iterable[Party]) -> Gazetteer:
        given = [(name, company.sites[0]) for company in companies for name in company.names]
        return Gazetteer(self.main, given + self.names, cache(self._is_linked_as))

    def _is_linked_as(self, site: str, word: str) -> bool:
        """A rejected site has no profile, but its name must not come back as a party without a site."""
        return site in self.rejected or stakeholders.is_linked_as(self._db, site, word)

    @cached_property
    def names(self) -> list[tuple[str, str]]:
        """Pairs of a name and its site, from seed files, imported profiles and home pages."""
        found = [(name, site) for site, name in stakeholders.seeds(self._db)]
        for site, name, title in stakeholders.site_names(self._db):
            found += [(part, site) for part in (name, *names_in_title(title, site))]
        return [(name, site) for name, site in found if name]

    @cached_property
    def site_names(self) -> dict[str, str]:
        """The name of each site that has one."""
        return {site: name for site, name, _ in stakeholders.site_names(self._db) if name}

    @cached_property
    def _stored_parties(self) -> dict[tuple[str, str], str]:
        return {(company, named_key(name)): party for company, name, party in stakeholders.named_rows(self._db)}

    @cached_property
    def _by_name(self) -> dict[str, str]:
        return {name_key(name): site for name, site in reversed(self.names)}


def read_companies(
    typed: Sequence[str], tables: Sequence[TableSource], aliases: Sequence[str], known: SiteLookup
) -> dict[str, list[str]]:
    """Each company's site, with the other domains and names given for it."""
    companies: dict[str, list[str]] = {}
    files = list(tables)
    for text in typed:
        if is_table_path(text):
            files.append(Path(text))
        elif site := known.find(text):
            companies[site] = []
            if site not in known.main and (close := did_you_mean(site, known.main)):
                log.warning("%s is not in the store%s", site, close)
        else:
            close = did_you_mean(text, [*known.site_names.values(), *known.main])
            raise UserError(f"{text!r} is neither a web address nor the name of a site in the store{close}")
    for each in files:
        for site, others in _listed(each, known):
            companies.setdefault(site, []).extend(others)
    if aliases:
        if len(companies) != 1:
            raise UserError(
                "--alias goes with one company; for several, use --companies with columns domains and names"
            )
        next(iter(companies.values())).extend(aliases)
    return companies


def _listed(file: TableSource, known: SiteLookup) -> list[tuple[str, list[str]]]:
    companies = []
    for row in read_table(file, _COMPANIES, plain_list=True):
        website, *more = split_addresses(row["website"]) or [row["website"]]
        if site := known.find(website or row["name"]):
            others = [row["name"], *more, *re.split(r"[;|,\s]+", row["domains"]), *re.split(r"[;|\n]", row["names"])]
            companies.append((site, list(filter(None, map(str.strip, others)))))
        else:
            skip_row(file, row, f"{row['website'][:80]!r} is neither a web address nor the name of a known site")
    if not companies:
        raise UserError(f"{file} names no company; write one site a line, such as example.com")
    return companies


def build_parties(companies: dict[str, list[str]], known: SiteLookup) -> dict[str, Party]:
    """Add the store's aliases and names. A company that is another's domain is not listed twice."""
    domains = {site: [site, *filter(from_typed, given)] for site, given in companies.items()}
    names = {
        site: [" ".join(text.split()) for text in given if not from_typed(text)] for site, given in companies.items()
    }
    for found, more in ((domains, known.main.items()), (names, known.names)):
        for text, site in more:
            if site in found:
                found[site].append(text)
    distinct: dict[str, Party] = {}
    claimed: set[str] = set()
    for site in sorted(companies, key=lambda site: not companies[site]):
        if site not in claimed:
            own = dict.fromkeys([*filter(None, map(known.find, domains[site])), *domains[site]])
            distinct[site] = Party(own, names[site])
            claimed.update(own)
    return distinct


def read_types(file: TableSource, known: SiteLookup, *, review: bool = False) -> Iterator[LabelRow]:
    """The rows of a label file that have a type, or all of a review sheet, whose types are under `correction`."""
    column = Column("correction", ("label", "type")) if review else Column("label", ("correction", "type"))
    rows = list(read_table(file, (*_PAIR, column)))
    if rows and not any(row["site"] or row["name"] or row["url"] for row in rows):
        raise UserError(f"{file} needs a column 'url', 'site' or 'name' that names each stakeholder")
    for row in rows:
        type_ = comparison_key(row[column.name])
        type_ = type_ if type_ in TYPES else type_.removesuffix("s")
        if not review and type_ in ("", NONE):
            continue
        if type_ not in TYPES and not (review and type_ in (AUTOMATIC, NONE, "")):
            raise UserError(f"{file}, row {row.number}: {row[column.name][:80]!r} is none of {', '.join(TYPES)}")
        company = known.find(row["company"])
        if company and (party := known.party(company, row["site"], row["name"], row["url"])):
            yield LabelRow(row, (company, party), type_)
        else:
            skip_row(file, row, f"the {'stakeholder' if company else 'company'} is not a web address or a known name")


def read_lexicon(files: Sequence[TableSource]) -> Lexicon:
    cues: list[Cue] = []
    for file in files:
        for row in read_table(file, _CUES):
            try:
                cues += parse_cues(
                    {name: cell if name == "cue" else comparison_key(cell) for name, cell in row.values.items()}
                )
            except ValueError as error:
                raise UserError(f"{file}, row {row.number}: {error}") from None
    return Lexicon(cues)
