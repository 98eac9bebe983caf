import csv
import io
import os
import signal
import subprocess
import sys
import time

import pytest

import sitescape
from sitescape.api.search import search, search_seeds, write_seeds
from storage.errors import SitescapeError, UserError
from tests.sources.services import KEY, as_json, parameters, serve, serve_mock
from tests.web import Reply, link, page, redirect

pytestmark = pytest.mark.usefixtures("no_rate_limits")


def run_search(project, queries=("solar",), source=("searxng",), **options):
    return search(list(queries), project.db, source=source, delay=0, **options)


def test_the_command_fuses_fetches_and_reports_each_source(project, web, monkeypatch):
    monkeypatch.setenv("SITESCAPE_OPENALEX_KEY", KEY)
    serve_mock(web, "searxng", ["a", "b", "c", "closed"])
    serve_mock(web, "tavily", ["http://www.b.test/?utm_source=x", "d"])
    serve(web, "hackernews", Reply("{not json"))
    serve(web, "openalex", lambda request: as_json({"message": f"bad key {KEY} in {request.url}"}, 401))
    web.pages |= {f"http://{n}.test/": page(n.upper(), link("http://more.test/")) for n in "abc"}
    web.pages["http://closed.test/robots.txt"] = "User-agent: *\nDisallow: /"
    web.pages["http://searxng.test/robots.txt"] = "User-agent: *\nDisallow: /"
    web.pages["http://www.b.test/?utm_source=x"] = web.pages["http://b.test/"]

    done = project.run("search", "solar power", "--delay", 0, "--format", "csv", "--out", "seeds.csv")

    rows = [(row["rank"], row["sources"], row["outcome"]) for row in csv.DictReader(io.StringIO(done.stdout))]
    assert rows == [
        ("1", "tavily,searxng", "fetched"),
        ("2", "searxng", "fetched"),
        ("3", "tavily", "HTTP 404"),
        ("4", "searxng", "fetched"),
        ("5", "searxng", "denied by robots.txt"),
    ]
    assert project.rows("select source, rank from search_ranks where url like '%b.test%' order by 1") == [
        ("searxng", 2),
        ("tavily", 1),
    ]
    assert project.column(
        "select p.title from search_results join pages as p using (url) where status = 200 order by rank"
    ) == ["B", "A", "C"]
    assert (
        not web.asked("http://more.test") and not web.asked("http://closed.test") and not web.asked("http://marginalia")
    )
    for message in (
        "searxng: 4 results",
        "hackernews: failed: its reply is not valid JSON",
        "openalex: failed: HTTP 401",
    ):
        assert message in done.stderr
    assert "mojeek: not asked: set SITESCAPE_MOJEEK_KEY" in done.stderr
    everything = (
        done.stdout.encode() + done.stderr.encode() + b"".join(f.read_bytes() for f in project.folder.iterdir())
    )
    assert b"s3cr3t" not in everything
    assert len((project.folder / "seeds.csv").read_text().splitlines()) == 4


def test_the_exit_status_says_that_all_sources_failed(project, web):
    serve(web, "searxng", Reply("Too many", 429, {"Retry-After": "3600"}))
    done = project.run("search", "solar", "--source", "searxng", "--source", "tavily", status=1)
    assert "searxng: failed: HTTP 429: Too many; it asks for a pause of 3,600 s" in done.stderr
    assert "tavily: failed: HTTP 404" in done.stderr
    assert project.column("select status from runs") == ["failed"]
    with pytest.raises(SitescapeError, match="has asked for a pause"):
        run_search(project)
    assert len(web.asked("http://searxng.test")) == 1


def test_a_source_that_times_out_does_not_affect_the_others(project, web, monkeypatch):
    monkeypatch.setattr("storage.limits.SOURCE_SECONDS", 1)
    monkeypatch.setenv("SITESCAPE_TAVILY_KEY", "paid-key")
    serve(web, "tavily", Reply("{}", delay=3))
    serve_mock(web, "searxng", ["a"])
    found = run_search(project, ["solar", "wind"], ["tavily", "searxng"])
    assert len(web.asked("http://tavily.test")) == 1
    assert [str(stats) for stats in found.sources] == [
        "tavily: failed: it took too long to answer; the request may have been billed",
        "searxng: 2 results",
    ]


