import pandas as pd
import pytest

import sitescape
from sitescape.api.backlinks import backlinks, hub_seeds, import_backlinks
from storage import store
from storage.crawl import sites
from storage.errors import SitescapeError, UserError
from tests.sources.services import KEY, as_json, serve, serve_mock
from tests.web import link, page, redirect

pytestmark = pytest.mark.usefixtures("no_rate_limits")

ACME = link("http://www.acme.test/shop", "Acme")


def import_links(project, urls, target="acme.test", **options):
    return import_backlinks(project.file("links.txt", "\n".join(urls)), project.db, target=target, **options)


def run_backlinks(project, targets=("acme.test",), **options):
    return backlinks(targets, project.db, **{"source": "store", "delay": 0} | options)


def states(project):
    return dict(project.rows("select url, state from backlinks"))


def test_a_backlink_is_verified_only_when_its_page_has_the_link(project, web, monkeypatch):
    monkeypatch.setenv("SITESCAPE_DATAFORSEO_KEY", KEY)
    serve_mock(web, "dataforseo", ["true", "false", "gone", "closed", "moved", "short", "http://blog.acme.test/"])
    web.pages |= {
        "http://true.test/": page(
            "T", f"<footer>{link('http://acme.test/', '')}</footer><p>We buy from {ACME} daily.</p>"
        ),
        "http://false.test/": page("F", f"acme.test {link('http://notacme.test/acme.test')}"),
        "http://closed.test/robots.txt": "User-agent: *\nDisallow: /",
        "http://moved.test/": redirect("/new"),
        "http://moved.test/new": page("M", ACME),
        "http://short.test/": redirect("http://acme.test/"),
        "http://acme.test/": page("Acme", ACME),
    }
    done = project.run("backlinks", "https://www.acme.test/about", "--delay", 0)
    assert project.rows("select site, source, verified, state, detail from backlinks") == [
        ("closed.test", "dataforseo", 0, "unreachable", "denied by robots.txt"),
        ("false.test", "dataforseo", 0, "no link", None),
        ("gone.test", "dataforseo", 0, "unreachable", "HTTP 404"),
        ("moved.test", "dataforseo", 1, "verified", None),
        ("short.test", "dataforseo", 0, "no link", "it redirects to the site itself"),
        ("true.test", "dataforseo", 1, "verified", None),
    ]
    assert project.rows("select target_site, target_url, anchor, context from backlinks where site = 'true.test'") == [
        ("acme.test", "http://www.acme.test/shop", "Acme", "We buy from Acme daily.")
    ]
    linking = project.column("select source_site from site_links where target_site = 'acme.test' order by 1")
    assert linking == ["moved.test", "true.test"]
    assert "http://true.test/" in done.stdout and "false.test" not in done.stdout
    assert "acme.test: 2 verified on 2 sites, 2 without the link, 2 unreachable" in done.stderr
    assert "wikipedia: failed: HTTP 404" in done.stderr


def test_posts_are_verified_in_the_services_reply_and_never_fetched(project, web):
    def comments(text):
        story = {"objectID": "1", "title": "Acme <b> & co", "url": "https://acme.test/?a=1&copy=2"}
        comment = {"objectID": "2", "comment_text": text}
        serve(web, "hackernews", lambda r: as_json({"hits": [comment if "tags=comment" in r.url else story]}))

    comments('We left.<p>We use <a href="https:&#x2F;&#x2F;acme.test&#x2F;" rel="nofollow">acme.test</a> now.')
    serve_mock(web, "stackexchange", ["a"])
    import_links(project, ["https://stackoverflow.com/questions/97"])
    run_backlinks(project, source="hackernews,stackexchange")
    query = "select target_url, anchor, context, rel from backlinks where verified order by url"
    assert project.rows(query) == [
        ("https://acme.test/?a=1&copy=2", "Acme <b> & co", "Acme <b> & co", ""),
        ("https://acme.test/", "acme.test", "We use acme.test now.", "nofollow"),
        ("https://acme.test/docs", "Acme", "Try Acme for this.", "nofollow noreferrer"),
    ]
    comments("We no longer link to acme.test.")
    run_backlinks(project, source="hackernews,store", refresh=True)
    assert project.column("select state from backlinks order by url") == ["verified", "no link", "verified"]
    assert project.rows("select * from fetches") == project.rows("select * from pages") == []


def test_one_post_with_the_link_verifies_its_questions_page(project, web):
    bodies = ["<p>acme.test</p>", f"<p>{ACME}</p>", "<p>acme.test</p>"]
    posts = [{"question_id": 1, "answer_id": n, "body": body} for n, body in enumerate(bodies, 2)]
    serve(web, "stackexchange", as_json({"items": [*posts, {"question_id": 9, "body": "<code>acme.test</code>"}]}))
    run_backlinks(project, source="stackexchange")
    assert states(project) == {"https://stackoverflow.com/questions/1": "verified"}


def test_stored_links_need_no_request(project, web):
    web.pages |= {f"http://{name}.test/": page(name, ACME) for name in ("a", "acme")}
    sitescape.crawl(["http://a.test/", "http://acme.test/"], project.db, depth=0, delay=0, strategy="breadth-first")
    web.requests.clear()
    assert run_backlinks(project, ()).verified == [("acme.test", "http://a.test/", "Acme", "store")]
    assert not web.requests


def test_an_empty_store_does_not_hide_that_all_services_failed(project):
    with pytest.raises(SitescapeError, match="no source answered"):
        run_backlinks(project, source=())
    assert run_backlinks(project).verified == []


