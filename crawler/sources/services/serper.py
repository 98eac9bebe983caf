"""Serper: Google's results. Every page of ten costs a credit."""

from collections.abc import AsyncIterator
from math import ceil

from crawler.sources.base import Hit, Source
from crawler.sources.client import Rate, Reply, SourceError
from crawler.sources.query import Query

_PAGE_SIZE = 10  # free accounts may not ask for more with a phrase


class Serper(Source):
    """SITESCAPE_SERPER_COUNTRY and SITESCAPE_SERPER_LANGUAGE choose the market, by two-letter codes."""

    name = "serper"
    address = "https://google.serper.dev"
    needs_key = True
    rates = (Rate(1, 0.2),)

    async def search(self, query: Query) -> AsyncIterator[Hit]:
        market = {"gl": self.env_value("COUNTRY").lower() or "us", "hl": self.env_value("LANGUAGE").lower() or "en"}
        seen: set[str] = set()
        # A short page need not be the last, so only the limit bounds the cost.
        for page in range(1, ceil(self.limit / _PAGE_SIZE) + 1):
            data = await self.post("/search", {"q": str(query), "num": _PAGE_SIZE, "page": page, **market})
            if not (results := [result for result in data["organic"] if result.get("link") not in seen]):
                return
            for result in results:
                seen.add(result.get("link"))
                yield Hit(result.get("link"), result.get("title"), result.get("snippet"))

    def headers(self) -> dict[str, str]:
        return {"X-API-KEY": self.key}

    def check(self, reply: Reply) -> None:
        if reply.status == 400 and "credits" in reply.error_message:
            raise SourceError(reply.error_message, final=True)
