"""Answers a page's requests from the download handler, under the address guard, robots.txt and the limits."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import lru_cache, partial
from time import time

from scrapy import Request
from scrapy.http import Response

from crawler.downloader.address_guard import PrivateAddress
from crawler.downloader.backoff import backoff_seconds
from crawler.downloader.errors import MiddlewareError
from crawler.downloader.headers import header_pairs, retry_seconds, text_header
from crawler.downloader.http import OVER_LIMIT, FetchError
from crawler.downloader.politeness import DomainPoliteness
from crawler.downloader.rendering import policy
from crawler.downloader.rendering.policy import Answer, Subrequest
from crawler.downloader.rendering.script_cache import ScriptCache
from crawler.downloader.robots import AGENT, RobotsRules, fetch_rules
from crawler.options import CrawlOptions
from crawler.session.protocol import Session
from storage import limits
from storage.content_encoding import Undecodable, decode
from storage.web.boundaries import domain_of
from storage.web.urls import host_of, origin_of, resolve

_DOMAINS = 1000  # whose state is kept
_ORIGINS = 100  # of one domain, whose robots.txt is kept


class Refused(Exception):
    """A rule or a limit forbids the request."""


class Failed(Exception):
    """The request may succeed another time."""


@dataclass
class Visit:
    """One page's time in the browser."""

    url: str
    document: Answer
    domain: str
    politeness: DomainPoliteness
    requests: int = 0
    size: int = 0
    refusal: str | None = None  # the first that may explain an empty page
    failure: str | None = None  # the first on its own domain, so its content may be incomplete
    awaited: list[str] = field(default_factory=list)  # the unanswered requests to its own domain
    extend: Callable[[float], None] = lambda seconds: None  # gives back time spent waiting for a Crawl-delay


@dataclass
class _Domain:
    politeness: DomainPoliteness  # for requests from other domains' pages
    slots: asyncio.Semaphore
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    loading_rules: asyncio.Lock = field(default_factory=asyncio.Lock)
    robots: dict[str, RobotsRules] = field(default_factory=dict)


