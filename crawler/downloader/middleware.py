"""The downloader middleware that enforces per-domain politeness: robots.txt, delays, Retry-After and back-off.

The downloader wraps it around all other middlewares, for the requests from the frontier, which have `entry` and
`politeness` in their meta.
"""

import asyncio
from collections.abc import Awaitable, Callable
from functools import cached_property, partial
from time import time

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from crawler.downloader.address_guard import PrivateAddress
from crawler.downloader.backoff import backoff_seconds
from crawler.downloader.errors import FetchError, MiddlewareError
from crawler.downloader.headers import location, retry_seconds, text_header
from crawler.downloader.outages import NetworkDown, NetworkMonitor, proxy_failure
from crawler.downloader.politeness import DomainPoliteness
from crawler.downloader.proxies import same_route
from crawler.downloader.robots import RobotsRules, fetch_rules
from crawler.downloader.user_agent import robots_token
from crawler.results import FetchOutcome
from storage import limits
from storage.crawl.frontier import BLOCKED, DEAD, DEFERRED, DENIED, DROPPED, WAITING, Entry
from storage.web.urls import origin_of

TRIES = 3
_THROTTLED_TRIES = 5
# Consecutive failures add penalty points. At `_MAX_PENALTY` the origin is deferred to the next run.
_MAX_PENALTY, _NO_ANSWER, _PAUSE, _ERROR = 30, 10, 5, 1
_ROBOTS_GAP = 10.0  # a Crawl-delay up to this also follows robots.txt; a longer one would let a run fetch nothing else
_ORIGINS = 1000  # whose robots.txt one domain caches
_SHORT_WAIT = 1.0  # a longer one goes back to the frontier, to free its place for other sites


class RequestSkipped(IgnoreRequest):
    """A request gave no page. The outcome says what to record."""

    def __init__(self, outcome: FetchOutcome) -> None:
        self.outcome = outcome


class PolitenessMiddleware:
    def __init__(self, crawler: Crawler, download: Callable[[Request], Awaitable[Response]]) -> None:
        self.crawler, self._download = crawler, download
        self._token = robots_token(crawler.settings)
        self._loading: dict[str, asyncio.Event] = {}

    async def process_request(self, request: Request) -> None:
        entry: Entry = request.meta["entry"]
        politeness: DomainPoliteness = request.meta["politeness"]
        origin = origin_of(entry.url)
        rules = request.meta["rules"] = await self._rules(request, origin, politeness)
        if rules.state:
            raise RequestSkipped(self._closed_origin(entry, politeness, rules))
        if not rules.allows(entry.url):
            raise RequestSkipped(FetchOutcome(entry, DENIED))
        politeness.crawl_delay = max(politeness.crawl_delay, rules.crawl_delay)
        while (wait := politeness.send_at - time()) > 0:
            if wait > _SHORT_WAIT:
                raise RequestSkipped(FetchOutcome(entry, WAITING))
            await asyncio.sleep(wait)
        politeness.sent_at = request.meta["sent_at"] = time()
        given = self._add_credentials(request)
        if cookies := politeness.cookies.get(origin):
            own = dict(pair.strip().partition("=")[::2] for pair in given.get("Cookie", "").split(";") if pair)
            request.headers["Cookie"] = "; ".join(f"{name}={value}" for name, value in (own | cookies).items())

    async def process_response(self, request: Request, response: Response) -> Response:
        entry: Entry = request.meta["entry"]
        politeness = _answered(request)
        if "proxy" in request.meta:
            politeness.route = same_route(request)
        await self._check_response(entry, politeness, response)
        self._release(entry)
        if response.status >= 500 or response.status in (408, 429):
            request.meta["outcome"] = _back_off(entry, politeness, request.meta["rules"], response)
        else:
            request.meta["rules"].penalty = 0
            if location(response):
                _keep_cookies(politeness, response)
        return response

    async def process_exception(self, request: Request, exception: Exception) -> None:
        entry: Entry = request.meta["entry"]
        _answered(request)
        try:
            if isinstance(exception, FetchError):
                await self._retry_if_ours(entry, request, exception, retried=exception.transient)
        finally:
            self._release(entry)
        if isinstance(exception, MiddlewareError):
            raise RequestSkipped(FetchOutcome(entry, DROPPED, str(exception), again=True))
        if isinstance(exception, PrivateAddress):
            raise RequestSkipped(FetchOutcome(entry, BLOCKED, str(exception)))
        if isinstance(exception, FetchError):
            if exception.transient and entry.tries + 1 < TRIES:
                raise RequestSkipped(FetchOutcome(entry, WAITING, str(exception), tried=True))
            _add_penalty(request.meta["rules"], _NO_ANSWER, f"it stopped answering: {exception}")
            raise RequestSkipped(FetchOutcome(entry, DEAD, str(exception), again=True, unreachable=True))

    def _add_credentials(self, request: Request) -> dict[str, str]:
        given: dict[str, str] = self.crawler.spider.session.credentials.headers_for(request.url)  # type: ignore[union-attr]
        if given:
            request.headers.update(given)
        return given

    def _release(self, entry: Entry) -> None:
        self.crawler.spider.session.release(entry)  # type: ignore[union-attr]

    @cached_property
    def _network(self) -> NetworkMonitor:
        session = self.crawler.spider.session  # type: ignore[union-attr]
        return NetworkMonitor(self._download_robots, session.witnesses, session.options.delay)

    async def _check_response(
        self, entry: Entry, politeness: DomainPoliteness, response: Response, *, new_host: bool = False
    ) -> None:
        assert response.request
        if error := proxy_failure(response):
            await self._retry_if_ours(entry, response.request, error, retried=True)
        elif "started_at" in response.meta:  # not from a cache or a middleware
            self._network.answered(response.request, entry.domain, politeness, new_host=new_host)

    async def _retry_if_ours(self, entry: Entry, request: Request, error: FetchError, *, retried: bool) -> None:
        try:
            if await self._network.is_ours(request, entry.domain, error, retried=retried):
                raise RequestSkipped(FetchOutcome(entry, WAITING, ours=True))
        except NetworkDown as trouble:
            raise RequestSkipped(FetchOutcome(entry, WAITING, halt=str(trouble))) from None

    def _closed_origin(self, entry: Entry, politeness: DomainPoliteness, rules: RobotsRules) -> FetchOutcome:
        assert rules.state
        politeness.dispatched_at = 0  # nothing was sent, so the next URL need not wait
        if rules.transient:
            return FetchOutcome(entry, WAITING, rules.reason)
        return FetchOutcome(entry, rules.state, rules.reason, again=True, unreachable=rules.state == DEAD)

    async def _rules(self, page: Request, origin: str, politeness: DomainPoliteness) -> RobotsRules:
        while loading := self._loading.get(origin):
            await loading.wait()
        before = politeness.robots.get(origin)
        if before and time() < before.expires:
            return before
        if politeness.paused_until > time():
            raise RequestSkipped(FetchOutcome(page.meta["entry"], WAITING))
        self._loading[origin] = asyncio.Event()
        try:
            rules = await fetch_rules(origin, partial(self._get, page, politeness), self._token)
        except PrivateAddress as refusal:
            rules = RobotsRules(state=BLOCKED, reason=str(refusal))
        finally:
            self._loading.pop(origin).set()
        if rules.transient:
            rules.transient = not (before and before.transient)  # one more try, after a pause
            wait = retry_seconds(rules.retry_after, time())
            if rules.transient or wait:
                politeness.pause(time() + (wait or 1), rules.reason or "")
            if rules.transient:
                rules.expires = politeness.paused_until
        if len(politeness.robots) >= _ORIGINS:
            del politeness.robots[next(iter(politeness.robots))]
        politeness.robots[origin] = rules
        if 0 < rules.crawl_delay <= _ROBOTS_GAP:
            politeness.responded_at = time()
        return rules

    async def _get(self, page: Request, politeness: DomainPoliteness, url: str) -> Response:
        entry: Entry = page.meta["entry"]
        request = Request(url, meta={"verbatim_url": True, "robots": True, "politeness": politeness} | same_route(page))
        self._add_credentials(request)
        try:
            response = await self._download_robots(request)
        except FetchError as error:
            await self._retry_if_ours(entry, request, error, retried=error.transient)
            raise
        await self._check_response(entry, politeness, response, new_host=True)
        return response

    async def _download_robots(self, request: Request) -> Response:
        """Past the engine: the request that needs this one already holds a place in the downloader."""
        trusted = self.crawler.spider.session.trusted_hosts.covers(request.url)  # type: ignore[union-attr]
        request.meta.setdefault("trusted", trusted)
        request.meta["limit"] = limits.ROBOTS_BYTES
        if request.meta.get("to_proxy"):  # a middleware would send it through another proxy
            return await self.crawler.engine.downloader.handlers.download_request_async(request)
        return await self._download(request)


