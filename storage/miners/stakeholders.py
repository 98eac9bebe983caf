"""The pages and links between a company and other sites, the types found for them, and the user's corrections."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from storage import bulk
from storage.store import transaction

PairKey = tuple[str, str]  # a company's site, and the key of a party

NAME_PREFIX = "name:"  # starts the key of a party without a site; that of any other is its site

_IN_ARRAY = bulk.in_array(1)
_PRESENT_PAIR = ", ".join(
    f"coalesce((select aliases.site from site_aliases as aliases where alias = own.{column}), own.{column})"
    for column in ("company", "party")
)
_OWN_PAGES = f"""from site join url on url.site_id = site.id join page on page.url_id = url.id
    join page_version as v on v.id = page.version_id
    where site.name {_IN_ARRAY} and v.verdict = 'page' order by page.depth, length(url.url), url.url limit ?2"""
_PAGES = """
    select url.id, url.url, site.name, v.title, v.text, coalesce(json_extract(v.organization, '$.name'), '') || '',
        v.headings, v.alt_text, coalesce(json_extract(v.organization, '$."@type"'), '') || '',
        coalesce(page.duplicate_of, url.id)
    from site
    join url on url.site_id = site.id
    join page on page.url_id = url.id
    join page_version as v on v.id = page.version_id
    where v.verdict = 'page'"""


def main_sites(db: sqlite3.Connection) -> dict[str, str]:
    """Maps every site and alias to its main site, the most linked first."""
    return dict(
        db.execute(
            """select name.name, site.name from site as name join site on site.id = coalesce(name.alias_of, name.id)
            order by (select count(*) from site_link where target_id = site.id) desc, site.pages desc, name.name"""
        )
    )


def rejected(db: sqlite3.Connection) -> set[str]:
    return {name for (name,) in db.execute("select site from rejected_sites")}


def site_names(db: sqlite3.Connection) -> list[tuple[str, str, str]]:
    """Each profile's site, its declared name or '', and the title of its home page."""
    query = """select site, coalesce(nullif(name, site), '') || '', coalesce(title, '')
        from profiles where site is not null"""
    return db.execute(query).fetchall()


def seeds(db: sqlite3.Connection) -> list[tuple[str, str]]:
    """The site of each seed, and the user's name for it or ''."""
    query = """select site, coalesce((select value from json_each(attributes)
        where lower(key) in ('name', 'company', 'company name', 'organization name', 'account name')), '') from seeds"""
    return db.execute(query).fetchall()


def site_of(db: sqlite3.Connection, url_id: int) -> str:
    return str(
        db.execute("select name from url join site on site.id = site_id where url.id = ?", (url_id,)).fetchone()[0]
    )


def is_linked_as(db: sqlite3.Connection, site: str, word: str) -> bool:
    """Whether the text of some link to the site starts with this word."""
    query = """select 1 from site cross join url on url.site_id = site.id cross join link on target_id = url.id
        where site.name = ? and instr(lower(anchor) || ' ', lower(?) || ' ') = 1"""
    return db.execute(query, (site, word)).fetchone() is not None


def links_to(db: sqlite3.Connection, sites: Collection[str]) -> list[Any]:
    """Source site, source id, anchor, context, heading and region of other sites' links that end at these sites.

    They come site by site, those in a page's main content first.
    """
    query = f"""
        with recursive target (id) as (
            select url.id from site join url on url.site_id = site.id where site.name {_IN_ARRAY}
            union select url.id from target join url on url.redirect_id = target.id)
        select site.name, source_id, anchor, context, heading, region from target
        cross join link on link.target_id = target.id
        cross join url on url.id = source_id
        cross join site on site.id = url.site_id
        where site.name not {_IN_ARRAY} and site.review is not 'rejected'
        order by site.name, region != 'main', length(url.url), url.url, position"""
    return db.execute(query, (bulk.array(sites),)).fetchall()


def links_from(db: sqlite3.Connection, url_id: int) -> list[Any]:
    """Site, anchor, context, heading and region of the page's links that leave its site, after any redirects.

    The last column says whether the link is to a home page, which may have a language in its path.
    """
    query = """
        with recursive hop (position, id, next, site_id) as (
            select position, url.id, redirect_id, site_id from link join url on url.id = target_id where source_id = ?1
            union select position, url.id, redirect_id, url.site_id from hop join url on url.id = hop.next)
        select site.name, anchor, context, heading, region,
            length(url.key) - instr(url.key, site.name) - length(site.name) < 4
        from hop
        cross join url on url.id = hop.id
        cross join link on source_id = ?1 and link.position = hop.position
        cross join site on site.id = hop.site_id
        where next is null and site.id != (select site_id from url where id = ?1) order by hop.position"""
    return db.execute(query, (url_id,)).fetchall()


def pages(db: sqlite3.Connection, url_ids: Collection[int]) -> list[Any]:
    """Id, URL, site, title, text, owner's name, headings, alt text, owner's type, and an id shared by copies."""
    return db.execute(f"{_PAGES} and url.id {_IN_ARRAY}", (bulk.array(url_ids),)).fetchall()


def pages_of(db: sqlite3.Connection, sites: Collection[str], limit: int) -> list[Any]:
    """Like `pages`, for these sites' own pages, the home page first."""
    query = f"select url.id {_OWN_PAGES}"
    order = {id: n for n, (id,) in enumerate(db.execute(query, (bulk.array(sites), limit)))}
    return sorted(pages(db, order), key=lambda row: order[row[0]]) if order else []


