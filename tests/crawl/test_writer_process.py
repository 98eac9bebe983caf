"""A crawl with a large budget has its writer in a process of its own."""

import pytest

import sitescape
from crawler.options import CrawlOptions
from crawler.recording.writer import CrawlWriter
from storage import runs, store
from tests.processes import descendants, kill
from tests.web import star

LARGE = 10**6


def writers():
    return descendants(running_command="writer_process import")


def during(web, url, action):
    body = web.pages[url]
    web.pages[url] = lambda request: (action(), body)[1]


@pytest.mark.parametrize("strategy", ["breadth-first", "learned"])
def test_it_stores_what_the_thread_stores_and_keeps_to_the_budgets(project, web, strategy):
    web.pages, seen = star("a.test", 8) | star("b.test", 30), []
    during(web, "http://a.test/p0", lambda: seen.append(len(writers())))
    seeds, other = ["http://a.test/", "http://b.test/"], project.folder / "other.db"
    sitescape.crawl(seeds, project.db, delay=0, strategy=strategy, max_site_pages=12, max_pages=LARGE)
    sitescape.crawl(seeds, other, delay=0, strategy=strategy, max_site_pages=12)
    assert seen == [1, 0] and not writers()
    assert project.rows("select site, pages from sites order by 1") == [("a.test", 9), ("b.test", 12)]
    for query in (
        "select url, title, text from pages where site = 'a.test' order by 1",
        "select * from links order by 1, 2",
    ):
        assert sitescape.query(query, db=other) == sitescape.query(query, db=project.db)


def test_its_death_is_reported_and_the_next_run_continues(project, web):
    web.pages = star("a.test", 5)
    during(web, "http://a.test/p2", lambda: kill(writers()))
    options = {"delay": 0, "strategy": "breadth-first"}
    with pytest.raises(sitescape.SitescapeError, match="has died"):
        sitescape.crawl(["http://a.test/"], project.db, max_pages=LARGE, **options)
    assert sitescape.crawl([], project.db, max_pages=100, **options).pages == 6


def test_its_errors_reach_the_caller(project):
    with store.writing(project.db):
        pass
    with pytest.raises(sitescape.UserError, match="there are no seeds"):
        sitescape.crawl([], project.db, max_pages=LARGE, strategy="breadth-first")
    assert not writers()


def test_a_writer_that_outlives_its_command_does_not_write_beside_the_next(project):
    with store.writing(project.db) as db, runs.recording(db, "search") as run:
        writer = CrawlWriter(db, run.id, CrawlOptions(), None)
        with runs.recording(db, "map"), pytest.raises(sitescape.SitescapeError, match="taken over"):
            writer.commit([], ["http://a.test/"])
    assert project.rows("select * from url") == []
