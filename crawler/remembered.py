"""The options of a run: those given, and for the rest those that the store remembers."""

import logging
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from crawler.options import POLITENESS, REMEMBERED, STRATEGIES, CrawlOptions
from storage import options as stored
from storage import runs
from storage.errors import UserError
from storage.store import StorePath

log = logging.getLogger(__name__)


def options_to_crawl(path: StorePath, given: Mapping[str, Any], reset: str | Sequence[str] = ()) -> CrawlOptions:
    values = CrawlOptions.validate(given)
    overridden = {*values, *stored.names_to_reset(reset, REMEMBERED)}
    remembered = _read(path, [name for name in REMEMBERED if name not in overridden])
    return replace(CrawlOptions(**remembered, **values), remembered=tuple(remembered))


def options_to_fetch(path: StorePath, given: Mapping[str, Any]) -> CrawlOptions:
    """For `search` and `backlinks`, which fetch from the crawl's sites too: by default no less polite than it."""
    values = CrawlOptions.validate(given)
    crawl = CrawlOptions(**_read(path, [name for name in (*POLITENESS, "render") if name not in values]))
    polite = CrawlOptions(
        delay=max(crawl.delay, CrawlOptions.delay),
        site_concurrency=min(crawl.site_concurrency, CrawlOptions.site_concurrency),
        render="never" if crawl.render == "never" else "auto",
    )
    return replace(polite, **values)


def remember(db: sqlite3.Connection, run_id: int, options: CrawlOptions) -> None:
    """Save this run's options, and say which options of the last crawl it lacks because they are never saved."""
    values = asdict(options)
    if options.strategy not in STRATEGIES:  # it is code
        values["strategy"] = stored.load(db, stored.CRAWL).get("strategy", CrawlOptions.strategy)
    stored.save(db, stored.CRAWL, values, REMEMBERED)
    last = runs.previous_settings(db, "crawl", run_id)
    lacking = {"pipeline": not options.pipeline, "keep_versions": options.refresh and not options.keep_versions}
    lacking["spider"] = not options.spider
    lacking["strategy"] = options.strategy in STRATEGIES and last.get("strategy") not in STRATEGIES
    if omitted := {name: last[name] for name in lacking if lacking[name] and last.get(name)}:
        log.warning(
            "The last crawl had %s. That is never remembered, and this run goes without it.",
            stored.as_arguments(omitted),
        )


def _read(path: StorePath, names: Sequence[str]) -> dict[str, Any]:
    found, values = stored.read(path, stored.CRAWL), dict[str, Any]()
    for name in names:
        try:
            values |= CrawlOptions.validate({name: found.get(name)})
        except UserError as error:
            raise stored.unusable(name, error) from None
    if values.get("strategy", CrawlOptions.strategy) not in STRATEGIES:
        raise stored.unusable("strategy", "a store never names code")
    return values
