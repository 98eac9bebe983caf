"""Trouble with our own proxy, network or process is never held against a site."""

import asyncio
import os
import pickle
import signal
import socket
import sqlite3
import subprocess
import threading
import time
from contextlib import closing

import pytest

from pipelines.extraction.job import Job
from pipelines.extraction.parser_pool import ParserPool
from storage import limits
from storage.errors import SitescapeError
from tests.conftest import COMMAND
from tests.flaky_proxy import FlakyProxy
from tests.web import Reply, page, star

SITES = [f"s{n}.test" for n in range(6)]
SEEDS = [f"http://{site}/" for site in SITES]


@pytest.fixture
def proxy(web, monkeypatch):
    for site in SITES:
        web.pages |= star(site, 3)
    with FlakyProxy(web.server.server_port) as proxy:
        monkeypatch.setenv("http_proxy", proxy.address)
        yield proxy


def when_asked(web, url, action):
    """Run the action at the next request for the URL."""
    reply = web.pages[url]

    def answer(request):
        web.pages[url] = reply
        action()
        return reply

    web.pages[url] = answer


def outcomes(project):
    return set(project.column("select outcome from fetches where url not like '%.xml'"))


@pytest.mark.parametrize("trouble", ["refuse", "hang", "hang up", 502])
def test_the_crawl_waits_for_the_proxy(project, web, proxy, crawl, stored, monkeypatch, trouble):
    monkeypatch.setattr(limits, "SILENCE_SECONDS", 1)
    when_asked(web, "http://s3.test/p0", lambda: proxy.fail(trouble, seconds=2))
    crawl(*SEEDS)
    assert stored() == sorted(web.pages)
    assert outcomes(project) == {"fine"}


def test_a_long_outage_interrupts_a_refresh_and_the_same_command_continues_it(project, web, proxy, crawl, monkeypatch):
    def set_prices(price):
        web.pages |= {url: page(url, f"<p>The plan for {url} costs {price} €</p>") for url in leaves}

    monkeypatch.setattr(limits, "OUTAGE_SECONDS", 1)
    leaves = [url for url in web.pages if url not in SEEDS]
    set_prices(10)
    crawl(*SEEDS)
    set_prices(20)
    when_asked(web, "http://s3.test/p1", lambda: proxy.fail("refuse"))
    with pytest.raises(SitescapeError, match=r"the proxy cannot be reached.*same command"):
        crawl(refresh=True, concurrency=2)
    assert project.column("select status from runs order by 1") == ["done", "interrupted"]
    assert outcomes(project) == {"fine", "waiting"}
    proxy.restore()
    crawl(refresh=True)
    assert set(project.column("select url from changes where kind = 'changed'")) == set(leaves)


def test_a_407_stops_the_crawl_and_marks_no_seed(project, web, proxy):
    proxy.fail(407)
    assert "the proxy asks for a login (HTTP 407)" in project.crawl(SEEDS, status=1).stderr
    assert set(project.column("select outcome from seeds")) == {"not fetched"}


def test_seeds_that_a_407_blocked_recover(project, web, crawl):
    web.pages = star("a.test", 1) | {"http://b.test/": Reply(status=407)}
    assert [outcome for _, outcome, *_ in crawl("http://a.test/", "http://b.test/").seeds] == ["fine", "dead"]
    with closing(sqlite3.connect(project.db)) as db, db:  # as 0.1.0 recorded it
        db.execute("update frontier set state = 'blocked', again = 0 where reason = 'HTTP 407'")
    web.pages |= star("b.test", 1)
    assert crawl().seeds[1] == ("http://b.test/", "fine", None, 2)


@pytest.fixture
def dns(web, monkeypatch):
    """No proxy. Names that begin with `s` resolve to the test's web, unless `dns.error` is set."""
    lookup = socket.getaddrinfo

    def dns(host, *rest):
        if dns.error or not host.startswith("s"):
            raise socket.gaierror(dns.error or socket.EAI_NONAME, "")
        return lookup("127.0.0.1", *rest)

    def fail(error):
        dns.error = error
        threading.Timer(2, setattr, (dns, "error", None)).start()

    dns.error, dns.fail = None, fail
    dns.seeds = [f"http://{site}:{web.server.server_port}/" for site in SITES]
    web.pages = {url: page(url, url) for url in dns.seeds}
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(socket, "getaddrinfo", dns)
    return dns


@pytest.mark.parametrize("error", [socket.EAI_AGAIN, socket.EAI_NONAME])
def test_the_crawl_waits_for_dns_and_still_finds_the_dead(web, dns, crawl, error):
    when_asked(web, dns.seeds[2], lambda: dns.fail(error))
    found = crawl(*dns.seeds, "http://gone.test/", concurrency=1, depth=0).seeds
    assert [outcome for _, outcome, *_ in found] == ["fine"] * len(SITES) + ["dead"]


def test_a_crawl_and_a_refresh_that_begin_without_dns_wait(project, dns, crawl):
    for refresh in (False, True):
        dns.fail(socket.EAI_AGAIN)
        crawl(*dns.seeds, refresh=refresh, depth=0)
        assert outcomes(project) == {"fine"}


@pytest.mark.parametrize("alive", [0, 2])
def test_many_dead_domains_are_no_outage(dns, crawl, caplog, alive):
    found = crawl(*dns.seeds[:alive], *(f"http://gone{n}.test/" for n in range(100)), depth=0).seeds
    assert [outcome for _, outcome, *_ in found] == ["fine"] * alive + ["dead"] * 100
    assert "waiting" not in caplog.text


def test_a_suspension_is_no_timeout(project, web):
    code = "from storage import limits; limits.FETCH_SECONDS = 3; from sitescape.cli import main; main()"
    web.pages = {url: page(url, url) for url in SEEDS[:1]}

    def suspend():
        crawling.send_signal(signal.SIGSTOP)
        time.sleep(4)
        crawling.send_signal(signal.SIGCONT)
        time.sleep(1)

    when_asked(web, SEEDS[0], suspend)
    web.pages[f"{SEEDS[0]}robots.txt"] = Reply(status=404)
    when_asked(web, f"{SEEDS[0]}robots.txt", suspend)
    arguments = ["crawl", SEEDS[0], "--delay", "0", "--strategy", "breadth-first"]
    crawling = subprocess.Popen([*COMMAND[:2], "-c", code, *arguments], cwd=project.folder)
    assert crawling.wait() == 0
    assert project.rows("select text, error from pages") == [(SEEDS[0], None)]


def test_a_suspension_does_not_count_as_parsing_time():
    job = Job("http://a.test/", b"<p>words", "", 200, [("Content-Type", "text/html")], (), limits.DECOMPRESSED_BYTES)

    async def parse_across_a_suspension():
        pool = ParserPool()
        await pool.parse(job)
        (parser,) = pool._parsers
        parser._seconds = 3
        os.kill(parser._process.pid, signal.SIGSTOP)
        result = pool.parse(job)
        time.sleep(4)  # the event loop stands still too
        await asyncio.sleep(0.01)
        os.kill(parser._process.pid, signal.SIGCONT)
        packed, _ = await result
        pool.close()
        return pickle.loads(packed.pickled)

    content = asyncio.run(parse_across_a_suspension())
    assert (content.text, content.error) == ("words", None)
