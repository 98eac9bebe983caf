"""The explorer's queries other than graphs: similarity reasons, concepts, keywords and crawl statistics."""

import sqlite3
from collections.abc import Iterable, Iterator

from storage import bulk
from storage.reports.graphs import Record, records

_NOT_REJECTED = "not in (select site from rejected_sites)"
_SHOWN_INQUIRIES = f"inquiries where job = 'search' or job = 'backlinks' and subject {_NOT_REJECTED}"
_SHOWN_SEEDS = f"seeds where site {_NOT_REJECTED}"


def similar(db: sqlite3.Connection, keys: Iterable[str]) -> Iterator[tuple[str, str, float, str, str | None, int]]:
    """The profiles similar to each of these, the closest first. Withdrawn ones are among them."""
    query = f"""select own.key, other.key, score, shared_phrases, direction, common_citers
        from mapped_profile as own cross join similarity on profile_id = own.id
        cross join mapped_profile as other on other.id = other_id
        where +own.key {bulk.IN_ARRAY} and score > 0 order by own.id, rank"""
    return db.execute(query, (bulk.array(keys),))


def site_ids(db: sqlite3.Connection, names: Iterable[str]) -> Iterator[tuple[int, str]]:
    return db.execute(f"select id, name from site where name {bulk.IN_ARRAY}", (bulk.array(names),))


def links_among(db: sqlite3.Connection, ids: Iterable[int]) -> Iterator[tuple[int, int]]:
    """The source and target of the links between these sites, the pairs with the most links first."""
    query = f"""select source_id, target_id from site_link
        where source_id {bulk.IN_ARRAY} and +target_id {bulk.IN_ARRAY} order by links desc"""
    return db.execute(query, [bulk.array(ids)] * 2)


def key_concepts(db: sqlite3.Connection, limit: int) -> list[Record]:
    """A concept and its parent go by their ranks, since an IRI can hold the name of the ontology's file."""
    query = """select rank, rank as concept, label, score, name_simplicity, basic_level, global_density, local_density,
            global_popularity, local_popularity, coverage, descendants, cluster_id,
            (select above.rank from concept as above where above.iri = key_concepts.parent) as parent
        from key_concepts order by rank limit ?"""
    return list(records(db, query, limit))


def group_keywords(db: sqlite3.Connection, per_group: int) -> Iterator[tuple[int, str, float]]:
    return db.execute(
        "select group_id, keyword, weight from group_keywords where rank <= ? order by rank", (per_group,)
    )


def interests(db: sqlite3.Connection) -> Iterator[tuple[str, str]]:
    return db.execute("select name, keyword from group_interests order by weight desc, keyword")


def unmatched_names(db: sqlite3.Connection) -> int:
    return int(db.execute("select count(*) from group_unmatched where kind = 'name'").fetchone()[0])


def seeds(db: sqlite3.Connection, limit: int) -> list[Record]:
    """The seeds, failed ones first."""
    query = f"select url, site, outcome, detail from {_SHOWN_SEEDS}"
    return list(records(db, f"{query} order by outcome = 'fine', outcome, site limit ?", limit))


def seed_problems(db: sqlite3.Connection) -> list[tuple[str, str | None]]:
    """The outcome and detail of each seed that is not fine."""
    return db.execute(f"select outcome, detail from (select * from {_SHOWN_SEEDS}) where outcome != 'fine'").fetchall()


def runs(db: sqlite3.Connection, limit: int) -> list[Record]:
    """The latest first."""
    columns = "command, status, stop_reason, started_at, finished_at, settings"
    return list(records(db, f"select {columns} from runs order by id desc limit ?", limit))


def inquiries(db: sqlite3.Connection, limit: int) -> list[Record]:
    """Searches and backlink queries, with whether they failed but not the service's message."""
    query = f"""select job, subject, source, found, problem is not null as failed from {_SHOWN_INQUIRIES}
        order by run_id desc, subject, source limit ?"""
    return list(records(db, query, limit))


def given_urls(db: sqlite3.Connection) -> list[str]:
    """The URLs with a query that the user gave, or that a seed redirected to."""
    query = """select url from (
            select url from seed join url on url.id in (url_id, end_id) union all select url from imported_profile)
        where instr(url, '?')"""
    return [url for (url,) in db.execute(query)]


def totals(db: sqlite3.Connection) -> Record:
    return next(
        records(
            db,
            f"""
            select min(fetched_at) as first_fetch, max(fetched_at) as last_fetch,
                (select count(*) from site_link) as site_links, (select count(*) from {_SHOWN_SEEDS}) as seeds,
                (select count(*) from runs) as runs, (select count(*) from {_SHOWN_INQUIRIES}) as inquiries
            from page
            """,
        )
    )
