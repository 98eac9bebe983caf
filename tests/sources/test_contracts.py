"""Every source against its mock: paging, empty replies, errors and throttling."""

import asyncio
import base64
from itertools import pairwise

import pytest
from scrapy.http import Response

from crawler.sources import Query, Rate
from crawler.sources.base import SourceOptions
from crawler.sources.client import RateLimitedClient
from crawler.sources.registry import BUILT_IN
from crawler.sources.services.wikipedia import Wikipedia
from sitescape.api.backlinks import backlinks
from sitescape.api.hit_counts import hit_counts
from sitescape.api.search import search
from storage.errors import SitescapeError
from tests.sources.services import KEY, SERVICES, as_json, parameters, serve, serve_mock, task_reply
from tests.web import Reply, redirect

ITEMS = list("abcdefg")
LISTS = [(name, job) for name, service in SERVICES.items() for job in service.jobs if job != "count"]
COUNTERS = [name for name, service in SERVICES.items() if "count" in service.jobs]


@pytest.fixture
def source_urls(project, no_rate_limits, monkeypatch):
    """The URLs that a source gives, in its order."""
    for name in ("MOJEEK", "DATAFORSEO", "SERPER", "AHREFS"):
        monkeypatch.setenv(f"SITESCAPE_{name}_KEY", KEY)
    monkeypatch.setattr("crawler.session.store_session.StoreSession.fetch", lambda session, urls: None)

    def source_urls(name, job="search", subject=None, **options):
        if job == "search":
            search([subject or "solar"], project.db, source=name, delay=0, **options)
            return project.column("select url from search_results order by rank")
        backlinks([subject or "acme.test"], project.db, source=name, per_site=100, **options)
        return project.column("select url from backlink order by position")

    return source_urls


def test_every_built_in_service_has_a_mock():
    assert {source_class.name for source_class in BUILT_IN} - {"commoncrawl"} == set(SERVICES)


@pytest.mark.parametrize(("name", "job"), LISTS)
def test_paging(source_urls, web, name, job):
    serve_mock(web, name, ITEMS)
    assert source_urls(name, job) == [SERVICES[name].jobs[job](item) for item in ITEMS]
    assert all(request.headers["User-Agent"].startswith("Sitescape") for request in web.requests)


@pytest.mark.parametrize(("name", "job"), LISTS)
def test_an_empty_reply_is_not_an_error(source_urls, web, name, job):
    serve_mock(web, name, [])
    assert source_urls(name, job) == []


@pytest.mark.parametrize(("name", "job"), LISTS)
def test_errors_are_reported(source_urls, web, name, job):
    cases = [
        (SERVICES[name].error_reply, "nope"),
        (Reply('{"a": [1,'), "not valid JSON"),
        (as_json({}), "could not be read"),
    ]
    for reply, message in cases:
        serve(web, name, reply)
        with pytest.raises(SitescapeError, match=f"{name}: failed: .*{message}"):
            source_urls(name, job)


@pytest.mark.parametrize(("name", "job"), LISTS)
def test_a_throttled_request_is_tried_three_times(source_urls, web, name, job):
    answer, throttle = serve_mock(web, name, ["a"]), SERVICES[name].throttle
    serve(web, name, lambda request: answer(request) if len(web.requests) > 2 else throttle)
    assert len(source_urls(name, job)) == 1
    web.requests.clear()
    serve(web, name, throttle)
    with pytest.raises(SitescapeError, match="slow down"):
        source_urls(name, job)
    assert len(web.requests) == 3


@pytest.mark.parametrize("name", COUNTERS)
def test_a_count_is_a_number_or_unknown(source_urls, project, web, name):
    without_number = {"query": {}, "meta": {}, "response": {"status": "OK"}}
    for word, reply in (("refused", SERVICES[name].error_reply), ("missing", as_json(without_number))):
        serve(web, name, reply)
        assert hit_counts(project.db, name, [(word,)]) == {(word,): None}
    for word, items in (("none", []), ("Ada Lovelace", ITEMS)):
        serve_mock(web, name, items)
        assert hit_counts(project.db, name, [(word, "engine")]) == {(word, "engine"): len(items)}
    assert '"Ada Lovelace" "engine"' in parameters(web.requests[-1]).values()


