"""aiohttp's connection pool, with our response parser and within the limit on open files."""

import asyncio
from functools import partial
from typing import Any, cast

import aiohttp
from aiohttp.client_proto import ResponseHandler
from aiohttp.client_reqrep import ConnectionKey
from aiohttp.connector import Connection
from aiohttp.http import RawResponseMessage
from multidict import CIMultiDict, CIMultiDictProxy

from crawler.downloader.response_parser import BadResponse, Head, ResponseParser
from storage.system import system

_WANTED_FILES = 10_000
_OTHER_FILES = 80  # the store, the parsers' pipes, the event loop, imports and network checks
_MAX_IDLE = 2_000
_LINGER_SECONDS = 1.0  # of silence after a body that looks complete


class Body(aiohttp.StreamReader):
    """A body that always ends normally, so that what arrived can be read. Its attributes say how it ended."""

    framed = False  # by its length or its last chunk
    failure: Exception | None = None


class PeerCertificates(Exception):
    """The answer to a request with `ssl=False`: the server's certificates in PEM, its own first."""

    def __init__(self, chain: list[str]) -> None:
        self.chain = chain


class ClientRequest(aiohttp.ClientRequest):
    @property
    def connection_key(self) -> Any:
        """Plain http through a proxy can share one connection among all hosts."""
        key = super().connection_key
        return key._replace(host="", port=None) if key.proxy and not key.is_ssl else key

    async def send(self, conn: Connection) -> aiohttp.ClientResponse:
        if self.ssl is False:  # nothing is ever sent to a server that is not verified
            tls = conn.transport.get_extra_info("ssl_object") if conn.transport else None
            chain = tls._sslobj.get_unverified_chain() if tls else None  # public from Python 3.13
            raise PeerCertificates([certificate.public_bytes() for certificate in chain or ()])
        return await super().send(conn)


class Connector(aiohttp.TCPConnector):
    def __init__(self, **options: Any) -> None:
        super().__init__(limit=0, **options)
        self._factory = partial(cast(type[ResponseHandler], _Protocol), loop=self._loop)
        self._max_idle = min(_MAX_IDLE, max_concurrency() // 2)  # there are two pools

    def _release(self, key: ConnectionKey, protocol: ResponseHandler, *, should_close: bool = False) -> None:
        super()._release(key, protocol, should_close=should_close)
        if sum(map(len, self._conns.values())) > self._max_idle:
            for idle, _ in self._conns.pop(next(iter(self._conns))):
                idle.abort()

    def _update_proxy_auth_header_and_build_proxy_req(self, req: aiohttp.ClientRequest) -> aiohttp.ClientRequest:
        request = super()._update_proxy_auth_header_and_build_proxy_req(req)
        request._ssl = True  # an https proxy is verified, whatever is asked for the site
        return request


class _Protocol(ResponseHandler):
    _response: ResponseParser | None = None
    _body: Body | None = None
    _linger: asyncio.TimerHandle | None = None
    _reused = False

    def set_response_params(self, **options: Any) -> None:
        self._response = ResponseParser(has_body=not options.get("skip_payload"), reused=self._reused)
        self._body = None
        self._read_timeout = options.get("read_timeout")
        self._read_bufsize = options.get("read_bufsize", self._read_bufsize)

    def data_received(self, data: bytes) -> None:
        response = self._response
        if not data:
            return
        if not response:  # nothing was asked
            self.abort()
            return
        try:
            part = response.feed(data)
        except BadResponse:
            # After a disconnection, aiohttp repeats the request on another connection.
            self.set_exception(aiohttp.ServerDisconnectedError() if response.reused else aiohttp.ClientPayloadError())
            self._response = None
            return
        self._reschedule_timeout()
        if not response.head:
            return
        body = self._body or self._begin(response.head)
        if part:
            body.feed_data(part)
        if response.done:
            body.framed = True
            self._end(keep_alive=response.keep_alive)
        elif response.garbled:
            self._end(aiohttp.ClientPayloadError())
        else:
            self._restart_linger()

    def pause_reading(self) -> None:
        self._reading_paused = True
        self._pause_transport_reading()
        self._drop_timeout()

    def resume_reading(self, resume_parser: bool = True) -> None:
        if self._reading_paused:
            self._reading_paused = False
            self._resume_transport_reading()
            if self._response:
                self._reschedule_timeout()
                self._restart_linger()

    def connection_lost(self, exc: BaseException | None) -> None:
        if self._body and self._response:
            self._end(None if not exc and self._response.ends_at_close else aiohttp.ServerDisconnectedError())
        super().connection_lost(exc)

    def close(self) -> None:
        """Without waiting for the peer's end of TLS, which would hold a file for up to 30 s."""
        self.abort()

    def _begin(self, head: Head) -> Body:
        self._body = self._payload = body = Body(self, self._read_bufsize, loop=self._loop)
        headers, version = CIMultiDictProxy(CIMultiDict[str]()), aiohttp.HttpVersion11  # only `raw_headers` is read
        message = RawResponseMessage(version, head.status, "", headers, tuple(head.fields), False, None, False, False)
        self.feed_data((message, body), 0)
        return body

    def _end(self, failure: Exception | None = None, *, keep_alive: bool = False) -> None:
        body, self._body, self._response = self._body, None, None
        self._should_close |= not keep_alive
        self._reused = True
        self._drop_timeout()
        self._restart_linger()
        if body:
            body.failure = failure
            body.feed_eof()

    def _restart_linger(self) -> None:
        if self._linger:
            self._linger.cancel()
            self._linger = None
        if self._response and not self._reading_paused and self._response.may_be_done:
            self._linger = self._loop.call_later(_LINGER_SECONDS, self._end)

    def _on_read_timeout(self) -> None:
        if self._body:
            self._end(TimeoutError())
        else:
            super()._on_read_timeout()


def max_concurrency() -> int:
    """The requests that fit into the limit on open files, which this first raises as far as is allowed.

    Each takes up to two sockets while it connects, and one more stays open for the site's next request.
    """
    return max(1, (system.allow_open_files(_WANTED_FILES) - _OTHER_FILES) // 3)
