"""The command, its worker processes, and the seeds that it is given."""

import os
import subprocess
import threading
from queue import SimpleQueue
from unittest.mock import Mock

import pytest

import sitescape
from sitescape.api import live
from sitescape.demo_market.server import serving
from sitescape.workbench import jobs
from storage import store
from tests.conftest import COMMAND
from tests.web import Reply, star
from tests.workbench.market import Client, until


def test_a_killed_server_loses_no_decision_and_its_crawl_stops(project, web):
    web.pages = star("a.test", 40)
    web.pages |= {url: Reply(html, delay=3) for url, html in web.pages.items() if "/p" in url}
    command = [*COMMAND, "serve", "--no-open"]
    with subprocess.Popen(command, cwd=project.folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            client = Client(server.stdout.readline().strip())
            client.call("crawl", seeds="http://a.test/", delay=0)
            until(lambda: client.call("status")["pages"])
            assert b"other work is running" in client.post("map").body
            client.call("review", decision="accept", sites=["a.test"])
            client.call("tag", sites=["a.test"], tags="mine")
        finally:
            server.kill()
    until(lambda: not store.has_writer(project.db))
    assert project.rows("select review, tag from sites join site_tags using (site)") == [("accepted", "mine")]
    last = sitescape.status(project.db, "crawl")
    assert (last.status, last.stop_reason) == ("interrupted", "stopped by the user")
    assert last.outcomes["waiting"] > 0


def test_the_browser_opens_without_the_token_on_a_command_line_or_a_wait_for_the_data(project, monkeypatch):
    opened, collected = SimpleQueue(), threading.Event()
    monkeypatch.setattr("webbrowser.open", opened.put)
    monkeypatch.setattr("pathlib.Path.home", lambda: project.folder)
    worker = Mock(run=lambda *_: collected.wait(120) and live.Page("1", b"{}"))
    monkeypatch.setattr("sitescape.workbench.app.Worker", lambda db: worker)
    with sitescape.serve(project.db) as server:
        client, [redirect] = Client(server.address), project.folder.glob("*.html")
        assert opened.get(timeout=120) == redirect.as_uri()
        assert f'"0; url={server.address}"' in redirect.read_text()
        assert os.name == "nt" or redirect.stat().st_mode & 0o077 == 0
        assert client.request("GET", f"/?token={client.token}").status == 200
        assert not redirect.exists()
        collected.set()
        assert client.request("GET", f"/data?token={client.token}").body == b"{}"


def test_search_words_start_a_crawl_that_ends_in_a_map(project):
    steps = []
    with serving():
        jobs.crawl(project.db, lambda step, **_: steps.append(step), query="grid batteries", max_pages=8, delay=0)
    assert (steps[0], steps[-1]) == ("Searching", "Mapping")
    assert project.column("select 1 from seeds where outcome = 'fine'") and project.column("select 1 from positions")


@pytest.mark.parametrize(
    "text",
    [
        "a.test\nb.test\r\n\nc.test\n",
        "a.test, b.test, c.test",
        "a.test,b.test,c.test",
        "a.test b.test\nc.test",
        "a.test; b.test; c.test;",
        "Name\tWebsite\nA Ltd.\ta.test\nB\tb.test\nC\tc.test",
        "A Ltd.\ta.test\nB\tb.test\nC\tc.test",
    ],
)
def test_seeds_may_be_pasted_in_any_usual_form(text):
    assert [seed.written for seed in live.pasted_seeds(text)] == ["a.test", "b.test", "c.test"]
