"""A focused web crawler and ETL framework that maps a market into one SQLite file."""

from sitescape.crawling import crawl, status
from sitescape.extracting import extract, import_warc
from sitescape.mapping import export, import_profiles, map, report, similar
from sitescape.querying import find, query
from storage.errors import SitescapeError, UserError

__all__ = [
    "SitescapeError",
    "UserError",
    "crawl",
    "export",
    "extract",
    "find",
    "import_profiles",
    "import_warc",
    "map",
    "query",
    "report",
    "similar",
    "status",
]
