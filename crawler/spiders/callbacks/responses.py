"""The response that a user's callback gets, and whether it is for the callback at all."""

from scrapy import Request, Spider
from scrapy.http import Response
from scrapy.responsetypes import responsetypes

from crawler.downloader.headers import text_header
from crawler.recording.outcomes import reclassify
from pipelines.items import PageItem
from storage.content_encoding import Undecodable, decode
from storage.crawl import verdicts


def decoded_response(received: Response, request: Request, item: PageItem | None) -> Response:
    """With an item, its body: that may be the DOM which the browser showed."""
    headers = received.headers.copy()
    headers.pop("Content-Encoding", None)
    if item and (content_type := item.header("content-type")):
        headers["Content-Type"] = content_type
    try:
        body = item.body if item else decode(received.body, text_header(received, "Content-Encoding"))
    except Undecodable:
        body = b""
    kind = responsetypes.from_args(headers=headers, url=received.url, body=body)
    return kind(received.url, status=received.status, headers=headers, body=body, request=request)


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
