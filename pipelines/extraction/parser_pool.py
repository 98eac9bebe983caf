"""A pool of parser processes for an event loop. One that dies or hangs is replaced, losing one page at most.

The standard library's pool cannot do that: one death breaks it for all jobs, and it cannot stop a hung one.
"""

import asyncio
import os
import pickle
import subprocess
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from pipelines.extraction.job import LENGTH_BYTES, Job, Result
from pipelines.extraction.parser_pipes import PolledPipes, ThreadedPipes
from pipelines.items import Content, Packed
from storage import processes
from storage.content_encoding import Undecodable, decode
from storage.limits import PARSE_SECONDS
from storage.system import system

_CHECKS = 8  # of a parser within its time limit
_SIZE = min(os.cpu_count() or 1, 6)  # more would outrun the one process that feeds them
_BACKLOG = 200_000  # of `_cost`: a few pages are parsed sooner than another process starts

_ready: deque[subprocess.Popen[bytes]] = deque()


@dataclass(slots=True)
class _Task:
    job: Job
    result: asyncio.Future[Result]
    failures: int = 0


@contextmanager
def started_early(*, large: bool) -> Iterator[None]:
    """Start parsers for the next pool now, so that they get ready while the caller imports Scrapy."""
    started = [_start_process() for _ in range(_SIZE if large else 1)]
    _ready.extend(started)
    try:
        yield
    finally:
        for process in started:
            with suppress(ValueError):  # a pool has taken it
                _ready.remove(process)
                processes.stop(process)


class ParserPool:
    def __init__(self, seconds: float = PARSE_SECONDS) -> None:
        self._size = _SIZE
        self._seconds = seconds
        self._parsers = [_Parser(seconds)]

    def parse(self, job: Job) -> asyncio.Future[Result]:
        parser = min(self._parsers, key=lambda parser: parser.load)
        if parser.load > (0 if _ready else _BACKLOG) and len(self._parsers) < self._size:
            self._parsers.append(parser := _Parser(self._seconds))
        task = _Task(job, asyncio.get_running_loop().create_future())
        parser.send(task)
        return task.result

    def close(self) -> None:
        for parser in self._parsers:
            parser.stop()


class _Parser:
    def __init__(self, seconds: float) -> None:
        self._loop, self._seconds = asyncio.get_running_loop(), seconds
        self._tasks: deque[_Task] = deque()
        self.load = 0
        self._start()

    def send(self, task: _Task) -> None:
        if not self._tasks:
            self._checks = 0
        self._tasks.append(task)
        self.load += _cost(task)
        url, payload, *rest = task.job
        self._pipes.send(pickle.dumps((url, len(payload), *rest)), payload)

    def stop(self) -> None:
        self._watchdog.cancel()
        self._pipes.close()

    def _start(self) -> None:
        self._process = _new_process()
        self._pipes = (PolledPipes if system.CAN_POLL_PIPES else ThreadedPipes)(self._process, self._receive)
        self._incoming = bytearray()
        self._checks = 0
        self._watchdog = self._loop.call_later(self._seconds / _CHECKS, self._check_timeout)

    def _receive(self, data: bytes | memoryview) -> None:
        if not data:
            self._restart("the parser process died on it", failures=1)
            return
        incoming = self._incoming
        incoming += data
        while len(incoming) >= (end := LENGTH_BYTES + int.from_bytes(incoming[:LENGTH_BYTES])):
            pickled, verdict, body = pickle.loads(memoryview(incoming)[LENGTH_BYTES:end])
            self._finish((Packed(pickled, verdict), body))
            del incoming[:end]

    def _finish(self, result: Result) -> None:
        task = self._tasks.popleft()
        self.load -= _cost(task)
        self._checks = 0
        if not task.result.cancelled():
            task.result.set_result(result)

    def _check_timeout(self) -> None:
        """Counts checks instead of reading a clock, which also runs while the crawl is suspended."""
        self._checks += 1
        if self._tasks and self._checks > _CHECKS:
            self._restart(f"parsing took over {self._seconds:g} s", failures=2)
        else:
            self._watchdog = self._loop.call_later(self._seconds / _CHECKS, self._check_timeout)

    def _restart(self, reason: str, failures: int) -> None:
        """Restart the process. After a crash the current page is retried once, since the cause may be external."""
        self.stop()
        if self._tasks:
            self._tasks[0].failures += failures
            if self._tasks[0].failures >= 2:
                self._finish(_unparsed(self._tasks[0].job, reason))
        tasks, self._tasks, self.load = self._tasks, deque(), 0
        self._start()
        for task in tasks:
            self.send(task)


def _new_process() -> subprocess.Popen[bytes]:
    try:
        return _ready.popleft()
    except IndexError:
        return _start_process()


def _start_process() -> subprocess.Popen[bytes]:
    return processes.start("pipelines.extraction.parser_process", buffered=False)


def _cost(task: _Task) -> int:
    return len(task.job.payload) + 10_000


def _unparsed(job: Job, reason: str) -> Result:
    """The body is stored, so that it can be extracted again later."""
    try:
        body = decode(job.payload, job.content_encoding, job.limit)
    except Undecodable:
        body = b""
    return job.result(Content(error=reason, truncated=True), body)
