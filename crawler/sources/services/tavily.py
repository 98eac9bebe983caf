"""Tavily: web search, with a key or in its rate-limited keyless mode. It has no pagination."""

from collections.abc import AsyncIterator

from crawler.sources.base import Hit, Source
from crawler.sources.client import Rate, Reply, SourceError, Throttled
from crawler.sources.query import Query

_OUT_OF_CREDIT = (432, 433)


class Tavily(Source):
    name = "tavily"
    address = "https://api.tavily.com"
    rates = (Rate(1, 0.6),)  # 100 a minute

    async def search(self, query: Query) -> AsyncIterator[Hit]:
        parameters = {"query": str(query), "max_results": min(self.limit, 20), "search_depth": "basic"}
        if query.has_phrase:  # without this the quotes are ignored; without a phrase it is refused
            parameters["exact_match"] = True
        for result in (await self.post("/search", parameters))["results"]:
            yield Hit(result.get("url"), result.get("title"), result.get("content"))

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.key}"} if self.key else {"X-Tavily-Access-Mode": "keyless"}

    def check(self, reply: Reply) -> None:
        match reply.data:
            case {"error": {"retry_after_seconds": int(wait) | float(wait)}}:
                raise Throttled(f"{reply.error_message} (a key in {self.env_name('KEY')} lifts this cap)", wait)
        if reply.status in _OUT_OF_CREDIT:
            raise SourceError(reply.error_message, final=True)
