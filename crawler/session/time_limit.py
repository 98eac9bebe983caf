"""`--max-time`: ending a run as resumable as it would be after Ctrl-C."""

import asyncio

from crawler.session.dispatcher import Dispatcher
from crawler.session.protocol import Engine

_GRACE_SECONDS = 5  # for the requests in flight; slower ones stay in the frontier


class TimeLimit:
    def __init__(self, seconds: float | None, dispatcher: Dispatcher, engine: Engine) -> None:
        self._dispatcher, self._engine = dispatcher, engine
        self.stop_reason: str | None = None
        self._timer = asyncio.get_running_loop().call_later(seconds, self._expire) if seconds else None

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _expire(self) -> None:
        self.stop_reason = self._dispatcher.stop_reason = "the time is up (--max-time); repeat the command to continue"
        self._timer = asyncio.get_running_loop().call_later(_GRACE_SECONDS, self._engine.abort)
        self._engine.wake()
