"""A SearXNG instance that the user runs or may use."""

from collections.abc import AsyncIterator
from itertools import count

from crawler.downloader.headers import location
from crawler.sources.base import Hit, Source, SourceOptions
from crawler.sources.client import Rate, RateLimitedClient, Reply, SourceError
from crawler.sources.query import Query


class SearXNG(Source):
    name = "searxng"

    def __init__(self, service_client: RateLimitedClient, run_options: SourceOptions) -> None:
        super().__init__(service_client, run_options)
        self.address = self.address.removesuffix("/search")
        self.rates = (Rate(1, run_options.delay),)  # an instance has no published rate, so --delay applies

    async def search(self, query: Query) -> AsyncIterator[Hit]:
        seen: set[str] = set()
        for page in count(1):
            data = await self.get("/search", {"q": query, "format": "json", "pageno": page})
            results = [result for result in data["results"] if result.get("url") not in seen]
            if not data["results"] and (failed := data.get("unresponsive_engines")):
                problem = "its engines failed: " + ", ".join(f"{engine} ({reason})" for engine, reason, *_ in failed)
                if not seen:
                    raise SourceError(problem)
                self.notes.append(problem)
            if not results:  # engines without pagination repeat their first page
                return
            for result in results:
                seen.add(result.get("url"))
                yield Hit(result.get("url"), result.get("title"), result.get("content"))

    def check(self, reply: Reply) -> None:
        if reply.status == 403:
            raise SourceError("HTTP 403: add json to search.formats in the instance's settings.yml", final=True)
        refused = reply.status == 429 and reply.retry_after() is None  # the limiter names no pause, and none helps
        if refused or (location(reply.response) or "").rstrip("/") == self.address:
            advice = "set server.limiter: false in its settings.yml, or add your address to pass_ip in its limiter.toml"
            raise SourceError(f"HTTP {reply.status}: the instance's limiter refuses API clients; {advice}", final=True)
