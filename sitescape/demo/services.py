"""Stand-ins for a search engine and a backlink service, which answer from the made-up market."""

import re
from collections.abc import Callable, Iterable

from sitescape.demo.pages import Page

ENVIRONMENT = {"SITESCAPE_SEARXNG_URL": "http://search.example"}


def _search(parameters: dict[str, str], pages: Iterable[Page]) -> object:
    """As SearXNG answers: the home pages that hold every word."""
    words = re.findall(r"\w+", parameters.get("q", "").lower()) if parameters.get("pageno", "1") == "1" else ["\0"]
    hits = [page for page in pages if page.url.endswith("/") and all(word in page.html.lower() for word in words)]
    results = [{"url": page.url, "title": page.title, "content": page.description} for page in hits]
    return {"results": results, "unresponsive_engines": []}


SERVICES: dict[str, Callable[[dict[str, str], Iterable[Page]], object]] = {"search.example": _search}
