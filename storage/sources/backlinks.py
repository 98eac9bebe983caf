"""Backlinks: the pages reported to link to a site, and the verification state of each."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from storage import bulk

CANDIDATE, VERIFIED, NO_LINK, UNREACHABLE = "candidate", "verified", "no link", "unreachable"
PER_SITE = 5  # pages kept per linking site and target

_NOT_REJECTED = "not in (select name from site where review = 'rejected')"
_READ_IN_A_POST = f"(state in ('{VERIFIED}', '{NO_LINK}') and page_id is null)"  # its page is never fetched


class ReportedLink(NamedTuple):
    target: str
    site: str
    key: str
    url: str


class ImportStats(NamedTuple):
    """Counts of reported links: added, already stored, and over the per-site cap. Duplicates count once."""

    new: int
    known: int
    capped: int


class Link(NamedTuple):
    target_url: str | None = None
    anchor: str | None = None
    context: str | None = None
    rel: str | None = None


class Verdict(NamedTuple):
    state: str
    detail: str | None = None
    page_id: int | None = None
    link: Link = Link()


class TargetSummary(NamedTuple):
    target: str
    verified: int
    sites: int  # among the verified
    candidates: int
    no_link: int
    unreachable: int

    @property
    def pages(self) -> int:
        return self.verified + self.candidates + self.no_link + self.unreachable


def add(
    db: sqlite3.Connection, reports: Iterable[ReportedLink], source: str, run_id: int, per_site: int
) -> ImportStats:
    """Add reported links in order, up to `per_site` candidate or verified pages per linking site and target.

    Call it in a transaction. The links are staged in a temporary table, so memory use is constant.
    """
    db.execute("create temp table if not exists report (target, site, key, url)")
    db.execute("create temp table if not exists fresh (target, site, key, url, position, place)")
    db.executemany("insert into report values (?, ?, ?, ?)", reports)
    known = db.execute(
        """update backlink
        set sources = iif(instr(',' || sources || ',', ',' || ?1 || ','), sources, sources || ',' || ?1)
        where (target, site, key) in (select target, site, key from report natural join backlink)""",
        (source,),
    ).rowcount
    fresh = db.execute(
        f"""insert into fresh
        select *, row_number() over (partition by target, site order by position) + (
            select count(*) from backlink
            where target = r.target and site = r.site and state in ('{CANDIDATE}', '{VERIFIED}'))
        from (
            select target, site, key, url, min(rowid) as position from report
            where not exists (
                select 1 from backlink where target = report.target and site = report.site and key = report.key)
            group by target, site, key) as r"""
    ).rowcount
    new = db.execute(
        """insert into backlink (target, site, key, url, sources, run_id, position)
        select target, site, key, url, ?, ?, position from fresh where place <= ?""",
        (source, run_id, per_site),
    ).rowcount
    db.execute("delete from report")
    db.execute("delete from fresh")
    return ImportStats(new, known, fresh - new)


def aliases(db: sqlite3.Connection) -> dict[str, str]:
    return dict(db.execute("select alias, site from site_aliases"))


def apply_site_merges(db: sqlite3.Connection) -> None:
    """Rename sites that were merged after their links were reported, and delete the resulting self links."""
    if not aliases(db):
        return
    for column in ("target", "site"):
        renamed = f"{column} in (select alias from site_aliases)"
        present = f"(select s.site from site_aliases as s where alias = backlink.{column})"
        db.execute(f"update or ignore backlink set {column} = {present} where {renamed}")
        db.execute(f"delete from backlink where {renamed} or target = site")


def default_targets(db: sqlite3.Connection) -> list[str]:
    """The seeds' sites, and those that have backlinks already."""
    query = f"select site from seeds where site {_NOT_REJECTED} union select distinct target from backlink"
    return [site for (site,) in db.execute(query)]


