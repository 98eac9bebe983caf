import json

import pytest

import sitescape
from sitescape.api.hit_counts import count, hit_counts
from storage.errors import SitescapeError, UserError
from tests.sources.services import as_json, parameters, serve, serve_mock
from tests.web import Reply, page

pytestmark = pytest.mark.usefixtures("no_rate_limits")


def test_a_batch_that_exceeds_the_quota_resumes_where_it_stopped(project, web):
    queries = [(f"name {n}", "word") for n in range(6)]

    def within(quota):
        serve(
            web,
            "openalex",
            lambda r: as_json({"meta": {"count": 0}}) if len(web.requests) <= quota else Reply(status=402),
        )

    within(2)
    assert list(hit_counts(project.db, "openalex", queries).values()) == [0, 0, None, None, None, None]
    assert len(web.requests) == 3
    within(100)
    assert hit_counts(project.db, "openalex", queries) == dict.fromkeys(queries, 0)
    assert [parameters(r)["search"] for r in web.requests[3:]] == [f'"name {n}" "word"' for n in (3, 4, 5, 2)]


def test_counts_are_cached_per_service_address(project, web, monkeypatch):
    serve_mock(web, "wikipedia", ["a"])
    assert hit_counts(project.db, "wikipedia", [("x",)]) == {("x",): 1}
    monkeypatch.setenv("SITESCAPE_WIKIPEDIA_URL", "http://de.test/api.php")
    serve(web, "de", as_json({"query": {"searchinfo": {"totalhits": 9, "approximate_totalhits": ""}}}))
    assert hit_counts(project.db, "wikipedia", [("x",)]) == {("x",): 9}
    assert project.rows("select hits, exact from hit_counts order by 1") == [(1, 1), (9, 0)]


def test_an_invalid_query_has_an_unknown_count(project, web):
    serve_mock(web, "hackernews", ["a"])
    queries = [("Ada", "?!"), ("long " * 70,), ()]
    assert hit_counts(project.db, "hackernews", queries) == dict.fromkeys(queries)
    assert not web.requests
    with pytest.raises(UserError, match="choose from store, mojeek, wikipedia"):
        hit_counts(project.db, "searxng", [("Ada",)])


def test_the_store_counts_its_own_pages(project, web):
    web.pages |= {
        "http://a.test/": page("A", "Ada Lovelace, engine"),
        "http://b.test/": page("B", "Lovelace Ada engine"),
    }
    sitescape.crawl(list(web.pages), project.db, delay=0, depth=0, strategy="breadth-first")
    expected = {("Ada Lovelace", "engine"): 1, ("engine",): 2, ("steam",): 0}
    assert hit_counts(project.db, "store", list(expected)) == expected
    serve_mock(web, "hackernews", ["a", "b", "c"])
    done = project.run(
        "search", '"Ada Lovelace"', "--count", "--source", "hackernews,openalex,store", "--format", "json"
    )
    assert {row["source"]: row["hits"] for row in json.loads(done.stdout)} == {
        "hackernews": 3,
        "openalex": None,
        "store": 1,
    }


def test_counting_fails_when_no_source_answers(project):
    with pytest.raises(SitescapeError, match="no source answered"):
        count(["solar"], project.db)
    assert project.column("select status from runs") == ["failed"]
