"""Where the store stands."""

import sqlite3
from dataclasses import dataclass

from storage import seeds


@dataclass(frozen=True)
class Status:
    """The last run (of one command, if asked for) and the state of the crawl."""

    run_id: int | None
    command: str | None
    status: str | None
    stop_reason: str | None
    started_at: str | None
    pages: int  # with status 200
    sites: int
    outcomes: dict[str, int]  # of all URLs that the crawl has chosen, the waiting ones too
    seeds: list[tuple[str, str, str | None, int]]  # seed, outcome, detail, pages of its site


def read(db: sqlite3.Connection, command: str | None = None) -> Status:
    query = """select id, command, status, stop_reason, started_at from run
        where coalesce(command = ?, true) order by id desc limit 1"""
    run = db.execute(query, (command,)).fetchone() or (None,) * 5
    (pages,) = db.execute("select count(*) from page join page_version as v on v.id = version_id where status = 200")
    (sites,) = db.execute("select count(*) from site where pages > 0")
    query = "select state, count(*) from frontier where queue = 0 and not listing group by 1 order by 2 desc"
    return Status(*run, pages[0], sites[0], dict(db.execute(query)), seeds.outcomes(db))  # type: ignore[call-arg]
