"""Scrapy's download handler for http and https, on aiohttp, with the guard, the limits and the proxy settings.

Request meta:
- `trusted` disables the address guard, for a host that the user named.
- `limit` is the maximum body size. A body over it is truncated, and gets the response flag `OVER_LIMIT`.
- `seconds` replaces both time limits, the total and that on silence.
- `partial` accepts a body that was cut off, with the flag `TRUNCATED`. Otherwise that is a `FetchError`.
- `any_type` also reads the bodies of images, audio, video, fonts and archives.
- `fresh` takes a new connection and a new DNS answer.
- `proxy` is as in Scrapy, and `download_timeout` stands in for `seconds`.

The handler adds `via` (the proxy), `started_at`, `download_latency`, `size`, and `unmeasured`: seconds that passed for
reasons of our own.
"""

import asyncio
import ssl
from contextlib import suppress
from functools import cached_property, partial
from time import time
from typing import TYPE_CHECKING, Any, ClassVar, Self

import aiohttp
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response
from yarl import URL

from crawler.downloader.address_guard import PrivateAddress, Resolver, check_host
from crawler.downloader.body_budget import LARGE_BYTES, BodyBudget
from crawler.downloader.connections import Body, ClientRequest, Connector, PeerCertificates
from crawler.downloader.errors import Cause, FetchError, translate_error
from crawler.downloader.headers import header_pairs, location, text_header
from crawler.downloader.proxies import chosen_proxy, environment_proxies, same_route
from crawler.downloader.suspension import SuspensionDetector
from crawler.downloader.user_agent import user_agent
from storage import content_encoding, limits
from storage.web.urls import host_of, origin_of

if TYPE_CHECKING:
    from crawler.downloader.certificates import ChainCompleter

__all__ = ["OVER_LIMIT", "TRUNCATED", "FetchError", "HttpHandler", "user_agent"]

OVER_LIMIT = "over limit"
TRUNCATED = "truncated"

_CONNECT_SECONDS = 10
_LONG_PAUSE_SECONDS = 5  # a server may give up on a client that reads nothing for longer
_UNKNOWN_ISSUER = (20, 21)  # OpenSSL's verification errors
_ISSUER_REDIRECTS = 3
_SKIPPED_TYPES = (b"image/", b"audio/", b"video/", b"font/", b"application/zip")


