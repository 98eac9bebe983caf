"""What the store knows about the network that earlier runs met."""

import sqlite3

from storage.crawl.frontier import BLOCKED
from storage.web.urls import host_of, origin_of

_SAMPLE = 5_000


def answering_origins(db: sqlite3.Connection, count: int, now: float) -> list[str]:
    """Origins of different domains that gave a crawl a page, and have not asked for a pause."""
    query = """select min(url) from (select url_id, run_id from page order by url_id limit ?) as early
        cross join frontier on queue in (0, 1) and frontier.url_id = early.url_id
        cross join url on url.id = early.url_id
        where state not in ('dead', 'over budget') and domain not in (select domain from pause where until > ?)
        group by domain order by max(run_id) desc, min(url.id) limit ?"""
    return [origin_of(url) for (url,) in db.execute(query, (_SAMPLE, now, count))]


def retry_proxy_refusals(db: sqlite3.Connection) -> None:
    """A 407 is about the proxy and not the URL, so the next run tries again."""
    db.execute("update frontier set again = 1 where reason = 'HTTP 407' and not again")


def written_seeds(db: sqlite3.Connection) -> list[str]:
    """The user's seeds as written. Their stored URLs may have fallen back to http."""
    return [written for (written,) in db.execute("select written from seed where named")]


def retry_blocked(db: sqlite3.Connection, origins: list[str]) -> None:
    """These origins refused requests that may have lacked a login."""
    db.executemany(
        """update frontier set again = 1 where state = ?1
        and (select substr(url, 1, length(?2)) from url where id = url_id) = ?2""",
        [(BLOCKED, f"{origin}/") for origin in origins],
    )


def retry_blocked_domain(db: sqlite3.Connection, domain: str) -> None:
    """The same for a domain and its subdomains."""
    blocked = db.execute("select queue, id, url from frontier join url on id = url_id where state = ?", (BLOCKED,))
    covered = [(queue, id) for queue, id, url in blocked if f".{host_of(url)}".endswith(f".{domain.lower()}")]
    db.executemany("update frontier set again = 1 where queue = ? and url_id = ?", covered)
