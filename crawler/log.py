"""Scrapy's log without a line for each page: the store records those, and formatting them costs time."""

from typing import Any

from scrapy.logformatter import LogFormatter


class QuietFormatter(LogFormatter):
    def crawled(self, *arguments: Any) -> Any:
        return None

    def scraped(self, *arguments: Any) -> Any:
        return None
