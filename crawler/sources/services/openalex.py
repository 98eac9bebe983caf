"""OpenAlex: scholarly works, and hit counts among them."""

from collections.abc import AsyncIterator
from typing import Any

from crawler.sources.base import Count, Hit, Source
from crawler.sources.client import Rate, Reply, Throttled
from crawler.sources.query import Query

_MAX_HITS = 10_000  # the most that paging by page number returns


class OpenAlex(Source):
    name = "openalex"
    address = "https://api.openalex.org"
    rates = (Rate(1, 0.2),)

    async def search(self, query: Query) -> AsyncIterator[Hit]:
        size = min(self.limit, 100)
        for page in range(1, _MAX_HITS // size + 1):
            data = await self._works(query, size, page)
            for work in data["results"]:
                landing_page = (work.get("primary_location") or {}).get("landing_page_url")
                yield Hit(landing_page or work.get("doi") or work.get("id"), work.get("title"))
            if not data["results"] or page * size >= data["meta"]["count"]:
                return

    async def count(self, query: Query) -> Count | None:
        meta = (await self._works(query, 1, 1))["meta"]
        return Count(meta["count"]) if "count" in meta else None

    def check(self, reply: Reply) -> None:
        if reply.status == 429:  # the daily quota, unless Retry-After says otherwise
            raise Throttled(reply.error_message, reply.retry_after() or reply.retry_after("X-RateLimit-Reset"))

    async def _works(self, query: Query, size: int, page: int) -> Any:
        parameters = {"search": _search_text(query), "select": "id,doi,title,primary_location"}
        return await self.get("/works", {**parameters, "per-page": size, "page": page, "api_key": self.key})


def _search_text(query: Query) -> str:
    """Spaces mean AND. Given an operator or a phrase, the server strips a final "and" or "not", even from "demand"."""
    *first, last = query.terms
    if query.has_phrase and not last.endswith('"'):
        last = f'"{last}"'
    return " ".join([*first, last])
