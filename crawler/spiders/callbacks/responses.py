"""Whether a response is for a user's callback, for its errback, or for neither."""

from scrapy import Spider
from scrapy.http import Response

from crawler.recording.outcomes import reclassify
from pipelines.items import PageItem
from storage.crawl import verdicts


def is_final(item: PageItem) -> bool:
    """False for a sitemap, and for a page that redirects, or that was cut off and will be tried again."""
    return not (item.entry and item.entry.listing) and reclassify(item) is item


def is_handled(response: Response, item: PageItem | None, spider: Spider) -> bool:
    """Whether it goes to the callback and not the errback. Other statuses are opted into as in Scrapy."""
    if 200 <= response.status < 300:
        stands_in = item and item.content.verdict in (verdicts.BOT_CHECK, verdicts.MAINTENANCE)
        return not stands_in and not (item and item.content.error and not response.body)
    meta, settings = response.meta, spider.settings
    statuses = getattr(spider, "handle_httpstatus_list", settings.getlist("HTTPERROR_ALLOWED_CODES"))
    takes_all = meta.get("handle_httpstatus_all") or settings.getbool("HTTPERROR_ALLOW_ALL")
    return bool(takes_all) or response.status in map(int, meta.get("handle_httpstatus_list", statuses))
