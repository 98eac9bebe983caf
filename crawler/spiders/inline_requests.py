"""Inline requests: those that a user's code awaits, or passes to `engine.download_async`, as media pipelines do.

The caller waits for the response, so they cannot wait in the frontier. They share its politeness state instead.
"""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from time import time
from typing import TYPE_CHECKING, Any

from scrapy import Request, signals
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from crawler.downloader.chain import requested_pause, users_meta
from crawler.downloader.decoding import decoded_response
from crawler.downloader.headers import location
from crawler.downloader.http import OVER_LIMIT
from crawler.downloader.politeness import DomainPoliteness
from crawler.downloader.proxies import PAGE_PROXY, same_route
from crawler.downloader.robots import RobotsRules, fetch_rules
from crawler.downloader.user_agent import robots_token
from crawler.frontier.frontier import Frontier
from storage import limits
from storage.redaction import redact
from storage.web.boundaries import domain_of
from storage.web.urls import host_of, origin_of, resolve

if TYPE_CHECKING:
    from crawler.spiders.base import SessionSpider

_POLL_SECONDS = 0.01  # for the domain's pages in flight


class InlineRequests:
    """One at a time for each domain. A refusal is an `IgnoreRequest`, as in Scrapy."""

    def __init__(self, spider: "SessionSpider[Any]", download: Callable[[Request], Awaitable[Response]]) -> None:
        self._spider, self._download = spider, download
        self._locks: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._without_frontier: dict[str, DomainPoliteness] = {}  # while `start` is read, and on a cluster's worker
        spider.crawler.signals.connect(self._hand_over, signals.spider_opened)

    async def download(self, request: Request) -> Response:
        current = request
        for _ in range(limits.REDIRECTS + 1):
            response = await self._fetch(current)
            if not (target := location(response)) or not _follows(request, response.status):
                if OVER_LIMIT in response.flags:
                    raise _refused(current, f"its body is over {limits.BODY_BYTES // limits.MB} MB")
                return decoded_response(response, current)
            current = _redirected(current, response.status, target)
        raise _refused(request, "it redirects too often")

    async def _fetch(self, request: Request) -> Response:
        if not (url := resolve(request.url, "")):
            raise _refused(request, "it is no http or https address")
        domain = domain_of(host_of(url))
        # `meta=response.meta` brings the page's proxy, with the rest of its download's meta.
        meta = PAGE_PROXY.get({}) | self._spider.proxy_meta(domain) | users_meta(request.meta) | {"any_type": True}
        request = request.replace(url=url, meta=meta)
        async with self._locks[domain], self._place(domain) as politeness:
            rules = await self._rules(request, politeness)
            if rules.state or not rules.allows(url):
                raise _refused(request, rules.reason or "robots.txt denies it")
            politeness.crawl_delay = max(politeness.crawl_delay, rules.crawl_delay)
            await self._take_turn(request, politeness)
            try:
                return await self._send(request, politeness)
            finally:
                politeness.responded_at = time()

    @asynccontextmanager
    async def _place(self, domain: str) -> AsyncIterator[DomainPoliteness]:
        """Counts as one of the domain's requests in flight."""
        options, frontier = self._spider.options, self._frontier
        if frontier:
            politeness = frontier.politeness(domain)
        else:
            new = DomainPoliteness(options.delay, options.site_concurrency)
            politeness = self._without_frontier.setdefault(domain, new)
        politeness.active += 1
        try:
            yield politeness
        finally:
            politeness.active -= 1
            if frontier:
                frontier.offer(domain)
                self._spider.engine.wake()

    async def _take_turn(self, request: Request, politeness: DomainPoliteness) -> None:
        while (wait := politeness.send_at - time()) > 0 or politeness.active > politeness.max_active:
            if wait > self._spider.options.patience + politeness.delay:
                raise _refused(request, politeness.wait_reason(time()))
            await asyncio.sleep(max(wait, _POLL_SECONDS))
        politeness.sent_at = time()

    async def _rules(self, request: Request, politeness: DomainPoliteness) -> RobotsRules:
        origin = origin_of(request.url)
        if (rules := politeness.robots.get(origin)) and time() < rules.expires:
            return rules
        if politeness.paused_until > time():
            await self._take_turn(request, politeness)
        rules = await fetch_rules(origin, partial(self._get, request, politeness), robots_token(self._spider.settings))
        if rules.state:  # not kept, since only a page's request can tell a site's failure from an outage of ours
            politeness.pause(time() + politeness.delay, rules.reason or "")
        else:
            politeness.robots[origin], politeness.responded_at = rules, time()
        return rules

    async def _get(self, cause: Request, politeness: DomainPoliteness, url: str) -> Response:
        meta = {"verbatim_url": True, "robots": True, "limit": limits.ROBOTS_BYTES} | same_route(cause)
        return await self._send(Request(url, meta=meta), politeness)

    async def _send(self, request: Request, politeness: DomainPoliteness) -> Response:
        request.meta["politeness"] = politeness
        if session := getattr(self._spider, "session", None):
            request.meta["trusted"] = session.trusted_hosts.covers(request.url)
            request.headers.update(session.credentials.headers_for(request.url))
        else:
            request.meta["trusted"] = self._spider.starts_on(request.url)
        response = await self._download(request)
        if (seconds := requested_pause(response)) is not None:
            politeness.pause(time() + seconds, f"HTTP {response.status}")
        return response

    @property
    def _frontier(self) -> Frontier | None:
        return getattr(getattr(self._spider, "session", None), "frontier", None)

    def _hand_over(self) -> None:
        if frontier := self._frontier:
            for domain, politeness in self._without_frontier.items():
                stored = frontier.politeness(domain)
                politeness.pause(stored.paused_until, stored.pause_reason)
                frontier.adopt(domain, politeness)


def _follows(request: Request, status: int) -> bool:
    meta = request.meta
    wants_it = meta.get("handle_httpstatus_all") or status in meta.get("handle_httpstatus_list", ())
    return not (wants_it or meta.get("dont_redirect"))


def _redirected(request: Request, status: int, target: str) -> Request:
    """Another origin gets none of the request's headers, which may hold a key."""
    redirected = request.replace(url=target)
    if status not in (307, 308) and request.method != "HEAD":
        redirected = redirected.replace(method="GET", body=b"")
        for name in ("Content-Type", "Content-Length"):
            redirected.headers.pop(name, None)
    if origin_of(target) != origin_of(request.url):
        meta = {key: value for key, value in request.meta.items() if key not in ("http_user", "http_pass")}
        redirected = redirected.replace(headers={}, meta=meta | same_route(request))
    return redirected


def _refused(request: Request, reason: str) -> IgnoreRequest:
    return IgnoreRequest(f"{redact(request.url)} is not fetched: {reason}")
