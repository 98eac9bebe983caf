"""Another project's requests and responses as the results that the writer takes."""

from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from crawler.downloader.headers import header_pairs, text_header
from crawler.results import ExternalFetch, FetchOutcome, Result
from pipelines.items import PageItem
from storage import limits
from storage.crawl.frontier import DEAD, DEFERRED, FINE, REDIRECTED, Entry
from storage.redaction import redact
from storage.web.urls import resolve


def stored_url(url: str) -> str | None:
    """Without its fragment, login and keys; None if it is no web address."""
    return resolve(redact(url), "")


def is_page_request(request: Request) -> bool:
    """Not a form, nor what a component fetches for itself: robots.txt, files and images."""
    return request.method == "GET" and request.callback is not NO_CALLBACK and bool(stored_url(request.url))


def answer(request: Request, response: Response) -> ExternalFetch | None:
    """None for a redirect, which `redirect` records."""
    entry, status = _entry(request, response.url), response.status
    if 300 <= status < 400:
        return None
    if status >= 500 or status in (408, 429):
        state = DEFERRED if status in (429, 503) else DEAD
        return _fetch(request, FetchOutcome(entry, state, f"HTTP {status}", again=True))
    if status == 200 and urlsplit(entry.url).path == "/robots.txt":  # a SitemapSpider asks for it as for a page
        return _fetch(request, FetchOutcome(entry._replace(listing=True), FINE))
    encoding = text_header(response, "Content-Encoding")
    item = PageItem(entry.url, status, header_pairs(response), response.body, encoding, entry=entry)
    if len(item.payload) > limits.DECOMPRESSED_BYTES:
        item.payload, item.content.error = b"", f"the body is over {limits.DECOMPRESSED_BYTES // limits.MB} MB"
    return _fetch(request, item, cached="cached" in response.flags)


def redirect(request: Request, status: int, target: str) -> ExternalFetch:
    entry = _entry(request, request.url)
    return _fetch(request, FetchOutcome(entry, REDIRECTED, location=redact(target), permanent=status in (301, 308)))


def unanswered(request: Request) -> ExternalFetch:
    return _fetch(request, FetchOutcome(_entry(request, request.url), DEAD, "it gave no answer", again=True))


def _entry(request: Request, url: str) -> Entry:
    """On its last try, since the project does its own retrying."""
    depth, hops = request.meta.get("depth", 0), request.meta.get("redirect_times", 0)
    url = stored_url(url) or stored_url(request.url) or ""
    return Entry(0, url, 0, "", 0.5, depth, hops=hops, tries=limits.TRUNCATED_TRIES)


def _fetch(request: Request, result: Result, *, cached: bool = False) -> ExternalFetch:
    """A start request is a seed. So is the end of its redirects if we saw none: from the cache, or in the page."""
    assert result.entry
    unseen = cached or "meta refresh" in request.meta.get("redirect_reasons", ())
    is_seed = result.entry.depth == 0 and (unseen or not result.entry.hops)
    return ExternalFetch(result.entry.url, result, is_seed)
