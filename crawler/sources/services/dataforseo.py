"""DataForSEO: its backlink index, and Google's results. The key is `login:password`, and every request costs money."""

from collections.abc import AsyncIterator
from typing import Any

from crawler.sources.base import Backlink, Hit, Source, basic_auth
from crawler.sources.client import Rate, Reply, SourceError, Throttled
from crawler.sources.query import Query

_OK, _NO_RESULTS, _PARTIAL_RESULTS = 20000, 40102, 40106
_THROTTLED = (40202, 40209)
_SEARCH_ENGINE_ERRORS = (40101, 40103)  # numbered among the account's errors, but they concern one task
_MAX_DEPTH = 200
_ACCOUNT_ERRORS = range(40100, 40300)


class DataForSEO(Source):
    """SITESCAPE_DATAFORSEO_LOCATION and SITESCAPE_DATAFORSEO_LANGUAGE choose the market of a search: Germany, de."""

    name = "dataforseo"
    address = "https://api.dataforseo.com"
    needs_key = True
    rates = (Rate(1, 0.03),)  # 2,000 a minute

    def opt_in_reason(self, job: str) -> str:
        return "its key may be meant for backlinks, and every search costs money" if job == "search" else ""

    async def search(self, query: Query) -> AsyncIterator[Hit]:
        task = {
            "keyword": str(query).replace("+", "%2B"),  # the service URL-decodes it
            "location_name": self.env_value("LOCATION") or "United States",
            "language_code": self.env_value("LANGUAGE") or "en",
            "depth": min(self.limit, _MAX_DEPTH),
        }
        for item in (await self._result("serp/google/organic/live/regular", task)).get("items") or ():
            if item.get("type") != "paid":
                yield Hit(item.get("url"), item.get("title"), item.get("description"))

    async def backlinks(self, site: str) -> AsyncIterator[Backlink]:
        target = f"https://{site}" if "/" in site else site  # a page is named by its whole URL
        task = {"target": target, "mode": "one_per_domain", "include_subdomains": True, "limit": min(self.limit, 1000)}
        continuation, taken = dict[str, object](), 0
        while True:
            result = await self._result("backlinks/backlinks/live", task | continuation)
            links = result.get("items") or []
            for link in links:
                yield Backlink(link.get("url_from"), link.get("url_to"))
            taken += len(links)
            if not links or taken >= (result.get("total_count") or 0):
                return
            token = result.get("search_after_token")
            continuation = {"search_after_token": token} if token else {"offset": taken}

    def headers(self) -> dict[str, str]:
        return basic_auth(self.key) if ":" in self.key else {"Authorization": f"Basic {self.key}"}

    def check(self, reply: Reply) -> None:
        if reply.status != 200 or not isinstance(reply.data, dict):
            return
        for part in [reply.data, *(reply.data.get("tasks") or ())]:
            code = part["status_code"]
            problem = f"code {code}: {part.get('status_message')}"
            if code in _THROTTLED:
                raise Throttled(problem)
            if code == _PARTIAL_RESULTS:
                self.notes.append(problem)
            elif code not in (_OK, _NO_RESULTS):
                raise SourceError(problem, final=code in _ACCOUNT_ERRORS and code not in _SEARCH_ENGINE_ERRORS)

    async def _result(self, endpoint: str, task: object) -> Any:
        data = await self.post(f"/v3/{endpoint}", [task])
        return (data["tasks"][0]["result"] or [{}])[0]
