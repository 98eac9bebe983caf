"""Mocks of SearXNG and DataForSEO over the demo market."""

import json
import re
from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import parse_qsl, unquote_plus, urlsplit

from sitescape.demo_market.pages import Page

ENVIRONMENT = {
    "SITESCAPE_SEARXNG_URL": "http://search.example",
    "SITESCAPE_DATAFORSEO_URL": "http://backlinks.example",
    "SITESCAPE_DATAFORSEO_KEY": "made-up:made-up",
}
_OK = {"status_code": 20000}
_NO_RESULTS = {"status_code": 40102, "status_message": "No Search Results.", "result": None}


def _searxng(request: str, pages: Iterable[Page]) -> object:
    """All results are on the first page."""
    parameters = dict(parse_qsl(request))
    hits = _home_pages_with(parameters.get("q", ""), pages) if parameters.get("pageno", "1") == "1" else []
    results = [{"url": page.url, "title": page.title, "content": page.description} for page in hits]
    return {"results": results, "unresponsive_engines": []}


def _dataforseo(request: str, pages: Iterable[Page]) -> object:
    (task,) = json.loads(request)
    return _OK | {"tasks": [_web_search(task, pages) if "keyword" in task else _backlinks(task, pages)]}


def _web_search(task: dict[str, Any], pages: Iterable[Page]) -> object:
    hits = _home_pages_with(unquote_plus(task["keyword"]), pages)[: task["depth"]]
    items = [
        {"type": "organic", "url": page.url, "title": page.title, "description": page.description} for page in hits
    ]
    return _OK | {"result": [{"items": items}]} if items else _NO_RESULTS


def _backlinks(task: dict[str, Any], pages: Iterable[Page]) -> object:
    """One linking page of each domain, as in the mode `one_per_domain`."""
    target = f"http://{task['target']}/"
    by_host: dict[str, str] = {}
    for page in pages:
        if f'href="{target}"' in page.html:
            by_host.setdefault(urlsplit(page.url).netloc, page.url)
    links = [{"url_from": url, "url_to": target} for url in by_host.values()]
    items = links[task.get("offset", 0) :][: task["limit"]]
    return _OK | {"result": [{"total_count": len(links), "items": items or None}]}


def _home_pages_with(query: str, pages: Iterable[Page]) -> list[Page]:
    words = re.findall(r"\w+", query.lower())
    return [page for page in pages if page.url.endswith("/") and all(word in page.html.lower() for word in words)]


# By host. Each is given the request's query string, or else its body.
SERVICES: dict[str, Callable[[str, Iterable[Page]], object]] = {
    "search.example": _searxng,
    "backlinks.example": _dataforseo,
}
