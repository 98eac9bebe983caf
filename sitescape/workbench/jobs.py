"""The slow requests of the workbench's page. Each runs in a worker process, and tells `notify` how far it is."""

import base64
import binascii
import gc
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

import sitescape
from sitescape.api import live

Notify = Callable[..., None]  # takes fields of a `Task`

CRAWLING = "Crawling"


def crawl(
    db: Path,
    notify: Notify,
    *,
    seeds: str = "",
    file_name: str = "",
    file_content: str = "",
    query: str = "",
    topic: str = "",
    not_topic: str = "",
    language: str = "",
    scope: Literal["web", "seeds"] = "web",
    max_pages: int | None = None,
    max_site_pages: int | None = None,
    depth: int | None = None,
    delay: float | None = None,
    refresh: bool = False,
) -> None:
    """Crawl, then map. `seeds` is pasted text, and `file_content` an uploaded file in Base64.

    The form shows the options that the store remembers, so an empty field resets its option.
    """
    options: dict[str, Any] = {
        "topic": topic.strip() or None,
        "not_topic": not_topic.strip() or None,
        "language": language.strip() or None,
        "max_pages": max_pages,
        "max_site_pages": max_site_pages,
        "depth": depth,
        "delay": delay,
    }
    queries = [line for line in query.splitlines() if line.strip()]
    notify(step="Searching" if queries else CRAWLING)
    given = live.pasted_seeds(seeds) if seeds.strip() else []
    if file_name:
        given += live.uploaded_seeds(file_name, _decoded(file_content))
    status = sitescape.crawl(
        given,
        db,
        query=queries,
        scope=scope,
        refresh=refresh,
        reset=[name for name, value in options.items() if value is None],
        progress=lambda done, total: notify(step=CRAWLING, done=done, total=total),
        **options,
    )
    if status.pages:
        make_map(db, notify)


def make_map(db: Path, notify: Notify, *, clusters: int | None = None, automatic: bool = False) -> None:
    """Without `clusters` the number that the store remembers is used, unless `automatic` is set."""
    notify(step="Mapping", done=0, total=0)
    sitescape.map(db, clusters=clusters, reset=["clusters"] if automatic else [])


def stakeholders(db: Path, notify: Notify, *, site: str = "") -> None:
    """Of one site, or else of the seeds."""
    notify(step="Finding stakeholders")
    sitescape.stakeholders([{"website": site}] if site else None, db)  # a bare string could name a file


def page(db: Path, notify: Notify) -> live.Page:
    gc.disable()  # a large store makes a million lists without cycles, which the collector would scan again and again
    try:
        return live.explorer_page(db)
    finally:
        gc.enable()


def report(db: Path, notify: Notify, *, title: str = "", columns: list[str] | None = None) -> bytes:
    options: dict[str, Any] = {"title": title.strip() or None, "columns": columns or ()}
    return _written("report.html", lambda out: sitescape.report(out, db, **options))


def table(db: Path, notify: Notify, *, format: Literal["xlsx", "csv"]) -> bytes:
    return _written(f"companies.{format}", lambda out: sitescape.export("companies", out, db))


def _decoded(content: str) -> bytes:
    try:
        return base64.b64decode(content.encode(), validate=True)
    except binascii.Error:
        raise sitescape.UserError("the file did not arrive whole; choose it again") from None


def _written(name: str, write: Callable[[Path], object]) -> bytes:
    with TemporaryDirectory() as folder:
        write(Path(folder, name))
        return Path(folder, name).read_bytes()


Job = Callable[..., Any]

TASKS: dict[str, Job] = {"crawl": crawl, "map": make_map, "stakeholders": stakeholders}
DOWNLOADS: dict[str, Job] = {"report": report, "table": table}
