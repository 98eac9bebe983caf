"""A focused web crawler and ETL framework that maps a market into one SQLite file."""

from sitescape.crawling import crawl, status
from storage.errors import SitescapeError, UserError

__all__ = ["SitescapeError", "UserError", "crawl", "status"]
