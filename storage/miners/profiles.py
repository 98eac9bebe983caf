"""Profiles: imported descriptions and fetched sites, with their text and the links between their sites."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from storage.miners.corpora import PAGE_REVISION, last_extraction
from storage.store import transaction


class Imported(NamedTuple):
    key: str
    name: str
    description: str
    url: str | None
    site: str | None
    attributes: dict[str, str]


class PageText(NamedTuple):
    title: str
    description: str
    headings: str
    text: str  # without menus
    alt_text: str
    language: str | None


@dataclass(frozen=True, slots=True)
class Profile:
    key: str
    site_id: int | None
    name: str  # this and the description are the user's own; empty for a crawled site
    description: str
    versions: list[int]  # of its pages, the home page first
    revision: str  # changes whenever the text of those pages may have


def save(db: sqlite3.Connection, profiles: Iterable[Imported], *, replace: bool = False) -> None:
    """Add profiles, or update those whose key is known. `replace` deletes all earlier imports."""
    rows = ((*profile[:-1], json.dumps(profile.attributes, ensure_ascii=False)) for profile in profiles)
    with transaction(db):
        if replace:
            db.execute("delete from imported_profile")
        db.executemany("insert or replace into imported_profile values (?, ?, ?, ?, ?, ?)", rows)
        db.execute("delete from profile_search")
        db.execute("insert into profile_search select key, name, description from imported_profile")


def load(db: sqlite3.Connection, *, min_relevance: float = 0, pages: int = 20) -> Iterator[Profile]:
    """Every profile in order of key, with up to `pages` pages of its site. Seeds ignore `min_relevance`."""
    rows = db.execute(
        """
        select p.key, p.site_id, coalesce(i.name, ''), coalesce(i.description, ''),
            site.id is not null and site.review is not 'rejected'
        from profile_sources as p
        left join imported_profile as i on i.key = p.key
        left join site on site.id = p.site_id
        where p.imported or coalesce(site.relevance, 1) >= ? or site.review = 'accepted'
            or site.id in (select site_id from seed join url on url.id = seed.end_id)
        order by p.key
        """,
        (min_relevance,),
    )
    extraction = last_extraction(db)
    for key, site_id, name, description, readable in rows:
        found = _pages(db, site_id, pages) if readable else []
        versions = [version for version, _ in found]
        yield Profile(key, site_id, name, description, versions, repr((extraction, found)) if found else "")


def _pages(db: sqlite3.Connection, site_id: int, limit: int) -> list[tuple[int, str]]:
    """The version and revision of each. A duplicate counts only when the site has nothing else."""
    found = db.execute(
        f"""
        select page.duplicate_of is not null, v.id, {PAGE_REVISION} from url
        join page on page.url_id = url.id
        join page_version as v on v.id = page.version_id
        where url.site_id = ? and v.verdict = 'page'
        order by 1, page.depth, length(url.url), url.url limit ?
        """,
        (site_id, limit),
    ).fetchall()
    return [row[1:] for row in found if not row[0]] or [row[1:] for row in found[:1]]


def page_texts(db: sqlite3.Connection, profile: Profile) -> list[PageText]:
    query = """select title, description, headings, coalesce(main_text, text), alt_text, language
        from page_version where id = ?"""
    return [PageText(*db.execute(query, (version,)).fetchone()) for version in profile.versions]


def site_links(db: sqlite3.Connection) -> list[tuple[int, int]]:
    """The source and target site of every link between sites, whether they are profiles or not."""
    return db.execute(
        """with rejected as materialized (select id from site where review = 'rejected')
        select source_id, target_id from site_link where source_id not in rejected and target_id not in rejected"""
    ).fetchall()


def site_ids_by_name(db: sqlite3.Connection) -> list[int]:
    return [site_id for (site_id,) in db.execute("select id from site order by name")]


def attributes(db: sqlite3.Connection) -> dict[str, dict[str, str]]:
    """The other columns of the user's files: for each heading, its value by profile key."""
    rows = db.execute("select a.key, p.key, a.value from profiles as p, json_each(p.attributes) as a order by 1")
    return {name: {key: str(value) for _, key, value in cells} for name, cells in groupby(rows, lambda row: row[0])}
