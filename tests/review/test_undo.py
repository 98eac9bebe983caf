"""`review undo` returns the store to what it was, whatever the decisions."""

import random
from contextlib import suppress

import pytest

import sitescape
from storage.errors import UserError
from tests.web import link, page

SITES = ["a.test", "b.test", "c.io", "d.io"]
QUERIES = [
    "select site, review, pages from sites where pages or review is not null or site like '%/%' or site like 'labs.%'",
    "select url.url, name from url join site on site.id = site_id",
    *(f"select * from {name}" for name in ("site_links", "site_aliases", "site_tags", "rejected_patterns", "boundary")),
    "select * from pattern_rejection",
]


def crawl_market(project, web):
    urls = [url for site in SITES for url in (f"http://{site}/", f"http://{site}/solar/x", f"http://labs.{site}/")]
    web.pages = {url: page(url, f"<p>About {url}</p>" + " ".join(map(link, urls))) for url in urls}
    sitescape.crawl(urls[:1], project.db, delay=0, strategy="breadth-first")


def snapshot(project):
    return [sorted(project.rows(query), key=str) for query in QUERIES]


def decide_at_random(chance, db):
    one, other = chance.sample(SITES, 2)
    chance.choice(
        [
            lambda: sitescape.review_accept([one, other], db),
            lambda: sitescape.review_reject(chance.choice([one, "*.io"]), db),
            lambda: sitescape.review_reset(chance.choice([one, "*.io"]), db),
            lambda: sitescape.review_tag([one, other], chance.choice("xy"), db, remove=chance.random() < 0.3),
            lambda: sitescape.review_merge(one, other, db),
            lambda: sitescape.review_split(chance.choice([one, f"labs.{one}", f"{one}/solar"]), db),
        ]
    )()


def test_any_series_of_decisions_is_undone_step_by_step(project, web):
    crawl_market(project, web)
    for seed in range(8):
        chance, states = random.Random(seed), [snapshot(project)]
        for _ in range(10):
            with suppress(UserError):
                decide_at_random(chance, project.db)
            if project.column("select count(*) from review_step") == [len(states)]:
                states.append(snapshot(project))
        assert len(states) > 3
        for expected in reversed(states[:-1]):
            sitescape.review_undo(project.db)
            assert snapshot(project) == expected, seed
    with pytest.raises(UserError, match="no decision to undo"):
        sitescape.review_undo(project.db)


def test_pages_that_a_crawl_has_added_since_follow_the_undo(project, web):
    crawl_market(project, web)
    sitescape.review_merge("a.test", "b.test", project.db)
    sitescape.review_split("c.io/solar", project.db)
    sitescape.review_reject("*.org", project.db)
    later = ["http://b.test/new", "http://c.io/solar/new"]
    web.pages |= {url: page(url, f"<p>News of {url}</p>" + link("http://e.org/")) for url in later}
    sitescape.crawl(later, project.db, delay=0)
    sites = "select site from pages where url like '%new' order by url"
    assert project.column(sites) == ["a.test", "c.io/solar"]
    undone = [sitescape.review_undo(project.db) for _ in range(3)]
    assert undone == ["reject *.org", "split c.io/solar", "merge a.test, b.test"]
    assert project.column(sites) == ["b.test", "c.io"]
    assert project.rows("select site from sites where review is not null or site like '%/%'") == []
