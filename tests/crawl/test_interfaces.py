import asyncio
import json
import subprocess
import sys
from pathlib import Path

import pytest

import sitescape
from tests.command import run_command
from tests.web import Reply, in_turn, page, star

CHECKOUT = Path(__file__).parents[2]
TABLES = "select url, site, title, text, depth from pages order by 1", "select * from links order by 1, 2"


def scrapy(*arguments):
    return run_command(list(map(str, arguments)), CHECKOUT, "scrapy")


def test_scrapy_crawl_equals_the_command(project, web):
    web.pages = star("a.test", 5)
    project.crawl(["http://a.test/"])
    seeds, other, feed = project.folder / "seeds.txt", project.folder / "other.db", project.folder / "items.jsonl"
    result = scrapy("crawl", "focused", "-a", f"seeds={seeds}", "-a", f"db={other}", "-a", "delay=0", "-O", feed)
    assert result.returncode == 0 and "Traceback" not in result.stderr, result.stderr
    for query in TABLES:
        assert sitescape.query(query, db=other) == sitescape.query(query, db=project.db) != []
    assert {json.loads(line)["url"] for line in feed.read_text().splitlines()} == web.pages.keys()


def test_scrapy_crawl_refuses_an_unknown_option(project):
    result = scrapy("crawl", "focused", "-a", "seeds=http://a.test/", "-a", f"db={project.db}", "-a", "maxpages=3")
    assert result.returncode == 1
    assert "no option 'maxpages'" in result.stderr and "Traceback" not in result.stderr
    assert not project.db.exists()


def test_the_api_works_twice_and_inside_a_running_event_loop(project, web, crawl):
    async def notebook_cell():
        return crawl("http://b.test/")

    web.pages = star("a.test", 2) | star("b.test", 2)
    assert crawl("http://a.test/").pages == 3
    assert asyncio.run(notebook_cell()).pages == 6
    assert sitescape.query("select pages from sites where site = ?", ["b.test"], project.db) == [{"pages": 3}]


@pytest.mark.parametrize(
    "options", [{"max_pages": 0}, {"strategy": "random"}, {"field": "x=css:["}, {"pipeline": "no.py:X"}]
)
def test_a_bad_option_is_refused_before_a_store_is_made(project, crawl, options):
    with pytest.raises(sitescape.UserError):
        crawl("http://a.test/", **options)
    assert not project.db.exists()


def test_run_leaves_a_store_a_map_and_a_report(project, web):
    web.pages = star("a.test", 2) | star("b.test", 2)
    seeds = project.file("seeds.csv", "Firm,Website\nA,a.test\nB,b.test\nC,gone.test")
    result = project.run("run", seeds, "--delay", 0, "--out", "market.html", "--title", "Our market")
    assert "2 fine, 1 dead" in result.stdout
    assert sorted(project.column("select key from positions")) == ["a.test", "b.test"]
    assert "Our market" in (project.folder / "market.html").read_text()


def test_run_starts_from_a_query(project, web, monkeypatch):
    monkeypatch.setenv("SITESCAPE_SEARXNG_URL", "http://search.test")
    answer = json.dumps({"results": [{"url": "http://a.test/", "title": "A"}]})
    web.pages = star("a.test", 2)
    web.fallback = lambda request: answer if "search.test" in request.url else Reply(status=404)
    project.run("run", "--query", "solar", "--source", "searxng", "--delay", 0)
    assert project.rows("select seed, outcome from seeds") == [("http://a.test/", "fine")]
    assert project.column("select count(*) from pages") == [3]


def test_a_progress_function_that_raises_frees_the_store(web, crawl):
    web.pages = {"http://a.test/": in_turn(Reply(page("Acme", "Anvils"), delay=2), page("Acme", "Anvils"))}
    with pytest.raises(ZeroDivisionError):
        crawl("http://a.test/", progress=lambda pages, budget: pages / 0)
    assert crawl("http://a.test/").pages == 1


def test_python_m_works_beside_a_users_own_modules_of_the_same_names(project, web):
    for name in "storage.py", "pipelines.py", "crawler.py":
        project.file(name, "raise SystemExit('mine')")
    web.pages = star("a.test", 1)
    command = [sys.executable, "-m", "sitescape", "crawl", "http://a.test/", "--delay", "0"]
    assert "2 pages" in subprocess.run(command, cwd=project.folder, capture_output=True, text=True).stdout


def test_scrapys_log_holds_no_password_or_escape_sequence(project, web):
    web.pages = {"http://a.test/": "<p>See http://ann:hunter2@b.test/ &#x202e;now</p>"}
    code = "class Fail:\n def process_item(self, item):\n  raise ValueError(item.content.text)"
    stage = f"pipeline={project.file('stage.py', code)}:Fail"
    log = scrapy("crawl", "focused", "-a", "seeds=http://a.test/", "-a", f"db={project.db}", "-a", stage).stderr
    assert "See http://b.test/ now" in log and "hunter2" not in log
