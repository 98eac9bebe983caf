"""The workbench's queries. It asks them often, so none reads more than a small part of a large store."""

import hashlib
import sqlite3

from storage.reports.graphs import Record, records


def version(db: sqlite3.Connection) -> str:
    """Every change is part of a run, except the name of a cluster. A running crawl shows in its count of pages."""
    query = """select (select max(id) from run), (select count(*) from run where status = 'running'),
        (select max(id) from page_version), (select group_concat(id || user_label) from cluster)"""
    return hashlib.sha256(repr(db.execute(query).fetchone()).encode()).hexdigest()[:16]


def decisions(db: sqlite3.Connection) -> Record:
    """`reviews`, `tags` and clusters' `names` as pairs with a key, and the keys that are rejected or merged away."""
    reviews = """select name, review from site where review is not null and alias_of is null
        union all select key, review from profile_review"""
    return {
        "reviews": db.execute(reviews).fetchall(),
        "tags": db.execute("select site, tag from site_tags order by tag").fetchall(),
        "withdrawn": [key for (key,) in db.execute("select key from withdrawn_profiles")],
        "names": db.execute("select id, user_label from cluster where user_label is not null").fetchall(),
        "last_step": db.execute("select max(id) from review_step").fetchone()[0],  # the one that an undo takes back
        "version": version(db),
    }


def seed_sites(db: sqlite3.Connection) -> dict[str, str]:
    """The site of each seed, by the seed as it was written."""
    return dict(db.execute("select seed, site from seeds"))


def latest_pages(db: sqlite3.Connection, limit: int) -> list[Record]:
    query = """select url.url, site.name as site, title, page.relevance from page_version as v
        cross join page on version_id = v.id join url on url.id = page.url_id join site on site.id = site_id
        where verdict = 'page' order by v.id desc limit ?"""
    return list(records(db, query, limit))


def site_details(db: sqlite3.Connection, site_id: int, max_pages: int) -> Record:
    site = next(records(db, "select name as site, relevance, outcome, detail from site where id = ?", site_id))
    pages = """select url.url, title, description, relevance, verdict,
            substr(coalesce(main_text, text), 1, 400) || '…' as opening from url
        join page on page.url_id = url.id join page_version as v on v.id = version_id
        where site_id = ? order by verdict != 'page', fetch_order limit ?"""
    aliases = db.execute("select name from site where alias_of = ? order by name", (site_id,))
    return site | {"aliases": [name for (name,) in aliases], "pages": list(records(db, pages, site_id, max_pages))}


def page(db: sqlite3.Connection, url: str) -> Record | None:
    query = "select url, site, title, text, main_text, language, fetched_at, verdict from pages where url = ?"
    return next(records(db, query, url), None)


def user_label(db: sqlite3.Connection, cluster_id: int) -> str:
    row = db.execute("select user_label from cluster where id = ?", (cluster_id,)).fetchone()
    return (row and row[0]) or ""


def party(db: sqlite3.Connection, company: str, site: str | None, name: str) -> str | None:
    """The key of a stakeholder, also of one that a correction has removed."""
    query = """select coalesce(s.site, party) from stakeholder
        left join site_aliases as c on c.alias = company left join site_aliases as s on s.alias = party
        where coalesce(c.site, company) = ?1
        and iif(?2 is null, party glob 'name:*' and coalesce(name, party) = ?3, coalesce(s.site, party) = ?2)"""
    return next((key for (key,) in db.execute(query, (company, site, name))), None)


def stakeholder(db: sqlite3.Connection, company: str, party: str) -> Record | None:
    query = "select type, confidence, source from stakeholders where company = ? and party = ?"
    return next(records(db, query, company, party), None)