class Subrequests:
    def __init__(
        self,
        download: Callable[[Request], Awaitable[Response]],
        options: CrawlOptions,
        session: Session,
        token: str = AGENT,
    ) -> None:
        self._download, self._options, self._trusted_hosts = download, options, session.trusted_hosts
        self._credentials, self._token = session.credentials, token
        self._scripts = ScriptCache(limits.SCRIPT_CACHE_BYTES)
        self._domain = lru_cache(_DOMAINS)(self._new_domain)

    async def answer(self, visit: Visit, request: Subrequest) -> Answer | None:
        """None if the request is refused or fails. The visit records why."""
        if answer := policy.local_answer(request):
            return answer
        if not (url := resolve(visit.url, request.url)):
            return None
        request = request._replace(url=url)
        own_domain = domain_of(host_of(url)) == visit.domain
        if not policy.is_allowed(request, own_domain=own_domain):
            return None
        shown = url.partition("?")[0][:200]  # a query may hold a key
        if own_domain:
            visit.awaited.append(shown)
        try:
            return await self._within_limits(visit, request)
        except (Refused, Failed, FetchError, MiddlewareError, PrivateAddress, Undecodable) as error:
            reason = f"{shown}: {error}"
            if own_domain and isinstance(error, Failed | FetchError):
                visit.failure = visit.failure or reason
            visit.refusal = reason if own_domain else visit.refusal or reason
            return None
        finally:
            if own_domain:
                visit.awaited.remove(shown)

    def close(self) -> None:
        self._scripts.close()

    def _new_domain(self, name: str) -> _Domain:
        concurrency = self._options.site_concurrency
        return _Domain(DomainPoliteness(self._options.delay, concurrency), asyncio.Semaphore(concurrency))

    async def _within_limits(self, visit: Visit, request: Subrequest) -> Answer:
        visit.requests += 1
        if visit.requests > limits.RENDER_REQUESTS:
            raise Refused(f"the page made over {limits.RENDER_REQUESTS} requests")
        self._check_size(visit)
        if request.kind in policy.SCRIPT:
            key = origin_of(visit.url), request.url, "Origin" in request.headers  # CORS headers come only if asked for
            answer = await self._scripts.get(key, partial(self._fetch, visit, request))
        else:
            answer = await self._fetch(visit, request)
        visit.size += len(answer.body)
        self._check_size(visit)
        return answer

    def _check_size(self, visit: Visit) -> None:
        if visit.size > limits.RENDER_BYTES:
            raise Refused(f"the page loaded over {limits.RENDER_BYTES // limits.MB} MB")

    async def _fetch(self, visit: Visit, request: Subrequest) -> Answer:
        name = domain_of(host_of(request.url))
        domain = self._domain(name)
        politeness = visit.politeness if name == visit.domain else domain.politeness
        rules = await self._rules(visit, domain, politeness, origin_of(request.url))
        if rules.state:
            raise Failed(rules.reason)
        if not rules.allows(request.url):
            raise Refused("robots.txt denies it")
        politeness.crawl_delay = max(politeness.crawl_delay, rules.crawl_delay)
        async with self._turn(visit, domain, politeness):
            self._check_size(visit)
            response = await self._send(visit, request, politeness, limit=limits.BODY_BYTES)
        if response.status >= 500 or response.status in (408, 429):
            asked = retry_seconds(text_header(response, "Retry-After"), time())
            if asked or response.status == 429:
                politeness.pause(time() + backoff_seconds(0, asked), f"HTTP {response.status}")
            raise Failed(f"HTTP {response.status}")
        if OVER_LIMIT in response.flags:
            raise Refused(f"it is over {limits.BODY_BYTES // limits.MB} MB")
        headers = policy.headers_to_pass(header_pairs(response))
        if request.kind in policy.SCRIPT:
            headers.append(("Cache-Control", "max-age=3600"))  # so that the tab keeps it compiled
        return Answer(response.status, headers, decode(response.body, text_header(response, "Content-Encoding")))

    async def _rules(self, visit: Visit, domain: _Domain, politeness: DomainPoliteness, origin: str) -> RobotsRules:
        async def get(url: str) -> Response:
            request = Subrequest(url, "GET", "Other", {}, b"")
            return await self._send(visit, request, politeness, limit=limits.ROBOTS_BYTES, robots=True)

        if (rules := politeness.robots.get(origin)) and time() < rules.expires:
            return rules
        async with domain.loading_rules:
            if not (rules := domain.robots.get(origin)) or rules.expires < time():
                if len(domain.robots) >= _ORIGINS:
                    domain.robots.clear()
                rules = domain.robots[origin] = await fetch_rules(origin, get, self._token)
                if rules.state:
                    rules.expires = time() + limits.RENDER_SECONDS
            return rules

    @asynccontextmanager
    async def _turn(self, visit: Visit, domain: _Domain, politeness: DomainPoliteness) -> AsyncIterator[None]:
        """A page's requests go together, as a browser's do, and each postpones the site's next page by the delay."""
        async with domain.turn if politeness.crawl_delay else domain.slots:
            while (wait := _crawl_delay_end(politeness) - time()) > 0:
                visit.extend(wait)
                await asyncio.sleep(wait)
            now = time()
            if politeness.paused_until > now:
                raise Failed(politeness.wait_reason(now))
            postponed = now if politeness.crawl_delay else max(now, politeness.sent_at + politeness.delay)
            politeness.sent_at = min(postponed, now + self._options.patience / 2)  # any later could defer the site
            try:
                yield
            finally:
                politeness.responded_at = time()

    async def _send(self, visit: Visit, request: Subrequest, politeness: DomainPoliteness, **meta: object) -> Response:
        # One seed's scripts must not read from another seed that is private.
        trusted = self._trusted_hosts.covers(request.url) and host_of(request.url) == host_of(visit.url)
        meta |= {"verbatim_url": True, "trusted": trusted, "politeness": politeness, **visit.politeness.route}
        headers: dict[str, str | None] = {**policy.headers_to_send(request.headers)}
        if domain_of(host_of(request.url)) != visit.domain:  # or any page could use the login of HTTPAUTH_DOMAIN
            headers = {"Authorization": None} | headers
        if origin_of(request.url) == origin_of(visit.url):
            headers |= self._credentials.headers_for(request.url)
        return await self._download(
            Request(request.url, method=request.method, headers=headers, body=request.body, meta=meta)
        )


def _crawl_delay_end(politeness: DomainPoliteness) -> float:
    return max(politeness.sent_at, politeness.responded_at) + politeness.crawl_delay if politeness.crawl_delay else 0
