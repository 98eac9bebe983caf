"""Hands an idle parser process on from one crawl in the tests' own process to the next.

Starting it is most of the time of a small crawl. Commands, which run in other processes, start their own.
"""

import os
from collections import deque
from contextlib import contextmanager

import pytest

from pipelines.extraction import parser_pool
from pipelines.extraction.parser_pipes import PolledPipes
from storage import processes


@contextmanager
def reusing_parsers():
    spare = deque()
    start_process, close_pool = parser_pool._start_process, parser_pool.ParserPool.close

    def start():
        try:
            return spare.pop()
        except IndexError:
            return start_process()

    def close(pool):
        if pool._parsers and not spare and _is_reusable(pool._parsers[0]):
            parser = pool._parsers.pop(0)
            parser._watchdog.cancel()
            parser._loop.remove_reader(parser._process.stdout.fileno())
            for pipe in (parser._process.stdin, parser._process.stdout):
                os.set_blocking(pipe.fileno(), True)  # as a new process's are
            spare.append(parser._process)
        close_pool(pool)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parser_pool, "_start_process", start)
        patch.setattr(parser_pool.ParserPool, "close", close)
        yield
    for process in spare:
        processes.stop(process)


def _is_reusable(parser):
    return isinstance(parser._pipes, PolledPipes) and not parser._tasks and parser._process.poll() is None