class HttpHandler(BaseDownloadHandler):
    lazy = True
    _open: ClassVar[dict[tuple[type, Crawler], Any]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        """Scrapy asks once for each scheme. Both get one handler, so that they share its bounds."""
        handler: Self = cls._open.get((cls, crawler)) or cls._open.setdefault((cls, crawler), cls(crawler))
        return handler

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._proxy_for = environment_proxies()
        self._sessions: dict[tuple[bool, bool], aiohttp.ClientSession] = {}
        self._resolvers: list[Resolver] = []
        self._completed: set[str] = set()  # origins whose certificate chains needed completing
        self._suspension = SuspensionDetector()
        self._budget = BodyBudget(self._bytes_in_pipelines)

    async def download_request(self, request: Request) -> Response:
        if not request.meta.get("trusted"):
            check_host(host_of(request.url))
        started = request.meta["started_at"] = time()
        try:
            return await self._download(request, started)
        except (aiohttp.ClientError, OSError, ValueError) as error:
            if self._held_up(request, started) and not isinstance(error, ValueError):
                raise FetchError("the crawl was held up during the request", Cause.LOCAL) from None
            raise translate_error(error) from None
        finally:
            if self._suspension.since(started):
                request.meta["unmeasured"] = time() - started

    async def close(self) -> None:
        self._open.pop((type(self), self.crawler), None)
        self._suspension.close()
        for session, resolver in zip(self._sessions.values(), self._resolvers, strict=True):
            await session.close()
            await resolver.close()

    def _held_up(self, request: Request, started: float) -> bool:
        return self._suspension.since(started) or request.meta.get("unmeasured", 0) > _LONG_PAUSE_SECONDS

    async def _download(self, request: Request, started: float) -> Response:
        origin = origin_of(request.url)
        if origin not in self._completed:
            try:
                return await self._exchange(request, started, tls=True)
            except aiohttp.ClientConnectorCertificateError as error:
                unknown_issuer = getattr(error.certificate_error, "verify_code", 0) in _UNKNOWN_ISSUER
                if not unknown_issuer or request.meta.get("issuer") or not await self._complete_chain(request):
                    raise
            self._completed.add(origin)
        return await self._exchange(request, started, tls=self._chains.context)

    async def _exchange(self, request: Request, started: float, *, tls: ssl.SSLContext | bool) -> Response:
        url, meta = request.url, request.meta
        proxy = meta["via"] = chosen_proxy(request) if "proxy" in meta else self._proxy_for(origin_of(url))
        session = self._session(guard_dns=not meta.get("trusted") and not proxy, fresh="fresh" in meta)
        seconds = meta.get("seconds") or meta.get("download_timeout")
        async with (
            asyncio.timeout(seconds or limits.FETCH_SECONDS) as deadline,
            session.request(
                request.method,
                URL(url, encoded=True),
                headers=[pair for pair in header_pairs(request) if pair[0] != "Proxy-Authorization"],
                data=request.body or None,
                proxy=proxy,
                ssl=tls,
                allow_redirects=False,
                timeout=aiohttp.ClientTimeout(sock_connect=_CONNECT_SECONDS) if seconds else session.timeout,
            ) as reply,
        ):
            meta["download_latency"] = time() - started
            headers, stream = Headers(reply.raw_headers), reply.content
            assert isinstance(stream, Body)
            if (headers.get("Content-Type") or b"").lower().startswith(_SKIPPED_TYPES) and "any_type" not in meta:
                return Response(url, reply.status, headers, request=request)
            limit = meta.get("limit", limits.BODY_BYTES)
            body = await self._read(stream, limit, meta, deadline)
        response = Response(url, reply.status, headers, body[:limit], request=request)
        if len(body) > limit:
            response.flags.append(OVER_LIMIT)
        elif not stream.framed:
            self._check_end(response, stream.failure, held_up=self._held_up(request, started))
        return response

    async def _read(self, stream: Body, limit: int, meta: dict[str, Any], deadline: asyncio.Timeout) -> bytes:
        chunks, size = [], 0
        try:
            while size <= limit and (chunk := await stream.readany()):
                chunks.append(chunk)
                size += len(chunk)
                if size > LARGE_BYTES and "entry" in meta and self._budget.must_wait(stream, size):
                    meta["unmeasured"] = meta.get("unmeasured", 0) + await self._pause(stream, deadline)
        finally:
            self._budget.release(stream)
        meta["size"] = size
        return b"".join(chunks)

    async def _pause(self, stream: Body, deadline: asyncio.Timeout) -> float:
        """Wait for memory, with the request's clock stopped. Returns the seconds waited."""
        loop = asyncio.get_running_loop()
        since, due = loop.time(), deadline.when() or 0
        deadline.reschedule(None)
        await self._budget.wait(stream)
        waited = loop.time() - since
        deadline.reschedule(due + waited)
        return waited

    def _bytes_in_pipelines(self) -> int:
        slot = self.crawler.engine.scraper.slot
        return sum(request.meta.get("size", 0) for request in slot.active) if slot else 0

    def _check_end(self, response: Response, failure: Exception | None, *, held_up: bool) -> None:
        """For a body that neither its length nor a last chunk ended."""
        if not (failure or held_up) or location(response):
            return
        if content_encoding.is_complete(response.body, text_header(response, "Content-Encoding")):
            return
        if held_up or isinstance(failure, TimeoutError) or not (response.body and response.meta.get("partial")):
            raise failure or aiohttp.ServerDisconnectedError()
        response.flags.append(TRUNCATED)

    @cached_property
    def _chains(self) -> "ChainCompleter":
        from crawler.downloader.certificates import ChainCompleter

        return ChainCompleter()

    async def _complete_chain(self, request: Request) -> bool:
        try:
            await self._exchange(request, time(), tls=False)
        except PeerCertificates as sent:
            trusted_host = host_of(request.url) if request.meta.get("trusted") else None
            return await self._chains.complete(sent.chain, trusted_host, partial(self._download_issuer, request))
        return False

    async def _download_issuer(self, cause: Request, url: str, trusted_host: str | None) -> bytes:
        """An unverified certificate chose the address, so it may not lead to another seed's private host."""
        with suppress(FetchError, PrivateAddress, content_encoding.Undecodable):
            for _ in range(_ISSUER_REDIRECTS + 1):
                meta = {"issuer": True, "trusted": host_of(url) == trusted_host, "limit": limits.CERTIFICATE_BYTES}
                response = await self.download_request(
                    Request(url, meta=meta | same_route(cause) | {"verbatim_url": True})
                )
                if response.status == 200:
                    coding = text_header(response, "Content-Encoding")
                    return content_encoding.decode(response.body, coding, limits.CERTIFICATE_BYTES)
                if not (url := location(response) or ""):
                    break
        return b""

    def _session(self, *, guard_dns: bool, fresh: bool) -> aiohttp.ClientSession:
        """Guarded and trusted requests share no connections and no DNS cache."""
        if (guard_dns, fresh) not in self._sessions:
            resolver = Resolver(2 * self.crawler.settings.getint("CONCURRENT_REQUESTS"), guarded=guard_dns)
            self._resolvers.append(resolver)
            reuse = {"force_close": True, "use_dns_cache": False} if fresh else {"keepalive_timeout": 4}
            self._sessions[guard_dns, fresh] = aiohttp.ClientSession(
                connector=Connector(resolver=resolver, **reuse),
                headers={
                    "User-Agent": user_agent(),
                    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
                    "Accept-Encoding": content_encoding.ACCEPTED,
                },
                cookie_jar=aiohttp.DummyCookieJar(),
                request_class=ClientRequest,
                timeout=aiohttp.ClientTimeout(sock_connect=_CONNECT_SECONDS, sock_read=limits.SILENCE_SECONDS),
                read_bufsize=LARGE_BYTES // 2,
            )
        return self._sessions[guard_dns, fresh]
