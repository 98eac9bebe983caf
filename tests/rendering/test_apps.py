"""Which pages are rendered, and what is stored of them."""

import sys
from collections import Counter

import pytest

import sitescape
from sitescape import SitescapeError
from storage.crawl.bodies import decompress
from tests.rendering.apps import app, data, script
from tests.rendering.conftest import SHOW, TEXT, last_lines, outcomes, shell
from tests.web import Reply, link, page

COUNTING_STAGE = """
class Count:
    def process_item(self, item):
        with open(__file__ + ".log", "a") as log:
            print(item.url, item.content.title, file=log)
        return item
"""


def test_react_and_vue_are_crawled_through_their_links_and_refreshed(project, web, crawl):
    web.pages |= app("react", "react.test", 4) | app("vue", "vue.test", 4)
    stage = project.file("stage.py", COUNTING_STAGE)
    crawl("http://react.test/", "http://vue.test/", pipeline=f"{stage}:Count", field="heading=css:h1")

    pages = project.rows("select url, title, text, verdict from pages")
    assert len(pages) == 8
    for _, title, text, verdict in pages:
        assert verdict == "page" and f"Paragraph 9 of {title.lower()}" in text and "café" in text
    seen = (project.folder / "stage.py.log").read_text().splitlines()
    assert sorted(seen) == sorted(f"{url} {title}" for url, title, *_ in pages)
    assert Counter(project.column("select heading from fields")) == {f"Article {n}": 2 for n in range(4)}
    assert all(
        b"<h1>Article" in decompress(*row)
        for row in project.rows("select zstd, text from body join page_version on id = version_id")
    )
    (document,) = sitescape.markdown("http://vue.test/", project.db)
    assert "# Article 0\n" in document.markdown and "Paragraph 9 of article 0" in document.markdown
    asked = Counter(request.url for request in web.requests)
    assert set(asked.values()) == {1} and not any(url.endswith(".css") for url in asked)

    web.pages |= app("react", "react.test", 4, "second")
    crawl(refresh=True)
    assert project.column("select distinct site from pages where text like '%second edition%'") == ["react.test"]
    assert project.rows("select site, count(*) from changes group by 1") == [("react.test", 4)]
    assert not any("If-None-Match" in request.headers for request in web.requests)


def test_content_that_comes_late_or_in_other_ways(project, web, crawl):
    cases = {
        "timer": "show('early'); setTimeout(() => setTimeout(show, 100, 'done'), 100)",
        "long-timer": "setTimeout(show, 1300, 'done')",
        "frame": "show('early'); requestAnimationFrame(() => requestIdleCallback(() => show('done')))",
        "in-view": "show('early'); new IntersectionObserver(([e]) => e.isIntersecting && show('done')).observe(root)",
        "chain": "show('early'); await fetch('/slow'); const x = new XMLHttpRequest; x.open('GET', '/slow');"
        "x.onload = () => show(JSON.parse(x.response)); x.send()",
        "endless-timers": "show('done'); (function again() { setTimeout(again, 10) })()",
        "shadow": f"root.attachShadow({{mode: 'open'}}).innerHTML = '<p>{TEXT}</p><slot></slot>'; root.append('done')",
        "dialogs": "alert(1); confirm(2); print(); onbeforeunload = () => 'stay'; show('done')",
    }
    for name, code in cases.items():
        web.pages |= shell(f"http://a.test/{name}/", code)
    web.pages["http://a.test/slow"] = Reply('"done"', delay=0.3)
    crawl(*(f"http://a.test/{name}/" for name in cases), site_concurrency=3)
    assert last_lines(project) == {f"http://a.test/{name}/": "done" for name in cases}


def test_navigations_become_redirects(project, web, crawl):
    web.pages |= shell("http://a.test/", "location.href = 'http://b.test/' + 'new'")
    web.pages |= shell("http://a.test/routed/", "history.replaceState(0, '', '/en/'); show('<a href=about>About</a>')")
    web.pages |= shell("http://a.test/denied/", "location.replace('http://b.test/' + 'private')")
    web.pages |= shell("http://a.test/reloads/", "document.cookie = 'passed=1'; location.reload()")
    web.pages["http://b.test/robots.txt"] = "User-agent: *\nDisallow: /private"
    web.pages["http://b.test/new"] = page("New", TEXT)
    crawl("http://a.test/", "http://a.test/routed/", "http://a.test/denied/", "http://a.test/reloads/")
    found = outcomes(project)
    assert ("http://a.test/", "http://b.test/new") in project.rows("select * from redirects")
    assert found["http://b.test/private"][0] == "denied by robots.txt"
    assert [request.url for request in web.asked("http://b.test")] == ["http://b.test/new"]
    assert project.column("select target_url from links") == ["http://a.test/en/about"]
    assert found["http://a.test/reloads/"] == (
        "needs JavaScript",
        "its scripts gave no content: it only reloads itself",
    )
    assert not any("Cookie" in request.headers for request in web.asked() if request.url.endswith("/reloads/"))


