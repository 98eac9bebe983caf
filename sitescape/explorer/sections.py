"""Data for the other views. Each function returns None if there is no data, and notes omissions in `left_out`."""

import logging
import sqlite3
from collections import Counter, defaultdict

from sitescape.explorer import disclosure
from sitescape.explorer.page import take_within_size, truncate
from sitescape.exports.people_layout import people_with_positions
from storage.miners.concepts import are_outdated
from storage.reports import explorer, graphs, status
from storage.reports.graphs import Record

MAX_CONCEPTS = 200
MAX_STAKEHOLDER_BYTES = 3_500_000
MAX_PEOPLE = 5_000
MAX_SEEDS = 2_000
MAX_RUNS = 100
MAX_QUERIES = 500
_TIES_PER_PERSON = 8
_KEYWORDS_PER_GROUP = 12


def concepts(db: sqlite3.Connection, left_out: list[str]) -> list[Record] | None:
    if are_outdated(db):
        logging.warning(
            "The key concepts are left out because they are from an earlier map; `sitescape concepts` renews them."
        )
    chosen = explorer.key_concepts(db, MAX_CONCEPTS + 1)
    if len(chosen) > MAX_CONCEPTS:
        left_out.append(f"The first {MAX_CONCEPTS} key concepts are shown.")
    return chosen[:MAX_CONCEPTS] or None


def stakeholders(db: sqlite3.Connection, profiles: list[Record], left_out: list[str]) -> list[list[object]] | None:
    """The most important companies come first."""
    ranks = {profile["site"]: rank for rank, profile in reversed(list(enumerate(profiles)))}
    rows = sorted(graphs.stakeholders(db), key=lambda row: ranks.get(row["company"], len(profiles)))
    shown = take_within_size(map(_stakeholder, rows), MAX_STAKEHOLDER_BYTES)
    if len(shown) < len(rows):
        left_out.append(f"Of {len(rows):,} stakeholders, the {len(shown):,} of the most important companies are shown.")
    return shown or None


def _stakeholder(row: Record) -> list[object]:
    return [
        *(row[column] for column in ("company", "site", "name", "type", "url")),
        truncate(row["quote"], 400),
        round(row["confidence"], 2),
        row["source"] in ("correction", "label"),
    ]


def groups(db: sqlite3.Connection, left_out: list[str]) -> Record | None:
    people = people_with_positions(db)
    if not people:
        return None
    if len(people) > MAX_PEOPLE:
        left_out.append(f"Of {len(people):,} people, the {MAX_PEOPLE:,} named most often are shown.")
    keywords, interests = defaultdict(list), defaultdict(list)
    for group, keyword, weight in explorer.group_keywords(db, _KEYWORDS_PER_GROUP):
        keywords[group].append([keyword, weight])
    for name, keyword in explorer.interests(db):
        interests[name].append(keyword)
    return {
        "groups": [group | {"keywords": keywords[group["id"]]} for group in graphs.groups(db)],
        "people": [
            [p["name"], p["group_id"], p["pages"], interests[p["name"]], round(p["x"], 2), round(p["y"], 2)]
            for p in people[:MAX_PEOPLE]
        ],
        "ties": _strongest_ties(db, {person["name"]: index for index, person in enumerate(people[:MAX_PEOPLE])}),
        "unmatched": explorer.unmatched_names(db),
    }


def _strongest_ties(db: sqlite3.Connection, indexes: dict[str, int]) -> list[list[float]]:
    kept, counts = [], Counter[str]()
    for tie in graphs.ties(db):
        pair = tie["name"], tie["other_name"]
        if all(name in indexes for name in pair) and min(counts[name] for name in pair) < _TIES_PER_PERSON:
            counts.update(pair)
            kept.append([indexes[pair[0]], indexes[pair[1]], tie["pages"], round(tie["jaccard"], 2)])
    return kept


def crawl(db: sqlite3.Connection, left_out: list[str]) -> Record | None:
    """The counts and the harvest are those of `status`. Seeds of rejected sites are counted, but not listed."""
    totals, overall = explorer.totals(db), status.read(db)
    if not (overall.seeds or totals["first_fetch"]):
        return None
    if totals["seeds"] > MAX_SEEDS:
        left_out.append(f"Of {totals['seeds']:,} seeds, {MAX_SEEDS:,} are listed, those with problems first.")
    if totals["runs"] > MAX_RUNS:
        left_out.append(f"Of {totals['runs']:,} runs, the latest {MAX_RUNS} are listed.")
    if totals["inquiries"] > MAX_QUERIES:
        left_out.append(f"Of {totals['inquiries']:,} search and backlink queries, the latest {MAX_QUERIES} are listed.")
    return totals | {
        "inquiries": explorer.inquiries(db, MAX_QUERIES),
        "pages": overall.pages,
        "sites": overall.sites,
        "url_outcomes": list(overall.outcomes.items()),
        "harvest": overall.harvest,
        "outcomes": Counter(outcome for _, outcome, *_ in overall.seeds).most_common(),
        "next_steps": overall.next_steps,
        "seeds": [seed | {"detail": _seed_detail(seed)} for seed in explorer.seeds(db, MAX_SEEDS)],
        "runs": [
            run
            | {
                "settings": disclosure.settings(run["settings"]),
                "stop_reason": disclosure.stop_reason(run["stop_reason"]),
            }
            for run in explorer.runs(db, MAX_RUNS)
        ],
    }


def _seed_detail(seed: Record) -> str:
    """Where a seed has moved to, without the query, or why it failed."""
    detail = seed["detail"] or ""
    moved = seed["outcome"] == "moved" and detail.startswith("to http")
    return detail.partition("?")[0] if moved else disclosure.fetch_problem(detail)
