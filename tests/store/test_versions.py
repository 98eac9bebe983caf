"""The views show the latest of everything, while noise does not grow the store."""

import sitescape
from crawler.strategies.focused import Focused
from tests.web import link, page, star

OPTIONS = {"delay": 0, "strategy": "breadth-first", "patience": 0}
ORGANIZATION = '<script type="application/ld+json">{"@type": "Organization", "name": "A", "telephone": "%s"}</script>'
EDITS = {
    "meeting": ("<h2>Annual general meeting</h2><p>%s</p>", "3 May 2027", "9 June 2027"),
    "offer": ("<p>The offer ends as of %s</p>", "1 March 2027", "1 February 2027"),
    "deal": ("<p>%s</p>", "Acme buys Beta", "Beta buys Acme"),
    "ranking": ("<ol>%s</ol>", "<li>Oak<li>Elm", "<li>Elm<li>Oak"),
    "telephone": (ORGANIZATION + "<p>Call us.</p>", "+49 30 111", "+49 30 222"),
    "picture": ('<p>Our works</p><img src="a.png" alt="%s">', "A forge", "A mill"),
    "sponsor": ('<p>We thank <a href="http://b.test/" rel="%s">B</a></p>', "me", "sponsored"),
    "clock": ("<p>Anvils.</p><p>Page generated at %s</p>", "2027-01-02 10:00:01", "2027-01-09 10:07:55"),
}
SHOWN = ("select url, title, text, alt_text, organization from pages order by 1", "select * from links order by 1, 2")


def edited(week):
    return {f"http://{name}.test/": page(name, html % values[week]) for name, (html, *values) in EDITS.items()}


def test_after_a_refresh_the_views_equal_those_of_a_first_crawl(project, web):
    web.pages = edited(0)
    sitescape.crawl(list(web.pages), project.db, depth=0, **OPTIONS)
    web.pages = edited(1)
    sitescape.crawl(db=project.db, refresh=True)
    fresh = project.folder / "fresh.db"
    sitescape.crawl(list(web.pages), fresh, depth=0, **OPTIONS)
    for query in SHOWN:
        assert sitescape.query(query, db=project.db) == sitescape.query(query, db=fresh) != []
    assert [hit["site"] for hit in sitescape.find('"10 07 55"', project.db)] == ["clock.test"]
    query = "select count(*) from page_version join url on url.id = url_id where url = ?"
    assert [project.column(query, f"http://{name}.test/") for name in ("clock", "deal", "telephone")] == [[1], [2], [2]]
    assert project.rows("select count(*) from body") == project.rows("select count(*) from page_version")


def test_tokens_in_links_and_fields_make_no_version_and_a_fields_date_is_reported(project, web):
    def week(number, nonce, token, day):
        time = f"2027-01-0{number} 10:00:1{number}"
        links = link(f"/cart?nonce={nonce}&t=179888888{number}") + link(f"/out/{token}")
        head = f'<meta name=csrf content="{token}"><meta name=built content="{time}"><meta name=day content="{day}">'
        return {"http://a.test/": head + f"<p>Anvils.</p>{links}"}

    fields = {name: f"xpath://meta[@name='{name}']/@content" for name in ("csrf", "built", "day")}
    web.pages = week(1, "3fa9c01b7e", "kJ8xQ2mZp0Lr7TnVb4Yc9WsE", "3 May 2031")
    sitescape.crawl(
        list(web.pages), project.db, depth=0, field=[f"{n}={path}" for n, path in fields.items()], **OPTIONS
    )
    web.pages = week(2, "b77e01c2aa", "Zq3Hn8vB1dKs6RfT0yXw5MgA", "3 May 2031")
    sitescape.crawl(db=project.db, refresh=True)
    assert project.rows("select (select count(*) from page_version), built from fields") == [(1, "2027-01-02 10:00:12")]
    web.pages = week(3, "0c1d2e3f4a", "pL4cV9nD2sGh7JkQ1wEr6TyU", "9 June 2031")
    sitescape.crawl(db=project.db, refresh=True)
    assert project.rows("select before, after from changes") == [("day: 3 May 2031", "day: 9 June 2031")]


def test_a_new_timestamp_is_indexed_without_ranking_the_page_again_but_a_new_link_is_followed(
    project, web, monkeypatch
):
    def week(time, more=""):
        stamp = f"<p>Page generated at 2020-01-02 {time}</p>"
        return {
            "http://a.test/": page("Anvils", f"<p>We forge anvils.</p>{link('/tongs')}{stamp}"),
            "http://a.test/tongs": page("Tongs", f"<p>We forge tongs.{more}</p>{stamp}"),
            "http://a.test/new": page("Hammers", "<p>We forge hammers.</p>"),
        }

    web.pages = week("10:00:01")
    sitescape.crawl(["http://a.test/"], project.db, delay=0)
    web.pages, ranked, rank = week("11:22:33", "<a href=/new></a>"), [], Focused.rank
    monkeypatch.setattr(
        Focused, "rank", lambda self, visits: ranked.extend(v.url for v in visits) or rank(self, visits)
    )
    sitescape.crawl(db=project.db, refresh=True)
    assert ranked == ["http://a.test/tongs", "http://a.test/new"]
    assert [len(sitescape.find(f'"{time}"', project.db)) for time in ("10 00 01", "11 22 33")] == [0, 2]
    assert project.rows("insert into page_search (page_search) values ('integrity-check')") == []


def test_a_refresh_after_a_review_or_a_new_seed_keeps_the_waiting_links(project, web):
    web.pages = star("a.test", 30) | {"http://b.test/": page("B", "<p>Bees</p>" + link("http://a.test/"))}
    waiting = "select count(*) from fetches where outcome = 'waiting' and url like '%/p%'"
    sitescape.crawl(["http://a.test/"], project.db, max_pages=5, **OPTIONS)
    project.run("review", "accept", "a.test")
    sitescape.crawl(db=project.db, refresh=True)
    assert project.column(waiting) == [26]
    sitescape.crawl(["http://b.test/"], project.db, refresh=True, max_pages=6)
    assert project.column(waiting) == [26]
    sitescape.crawl(db=project.db, max_pages=100)
    assert project.column("select count(*) from pages") == [32]