def test_the_per_site_cap_spans_imports_and_excludes_pages_without_the_link(project, web):
    urls = [f"http://spam.test/{n}" for n in range(4)]
    web.pages |= {url: page(url, ACME if url != urls[0] else "No link.") for url in urls}
    assert import_links(project, urls[:1], per_site=2)[0] == (1, 0, 0)
    assert import_links(project, urls, per_site=2)[0] == (1, 1, 2)
    run_backlinks(project, per_site=2)
    assert import_links(project, urls, per_site=2)[0] == (1, 2, 1)
    assert states(project) == dict(zip(urls, ("no link", "verified", "candidate"), strict=False))


def test_the_budget_is_spread_over_targets_and_sites_and_the_next_run_continues(project, web):
    web.fallback = lambda request: page(request.url, ACME)
    import_links(project, ["http://a.test/1", "http://a.test/2", "http://b.test/1", "http://c.test/1"])
    import_links(project, ["http://z.test/1"], "beta.test")
    found = run_backlinks(project, (), max_pages=3)
    assert {request.url for request in web.asked()} == {"http://a.test/1", "http://b.test/1", "http://z.test/1"}
    assert found.targets[0].candidates == 2
    assert len(run_backlinks(project, ()).verified) == 5
    assert len(web.asked()) == 5


def test_an_older_page_version_is_refetched_and_a_refresh_detects_a_removed_link(project, web):
    web.pages["http://a.test/"] = page("A")
    sitescape.crawl(["http://a.test/"], project.db, depth=0, delay=0, strategy="breadth-first")
    web.pages["http://a.test/"] = page("A", ACME)
    import_links(project, ["http://a.test/"])
    assert len(run_backlinks(project).verified) == 1
    web.pages["http://a.test/"] = page("A", "We have parted.")
    assert len(run_backlinks(project).verified) == 1
    run_backlinks(project, refresh=True)
    assert project.rows("select state, anchor from backlinks") == [("no link", None)]


def test_merged_sites_are_one_target(project, web):
    web.pages |= {
        "http://a.test/": page("A", link("http://old.test/")),
        "http://acme.test/": page("Acme", link("http://old.test/")),
    }
    import_links(project, web.pages, "old.test")
    run_backlinks(project, ["old.test"])
    with store.writing(project.db) as db:
        sites.merge(
            db, *(project.column("select id from site where name = ?", n)[0] for n in ("old.test", "acme.test"))
        )
    run_backlinks(project, ["old.test"])
    assert project.rows("select target_site, url, verified from backlinks") == [("acme.test", "http://a.test/", 1)]


def test_hubs_lead_a_crawl_to_the_targets_peers(project, web):
    web.pages |= {
        "http://list.test/": page("List", ACME + link("http://peer.test/")),
        "http://both.test/": page("Both", ACME + link("http://beta.test/")),
        "http://fan.test/": page("Fan", ACME),
        "http://peer.test/": page("Peer"),
    }
    import_links(project, list(web.pages))
    run_backlinks(project, ["acme.test", "beta.test"])
    hubs = hub_seeds(project.db)
    assert [(seed.url, seed.named) for seed in hubs] == [("http://both.test/", False), ("http://list.test/", False)]
    sitescape.crawl(hubs, project.db, delay=0, strategy="breadth-first")
    assert project.column("select depth from fetches where url = 'http://peer.test/'") == [1]


def test_sites_come_from_a_file_too(project):
    file = project.file("sites.csv", "Firm;Website\nAcme;www.acme.test\nBeta;beta.test/en\n")
    assert [summary.target for summary in run_backlinks(project, [file, "c.test"]).targets] == [
        "acme.test",
        "beta.test",
        "c.test",
    ]


@pytest.mark.parametrize("as_table", [list, pd.DataFrame])
def test_sites_come_from_a_table_in_memory(project, as_table):
    rows = [{"Firm": "Acme", "Website": "www.acme.test"}, {"Firm": "Offline"}, {"Firm": "Beta", "Website": "beta.test"}]
    assert [summary.target for summary in run_backlinks(project, as_table(rows)).targets] == ["acme.test", "beta.test"]


def test_an_empty_dataframe_does_not_mean_the_default_targets(project):
    with pytest.raises(UserError, match="the DataFrame holds no web address"):
        run_backlinks(project, pd.DataFrame({"url": []}))


@pytest.mark.parametrize(
    ("targets", "message"),
    [((), "name a site"), (["Acme Inc"], "not a web address"), (["sites.csv"], "there is no file")],
)
def test_invalid_targets_are_refused(project, targets, message):
    with pytest.raises(UserError, match=message):
        run_backlinks(project, targets)
    assert not project.db.exists()


def test_a_verified_page_feeds_co_citation_and_a_candidate_does_not(project, web):
    firms = {
        f"http://{name}.test/": page(name, f"<p>We make solar {name} panels.</p>") for name in ("acme", "beta", "ceta")
    }
    web.pages |= firms | {"http://hub.test/": page("Hub", ACME + link("http://beta.test/"))}
    sitescape.crawl(list(firms), project.db, delay=0, depth=0, strategy="breadth-first")
    for target in ("acme.test", "ceta.test"):
        import_links(project, ["http://hub.test/", "http://gone.test/"], target)
    run_backlinks(project, ["acme.test"])
    project.run("map")
    assert project.column("select other_key from similar where key = 'acme.test' and cocitation > 0") == ["beta.test"]
