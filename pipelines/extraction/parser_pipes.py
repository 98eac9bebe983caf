"""A child process's pipes, read and written without blocking the event loop."""

import asyncio
import os
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from queue import SimpleQueue
from subprocess import Popen

from storage import processes

Receiver = Callable[[bytes | memoryview], None]  # is given no bytes when the child's output has ended


class PolledPipes:
    """Watched by the event loop itself, which costs least."""

    def __init__(self, process: Popen[bytes], receive: Receiver) -> None:
        assert process.stdin and process.stdout
        self._process, self._receive, self._loop = process, receive, asyncio.get_running_loop()
        self._input, self._output = process.stdin.fileno(), process.stdout.fileno()
        for descriptor in (self._input, self._output):
            os.set_blocking(descriptor, False)  # type: ignore[attr-defined, unused-ignore]
        self._buffer = memoryview(bytearray(processes.PIPE_BYTES))
        self._outgoing: deque[memoryview] = deque()
        self._blocked = False
        self._loop.add_reader(self._output, self._read)

    def send(self, *parts: bytes) -> None:
        self._outgoing += map(memoryview, parts)
        if not self._blocked:
            self._write()

    def close(self) -> None:
        """Kills the process. Nothing more is received."""
        self._loop.remove_reader(self._output)
        self._loop.remove_writer(self._input)
        processes.stop(self._process)

    def _write(self) -> None:
        with suppress(BlockingIOError, BrokenPipeError):  # `_read` detects a dead process
            written = os.writev(self._input, list(islice(self._outgoing, 128)))  # type: ignore[attr-defined, unused-ignore]
            while self._outgoing and written >= len(self._outgoing[0]):
                written -= len(self._outgoing.popleft())
            if written:
                self._outgoing[0] = self._outgoing[0][written:]
        if self._outgoing and not self._blocked:
            self._loop.add_writer(self._input, self._write)
        elif self._blocked and not self._outgoing:
            self._loop.remove_writer(self._input)
        self._blocked = bool(self._outgoing)

    def _read(self) -> None:
        self._receive(self._buffer[: os.readv(self._output, [self._buffer])])  # type: ignore[attr-defined, unused-ignore]


class ThreadedPipes:
    """With a thread for each direction, where the event loop cannot watch a pipe."""

    def __init__(self, process: Popen[bytes], receive: Receiver) -> None:
        self._process, self._receive, self._loop = process, receive, asyncio.get_running_loop()
        self._outgoing = SimpleQueue[bytes | None]()
        self._closed = False
        self._threads = [threading.Thread(target=work, daemon=True) for work in (self._write, self._read)]
        for thread in self._threads:
            thread.start()

    def send(self, *parts: bytes) -> None:
        self._outgoing.put(b"".join(parts))

    def close(self) -> None:
        """Kills the process. Nothing more is received."""
        self._closed = True
        self._outgoing.put(None)
        self._process.kill()
        for thread in self._threads:  # before their pipes are closed
            thread.join()
        processes.stop(self._process)

    def _write(self) -> None:
        assert self._process.stdin
        # Closing its input ends a child that the kill missed: a Windows venv's python.exe only launches it.
        with suppress(OSError), self._process.stdin:  # `_read` detects a dead process
            while (message := self._outgoing.get()) is not None:
                left = memoryview(message)
                while left:
                    left = left[self._process.stdin.write(left) :]

    def _read(self) -> None:
        assert self._process.stdout
        with suppress(RuntimeError):  # the event loop is closed
            while data := self._process.stdout.read(1 << 16):
                self._loop.call_soon_threadsafe(self._deliver, data)
            self._loop.call_soon_threadsafe(self._deliver, b"")

    def _deliver(self, data: bytes) -> None:
        if not self._closed:
            self._receive(data)