def test_paging_stops_at_the_limit(source_urls, web):
    serve_mock(web, "searxng", ITEMS)
    assert len(source_urls("searxng", max_results=3)) == 3
    assert len(web.requests) == 1


def test_openalex_goes_past_its_page_size(source_urls, web):
    serve_mock(web, "openalex", [f"w{n}" for n in range(130)])
    assert len(source_urls("openalex", max_results=500)) == 130
    assert len(web.requests) == 2


@pytest.mark.parametrize(
    ("query", "sent"),
    [
        ("energy demand", "energy demand"),
        ('"heat pumps" Finland', '"heat pumps" "Finland"'),
        ('knot "sailing boats"', 'knot "sailing boats"'),
    ],
)
def test_openalex_gets_the_whole_last_word(source_urls, web, query, sent):
    serve_mock(web, "openalex", ["a"])
    assert source_urls("openalex", subject=query) == ["http://a.test/"]
    assert parameters(web.requests[0])["search"] == sent


@pytest.mark.parametrize("name", ["tavily", "serper"])
def test_a_phrase_is_searched_as_a_phrase(source_urls, web, name):
    serve_mock(web, name, ["a"])
    assert source_urls(name, subject='"heat pumps" Finland') == ["http://a.test/"]


@pytest.mark.parametrize("refusal", [Reply("Too Many Requests", 429), redirect("/")])
def test_searxngs_limiter_is_named_after_one_request(project, web, refusal):
    serve(web, "searxng", refusal)
    with pytest.raises(SitescapeError, match=r"server\.limiter: false in its settings\.yml.*pass_ip"):
        search(["solar", "wind"], project.db, source="searxng", delay=0)
    assert len(web.requests) == 1


def test_serper_spends_a_credit_for_ten_results_at_most(source_urls, web, monkeypatch):
    monkeypatch.setenv("SITESCAPE_SERPER_COUNTRY", "DE")
    serve_mock(web, "serper", ITEMS)
    source_urls("serper", max_results=20)
    assert [(parameters(r)["page"], parameters(r)["gl"]) for r in web.requests] == [(1, "de"), (2, "de")]


@pytest.mark.parametrize(
    ("name", "reply", "requests"),
    [
        ("serper", as_json({"message": "Not enough credits", "statusCode": 400}, 400), 1),
        ("dataforseo", task_reply(40200, "Payment Required."), 1),
        ("dataforseo", task_reply(40101, "Internal SE Server Error."), 2),
    ],
)
def test_only_an_accounts_error_ends_a_batch(source_urls, project, web, name, reply, requests):
    serve(web, name, reply)
    with pytest.raises(SitescapeError, match=f"{name}: failed"):
        search(["solar", "wind"], project.db, source=name)
    assert len(web.requests) == requests


def test_dataforseo_searches_only_when_named(source_urls, project, web):
    serve_mock(web, "serper", [])
    serve_mock(web, "dataforseo", ["a"])
    lines = map(str, search(["C++"], project.db, delay=0).sources)
    assert any(line.startswith("dataforseo: not asked") and "--source" in line for line in lines)
    assert not web.asked("http://dataforseo.test")
    assert [result.title for result in search(["C++"], project.db, source="dataforseo").results] == ["C++"]


def test_dataforseos_partial_results_are_kept(source_urls, project, web):
    serve(web, "dataforseo", task_reply(40106, "Partial results.", {"items": [{"type": "organic", "url": "a.test"}]}))
    (stats,) = search(["solar"], project.db, source="dataforseo").sources
    assert str(stats) == "dataforseo: 1 result; code 40106: Partial results."


@pytest.mark.parametrize(("site", "mode"), [("acme.test", "subdomains"), ("github.com/acme", "prefix")])
def test_ahrefs_is_asked_once_for_a_whole_site(source_urls, web, site, mode):
    serve_mock(web, "ahrefs", ITEMS)
    assert len(source_urls("ahrefs", "backlinks", site, max_results=4)) == 4
    assert [(sent["target"], sent["mode"], sent["limit"]) for sent in map(parameters, web.requests)] == [
        (site, mode, "4")
    ]


