"""Notices review decisions while no page arrives, as when every site is within its delay."""

import asyncio
import sqlite3
from collections.abc import Callable

from storage.crawl import review

_SECONDS = 0.1


class ReviewWatch:
    def __init__(self, db: sqlite3.Connection, on_change: Callable[[], None]) -> None:
        self._db, self._on_change = db, on_change
        self._revision = review.revision(db)
        self._check()

    def cancel(self) -> None:
        self._timer.cancel()

    def _check(self) -> None:
        self._timer: asyncio.TimerHandle = asyncio.get_running_loop().call_later(_SECONDS, self._check)
        before, self._revision = self._revision, review.revision(self._db)
        if self._revision != before:
            self._on_change()
