"""Scrapy's own commands, and Scrapyd, in this project."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import closing, suppress
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.command import run_command
from tests.crawl.test_interfaces import CHECKOUT
from tests.settings.test_settings import HOME
from tests.web import page, redirect, star

SPIDER = """
from sitescape import FocusedSpider

class Shop(FocusedSpider):
    name = "shop"

    def parse(self, response):
        yield {"heading": response.css("title::text").get()}
"""


def scrapy(*arguments):
    return run_command(arguments, CHECKOUT, "scrapy")


@pytest.fixture
def shop(project, web, monkeypatch):
    """The arguments that add a spider to the project."""
    project.file("shop.py", SPIDER)
    monkeypatch.syspath_prepend(project.folder)
    monkeypatch.setenv("PYTHONPATH", str(project.folder), prepend=os.pathsep)  # where commands are not forked
    web.pages = {HOME: redirect(f"{HOME}new"), f"{HOME}new": page("Prices")}
    yield "-s", "SPIDER_MODULES=shop", "--spider", "shop"
    assert not (CHECKOUT / "sitescape.db").exists()


def test_fetch(shop, web):
    result = scrapy("fetch", HOME, "-s", "HTTPAUTH_PASS=pw!5", "-s", "HTTPAUTH_DOMAIN=a.test")
    assert result.stdout.strip() == page("Prices"), result.stderr
    assert "HTTPAUTH_PASS" in result.stderr and "pw!5" not in result.stderr
    assert web.requests[0].url == f"{HOME}robots.txt" and web.requests[1].headers["User-Agent"].startswith("Sitescape")


def test_shell(shop):
    result = scrapy("shell", HOME, *shop, "-c", "spider.name, response.css('title::text').get()")
    assert result.stdout.strip() == "('shop', 'Prices')", result.stderr


def test_parse(shop):
    result = scrapy("parse", HOME, *shop, "--nocolour")
    assert "[{'heading': 'Prices'}]" in result.stdout and "Traceback" not in result.stderr, result.stderr


def test_scrapyd_runs_a_job_with_settings(project, web):
    web.pages = star("a.test", 2)
    with closing(socket.create_server(("127.0.0.1", 0))) as free:
        port = free.getsockname()[1]
    project.file(
        "scrapyd.conf",
        f"[scrapyd]\nbind_address = 127.0.0.1\nhttp_port = {port}\npoll_interval = 0.1\n"
        "[settings]\nsitescape = crawler.settings\n",
    )
    project.file("scrapy.cfg", "[settings]\nsitescape = crawler.settings\n")

    def call(path, fields=None):
        data = fields and urlencode(fields, doseq=True).encode()
        with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/{path}", data) as reply:
            return json.load(reply)

    def wait_for(answer):
        for _ in range(1200):
            with suppress(OSError):
                if found := answer():
                    return found
            time.sleep(0.1)
        pytest.fail("Scrapyd did not get there")

    environment = os.environ | {"PYTHONPATH": str(CHECKOUT)}
    command = [sys.executable, "-m", "scrapyd"]
    with subprocess.Popen(command, cwd=project.folder, env=environment, stdout=subprocess.DEVNULL) as server:
        try:
            wait_for(lambda: call("daemonstatus.json"))
            job = {"project": "sitescape", "spider": "focused", "seeds": HOME, "db": project.db}
            job |= {"strategy": "breadth-first", "setting": ["DOWNLOAD_DELAY=0", "USER_AGENT=Nightly"]}
            assert (answer := call("schedule.json", job))["status"] == "ok", answer
            wait_for(lambda: call("listjobs.json?project=sitescape")["finished"])
        finally:
            server.terminate()
    (log,) = project.folder.glob("logs/sitescape/focused/*.log")
    assert "'item_scraped_count': 3" in log.read_text() and "'log_count/INFO'" in log.read_text()
    assert project.rows("select status, (select count(*) from pages) from runs") == [("done", 3)]
    assert {request.headers["User-Agent"] for request in web.requests} == {"Nightly"}
