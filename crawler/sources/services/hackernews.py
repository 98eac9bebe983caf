"""Hacker News, through Algolia's API: stories, hit counts, and the stories and comments that link to a site."""

from collections.abc import AsyncIterator
from html import escape
from typing import Any

from crawler.sources.base import Backlink, Count, Hit, Source
from crawler.sources.client import Rate, Reply, SourceError
from crawler.sources.query import Query
from crawler.sources.snippets import text_of

_MAX_HITS = 1000  # the most that the API returns for one query
# By default the service matches misspellings, and takes the last word as a prefix.
_LITERAL = {"typoTolerance": "false", "advancedSyntax": "true", "queryType": "prefixNone"}


class HackerNews(Source):
    name = "hackernews"
    address = "https://hn.algolia.com"
    unfetched_host = "news.ycombinator.com"  # its Crawl-delay is 30 s
    rates = (Rate(1, 0.36),)  # 10,000 an hour

    async def search(self, query: Query) -> AsyncIterator[Hit]:
        async for hit in self._hits(str(query), "story", "title,story_text,url"):
            yield Hit(hit.get("url") or _thread(hit), hit.get("title"), text_of(hit.get("story_text")))

    async def count(self, query: Query) -> Count | None:
        data = await self._page(str(query), "(story,comment)", "title,story_text,comment_text", hitsPerPage=0)
        return Count(data["nbHits"], data.get("exhaustiveNbHits", True)) if "nbHits" in data else None

    async def backlinks(self, site: str) -> AsyncIterator[Backlink]:
        """The service matches text, so the caller looks for the link in each post. A story's title is its link."""
        async for hit in self._hits(site, "story", "url"):
            if site in (hit.get("url") or "").lower():
                title = escape(hit.get("title") or "")
                yield Backlink(_thread(hit), html=f'<a href="{escape(hit["url"])}">{title}</a>')
        async for hit in self._hits(f'"{site}"', "comment", "comment_text"):
            yield Backlink(_thread(hit), html=hit.get("comment_text") or "")

    def check(self, reply: Reply) -> None:
        if reply.status == 200 and isinstance(reply.data, dict) and reply.data.get("message"):
            raise SourceError(reply.error_message)  # an error reply also has a count of 0, which must not be stored

    async def _hits(self, words: str, tags: str, fields: str) -> AsyncIterator[Any]:
        size = min(self.limit, 100)
        for page in range(_MAX_HITS // size):
            data = await self._page(words, tags, fields, hitsPerPage=size, page=page)
            for hit in data["hits"]:
                yield hit
            if not data["hits"] or page + 1 >= data.get("nbPages", 0):
                return

    async def _page(self, words: str, tags: str, fields: str, **paging: int) -> Any:
        parameters = {"query": words, "tags": tags, "restrictSearchableAttributes": fields}
        path = "/search" if self.address.endswith("/api/v1") else "/api/v1/search"
        return await self.get(path, {**parameters, **_LITERAL, **paging})


def _thread(hit: Any) -> str:
    return f"https://news.ycombinator.com/item?id={hit['objectID']}"
