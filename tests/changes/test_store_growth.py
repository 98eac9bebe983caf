"""Refreshing week after week does not grow the store when only timestamps change."""

import sitescape
from tests.web import page, star


def test_the_full_text_index_does_not_keep_replaced_texts(project, web):
    words, sizes = " ".join(f"word{n}x" for n in range(2000)), []
    for week in range(5):
        web.pages = {"http://a.test/": page("Acme", f"<p>{words}</p><p>Generated at 10:0{week}:00</p>")}
        sitescape.crawl(["http://a.test/"], project.db, delay=0, strategy="breadth-first", refresh=bool(week))
        sizes += project.column("select sum(length(block)) from page_search_data")
    assert project.column("select count(*) from page_search where page_search match '\"10 04 00\"'") == [1]
    assert max(sizes) < 1.1 * sizes[0]


def test_a_refresh_that_replaces_few_texts_does_not_rewrite_the_index(project, web):
    web.pages, blocks = star("a.test", 20), "select id, block from page_search_data where id > 10"
    sitescape.crawl(["http://a.test/"], project.db, delay=0, strategy="breadth-first")
    before = project.rows(blocks)
    web.pages["http://a.test/p1"] = page("Moved", "<p>We have moved to the harbour.</p>")
    sitescape.crawl(db=project.db, refresh=True)
    assert set(before) < set(project.rows(blocks))
