"""Sends a request through the downloader middlewares, so that nothing they do bypasses politeness or the guard.

Pages, robots.txt, rendering's subrequests and network checks all go this way, and so get the user's proxy and headers.
"""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from time import time
from typing import Any

from scrapy import Request, signals
from scrapy.core.downloader import Downloader
from scrapy.exceptions import CloseSpider, IgnoreRequest
from scrapy.http import Response

from crawler.downloader.address_guard import PrivateAddress
from crawler.downloader.backoff import backoff_seconds
from crawler.downloader.errors import Cause, FetchError, MiddlewareError
from crawler.downloader.headers import retry_seconds, text_header
from crawler.downloader.politeness import DomainPoliteness
from storage.web.urls import origin_of, resolve

log = logging.getLogger(__name__)

_ROUNDS = 10  # through the middlewares, for one request
_REPLACEMENTS = 1000
# These describe one URL or one download, so a request for another URL does not inherit them.
_OWN_META = frozenset(
    {"entry", "politeness", "rules", "robots", "trusted", "limit", "partial", "outcome", "sent_at", "started_at"}
    | {"via", "size", "unmeasured", "download_latency", "cached_response", "cache_timestamp", "fresh"}
    | {"seconds", "issuer", "to_proxy", "service", "any_type"}
)
IN_MIDDLEWARE = ContextVar("in_middleware", default=False)  # whether a user's downloader middleware is being run


def users_meta(meta: Mapping[str, Any]) -> dict[str, Any]:
    """Without the keys that the downloader sets or obeys, such as `limit`, which a user may mean otherwise."""
    return {name: value for name, value in meta.items() if name not in _OWN_META}


def requested_pause(response: Response) -> float | None:
    """The seconds for which the site asks to be left alone."""
    if response.status not in (408, 429) and response.status < 500:
        return None
    asked = retry_seconds(text_header(response, "Retry-After"), time())
    return backoff_seconds(0, asked) if asked is not None or response.status == 429 else None


@dataclass
class _Exchange:
    """What the network gave, before any middleware saw it."""

    response: Response | None = None
    error: Exception | None = None

    @property
    def pause(self) -> float | None:
        return requested_pause(self.response) if self.response else None


class MiddlewareChain:
    def __init__(self, downloader: Downloader) -> None:
        self._crawler, self._manager = downloader.crawler, downloader.middleware
        self._handle = downloader.handlers.download_request_async
        self._observed = downloader.settings.getbool("SITESCAPE_OBSERVED")
        self._has_users = any(order is not None for order in downloader.settings["DOWNLOADER_MIDDLEWARES"].values())
        self._replacements: dict[str, tuple[dict[str, Any], dict[bytes, list[bytes]]]] = {}
        self._logged: set[type] = set()

    async def download(self, request: Request) -> Response:
        """A middleware's request for the same URL is sent in its turn, and one for another URL becomes a redirect."""
        try:
            if self._has_users:
                response = await self._follow(request)
            else:
                result = await self._manager.download_async(self._send if self._observed else self._handle, request)
                assert isinstance(result, Response)
                response = result
        except (FetchError, PrivateAddress, MiddlewareError, CloseSpider):
            raise
        except Exception as error:
            raise self._failure(request, error) from None
        response.request = request
        return response

    async def _send(self, request: Request) -> Response:
        notify, spider = self._crawler.signals.send_catch_log, self._crawler.spider
        notify(signals.request_reached_downloader, request=request, spider=spider)
        try:
            response = await self._handle(request)
            notify(signals.response_downloaded, response=response, request=request, spider=spider)
            return response
        finally:
            notify(signals.request_left_downloader, request=request, spider=spider)

    async def _follow(self, request: Request) -> Response:
        if replacement := self._replacements.pop(request.url, None):
            request.meta.update(replacement[0])
            request.headers.update(replacement[1])
        politeness: DomainPoliteness | None = request.meta.get("politeness")
        current, last, outside = request.copy(), _Exchange(), IN_MIDDLEWARE.set(True)
        try:
            for left in reversed(range(_ROUNDS)):
                exchange = _Exchange()
                try:
                    result = await self._manager.download_async(self._sender(exchange), current)
                except Exception as error:
                    if exchange.pause is not None and exchange.response:
                        return exchange.response
                    if not (left and _is_chosen_proxy_down(current, error)):
                        raise
                    current = request.copy()  # nothing reached the site, and a middleware may choose another proxy
                    continue
                if exchange.pause is not None and exchange.response:  # the back-off is ours
                    return exchange.response
                if isinstance(result, Response):
                    return result
                if (target := resolve(request.url, result.url)) != resolve(request.url, request.url):
                    return self._redirect(request, result, target)
                if exchange.response or exchange.error:
                    last = exchange
                    if not left or (politeness and not await _take_turn(politeness)):
                        break
                inherited = {name: value for name, value in request.meta.items() if name not in result.meta}
                current = result.replace(url=request.url, meta=inherited | result.meta)
        finally:
            IN_MIDDLEWARE.reset(outside)
            request.meta.update(current.meta)
            request.headers = current.headers
        if last.response:
            return last.response
        raise last.error or MiddlewareError(f"a downloader middleware replaced its request {_ROUNDS} times")

    def _sender(self, exchange: _Exchange) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        async def send(request: Request) -> Response:
            try:
                exchange.response = await self._send(request)
            except FetchError as error:
                exchange.error = error
                raise
            return exchange.response

        return send

    def _redirect(self, request: Request, replacement: Request, target: str | None) -> Response:
        """The target then meets its own robots.txt, delay and guard, and gets the replacement's meta."""
        if not target:
            raise MiddlewareError("a downloader middleware replaced its address by one that is not http or https")
        meta = {
            name: value
            for name, value in users_meta(replacement.meta).items()
            if not str(name).startswith(("_", "sitescape_"))
        }
        same_origin = origin_of(target) == origin_of(request.url)
        headers = {
            name: values
            for name, values in replacement.headers.items()
            if name == b"Proxy-Authorization" or (same_origin and not name.startswith(b"If-"))
        }
        if len(self._replacements) >= _REPLACEMENTS:
            del self._replacements[next(iter(self._replacements))]
        self._replacements[target] = meta, headers
        return Response(request.url, 307, {"Location": target})

    def _failure(self, request: Request, error: Exception) -> MiddlewareError:
        """The store gets no message of a user's exception, which may hold a secret."""
        if isinstance(error, IgnoreRequest):
            return MiddlewareError("a downloader middleware ignored it")
        if type(error) not in self._logged:
            self._logged.add(type(error))
            log.error("A downloader middleware failed on %s", request.url, exc_info=error)
        return MiddlewareError(f"a downloader middleware failed: {type(error).__name__}")


def _is_chosen_proxy_down(request: Request, error: Exception) -> bool:
    return isinstance(error, FetchError) and error.cause is Cause.PROXY and bool(request.meta.get("proxy"))


async def _take_turn(politeness: DomainPoliteness) -> bool:
    """Wait out the domain's delay before a request is repeated. False if the domain is paused for longer."""
    politeness.responded_at = time()
    while (wait := politeness.send_at - time()) > 0:
        if wait > max(politeness.delay, politeness.crawl_delay) + 1:
            return False
        await asyncio.sleep(wait)
    politeness.sent_at = time()
    return True
