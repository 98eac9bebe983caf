"""What became of a request from the frontier: an item for the pipelines, or an outcome to record."""

from scrapy.exceptions import DropItem
from scrapy.http import Response
from twisted.python.failure import Failure
from xxhash import xxh3_64_intdigest

from crawler.downloader.headers import header_pairs, location, text_header
from crawler.downloader.http import OVER_LIMIT, TRUNCATED
from crawler.downloader.middleware import RequestSkipped
from crawler.downloader.rendering.renderer import RenderingStopped
from crawler.options import CrawlOptions
from crawler.results import FetchOutcome, Result
from pipelines.items import PageItem
from storage import limits
from storage.content_encoding import CUT_OFF
from storage.crawl.frontier import DEAD, DROPPED, FINE, REDIRECTED, WAITING, Entry


def result_of(response: Response, options: CrawlOptions) -> Result:
    meta = response.meta
    entry: Entry = meta["entry"]
    digest = xxh3_64_intdigest(response.body) >> 1
    if outcome := meta.get("outcome") or _without_page(entry, response, digest):
        return outcome
    content_encoding = text_header(response, "Content-Encoding")
    item = PageItem(entry.url, response.status, header_pairs(response), response.body, content_encoding, entry=entry)
    item.digest = digest
    item.follow = options.depth != 0
    if OVER_LIMIT in response.flags:
        item.payload, item.content.error = b"", f"the body is over {meta['limit'] // limits.MB} MB"
    elif TRUNCATED in response.flags:
        item.content.truncated, item.content.error = True, CUT_OFF
    if entry.depth == 0:
        item.sitemaps = meta["rules"].sitemaps
    return item


def outcome_of_unchanged(response: Response) -> FetchOutcome:
    etag, last_modified = (text_header(response, name) or None for name in ("ETag", "Last-Modified"))
    entry: Entry = response.meta["entry"]
    are_new = (etag, last_modified) != (entry.etag, entry.last_modified)
    return FetchOutcome(entry, FINE, validators=(etag, last_modified) if are_new else None)


def outcome_of_failure(failure: Failure) -> FetchOutcome:
    entry, error = failure.request.meta["entry"], failure.value  # type: ignore[attr-defined]
    unforeseen = FetchOutcome(entry, DEAD, f"fetching failed: {type(error).__name__}", again=True)
    return error.outcome if isinstance(error, RequestSkipped) else unforeseen


def outcome_of_stage_error(entry: Entry, error: BaseException | None) -> FetchOutcome:
    if isinstance(error, RenderingStopped):
        return FetchOutcome(entry, WAITING)
    if isinstance(error, DropItem):
        return FetchOutcome(entry, DROPPED, f"a pipeline dropped it: {error}")
    return FetchOutcome(entry, DROPPED, f"a pipeline failed: {error!r}", again=True)


def _without_page(entry: Entry, response: Response, digest: int) -> FetchOutcome | None:
    status = response.status
    if status == 304 and (entry.etag or entry.last_modified):
        return FetchOutcome(entry, FINE)
    if status == 200 and digest == entry.digest:
        return outcome_of_unchanged(response)
    if target := location(response):
        return FetchOutcome(entry, REDIRECTED, location=target, permanent=status in (301, 308))
    if 300 <= status < 400:
        return FetchOutcome(entry, DEAD, f"HTTP {status} leads to no web address")
    if entry.listing and status != 200:
        return FetchOutcome(entry, DEAD, f"HTTP {status}")
    return None