def page_count(db: sqlite3.Connection, sites: Iterable[str]) -> int:
    """The sites' own pages, and one for each site that links to them."""
    query = f"""select total(
            (select count(*) from url join page on url_id = url.id where site_id = site.id)
            + (select count(*) from site_link where target_id = site.id)
        ) from site where name {_IN_ARRAY}"""
    return int(db.execute(query, (bulk.array(sites),)).fetchone()[0])


def texts_of(db: sqlite3.Connection, sites: Collection[str], limit: int) -> list[tuple[str, str, int]]:
    """URL, text and version id of the pages that `pages_of` gives."""
    return db.execute(f"select url.url, v.text, v.id {_OWN_PAGES}", (bulk.array(sites), limit)).fetchall()


def spellings(db: sqlite3.Connection) -> list[tuple[str, str | None, str]]:
    """Name, site and type in the rows of earlier runs, including hidden ones."""
    query = f"""select distinct name, iif(party glob '{NAME_PREFIX}*', null, coalesce(aliases.site, party)), type
        from stakeholder left join site_aliases as aliases on alias = party where name is not null"""
    return db.execute(query).fetchall()


def named_rows(db: sqlite3.Connection) -> list[tuple[str, str, str]]:
    return db.execute("select company, name, party from stakeholders where name != party").fetchall()


def rename_parties(db: sqlite3.Connection, keys: Mapping[str, str]) -> None:
    """Move the rows and corrections of names that have turned out to be another party, such as a site."""
    for table in ("stakeholder", "stakeholder_correction"):
        db.executemany(f"update or ignore {table} set party = ?2 where party = ?1", keys.items())
        db.execute(f"delete from {table} where party {_IN_ARRAY}", (bulk.array(keys),))


def save(
    db: sqlite3.Connection, run_id: int, companies: Collection[str] | None, rows: Iterable[Sequence[object]]
) -> None:
    """Replace the automatic rows of these companies, or of all. A pair keeps the run that first found it.

    A row is company, site, type, confidence, source, direction, URL, quote, cues, name and party.
    The rows of rejected sites stay, hidden, so that undoing a rejection brings them back.
    """
    theirs = f"""?1 is null or party not in (select site from rejected_sites)
        and (company {_IN_ARRAY} or company in (select alias from site_aliases where site {_IN_ARRAY}))"""
    parameter = (None if companies is None else bulk.array(companies),)
    with transaction(db):
        query = f"select {_PRESENT_PAIR}, min(first_run_id) from stakeholder as own where {theirs} group by 1, 2"
        earlier = db.execute(query, parameter).fetchall()
        db.execute(f"delete from stakeholder where {theirs}", parameter)
        first = {(company, party): run for company, party, run in earlier}
        saved = [(*row, first.get((row[0], row[-1]), run_id)) for row in rows]
        db.executemany(
            "insert or replace into stakeholder values (?1, ?11, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?12, nullif(?10, ?11))",
            saved,
        )
        names = {party: name for *_, name, party, _ in saved if name != party}
        db.executemany("update stakeholder set name = ?2 where party = ?1 and name is not ?2", names.items())


def stored_types(db: sqlite3.Connection) -> dict[PairKey, str]:
    return {
        (company, party): type_ for company, party, type_ in db.execute("select company, party, type from stakeholders")
    }


def least_certain(db: sqlite3.Connection, count: int) -> Iterator[Sequence[object]]:
    """Company, name, site, type, an empty cell, confidence, quote, URL and cues of rows that the user has not set."""
    query = """select company, name, site, type, null, confidence, quote, url, cues from stakeholders
        where source not in ('correction', 'label') order by confidence, company, party limit ?"""
    return db.execute(query, (count,))


def corrections(db: sqlite3.Connection) -> list[tuple[str, str, str]]:
    return db.execute("select company, party, type from stakeholder_corrections").fetchall()


def correct(db: sqlite3.Connection, types: Mapping[PairKey, str | None]) -> None:
    """Store permanent corrections, in place of any under the sites' former names. None only removes one."""
    pairs = f"({_PRESENT_PAIR}) in (select json_extract(value, '$[0]'), json_extract(value, '$[1]') from json_each(?))"
    with transaction(db):
        db.execute(f"delete from stakeholder_correction as own where {pairs}", (json.dumps(list(types)),))
        db.executemany(
            "insert into stakeholder_correction (company, party, type) values (?, ?, ?)",
            ((*pair, type_) for pair, type_ in types.items() if type_),
        )


def save_correction_evidence(db: sqlite3.Connection, rows: Iterable[Sequence[object]]) -> None:
    """Each row is as for `save`."""
    db.executemany("insert or replace into stakeholder_correction values (?1, ?11, ?3, ?6, ?7, ?8, ?9)", rows)


def without_automatic_type(db: sqlite3.Connection) -> set[PairKey]:
    """Pairs from format 1 whose correction has been removed."""
    query = """select company, party from stakeholders where source = 'correction'
        except select company, party from stakeholder_corrections"""
    return set(db.execute(query))


def set_automatic_type(db: sqlite3.Connection, rows: Iterable[Sequence[object]]) -> None:
    """Each row is as for `save`."""
    columns = "type, confidence, source, direction, url, quote, cues"
    db.executemany(
        f"""update stakeholder as own set ({columns}) = (?3, ?4, ?5, ?6, ?7, ?8, ?9)
        where source = 'correction' and ({_PRESENT_PAIR}) = (?1, ?11)""",
        rows,
    )
