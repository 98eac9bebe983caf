"""A running crawl follows the decisions that are made beside it."""

import pytest

import sitescape
from storage import runs, store
from tests.web import link, page, star


def deciding(web, url, decide):
    """The decision is made while this page is being fetched."""
    body = web.pages[url]
    web.pages[url] = lambda request: (decide(), body)[1]


def crawl(project, seeds, strategy="breadth-first", **options):
    return sitescape.crawl(seeds, project.db, strategy=strategy, site_concurrency=1, **{"delay": 0} | options)


@pytest.mark.parametrize("strategy", ["breadth-first", "learned"])
def test_a_rejected_site_is_left_at_once(project, web, strategy):
    web.pages = star("a.test", 3) | star("b.test", 40)
    deciding(web, "http://b.test/p0", lambda: sitescape.review_reject("b.test", project.db))
    crawl(project, ["http://a.test/", "http://b.test/"], strategy, delay=0.05)
    asked = [request.url for request in web.asked("http://b.test")]
    assert len(asked[asked.index("http://b.test/p0") :]) < 15
    assert len(web.asked("http://a.test")) == 4
    assert project.rows("select command, status from runs") == [("crawl", "done"), ("review", "done")]


@pytest.mark.parametrize("strategy", ["breadth-first", "learned"])
def test_a_site_that_is_let_in_again_is_fetched_in_the_same_run(project, web, strategy):
    web.pages = star("b.test", 3) | {"http://a.test/last": page("Last", "<p>The last page</p>")}
    web.pages["http://a.test/"] = page("Home", link("http://b.test/") + link("/last"))
    crawl(project, ["http://a.test/"], strategy, max_pages=1)
    sitescape.review_reject("b.test", project.db)
    deciding(web, "http://a.test/last", lambda: sitescape.review_accept("b.test", project.db))
    crawl(project, [], strategy, max_pages=100)
    assert len(web.asked("http://b.test")) == 4


def test_merges_splits_and_new_names_hold_for_the_pages_still_to_come(project, web):
    later = ["http://a.test/solar/one", "http://b.test/two", "http://c.test/"]
    web.pages = {url: page(url, f"<p>About {url}</p>") for url in later}
    web.pages["http://a.test/"] = page("Home", link("/next") + link("http://b.test/"))
    web.pages["http://a.test/next"] = page("Next", " ".join(map(link, later)))

    def decide():
        sitescape.review_merge("a.test", "b.test", project.db)
        sitescape.review_split("a.test/solar", project.db)
        sitescape.review_tag("c.test", "later", project.db)

    deciding(web, "http://a.test/next", decide)
    assert crawl(project, ["http://a.test/"]).status == "done"
    sites = dict(project.rows("select url, site from pages"))
    assert [sites[url] for url in later] == ["a.test/solar", "a.test", "c.test"]


def test_a_decision_is_refused_beside_a_command_that_would_not_follow_it(project):
    with store.writing(project.db) as db, runs.recording(db, "map"), pytest.raises(store.StoreBusy, match="`map`"):
        sitescape.review_reject("a.test", project.db)


def test_the_queue_offers_the_doubtful_sites_first(project, web):
    names = ["sure.test", "doubtful.test", "unlikely.test", "decided.test"]
    web.pages = {f"http://{name}/": page(name, f"<p>About {name}</p>") for name in names}
    web.pages["http://seed.test/"] = page("Seed", " ".join(map(link, web.pages)))
    crawl(project, ["http://seed.test/"])
    with store.writing(project.db) as db:
        db.executemany("update site set relevance = ? where name = ?", zip([0.9, 0.45, 0.2, 0.5], names, strict=True))
    sitescape.review_accept("decided.test", project.db)
    assert [row.site for row in sitescape.review_queue(project.db)] == ["doubtful.test", "unlikely.test", "sure.test"]
