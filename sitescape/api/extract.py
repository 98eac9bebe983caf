"""Running the item pipelines without fetching."""

from collections.abc import Sequence

from crawler.options import CrawlOptions
from crawler.runner import run_spider
from crawler.spiders.offline import ExtractSpider, WarcSpider
from crawler.stock.given import GivenSettings
from storage.store import DEFAULT_PATH, StorePath


def extract(
    db: StorePath = DEFAULT_PATH,
    *,
    field: str | Sequence[str] = CrawlOptions.field,
    pipeline: str | Sequence[str] = CrawlOptions.pipeline,
    set: GivenSettings = CrawlOptions.set,
) -> int:
    """Extract every page again from its stored body, and return the number of pages.

    >>> sitescape.extract(field=["headline=css:h1"]) > 0
    True
    >>> len(sitescape.query("select headline from fields where headline is not null limit 2"))
    2
    """
    return run_spider(ExtractSpider, db=db, field=field, pipeline=pipeline, set=set).pages


def import_warc(
    archive: StorePath,
    db: StorePath = DEFAULT_PATH,
    *,
    field: str | Sequence[str] = CrawlOptions.field,
    pipeline: str | Sequence[str] = CrawlOptions.pipeline,
    set: GivenSettings = CrawlOptions.set,
) -> int:
    """Store the pages of a WARC file as if they had been crawled, and return the number of pages read.

    >>> summary = sitescape.export("warc", "crawl.warc.gz")
    >>> sitescape.import_warc("crawl.warc.gz", "copy.db") > 0
    True
    """
    return run_spider(WarcSpider, archive=archive, db=db, field=field, pipeline=pipeline, set=set).pages