def stored_links(db: sqlite3.Connection, target: str) -> list[ReportedLink]:
    """The stored pages of other sites that link to the target and are not yet checked, main-text links first."""
    query = """select ?1, site.name, page.key, page.url
        from site as target
        join url as linked on linked.site_id = target.id
        join link on link.target_id = linked.id
        join url as page on page.id = link.source_id
        join site on site.id = page.site_id
        where target.name = ?1 and site.id != target.id
            and page.id not in (select page_id from backlink where target = ?1 and page_id is not null)
        group by page.id order by min(region != 'main'), page.id"""
    return list(map(ReportedLink._make, db.execute(query, (target,))))


def unchecked(db: sqlite3.Connection, target: str, limit: int, *, refresh: bool) -> list[str]:
    """The URLs to fetch: round-robin over the linking sites. With `refresh`, checked URLs follow the rest."""
    query = f"""select url from backlink
        where target = ? and (? or state = '{CANDIDATE}' or page_id is null) and not {_READ_IN_A_POST}
            and site {_NOT_REJECTED}
        order by state != '{CANDIDATE}', row_number() over (partition by site order by position), position limit ?"""
    return [url for (url,) in db.execute(query, (target, refresh, limit))]


def with_known_urls(db: sqlite3.Connection, target: str) -> list[tuple[str, str, int]]:
    """(site, key, reporting run) for the backlinks whose URLs are in the URL index, other than posts."""
    source = f"backlink cross join url using (key) where target = ? and not {_READ_IN_A_POST}"
    return bulk.read(db, "site, key, run_id", source, target)


def site_id(db: sqlite3.Connection, name: str) -> int | None:
    row = db.execute("select id from site where name = ?", (name,)).fetchone()
    return row[0] if row else None


def best_link(db: sqlite3.Connection, page_id: int, target_id: int | None) -> Link | None:
    """A page's most informative link to a site: in the main text, then with anchor text, then the first."""
    query = """select url, anchor, context, rel from link cross join url on url.id = target_id
        where source_id = ? and site_id = ? order by region != 'main', anchor = '', position limit 1"""
    row = db.execute(query, (page_id, target_id)).fetchone()
    return Link(*row) if row else None


def save_verdicts(db: sqlite3.Connection, target: str, verdicts: Iterable[tuple[str, str, Verdict]]) -> None:
    """Record (site, key, verdict)."""
    statement = """update backlink
        set state = ?, detail = ?, page_id = ?, target_url = ?, anchor = ?, context = ?, rel = ?
        where target = ? and site = ? and key = ?"""
    rows = [(v.state, v.detail, v.page_id, *v.link, target, site, key) for site, key, v in verdicts]
    db.executemany(statement, rows)


def target_summary(db: sqlite3.Connection, target: str) -> TargetSummary:
    query = f"""select ?1, count(*) filter (where state = '{VERIFIED}'),
        count(distinct site) filter (where state = '{VERIFIED}'), count(*) filter (where state = '{CANDIDATE}'),
        count(*) filter (where state = '{NO_LINK}'), count(*) filter (where state = '{UNREACHABLE}')
        from backlink where target = ?1"""
    return TargetSummary(*db.execute(query, (target,)).fetchone())


def verified(db: sqlite3.Connection, targets: Sequence[str]) -> Iterator[tuple[str, str, str, str]]:
    """Rows of (target, URL, anchor, sources)."""
    query = f"select target, url, anchor, sources from backlink where target = ? and state = '{VERIFIED}' order by site"
    for target in targets:
        yield from db.execute(query, (target,))


def hubs(db: sqlite3.Connection) -> list[tuple[str, str, str]]:
    """(URL, site, targets) of the verified pages that link to two other sites or more, the best hubs first.

    Hubs are ranked by the number of targets linked, then by the number of sites linked from the main text.
    """
    query = f"""select url, site, targets from (
            select page.url, site.name as site, targets, shared, (
                select count(distinct site_id) from link cross join url on url.id = target_id
                where source_id = page.id and site_id != page.site_id and region = 'main') as reach
            from (
                select page_id, group_concat(distinct target) as targets, count(distinct target) as shared
                from backlink where state = '{VERIFIED}' group by page_id)
            join url as page on page.id = page_id
            join site on site.id = page.site_id
            where site.name {_NOT_REJECTED})
        where max(shared, reach) > 1 order by shared desc, reach desc, url"""
    return db.execute(query).fetchall()
