"""Tells our own network trouble from a site's, and waits until it is over.

A failure is held against a site only after the same route has been seen to work. If no other request shows that,
robots.txt is requested from witnesses: sites that answered earlier in this run or in the store.
"""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from time import time

from scrapy import Request
from scrapy.http import Response
from yarl import URL

from crawler.downloader.address_guard import PrivateAddress, check_host
from crawler.downloader.errors import Cause, FetchError, MiddlewareError, proxy_error
from crawler.downloader.politeness import DomainPoliteness
from crawler.downloader.proxies import same_route
from storage import limits
from storage.errors import SitescapeError
from storage.web.urls import host_of, origin_of

log = logging.getLogger(__name__)

WITNESSES = 8
_SETTLE_SECONDS = 0.2  # for other requests to show that the route works
_RETRY_SECONDS = 1.0, 10.0  # between checks in an outage, at first and at most
_PROBE_SECONDS = 8
_STEADY_SECONDS = 1.0  # a longer gap between answers may have been an outage
_LOCAL_TRIES = 20
# How many must fail together before the network is the likelier cause:
_MIN_RECENT, _MIN_STORED, _MIN_UNREACHED = 2, 5, 3

_NO_NETWORK = (Cause.NO_DNS, Cause.NO_ROUTE)
_DNS = (Cause.NO_DNS, Cause.NO_NAME)
_DEFINITE = (Cause.NO_NAME, Cause.REFUSED)  # somebody answered, and said no
_LOGIN_NEEDED = "the proxy asks for a login (HTTP 407); put the right user and password into http_proxy and https_proxy"


class NetworkDown(SitescapeError):
    """The crawl cannot go on, for a reason that is no site's."""


@dataclass
class _Route:
    """A proxy, the internet, or the local network. Times are those at which a request began."""

    name: URL | str
    meta: dict[str, str | None]  # that makes a request take it, if the user's code chose it
    witnesses: dict[str, tuple[str, DomainPoliteness]] = field(default_factory=dict)  # by domain; the latest last
    unreached: dict[str, str] = field(default_factory=dict)  # origins by domain that found no DNS server or route
    answered_at: float = 0
    connected_at: float = 0  # the same for a new host, which needed DNS
    steady_since: float = 0
    checked_at: float = 0
    probed_at: float = 0
    restored_at: float = 0  # the end of the last outage
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    def works_after(self, moment: float, cause: Cause) -> bool:
        return max(self.checked_at, self.connected_at if cause in _DNS else self.answered_at) > moment