def _answered(request: Request) -> DomainPoliteness:
    politeness: DomainPoliteness = request.meta["politeness"]
    if sent_at := request.meta.get("sent_at"):
        politeness.responded_at = time()
        politeness.seconds = max(0, politeness.responded_at - sent_at - request.meta.get("unmeasured", 0))
    return politeness


def _add_penalty(rules: RobotsRules, penalty: int, reason: str) -> None:
    rules.penalty += penalty
    if rules.penalty >= _MAX_PENALTY:
        rules.state, rules.reason = DEFERRED, reason


def _back_off(entry: Entry, politeness: DomainPoliteness, rules: RobotsRules, response: Response) -> FetchOutcome:
    reason = f"HTTP {response.status}"
    asked = retry_seconds(text_header(response, "Retry-After"), time())
    throttled = response.status == 429 or asked is not None
    last = entry.tries + 1 >= (_THROTTLED_TRIES if throttled else TRIES)
    pauses = throttled or (response.status == 503 and not last)
    # Requests that were in flight when a pause began add no penalty.
    penalty = _ERROR if not pauses else _PAUSE if politeness.paused_until < time() else 0
    _add_penalty(rules, penalty, f"it keeps answering {reason}")
    if pauses:
        wait = backoff_seconds(entry.tries, asked)
        politeness.pause(time() + wait, reason)
        politeness.seconds += wait
    if not last:
        return FetchOutcome(entry, WAITING, reason, tried=True)
    return FetchOutcome(entry, DEFERRED if throttled or response.status == 503 else DEAD, reason, again=True)


def _keep_cookies(politeness: DomainPoliteness, response: Response) -> None:
    """Some sites redirect until their cookie comes back. These stay in memory, and go only to their own origin."""
    for header in response.headers.getlist("Set-Cookie")[:10]:
        name, equals, value = header.decode("latin-1").partition(";")[0].strip().partition("=")
        jar = politeness.cookies.setdefault(origin_of(response.url), {})
        if equals and (len(jar) < 20 or name in jar):
            jar[name] = value
