"""The quick requests of the workbench's page. Each runs in a thread of the server, and returns what JSON can hold."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

import sitescape
from sitescape.api import live

_ANSWERS = 25
_QUEUE_LENGTH = 50


def queue(db: Path) -> object:
    return [row._asdict() for row in sitescape.review_queue(db, limit=_QUEUE_LENGTH)]


def sites(db: Path) -> object:
    return [row._asdict() for row in sitescape.review(db)]


def site(db: Path, *, name: str) -> object:
    return live.site_details(name, db)


def page(db: Path, *, url: str) -> object:
    return live.stored_page(url, db)


def explain(db: Path, *, url: str) -> object:
    found = sitescape.explain(url, db)
    return asdict(found) | {
        "path": [step._asdict() for step in found.path],
        "links": [link._asdict() for link in found.links],
    }


def similar(db: Path, *, text: str) -> object:
    return [row._asdict() for row in sitescape.similar(db=db, text=text, top=_ANSWERS)]


def find(db: Path, *, words: str, meaning: bool) -> object:
    return sitescape.find(words, db, _ANSWERS, meaning=meaning)


def review(db: Path, *, decision: Literal["accept", "reject", "reset"], sites: list[str]) -> object:
    decide = {"accept": sitescape.review_accept, "reject": sitescape.review_reject, "reset": sitescape.review_reset}
    return decide[decision](sites, db)


def tag(db: Path, *, sites: list[str], tags: str, remove: bool = False) -> object:
    return sitescape.review_tag(sites, tags, db, remove=remove)


def merge(db: Path, *, site: str, others: list[str]) -> object:
    return sitescape.review_merge(site, others, db)


def split(db: Path, *, prefix: str) -> object:
    return sitescape.review_split(prefix, db)


def undo(db: Path) -> object:
    return sitescape.review_undo(db)


def rename(db: Path, *, cluster: int, name: str) -> object:
    previous = live.cluster_name(cluster, db)
    return {"name": sitescape.rename(cluster, name, db).name, "previous": previous}


def correct(db: Path, *, company: str, site: str | None, name: str, type: str) -> object:
    return live.correct_stakeholder(company, site, name, type, db)


READS: dict[str, Callable[..., Any]] = {
    "status": live.crawl_progress,
    "decisions": live.decisions,
    **{call.__name__: call for call in (queue, sites, site, page, explain, similar, find)},
}
DECISIONS: dict[str, Callable[..., Any]] = {
    call.__name__: call for call in (review, tag, merge, split, undo, rename, correct)
}
