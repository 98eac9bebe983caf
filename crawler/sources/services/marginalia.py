"""Marginalia: web search that favours small, independent sites."""

from collections.abc import AsyncIterator
from itertools import count

from crawler.sources.base import Hit, Source
from crawler.sources.query import Query


class Marginalia(Source):
    name = "marginalia"
    address = "https://api2.marginalia-search.com"

    def opt_in_reason(self, job: str) -> str:
        return "its results are for non-commercial use"

    async def search(self, query: Query) -> AsyncIterator[Hit]:
        for page in count(1):
            data = await self.get("/search", {"query": query, "count": min(self.limit, 100), "page": page})
            for result in data["results"]:
                yield Hit(result.get("url"), result.get("title"), result.get("description"))
            if not data["results"] or page >= data.get("pages", 0):
                return

    def headers(self) -> dict[str, str]:
        return {"API-Key": self.key or "public"}  # the shared key, for trying it out
