"""A synthetic web of any size, generated on request and served by a proxy process on loopback.

Site n is `http://s{n}.test/`. It belongs to one of twelve topics, and links mostly to sites of that topic.
"""

import asyncio
import multiprocessing
import os
import random
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

TOPICS = 12
_URL = re.compile(rb"GET http://s(\d+)\.test/(?:p(\d+))? ")
_NOT_FOUND = b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest single process
    cpu: float  # seconds, with the processes that it waited for


@cache
def vocabulary(topic: int) -> list[str]:
    """A topic's words, repeated by Zipf frequency. Topic -1 is the shared vocabulary."""
    rng = random.Random(topic)
    syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
    words = ["".join(rng.choices(syllables, k=3)) for _ in range(20_000 if topic < 0 else 1000)]
    return [word for rank, word in enumerate(words, 1) for _ in range(max(1, 300 // rank))]


def sentence(rng: random.Random, topic: int) -> str:
    return " ".join(rng.choices(vocabulary(topic), k=5) + rng.choices(vocabulary(-1), k=10)).capitalize() + "."


def page(site: int, number: int, sites: int, pages: int) -> bytes:
    """About 450 words and 25 links."""
    rng, topic = random.Random(site * 1_000_003 + number), site % TOPICS
    internal = [*range(min(pages, 10)), *range(10 * number, min(10 * number + 10, pages))]
    menu = "".join(f'<li><a href="/{f"p{n}" if n else ""}">{rng.choice(vocabulary(-1))}</a>' for n in internal)
    same_topic = [rng.randrange(topic, sites, TOPICS) for _ in range(4)]
    external = "".join(
        f'<p>{sentence(rng, n % TOPICS)} <a href="http://s{n}.test/">{rng.choice(vocabulary(n % TOPICS))}</a>'
        for n in [*same_topic, rng.randrange(sites)]
    )
    text = "".join(f"<p>{' '.join(sentence(rng, topic) for _ in range(5))}" for _ in range(5))
    title = sentence(rng, topic)[:40]
    return f"<title>{title}</title><nav><ul>{menu}</ul></nav><main><h1>{title}</h1>{text}{external}</main>".encode()


class _Proxy(asyncio.Protocol):
    def __init__(self, sites: int, pages: int, latency: float) -> None:
        self.sites, self.pages, self.latency = sites, pages, latency

    def connection_made(self, transport: Any) -> None:
        self.transport = transport

    def data_received(self, data: bytes) -> None:
        reply = _NOT_FOUND
        if url := _URL.match(data):
            body = page(int(url[1]), int(url[2] or 0), self.sites, self.pages)
            reply = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body)
        asyncio.get_running_loop().call_later(self.latency, self.transport.write, reply)


def _serve(port: Connection, *web: Any) -> None:
    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(loop.create_server(lambda: _Proxy(*web), "127.0.0.1", 0, backlog=4096))
    port.send(server.sockets[0].getsockname()[1])
    loop.run_forever()


@contextmanager
def serving(sites: int, pages: int, latency: float = 0) -> Iterator[None]:
    """Serve `sites` sites of `pages` pages each, and point child processes at them."""
    receiver, sender = multiprocessing.Pipe()
    server = multiprocessing.Process(target=_serve, args=(sender, sites, pages, latency), daemon=True)
    server.start()
    address = f"http://127.0.0.1:{receiver.recv()}"
    os.environ.update(http_proxy=address, https_proxy=address, no_proxy="", NO_PROXY="")
    try:
        yield
    finally:
        server.kill()


def write_seeds(folder: Path, count: int) -> str:
    (folder / "seeds.txt").write_text("".join(f"http://s{n}.test/\n" for n in range(count)))
    return "seeds.txt"


def sitescape(folder: Path, *arguments: object) -> Cost:
    start = time.perf_counter()
    command = [sys.executable, "-P", "-m", "sitescape", *map(str, arguments)]
    with (folder / "output.txt").open("w") as output:
        _, status, usage = os.wait4(subprocess.Popen(command, cwd=folder, stdout=output, stderr=output).pid, 0)
    if status:
        raise RuntimeError((folder / "output.txt").read_text()[-1000:])
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime)
