"""A response as Scrapy users expect it: decompressed, and of the class that its content type calls for."""

from scrapy import Request
from scrapy.http import Response
from scrapy.responsetypes import responsetypes

from crawler.downloader.headers import text_header
from pipelines.items import PageItem
from storage.content_encoding import Undecodable, decode


def decoded_response(received: Response, request: Request, item: PageItem | None = None) -> Response:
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
    return kind(received.url, received.status, headers, body, received.flags, request)
