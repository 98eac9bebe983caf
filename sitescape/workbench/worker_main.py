"""A worker process: runs the jobs that arrive on standard input, and is interrupted when that closes.

A closed pipe, unlike a signal, works on every system, and also ends the worker of a killed server.
"""

import _thread
import logging
import os
import pickle
import signal
import sqlite3
import threading
import time
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any

from sitescape import SitescapeError
from sitescape.api import live

_STOP_SECONDS = 20  # then it ends without cleaning up, which is safe because the store's writes are transactions


class _Channel(logging.Handler):
    """Sends (kind, value) to the server, from any thread. Logged warnings go the same way."""

    def __init__(self, pipe: IO[bytes]) -> None:
        super().__init__(logging.WARNING)
        self._pipe, self._sending = pipe, threading.Lock()

    def send(self, kind: str, value: object) -> None:
        with self._sending, suppress(OSError):  # the server may be gone
            self._pipe.write(pickle.dumps((kind, value)))
            self._pipe.flush()

    def notify(self, **fields: object) -> None:
        self.send("progress", fields)

    def emit(self, record: logging.LogRecord) -> None:
        self.send("warning", live.safe_message(record.getMessage()))


def main() -> None:
    # The pipes move to other descriptors, out of reach of libraries and of child processes.
    incoming, channel = os.fdopen(os.dup(0), "rb"), _Channel(os.fdopen(os.dup(1), "wb"))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    logging.basicConfig(handlers=[channel], level=logging.WARNING)
    signal.signal(signal.SIGINT, _interrupt_once)
    requests = SimpleQueue[Any]()
    with suppress(KeyboardInterrupt):
        threading.Thread(target=_receive, args=(incoming, requests), daemon=True).start()
        while request := requests.get():
            job, db, arguments = request
            try:
                channel.send("result", job(db, channel.notify, **arguments))
            except SitescapeError as error:
                channel.send("error", error)
            except (OSError, sqlite3.DatabaseError) as error:
                channel.send("error", SitescapeError(str(error)))


def _interrupt_once(*_: object) -> None:
    """Ctrl-C reaches both the worker and the server, which then closes the pipe."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    raise KeyboardInterrupt


def _receive(incoming: IO[bytes], requests: SimpleQueue[Any]) -> None:
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            requests.put(pickle.load(incoming))
    _thread.interrupt_main()
    requests.put(None)
    time.sleep(_STOP_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    main()