class NetworkMonitor:
    def __init__(self, download: Callable[[Request], Awaitable[Response]], stored: Sequence[str], gap: float) -> None:
        """`stored` are origins that answered in earlier runs. Checks are at least `gap` seconds apart."""
        self._download, self._stored, self._gap = download, stored, gap
        self._routes: dict[URL | str, _Route] = {}
        self._failed_once: set[str] = set()
        self._local_failures = Counter[str]()
        self._given_up: str | None = None

    def answered(self, request: Request, domain: str, politeness: DomainPoliteness, *, new_host: bool = False) -> None:
        route, started = self._route(request), request.meta.get("started_at", 0)
        if started - route.answered_at > _STEADY_SECONDS:
            route.steady_since = started
        route.answered_at = max(route.answered_at, started)
        if new_host:
            route.connected_at = max(route.connected_at, started)
        route.witnesses.pop(domain, None)
        route.witnesses[domain] = request.url, politeness
        if len(route.witnesses) > WITNESSES:
            del route.witnesses[next(iter(route.witnesses))]

    async def is_ours(self, request: Request, domain: str, error: FetchError, *, retried: bool) -> bool:
        """Whether to try again as if nothing had happened. In an outage, this returns when it is over.

        `retried` says that the caller gives the site further tries by itself.
        """
        url, cause, route = request.url, error.cause, self._route(request)
        started, failed_at = request.meta.get("started_at", 0), time()
        if cause is Cause.INVALID:
            return False
        if cause in _NO_NETWORK and len(route.unreached) < WITNESSES:
            route.unreached[domain] = origin_of(url)
        await asyncio.sleep(_SETTLE_SECONDS)
        if not route.works_after(failed_at, cause):
            async with route.lock:
                await self._check(route, failed_at, cause)
        if started < route.restored_at:
            self._failed_once.discard(url)
            return True
        if cause in (Cause.LOCAL, Cause.PROXY):
            self._local_failures[url] += 1
            if self._local_failures[url] > _LOCAL_TRIES:
                raise NetworkDown(f"{error}, again and again")
            return True
        if (
            retried
            or not route.answered_at
            or (cause is Cause.TIMEOUT and route.steady_since < started < failed_at < route.answered_at)
        ):
            return False
        self._failed_once ^= {url}  # an outage too short to notice does not strike twice
        return url in self._failed_once

    def _route(self, request: Request) -> _Route:
        name = request.meta.get("via") or ("local" if request.meta.get("trusted") and _is_local(request) else "direct")
        return self._routes.get(name) or self._routes.setdefault(name, _Route(name, same_route(request)))

    async def _check(self, route: _Route, failed_at: float, cause: Cause) -> None:
        if self._given_up:
            raise NetworkDown(self._given_up)
        if not route.works_after(failed_at, cause):
            await asyncio.sleep(min(route.probed_at + self._gap - time(), _RETRY_SECONDS[1]))
        if route.works_after(failed_at, cause):
            return
        began = time()
        if (trouble := await self._trouble(route, cause)) and not route.works_after(failed_at, cause):
            await self._wait(route, cause, trouble)
            began = route.restored_at = time()
        route.checked_at = began

    async def _wait(self, route: _Route, cause: Cause, trouble: str | None) -> None:
        if trouble != _LOGIN_NEEDED:
            log.warning("%s; waiting up to %d s for it", trouble, limits.OUTAGE_SECONDS)
        waited, pause, since = 0.0, _RETRY_SECONDS[0], time()
        while trouble and not route.works_after(since, cause):
            if trouble == _LOGIN_NEEDED or waited >= limits.OUTAGE_SECONDS:
                self._given_up = trouble if trouble == _LOGIN_NEEDED else f"{trouble} (for {waited:.0f} s)"
                raise NetworkDown(self._given_up)
            before = time()
            await asyncio.sleep(pause)
            trouble = await self._trouble(route, cause)
            waited += min(time() - before, pause + 3 * _PROBE_SECONDS)  # the rest was a suspension
            pause = min(1.3 * pause, _RETRY_SECONDS[1])
        log.warning("the network is back; going on")

    async def _trouble(self, route: _Route, cause: Cause) -> str | None:
        """What is wrong with the route. None if it works, or if nothing shows that it does not."""
        now = time()
        resting = {domain for domain, (_, own) in route.witnesses.items() if own.crawl_delay or own.paused_until > now}
        known = {origin_of(url): domain for domain, (url, _) in route.witnesses.items()}
        recent = [origin for origin, domain in known.items() if domain not in resting]
        stored = [origin for origin in self._stored if origin not in known]
        unreached = [] if route.answered_at else list(route.unreached.values())
        origins = list(dict.fromkeys(recent + stored + unreached))
        failures: dict[str, Cause] = {}
        for group in origins[:1], origins[1:]:
            results = await asyncio.gather(*(self._probe(route, origin) for origin in group))
            if answered := [origin for origin, result in zip(group, results, strict=True) if result is True]:
                if domain := known.get(answered[0]):  # the next check asks another
                    with suppress(KeyError):
                        route.witnesses[domain] = route.witnesses.pop(domain)
                route.answered_at = route.steady_since = max(route.answered_at, now)
                return None
            failures |= {origin: got for origin, got in zip(group, results, strict=True) if isinstance(got, Cause)}
        if Cause.PROXY_LOGIN in (cause, *failures.values()):
            return _LOGIN_NEEDED
        if isinstance(route.name, URL) and await self._proxy_is_down(route.name, cause):
            return "the proxy cannot be reached"
        if _is_outage(failures, recent, stored):
            return "the network is down: no site answers" + (
                " through the proxy" if isinstance(route.name, URL) else ""
            )
        return None

    async def _probe(self, route: _Route, origin: str) -> Cause | bool:
        """True for an answer, and False if the origin is not on this route."""
        route.probed_at = time()
        request = Request(f"{origin}/robots.txt", meta={"fresh": True, "dont_cache": True} | route.meta)
        cause = await self._failure_of(request)
        return self._route(request) is route and cause is not Cause.INVALID and (cause or True)

    async def _proxy_is_down(self, proxy: URL, cause: Cause) -> bool:
        """Any answer will do. Some proxies hang up on a request that is addressed to themselves."""
        if cause is Cause.GATEWAY:
            return False
        request = Request(
            f"{proxy.origin()}/robots.txt", meta={"fresh": True, "to_proxy": True, "proxy": None, "trusted": True}
        )
        failure = await self._failure_of(request)
        return failure is not None and (failure is not Cause.BROKEN or cause is Cause.BROKEN)

    async def _failure_of(self, request: Request) -> Cause | None:
        try:
            async with asyncio.timeout(_PROBE_SECONDS):
                error = proxy_failure(await self._download(request))
        except TimeoutError:
            return Cause.TIMEOUT
        except (PrivateAddress, MiddlewareError):
            return Cause.INVALID
        except FetchError as failure:
            error = failure
        return error.cause if error else None


def proxy_failure(response: Response) -> FetchError | None:
    """Over plain http, an error from the proxy looks like a response from the site."""
    status = response.status
    if status not in (407, 502, 503, 504) or not response.meta.get("via") or not response.url.startswith("http:"):
        return None
    if status == 503 and "X-Squid-Error" not in response.headers and "Proxy-Status" not in response.headers:
        return None
    return proxy_error(status)


def _is_outage(failures: dict[str, Cause], recent: list[str], stored: list[str]) -> bool:
    """From the probes, none of which was answered."""
    of_recent = [failures[origin] for origin in recent if origin in failures]
    of_stored = [failures[origin] for origin in stored if origin in failures]
    if len(of_recent) >= _MIN_RECENT or any(cause in _DNS + _NO_NETWORK for cause in of_recent):
        return True
    if all(cause in _NO_NETWORK for cause in failures.values()):
        return bool(of_stored) or len(failures) >= _MIN_UNREACHED
    return sum(cause not in _DEFINITE for cause in of_stored) >= _MIN_STORED


def _is_local(request: Request) -> bool:
    try:
        check_host(host_of(request.url))
    except PrivateAddress:
        return True
    return False