def test_a_service_may_take_longer_than_a_page(project, web, monkeypatch):
    monkeypatch.setattr("storage.limits.FETCH_SECONDS", 0.1)
    monkeypatch.setattr("storage.limits.SILENCE_SECONDS", 0.1)
    serve(web, "tavily", Reply('{"results": []}', delay=0.4))
    assert str(run_search(project, source="tavily").sources[0]) == "tavily: 0 results"


def test_hacker_news_threads_are_listed_but_not_fetched(project, web):
    hits = [{"objectID": "1", "title": "Ask HN: Solar?"}, {"objectID": "2", "url": "http://a.test/"}]
    serve(web, "hackernews", as_json({"hits": hits}))
    web.pages["http://a.test/"] = page("A")
    assert [(result.url, result.outcome) for result in run_search(project, source="hackernews").results] == [
        ("https://news.ycombinator.com/item?id=1", "not fetched"),
        ("http://a.test/", "fetched"),
    ]


def test_a_failing_later_page_keeps_the_earlier_ones(project, web):
    answer = serve_mock(web, "searxng", list("abcdef"))
    serve(
        web, "searxng", lambda request: answer(request) if parameters(request)["pageno"] == "1" else Reply(status=500)
    )
    found = run_search(project)
    assert len(found.results) == 3
    assert str(found.sources[0]) == "searxng: 3 results; 1 of 1 not answered in full: HTTP 500"


def test_a_new_answer_replaces_the_sources_old_one_and_stored_pages_are_not_fetched_again(project, web):
    web.pages["http://b.test/"] = page("B")
    serve_mock(web, "searxng", ["a", "b"])
    run_search(project)
    serve_mock(web, "searxng", ["b", "c"])
    assert [result.url for result in run_search(project).results] == ["http://b.test/", "http://c.test/"]
    assert len(web.asked("http://b.test")) == 1


def test_results_that_redirect_to_one_page_become_one(project, web):
    serve_mock(web, "searxng", ["a", "http://doi.test/1"])
    serve_mock(web, "tavily", ["b", "paper"])
    web.pages |= {"http://doi.test/1": redirect("http://paper.test/"), "http://paper.test/": page("Paper", "text")}
    run_search(project, source=["searxng", "tavily"])
    assert project.rows("select page_url, sources from search_results where rank = 1") == [
        ("http://paper.test/", "searxng,tavily")
    ]


