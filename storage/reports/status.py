"""Queries for the `status` command."""

import sqlite3
from dataclasses import dataclass

from storage import options
from storage.crawl import seeds
from storage.reports.explorer import seed_problems
from storage.reports.next_steps import next_steps


@dataclass(frozen=True)
class Status:
    """The last run (of one command, if asked for) and the state of the crawl."""

    run_id: int | None
    command: str | None
    status: str | None
    stop_reason: str | None
    started_at: str | None
    pages: int  # with the verdict `page`
    sites: int
    outcomes: dict[str, int]  # of all URLs that the crawl has chosen, the waiting ones too
    seeds: list[tuple[str, str, str | None, int]]  # seed, outcome, detail, pages of its site
    harvest: list[tuple[int, int, float]]  # first and last page of a decile, and its share of relevant pages
    options: dict[str, dict[str, object]]  # those remembered for "crawl" and for "map"
    other_pages: int  # error pages, notices and script shells, which count against the budget too
    next_steps: list[tuple[str, str]]  # outcome and what to do, for the seeds that were not rejected


def read(db: sqlite3.Connection, command: str | None = None) -> Status:
    query = """select id, command, status, stop_reason, started_at from run
        where coalesce(command = ?, true) order by status = 'running' desc, id desc limit 1"""
    run = db.execute(query, (command,)).fetchone() or (None,) * 5
    query = """select count(*), count(distinct site_id) from page
        join page_version as v on v.id = version_id join url on url.id = page.url_id where verdict = 'page'"""
    pages, sites = db.execute(query).fetchone()
    (stored,) = db.execute("select count(*) from page").fetchone()
    query = "select state, count(*) from frontier where queue = 0 and not listing group by 1 order by 2 desc"
    run_id, command, status, stop_reason, started_at = run
    outcomes = dict(db.execute(query))
    remembered = {name: options.load(db, name) for name in (options.CRAWL, options.MAP)}
    return Status(
        run_id,
        command,
        status,
        stop_reason,
        started_at,
        pages,
        sites,
        outcomes,
        seeds.outcomes(db),
        _harvest(db),
        remembered,
        stored - pages,
        next_steps(seed_problems(db)),
    )


def _harvest(db: sqlite3.Connection) -> list[tuple[int, int, float]]:
    query = """select min(position), max(position), avg(relevance >= 0.5) from (
        select relevance, row_number() over byorder as position, ntile(10) over byorder as decile
        from page where relevance is not null window byorder as (order by fetch_order)
    ) group by decile"""
    return db.execute(query).fetchall()
