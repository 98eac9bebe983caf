import os
import subprocess
import threading
import time

import pytest

from tests.command import posix_only, stop_command
from tests.conftest import COMMAND
from tests.web import Reply, link, page, star

EVERYTHING = ("--delay", 0, "--max-site-pages", 1000, "--site-concurrency", 8, "--strategy", "breadth-first")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.fixture
def arguments(project, web):
    web.pages = {url: Reply(body, delay=0.01) for url, body in star("a.test", 600).items()}
    return "crawl", project.file("seeds.txt", "http://a.test/"), *EVERYTHING


@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT", pytest.param("SIGTERM", marks=posix_only)])
def test_a_stopped_crawl_resumes_with_every_page_once(project, web, arguments, stored, stop):
    crawl = project.start(*arguments)
    wait_until(lambda: len(web.asked()) > 150)
    stop_command(crawl, stop)
    assert "Traceback" not in crawl.communicate()[1]
    assert 0 < len(stored()) < 601
    assert "interrupted" in project.run("status").stdout
    project.run(*arguments)
    assert stored() == sorted(web.pages)
    assert project.column("select status from runs") == ["interrupted", "done"]
    assert project.column("select count(*) from links") == [600]


@posix_only
def test_a_full_disk_gets_a_message_and_loses_nothing(project, web, arguments, stored):
    import resource

    web.pages |= {url: page(url, os.urandom(5000).hex()) for url in list(web.pages)[1:]}

    def fill_at_3_mb():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3_000_000, 3_000_000))

    command = [*COMMAND, *map(str, arguments)]
    full = subprocess.run(command, cwd=project.folder, preexec_fn=fill_at_3_mb, capture_output=True, text=True)
    assert full.returncode == 1
    assert "make room" in full.stderr and "Traceback" not in full.stderr
    project.run(*arguments)
    assert stored() == sorted(web.pages)
    assert project.column("pragma integrity_check") == ["ok"]


def test_during_a_crawl_readers_work_and_a_second_writer_is_refused(project, web):
    stopped = threading.Event()
    web.pages["http://a.test/"] = page("Home", "rhubarb " + link("/slow"))
    web.pages["http://a.test/slow"] = lambda request: Reply(str(stopped.wait(120)))
    seeds = project.file("seeds.txt", "http://a.test/")
    crawl = project.start("crawl", seeds, *EVERYTHING)
    try:
        wait_until(lambda: web.asked("http://a.test/slow"))
        assert "another command is writing" in project.run("crawl", seeds, status=1).stderr
        assert "http://a.test/" in project.run("find", "rhubarb").stdout
        assert "running" in project.run("status").stdout
    finally:
        stop_command(crawl, "SIGINT")
        crawl.communicate()
        stopped.set()
    assert project.rows("select outcome from fetches where url like '%slow'") == [("waiting",)]


def test_budgets_count_across_resumes(web, crawl, stored):
    web.pages = star("a.test", 20) | star("b.test", 20)
    seeds = "http://a.test/", "http://b.test/"
    assert "budget of 7 pages" in crawl(*seeds, max_pages=7).stop_reason
    assert crawl(*seeds, max_pages=7).pages == len(web.asked()) == 7
    assert "--max-site-pages: 2" in crawl(*seeds, max_site_pages=10, reset="max_pages").stop_reason
    assert [url.split("/")[2] for url in stored()] == ["a.test"] * 10 + ["b.test"] * 10
    assert crawl(*seeds, reset="all").pages == len(web.asked()) == 42


def test_wider_options_pick_up_the_links_of_stored_pages(web, crawl, stored):
    web.pages = {
        "http://a.test/": page("A", link("/one") + link("http://b.test/")),
        "http://a.test/one": page("One", link("/two")),
        "http://a.test/two": page("Two", "second"),
        "http://b.test/": page("B", "other"),
    }
    assert crawl("http://a.test/", depth=0).pages == 1
    assert crawl(depth=1, scope="seeds").pages == 2
    assert crawl(reset="depth").pages == 3
    assert crawl(scope="web").pages == len(web.asked()) == 4


def test_a_page_first_reached_by_a_longer_path_gets_its_shortest_depth(project, web, crawl, stored):
    web.pages = {
        "http://quick.test/": page("Quick", link("/on")),
        "http://quick.test/on": page("On", link("http://c.test/")),
        "http://late.test/": Reply(page("Late", link("http://c.test/")), delay=1.5),
        "http://c.test/": page("C", link("/leaf")),
        "http://c.test/leaf": page("Leaf", "leaf"),
    }
    crawl("http://quick.test/", "http://late.test/", depth=2)
    assert project.rows("select url, depth from pages where site = 'c.test' order by 2") == [
        ("http://c.test/", 1),
        ("http://c.test/leaf", 2),
    ]
