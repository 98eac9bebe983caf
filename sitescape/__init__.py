"""A focused web crawler and ETL framework that maps a market into one SQLite file."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

# `python -m sitescape` puts the current folder first, where a user's storage.py would hide our `storage`.
if sys.argv[:1] == ["-m"] and sys.orig_argv[-len(sys.argv)] == __name__ and not sys.flags.safe_path:
    sys.path[0] = str(Path(__file__).parents[1])

from storage.errors import SitescapeError, UserError

# Each function and class is imported on first use, so that a query does not wait for Scrapy and scikit-learn.
# Type checkers and editors cannot read this table, so `__all__` and the imports below repeat it; a test compares them.
_FUNCTIONS = {
    "Addon": "crawler.addon.addon:Addon",
    "FocusedSpider": "crawler.spiders.focused:FocusedSpider",
    "backlinks": "sitescape.api.backlinks:backlinks",
    "changes": "mining.changes.digest:changes",
    "classify": "mining.classification.classify:classify",
    "companies": "mining.companies.listing:list_companies",
    "concepts": "mining.concepts.key_concepts:find_key_concepts",
    "crawl": "sitescape.api.crawl:crawl",
    "dataframe": "sitescape.notebook.frames:dataframe",
    "demo": "sitescape.api.demo:demo",
    "explain": "crawler.strategies.explain:explain",
    "export": "sitescape.api.export:export",
    "extract": "sitescape.api.extract:extract",
    "find": "sitescape.api.query:find",
    "groups": "sitescape.api.groups:groups",
    "import_backlinks": "sitescape.api.backlinks:import_backlinks",
    "import_profiles": "mining.profiles.importing:import_profiles",
    "import_warc": "sitescape.api.extract:import_warc",
    "map": "sitescape.api.map:map_store",
    "markdown": "sitescape.api.markdown:markdown",
    "model": "sitescape.api.model:model",
    "query": "sitescape.api.query:query",
    "rename": "mining.communities.identity:rename_cluster",
    "report": "sitescape.api.report:report",
    "review": "crawler.review.decisions:list_sites",
    "review_accept": "crawler.review.decisions:accept",
    "review_export": "crawler.review.sheet:export_sheet",
    "review_import": "crawler.review.sheet:import_sheet",
    "review_merge": "crawler.review.decisions:merge",
    "review_queue": "crawler.review.decisions:queue",
    "review_reject": "crawler.review.decisions:reject",
    "review_reset": "crawler.review.decisions:reset",
    "review_split": "crawler.review.decisions:split",
    "review_tag": "crawler.review.decisions:tag",
    "review_undo": "crawler.review.decisions:undo",
    "run": "sitescape.api.run:run",
    "schedule": "sitescape.api.schedule:schedule",
    "schedule_add": "sitescape.api.schedule:schedule_add",
    "schedule_remove": "sitescape.api.schedule:schedule_remove",
    "schedule_run": "sitescape.api.schedule:schedule_run",
    "schedule_serve": "sitescape.api.schedule:schedule_serve",
    "search": "sitescape.api.search:search",
    "serve": "sitescape.api.serve:serve",
    "similar": "mining.similarity.similar:similar_profiles",
    "sql": "sitescape.api.query:sql",
    "stakeholders": "mining.stakeholders.find_stakeholders:type_stakeholders",
    "status": "sitescape.api.status:status",
}
__all__ = [
    "Addon",
    "FocusedSpider",
    "SitescapeError",
    "UserError",
    "backlinks",
    "changes",
    "classify",
    "companies",
    "concepts",
    "crawl",
    "dataframe",
    "demo",
    "explain",
    "export",
    "extract",
    "find",
    "groups",
    "import_backlinks",
    "import_profiles",
    "import_warc",
    "map",
    "markdown",
    "model",
    "query",
    "rename",
    "report",
    "review",
    "review_accept",
    "review_export",
    "review_import",
    "review_merge",
    "review_queue",
    "review_reject",
    "review_reset",
    "review_split",
    "review_tag",
    "review_undo",
    "run",
    "schedule",
    "schedule_add",
    "schedule_remove",
    "schedule_run",
    "schedule_serve",
    "search",
    "serve",
    "similar",
    "sql",
    "stakeholders",
    "status",
]

if TYPE_CHECKING:
    from crawler.addon.addon import Addon
    from crawler.review.decisions import accept as review_accept
    from crawler.review.decisions import list_sites as review
    from crawler.review.decisions import merge as review_merge
    from crawler.review.decisions import queue as review_queue
    from crawler.review.decisions import reject as review_reject
    from crawler.review.decisions import reset as review_reset
    from crawler.review.decisions import split as review_split
    from crawler.review.decisions import tag as review_tag
    from crawler.review.decisions import undo as review_undo
    from crawler.review.sheet import export_sheet as review_export
    from crawler.review.sheet import import_sheet as review_import
    from crawler.spiders.focused import FocusedSpider
    from crawler.strategies.explain import explain
    from mining.changes.digest import changes
    from mining.classification.classify import classify
    from mining.communities.identity import rename_cluster as rename
    from mining.companies.listing import list_companies as companies
    from mining.concepts.key_concepts import find_key_concepts as concepts
    from mining.profiles.importing import import_profiles
    from mining.similarity.similar import similar_profiles as similar
    from mining.stakeholders.find_stakeholders import type_stakeholders as stakeholders
    from sitescape.api.backlinks import backlinks, import_backlinks
    from sitescape.api.crawl import crawl
    from sitescape.api.demo import demo
    from sitescape.api.export import export
    from sitescape.api.extract import extract, import_warc
    from sitescape.api.groups import groups
    from sitescape.api.map import map_store as map
    from sitescape.api.markdown import markdown
    from sitescape.api.model import model
    from sitescape.api.query import find, query, sql
    from sitescape.api.report import report
    from sitescape.api.run import run
    from sitescape.api.schedule import schedule, schedule_add, schedule_remove, schedule_run, schedule_serve
    from sitescape.api.search import search
    from sitescape.api.serve import serve
    from sitescape.api.status import status
    from sitescape.notebook.frames import dataframe
else:

    def __getattr__(name: str) -> object:
        from pkgutil import resolve_name

        if name not in _FUNCTIONS:
            raise AttributeError(f"module 'sitescape' has no attribute {name!r}")
        return resolve_name(_FUNCTIONS[name])

    def __dir__() -> list[str]:
        return __all__