def test_results_cannot_lead_into_the_users_network(project, web, monkeypatch):
    """The service itself is on loopback, as a SearXNG of one's own usually is."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("SITESCAPE_SEARXNG_URL", web.address)
    private = f"{web.address}/private"
    results = [
        {"url": private},
        {"url": "javascript:alert(1)"},
        {"url": None},
        {"url": "http://a.test", "title": "\ud83d"},
    ]
    web.fallback = as_json({"results": results})
    found = run_search(project)
    assert [(result.url, result.outcome[:7]) for result in found.results] == [
        (private, "blocked"),
        ("http://a.test/", "fetched"),
    ]
    assert write_seeds(found.results, project.folder / "seeds.csv") == 1
    sitescape.crawl(search_seeds(["solar"], project.db, source="searxng", delay=0), project.db, delay=0, depth=0)
    assert not web.asked(private)


def test_a_crawl_starts_from_queries_and_resumes_without_searching_again(project, web):
    serve_mock(web, "searxng", ["a", *(f"http://big.test/{n}" for n in range(6))])
    web.pages |= {"http://a.test/": page("A", link("http://next.test/")), "http://next.test/": page("Next")}
    seeds = search_seeds(["solar"], project.db, source="searxng", delay=0)
    assert [seed.url for seed in seeds] == ["http://a.test/", *(f"http://big.test/{n}" for n in range(3))]
    assert not web.asked("http://a.test")
    sitescape.crawl(seeds, project.db, delay=0, strategy="breadth-first")
    assert "Next" in project.column("select title from pages")
    assert project.column("select page_url from search_results where outcome = 'fetched'") == ["http://a.test/"]
    asked = len(web.asked("http://searxng.test"))
    assert search_seeds(["solar"], project.db, source="searxng") == seeds
    assert project.column("select outcome from search_results where rank < 3") == ["fetched", "HTTP 404"]
    assert len(web.asked("http://searxng.test")) == asked


def test_an_interrupted_batch_resumes(project, web):
    serve(web, "tavily", lambda request: Reply('{"results": []}', delay=20 * (parameters(request)["query"] == "two")))
    process = project.start("search", "one", "two", "--source", "tavily")
    while len(web.asked()) < 2 and process.poll() is None:
        time.sleep(0.02)
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate(timeout=15)[1]
    assert project.column("select status from runs") == ["interrupted"]
    serve_mock(web, "tavily", [])
    run_search(project, ["one", "two"], ["tavily"])
    assert [parameters(request)["query"] for request in web.asked()] == ["one", "two", "two"]


def test_a_custom_source(project, web):
    plugin = project.file(
        "mine.py",
        """
from crawler.sources import Hit, Source

class Register(Source):
    name = "register"
    address = "http://register.test"

    async def search(self, query):
        for firm in await self.get("/firms", {"q": query}):
            yield Hit(firm["website"], firm["name"])
""",
    )
    serve(web, "register", as_json([{"website": "http://a.test", "name": "A"}]))
    (result,) = run_search(project, source=[f"{plugin}:Register"]).results
    assert (result.url, result.sources, result.title) == ("http://a.test/", "register", "A")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"source": ["bing"]}, "'bing' is not a source for search; choose from searxng"),
        ({"source": ["stackexchange"]}, "is not a source for search"),
        ({"source": ["mojeek"]}, "set SITESCAPE_MOJEEK_KEY"),
        ({"source": ["absent.py:Mine"]}, "there is no file absent.py"),
        ({"queries": ["!!"]}, "has no words"),
        ({"queries": ["word " * 100]}, "over 300 characters"),
        ({"queries": []}, "there is no query"),
        ({"max_results": "many"}, "whole number"),
    ],
)
def test_invalid_arguments_are_refused_before_a_store_is_made(project, web, arguments, message):
    with pytest.raises(UserError, match=message):
        run_search(project, **arguments)
    assert not project.db.exists() and not web.requests


def test_both_spiders_run_under_scrapy_and_log_no_key(project, web, monkeypatch):
    monkeypatch.setenv("SITESCAPE_MOJEEK_KEY", KEY)
    serve_mock(web, "mojeek", ["a"])
    web.pages["http://a.test/"] = page("A", link("http://acme.test/"))
    queries = project.file("queries.txt", '"solar power"\n\nwind, offshore\n')
    for spider, seeds, source in (("metasearch", queries, "mojeek,tavily"), ("backlinks", "acme.test", "store")):
        arguments = ["-a", f"seeds={seeds}", "-a", f"db={project.db}", "-a", f"source={source}", "-L", "DEBUG"]
        environment = os.environ | {"SCRAPY_SETTINGS_MODULE": "crawler.settings"}
        command = [sys.executable, "-m", "scrapy", "crawl", spider, *arguments]
        done = subprocess.run(command, env=environment, cwd=project.folder, capture_output=True, text=True)
        assert done.returncode == 0 and "Traceback" not in done.stderr and "s3cr3t" not in done.stderr, done.stderr
    assert project.column("select query from search_results order by 1") == ['"solar power"', "wind, offshore"]
    assert project.rows("select target_site, url, source, verified from backlinks") == [
        ("acme.test", "http://a.test/", "store", 1)
    ]
