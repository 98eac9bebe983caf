"""HTTPCACHE_*: Scrapy's cache, without what would mislead a later crawl or put a secret on disk."""

from scrapy import Request, Spider
from scrapy.downloadermiddlewares.httpcache import HttpCacheMiddleware
from scrapy.http import Response

from crawler.downloader.http import OVER_LIMIT, TRUNCATED

_KEPT_HEADERS = (b"Accept", b"Accept-Language", b"Cache-Control", b"Content-Type", b"User-Agent")
_TRANSIENT = (304, 401, 407, 408, 429)  # and 5xx


class CacheMiddleware(HttpCacheMiddleware):
    async def process_request(self, request: Request, spider: Spider | None = None) -> Request | Response | None:
        if "politeness" not in request.meta:  # a request to a search service may have a key in its URL
            request.meta["dont_cache"] = True
        if request.meta.get("robots") and not self.ignore_missing:  # the site's current rules hold
            return None
        return await super().process_request(request)

    def _cache_response(self, response: Response, request: Request) -> None:
        if response.status in _TRANSIENT or response.status >= 500 or {OVER_LIMIT, TRUNCATED} & {*response.flags}:
            self.stats.inc_value("httpcache/uncacheable")
            return
        headers = {name: request.headers.getlist(name) for name in _KEPT_HEADERS if name in request.headers}
        super()._cache_response(response, request.replace(headers=headers))