@pytest.mark.parametrize(
    ("forum", "host"),
    [
        ("math", "math.stackexchange.com"),
        ("math.stackexchange", "math.stackexchange.com"),
        ("superuser", "superuser.com"),
        ("pt.stackoverflow", "pt.stackoverflow.com"),
        ("mathoverflow.net", "mathoverflow.net"),
        ("https://Math.StackExchange.com/", "math.stackexchange.com"),
    ],
)
def test_a_stack_exchange_forums_host(source_urls, web, monkeypatch, forum, host):
    monkeypatch.setenv("SITESCAPE_STACKEXCHANGE_SITE", forum)
    serve_mock(web, "stackexchange", ["a"])
    assert source_urls("stackexchange", "backlinks") == [f"https://{host}/questions/97"]


def test_searxng_stops_paging_when_results_repeat(source_urls, web):
    serve(web, "searxng", as_json({"results": [{"url": "http://a.test/"}]}))
    assert source_urls("searxng") == ["http://a.test/"]
    assert len(web.requests) == 2


@pytest.mark.parametrize("name", [name for name, job in LISTS if job == "search"])
def test_search_operators_are_not_sent(source_urls, web, name):
    serve_mock(web, name, [])
    source_urls(name, subject="!!g :de <3 -acme insource:/x.*/ OR a&format=csv")
    assert "g de 3 acme insource x. or a&format csv" in parameters(web.requests[0]).values()


def test_keys_are_sent_as_each_service_requires(source_urls, web, monkeypatch):
    def sent(name, job="search"):
        serve_mock(web, name, [])
        source_urls(name, job)
        return web.requests[-1].headers | parameters(web.requests[-1])

    assert sent("tavily")["X-Tavily-Access-Mode"] == "keyless"
    assert sent("marginalia")["API-Key"] == "public"
    assert "api_key" not in sent("openalex")
    for name in ("TAVILY", "OPENALEX", "STACKEXCHANGE"):
        monkeypatch.setenv(f"SITESCAPE_{name}_KEY", KEY)
    assert sent("tavily")["Authorization"] == sent("ahrefs", "backlinks")["Authorization"] == f"Bearer {KEY}"
    assert {name.lower(): value for name, value in sent("serper").items()}["x-api-key"] == KEY
    assert sent("mojeek")["api_key"] == sent("openalex")["api_key"] == sent("stackexchange", "backlinks")["key"] == KEY
    login = f"Basic {base64.b64encode(KEY.encode()).decode()}"
    assert sent("dataforseo", "backlinks")["Authorization"] == login
    monkeypatch.setenv("SITESCAPE_SEARXNG_URL", "http://login:s3cr3t%2F+key@searxng.test/")
    assert sent("searxng")["Authorization"] == login


def test_a_services_redirect_is_not_followed(source_urls, web):
    serve(web, "mojeek", lambda request: redirect(request.url.replace("mojeek.test", "other.test")))
    with pytest.raises(SitescapeError, match=r"redirects to http://other.test; give"):
        source_urls("mojeek")
    assert len(web.requests) == 1


def test_requests_obey_the_rate_and_requested_pauses(project, web):
    pages = [{"items": [{"question_id": n, "body": "<p></p>"}], "has_more": n < 2, "backoff": n % 2} for n in range(3)]
    replies = iter([Reply(status=429, headers={"Retry-After": "0.5"}), *map(as_json, pages)])
    serve(web, "stackexchange", lambda request: next(replies))
    backlinks(["acme.test"], project.db, source="stackexchange")
    gaps = [later.at - earlier.at for earlier, later in pairwise(web.asked("http://stackexchange.test"))]
    assert all(gap > least - 0.01 for gap, least in zip(gaps, (0.5, 0.2, 1), strict=True))


def test_a_rate_limit_persists_across_runs(source_urls, web, monkeypatch):
    monkeypatch.setattr("crawler.sources.services.tavily.Tavily.rates", (Rate(1, 1),))
    serve_mock(web, "tavily", [])
    assert source_urls("tavily") == source_urls("tavily")
    assert web.requests[1].at - web.requests[0].at > 0.99


def test_wikimedia_allows_more_with_a_contact(monkeypatch):
    monkeypatch.setenv("SITESCAPE_WIKIPEDIA_URL", "https://de.wikipedia.org")
    assert Rate(10, 60) in Wikipedia(None, SourceOptions()).rates
    monkeypatch.setenv("SITESCAPE_CONTACT", "me@example.com")
    assert Wikipedia(None, SourceOptions()).rates == (Rate(1, 0.3),)


