"""The writer of a large crawl, in a process of its own: reads calls from its parent, and answers each in turn."""

import logging
import os
import pickle
import sqlite3
import traceback
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, BinaryIO

from crawler.options import CrawlOptions
from crawler.recording.writer import CrawlWriter
from crawler.seeds import Seed
from crawler.strategies.registry import preload
from storage import processes, store
from storage.errors import SitescapeError

Send = Callable[[str, object], None]  # "result", "error" or "log", and its value


def serve(strategy: str) -> None:
    preload(strategy)
    calls, replies = processes.connect_to_parent()
    send = partial(_send, replies)
    logging.basicConfig(level=logging.INFO, handlers=[_ToParent(send)])
    logging.captureWarnings(True)
    writer = None
    while True:
        try:
            method, arguments = pickle.load(calls)
        except (EOFError, pickle.UnpicklingError):
            os._exit(0)  # nothing is uncommitted, and freeing the caches would take time
        try:
            writer = writer or _open(*arguments)
            send("result", writer.opening() if method == "open" else getattr(writer, method)(*arguments))
        except Exception as error:
            send("error", _portable(error))


def _open(path: str, run_id: int, options: CrawlOptions, seeds: Sequence[Seed]) -> CrawlWriter:
    """The parent holds the store's lock."""
    return CrawlWriter(store.connect_writer(path), run_id, options, seeds)


def _send(replies: BinaryIO, kind: str, value: object) -> None:
    replies.write(pickle.dumps((kind, value), pickle.HIGHEST_PROTOCOL))
    replies.flush()


def _portable(error: Exception) -> Exception:
    """The parent may be unable to load any other kind of error."""
    if isinstance(error, SitescapeError | sqlite3.Error | OSError):
        return error
    return RuntimeError(f"the writer failed:\n{''.join(traceback.format_exception(error))}")


class _ToParent(logging.Handler):
    def __init__(self, send: Send) -> None:
        super().__init__()
        self._send = send

    def emit(self, record: Any) -> None:
        self._send("log", (record.name, record.levelno, record.getMessage()))
