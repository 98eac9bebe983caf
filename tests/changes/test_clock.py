"""A page that differs only by its clock is not parsed again, and every other page is."""

import gzip
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mining.changes.clock import differs_only_by_clock
from mining.changes.noise import differ_only_by_noise
from pipelines.extraction.body import extract
from storage.crawl.bodies import Capture
from tests.changes.conftest import SHOP, article, sitemap
from tests.web import Reply, page, text

THEN, NOW = "2027-05-03T10:00:00Z", "2027-05-10T11:00:00Z"
CLOCKS = [
    ("<p>Generated Mon May  3 10:00:01 2027", "<p>Generated Mon May 10 11:00:09 2027"),
    ("<p>Today is <b>3 May 2027</b></p>", "<p>Today is <b>10 May 2027</b></p>"),
    ("<p>Stand:&nbsp;03.05.2027, 12:00 Uhr</p>", "<p>Stand:&nbsp;10.05.2027, 13:00 Uhr</p>"),
    ("<!-- cached on Monday, 0.31 s -->", "<!-- cached in 0.2 s -->"),
    ('<script nonce="a1">run()</script>', '<script nonce="b2">run()</script>'),
    ('<input type="hidden" id="t" name="t" value="a1">', '<input type="hidden" id="t" name="t" value="b2">'),
]
OTHERS = [
    ("<p>Deadline: <b>3 May 2027</b></p>", "<p>Deadline: <b>10 May 2027</b></p>"),
    ("<p>Last updated 1 April 2027</p>", "<p>Last updated 10 May 2027</p>"),
    ("<p>87 views</p>", "<p>1,204 views</p>"),
    ("<p>Generated 3 May 2027. It costs 10 €</p>", "<p>Generated 10 May 2027. It costs 12 €</p>"),
    ("<title>3 May 2027</title><p>Today: 3 May 2027", "<title>10 May 2027</title><p>Today: 3 May 2027"),
    ('<a href="/2027-05-03">News</a>', '<a href="/2027-05-10">News</a>'),
    ('<img alt="Acme" nonce="a1">', '<img alt="Bolt" nonce="b2">'),
    ("<p>The office is closed on 3 May 2027</p>", "<p>The office is closed on 10 May 2027</p>"),
    ("<script><!--\nvar a;\n//--></script>", "<script><!--\nlocation = '/other';\n//--></script>"),
    ("<!-- a -->Closed", "<!-- b -->Open"),
    ("<p>Tea</p>", "<p>Tea</p><p>Jam</p>"),
    ("<p>Tea <b>pot</b></p>", "<p>Tea<b>pot</b></p>"),
]


def read(html):
    return extract(SHOP, html.encode(), "text/html; charset=utf-8")


def is_skipped(before, after):
    return differs_only_by_clock(Capture(before.encode(), read(before).text, THEN), after.encode(), NOW)


@pytest.mark.parametrize(("before", "after"), CLOCKS + OTHERS)
def test_only_a_clock_or_a_token_is_skipped(before, after):
    assert is_skipped(article("Pots", before), article("Pots", after)) == ((before, after) in CLOCKS)


@given(st.lists(st.tuples(st.sampled_from(CLOCKS * 3 + OTHERS), st.booleans()), max_size=6))
def test_what_is_skipped_would_have_been_no_change(parts):
    before = article("".join(pair[0] for pair, _ in parts))
    after = article("".join(pair[changes] for pair, changes in parts))
    old, new = read(before), read(after)
    same = differ_only_by_noise(old.text, new.text, THEN, NOW) and (old.title, old.alt_text) == (
        new.title,
        new.alt_text,
    )
    assert not is_skipped(before, after) or (same and [a.url for a in old.anchors] == [a.url for a in new.anchors])


@pytest.mark.parametrize("fields", [[], ["served=css:time"]])
def test_a_refresh_keeps_the_earlier_text_unless_the_page_has_fields(shop, fields):
    def served(time, price):
        body = page("Tea", article(f"Tea costs {price} €.", f"<p>Generated <time>{day} {time}</time></p>"))
        return {
            "tea": Reply(
                gzip.compress(body.encode()), headers={"Content-Type": "text/html", "Content-Encoding": "gzip"}
            )
        }

    day, query = f"{datetime.now(UTC):%Y-%m-%d}", "select text from pages where url = ?"
    shop.week(served("10:00:01", 5), refresh=False, field=fields)
    assert shop.week(served("10:00:02", 5)) == {}
    assert ("10:00:02" if fields else "10:00:01") in shop.project.column(query, f"{SHOP}tea")[0]
    assert shop.week(served("10:00:03", 6)) == {"tea": "changed"}
    assert "10:00:03" in shop.project.column(query, f"{SHOP}tea")[0]


@pytest.mark.parametrize("comment", ["<!-- build 1 -->", "<!-- build 2 -->"])
def test_an_unchanged_page_is_next_asked_for_with_its_new_etag(shop, comment):
    def served(comment, etag):
        return {"tea": Reply(page("Tea", article("Tea", comment)), headers={"Content-Type": "text/html", "ETag": etag})}

    shop.week(served("<!-- build 1 -->", '"1"'), refresh=False)
    shop.week(served(comment, '"2"'))
    shop.week(served(comment, '"2"'))
    assert [request.headers["If-None-Match"] for request in shop.web.asked(f"{SHOP}tea")] == ['"2"']


def test_a_seed_with_only_a_new_comment_leads_to_a_new_sitemap(shop):
    def served(number, robots):
        front = page("Shop", f"<!-- {number} --><p>Welcome to the shop.</p>")
        return {SHOP: Reply(front), "robots.txt": text(robots), "news.xml": sitemap("fresh"), "fresh": article("Jam")}

    shop.week(served(1, ""), refresh=False)
    shop.week(served(2, f"Sitemap: {SHOP}news.xml"))
    assert shop.versions("fresh") == 1