def test_a_rate_by_the_minute_allows_a_burst_and_then_waits(monkeypatch):
    clock, sent = [1000.0], []

    async def sleep(seconds):
        clock[0] += max(seconds, 0)

    async def download(request):
        sent.append(clock[0] - 1000)
        return Response(request.url, body=b'{"query": {}}')

    async def count_often():
        source = Wikipedia(RateLimitedClient(download, 30), SourceOptions())
        source.rates = Rate(1, 1), Rate(3, 60)
        for _ in range(5):
            await source.count(Query.parse("x"))

    monkeypatch.setattr("crawler.sources.client.time", lambda: clock[0])
    monkeypatch.setattr(asyncio, "sleep", sleep)
    asyncio.run(count_often())
    assert sent == [0, 1, 2, 60, 61]


def claim(url, rank="normal", **more):
    return {"rank": rank, "mainsnak": {"snaktype": "value", "datavalue": {"value": url}}, **more}


@pytest.fixture
def articles(web):
    answer = serve_mock(web, "wikipedia", ["Acme (firm)", "C++ & Co?"])
    pages = {"1": {"title": "Acme (firm)", "pageprops": {"wikibase_item": "Q1"}}, "2": {"title": "C++ & Co?"}}
    serve(web, "wikipedia", lambda r: as_json({"query": {"pages": pages}}) if "pageprops" in r.url else answer(r))
    return ["http://wikipedia.test/wiki/Acme_(firm)", "http://wikipedia.test/wiki/C%2B%2B_%26_Co%3F"]


def test_wikipedia_leads_to_official_sites(source_urls, project, web, articles):
    claims = [
        {"rank": "preferred", "mainsnak": {"snaktype": "novalue"}},
        claim("http://wrong.test/", "deprecated"),
        claim("http://former.test/", qualifiers={"P582": []}),
        claim("http://acme.test/"),
    ]
    serve(web, "wikidata", as_json({"entities": {"Q1": {"claims": {"P856": claims}}}}))
    assert source_urls("wikipedia") == ["http://acme.test/", *articles]
    assert project.rows("select rank, snippet from search_ranks")[:2] == [(1, "Acme (firm) & co")] * 2


def test_wikipedia_articles_are_kept_when_wikidata_fails(source_urls, project, web, articles):
    found = search(["solar"], project.db, source="wikipedia")
    assert [result.url for result in found.results] == articles
    assert "since Wikidata failed: HTTP 404" in str(found.sources[0])


def test_an_empty_batch_of_wikipedia_links_may_have_a_continuation(source_urls, web):
    answer = serve_mock(web, "wikipedia", ["a"])
    empty = as_json({"query": {"exturlusage": []}, "continue": {"eucontinue": "0"}})
    serve(web, "wikipedia", lambda request: answer(request) if "eucontinue" in request.url else empty)
    assert source_urls("wikipedia", "backlinks") == ["http://wikipedia.test/wiki/a"]
    assert parameters(web.requests[0])["euquery"] == "*.acme.test"


def test_hacker_news_matches_text_so_hosts_are_checked(source_urls, web):
    stories = [{"objectID": "1", "url": "https://notacme.test/"}, {"objectID": "2", "url": "https://blog.acme.test/x"}]
    comments = [
        {"objectID": "3", "comment_text": 'see <a href="https:&#x2F;&#x2F;acme.test&#x2F;">this</a>'},
        {"objectID": "4", "comment_text": 'acme.test is at <a href="https://other.test/acme.test">x</a>'},
    ]
    serve(
        web, "hackernews", lambda r: as_json({"hits": comments if "tags=comment" in r.url else stories, "nbPages": 1})
    )
    assert source_urls("hackernews", "backlinks") == [f"https://news.ycombinator.com/item?id={n}" for n in (2, 3)]


def test_another_wikis_article_path_is_used(source_urls, web):
    found = {"general": {"articlepath": "/index.php/$1"}, "search": [{"title": "Acme Söhne"}]}
    serve(web, "wikipedia", as_json({"query": found}))
    assert source_urls("wikipedia") == ["http://wikipedia.test/index.php/Acme_S%C3%B6hne"]