def served_with_text(more):
    return page("Bakery", f"<div id=root><p>{TEXT} {TEXT} {TEXT}</p></div><script>{SHOW}; show('{more}')</script>")


def test_a_host_that_needed_the_browser_gets_it_in_later_runs_but_not_for_a_bot_check(project, web, crawl):
    web.pages |= shell("http://a.test/")
    crawl("http://a.test/")
    web.pages |= {f"http://{host}/more": served_with_text("rendered") for host in ("a.test", "b.test")}
    check = page("Just a moment...", "<div id=root></div><script src=/challenge.js></script>")
    web.pages["http://a.test/check"] = Reply(check, headers={"Content-Type": "text/html", "cf-mitigated": "challenge"})
    web.pages["http://a.test/refusal"] = Reply(check, 403)
    crawl("http://a.test/more", "http://b.test/more", "http://a.test/check", "http://a.test/refusal")
    assert project.column("select url from pages where text like '%rendered'") == ["http://a.test/more"]
    assert not web.asked("http://a.test/challenge.js")

    crawl(render="always", refresh=True)
    assert last_lines(project)["http://b.test/more"] == "rendered"
    assert not web.asked("http://a.test/challenge.js")


def test_without_a_browser_the_outcome_says_what_to_do_and_a_later_run_renders(project, web, crawl, monkeypatch):
    web.pages |= shell("http://a.test/")
    with monkeypatch.context() as patch:
        patch.setenv("PATH", str(project.folder))
        patch.delenv("SITESCAPE_CHROMIUM", raising=False)
        patch.setitem(sys.modules, "playwright", None)
        crawl("http://a.test/")
        crawl()
        ((outcome, detail),) = project.rows("select outcome, detail from seeds")
        assert outcome == "needs JavaScript" and "`render`" in detail and "install Chromium" in detail
        with pytest.raises(SitescapeError, match="--render always needs a browser: add the extra"):
            crawl(render="always")
    crawl(render="never")
    assert len(web.asked()) == 1
    monkeypatch.setenv("SITESCAPE_CHROMIUM", "false")
    crawl(render="auto")
    assert "does not start" in outcomes(project)["http://a.test/"][1]
    monkeypatch.delenv("SITESCAPE_CHROMIUM")
    crawl()
    assert project.rows("select outcome, detail from seeds") == [("fine", None)]
    assert last_lines(project) == {"http://a.test/": ""}


def test_a_failed_data_request_replaces_no_content(project, web, crawl):
    web.pages |= shell("http://a.test/", "show(await fetch('/api').then(r => r.json()).catch(() => 'Sorry'))")
    web.pages["http://a.test/api"] = data("Rye costs 3 euros")
    crawl("http://a.test/")
    web.pages["http://a.test/api"] = Reply(status=500)
    crawl(refresh=True)
    assert last_lines(project) == {"http://a.test/": "Rye costs 3 euros"}
    assert project.column("select stale_reason from pages") == ["rendering was incomplete: http://a.test/api: HTTP 500"]


def test_a_plain_crawl_imports_no_browser(project, web, monkeypatch):
    web.pages["http://a.test/"] = page("Bakery", f"<p>{TEXT}</p>{link('/')}<script src=/menu.js></script>")
    web.pages["http://a.test/menu.js"] = script("")
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    _, imports = project.start("crawl", "http://a.test/", "--strategy", "breadth-first", "--delay", 0).communicate()
    assert "rendering.renderer" in imports and "playwright" not in imports
    assert len(web.asked()) == 1


def test_the_user_s_header_goes_with_requests_to_the_page_s_own_origin_only(web, crawl):
    web.pages |= shell("http://a.test/") | shell("http://b.test/", "await fetch('http://a.test/api').catch(show)")
    crawl("http://a.test/", "http://b.test/", header=["a.test=X-Key: secret"], depth=0)
    keys = {request.url: request.headers.get("X-Key") for request in web.asked("http://a.test/")}
    assert keys == {"http://a.test/": "secret", "http://a.test/app.js": "secret", "http://a.test/api": None}
