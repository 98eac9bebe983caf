"""The HTTP client for one service: sequential requests, rate limits, retries and back-off."""

import asyncio
import json
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from time import time
from typing import Any, NamedTuple

from scrapy import Request
from scrapy.http import Response

from crawler.downloader.backoff import backoff_seconds
from crawler.downloader.errors import Cause, FetchError
from crawler.downloader.headers import location, retry_seconds, text_header
from crawler.downloader.http import OVER_LIMIT
from storage import limits
from storage.content_encoding import Undecodable, decode
from storage.web.urls import origin_of

_MAX_TRIES = 3
_MESSAGE_KEYS = ("info", "message", "error_message", "status_message", "error", "detail")


class SourceError(Exception):
    """A request to a source failed. With `final`, the source gets no more requests in this run."""

    def __init__(self, reason: str, *, final: bool = False) -> None:
        super().__init__(reason)
        self.final = final


class Throttled(SourceError):
    """A transient failure. The request is retried after `wait` seconds, or after a back-off if that is None."""

    def __init__(self, reason: str, wait: float | None = None) -> None:
        super().__init__(reason, final=True)
        self.wait = wait


class TimedOut(SourceError):
    """Never retried, since each further timeout would cost minutes, and money."""


class Rate(NamedTuple):
    requests: int
    seconds: float


@dataclass(frozen=True)
class Reply:
    response: Response
    data: Any  # the JSON; the text itself if it is not JSON
    seconds: float  # response time

    @property
    def status(self) -> int:
        return self.response.status

    def retry_after(self, header: str = "Retry-After") -> float | None:
        return retry_seconds(text_header(self.response, header), time())

    @property
    def error_message(self) -> str:
        """The HTTP status, unless it is 200, and the service's own error message."""
        message = self.data
        while isinstance(message, dict):
            message = next((message[key] for key in _MESSAGE_KEYS if message.get(key)), None)
        text = message.strip() if isinstance(message, str) and not message.lstrip().startswith("<") else ""
        status = "" if self.status == 200 else f"HTTP {self.status}"
        return ": ".join(filter(None, [status, text])) or "it reports an error"


class RateLimitedClient:
    def __init__(self, download: Callable[[Request], Awaitable[Response]], patience: float) -> None:
        """A pause longer than `patience` seconds raises `SourceError` instead of waiting."""
        self._download, self._patience = download, patience
        self._response_times: deque[float] = deque(maxlen=10_000)
        self._paused_until = 0.0

    @property
    def used(self) -> bool:
        return bool(self._response_times)

    def saved_state(self, rates: Sequence[Rate]) -> tuple[float, list[float]]:
        """The end of any pause and the latest response times, for `restore` in the next run."""
        return self._paused_until, list(self._response_times)[-max((rate.requests for rate in rates), default=1) :]

    def restore(self, paused_until: float, response_times: Sequence[float]) -> None:
        self._paused_until = paused_until
        self._response_times.extend(min(at, time()) for at in response_times)

    def pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, time() + seconds)

    async def call(self, request: Request, rates: Sequence[Rate], check: Callable[[Reply], None]) -> Any:
        """The JSON of a successful reply. `check` sees each reply first, and raises for service-specific errors."""
        if (wait := self._paused_until - time()) > self._patience:
            raise SourceError(f"it has asked for a pause, of which {wait:,.0f} s are left", final=True)
        tries = 0
        while True:
            await asyncio.sleep(self._next_send_time(rates) - time())
            try:
                reply = await self._send(request.copy())
                check(reply)
                _check_status(reply)
                return reply.data
            except Throttled as throttled:
                wait = backoff_seconds(tries, throttled.wait)
                tries += 1
                if tries < _MAX_TRIES or throttled.wait:
                    self.pause(wait)
                if wait > self._patience:
                    raise SourceError(f"{throttled}; it asks for a pause of {wait:,.0f} s", final=True) from None
                if tries == _MAX_TRIES:
                    raise

    def _next_send_time(self, rates: Sequence[Rate]) -> float:
        """Measured from responses, so that network jitter cannot make requests arrive faster than the rate."""
        response_times = self._response_times
        return max(
            [self._paused_until, *(response_times[-n] + seconds for n, seconds in rates if len(response_times) >= n)]
        )

    async def _send(self, request: Request) -> Reply:
        started = time()
        try:
            response = await self._download(request)
            if OVER_LIMIT in response.flags:
                raise SourceError(f"its reply is over {limits.BODY_BYTES // limits.MB} MB")
            text = decode(response.body, text_header(response, "Content-Encoding")).decode("utf-8-sig", "replace")
        except FetchError as error:
            if error.transient:
                raise Throttled(str(error)) from None
            if error.cause is Cause.TIMEOUT:
                raise TimedOut(str(error), final=True) from None
            raise SourceError(str(error)) from None
        except Undecodable as error:
            raise SourceError(str(error)) from None
        finally:
            self._response_times.append(time())
        try:
            return Reply(response, json.loads(text), time() - started)
        except (ValueError, RecursionError):
            return Reply(response, text, time() - started)


def _check_status(reply: Reply) -> None:
    status = reply.status
    if status in (429, 502, 503):
        raise Throttled(reply.error_message, reply.retry_after())
    if target := location(reply.response):  # not followed, since that would leak the key
        raise SourceError(f"it redirects to {origin_of(target)}; give its final address", final=True)
    if status != 200:
        raise SourceError(reply.error_message, final=status in (401, 402, 403))
    if not isinstance(reply.data, dict | list):
        raise SourceError("its reply is not valid JSON")
    if isinstance(reply.data, dict) and reply.data.get("error"):
        raise SourceError(reply.error_message)
