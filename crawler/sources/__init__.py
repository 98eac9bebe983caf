"""Search and backlink services, one a file. To add your own, subclass `Source`."""

from crawler.sources.line import Rate, Reply, SourceError, Throttled
from crawler.sources.query import Query
from crawler.sources.source import Backlink, Count, Hit, Source

__all__ = ["Backlink", "Count", "Hit", "Query", "Rate", "Reply", "Source", "SourceError", "Throttled"]
