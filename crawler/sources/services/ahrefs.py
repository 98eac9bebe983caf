"""Ahrefs' backlink index (API v3). Every row and every field costs API units."""

import json
from collections.abc import AsyncIterator

from crawler.sources.base import Backlink, Source

_NOT_SPAM = json.dumps({"field": "is_spam", "is": ["eq", False]})


class Ahrefs(Source):
    name = "ahrefs"
    address = "https://api.ahrefs.com"
    needs_key = True

    async def backlinks(self, site: str) -> AsyncIterator[Backlink]:
        """One live link from each domain, the strongest domains first. The API has no pagination."""
        parameters = {
            "target": site,
            "mode": "prefix" if "/" in site else "subdomains",
            "select": "url_from,url_to",
            "where": _NOT_SPAM,
            "history": "live",  # the default includes lost links
            "aggregation": "1_per_domain",
            "order_by": "domain_rating_source:desc",
            "limit": self.limit,
        }
        for link in (await self.get("/v3/site-explorer/all-backlinks", parameters))["backlinks"]:
            yield Backlink(link.get("url_from"), link.get("url_to"))

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.key}"}
