"""A page that misbehaves costs that page alone, and no browser outlives its crawl."""

import os
import signal
import threading

import pytest

from storage import limits
from tests.processes import descendants, kill, running
from tests.rendering.conftest import last_lines, outcomes, shell
from tests.web import Reply


def browsers(pid=None):
    return descendants(pid, "chrom")


def test_pages_that_spin_or_grow_fail_alone(project, web, crawl, monkeypatch):
    monkeypatch.setattr(limits, "RENDER_MEMORY_BYTES", 400 * limits.MB)
    monkeypatch.setattr(limits, "RENDER_SECONDS", 6)
    cases = {
        "grows": "for (const kept = []; ; ) kept.push(new Uint8Array(1e7).fill(1))",
        "spins": "for (;;);",
        "spins-on-leaving": "show(); onpagehide = () => { for (;;); }",
        "good": "show()",
    }
    for name, code in cases.items():
        web.pages |= shell(f"http://a.test/{name}/", code)
    crawl(*(f"http://a.test/{name}/" for name in cases), site_concurrency=2)
    found = outcomes(project)
    assert found["http://a.test/spins/"] == ("needs JavaScript", "rendering failed: its scripts ran for over 6 s")
    assert "used over 400 MB" in found["http://a.test/grows/"][1]
    assert sorted(last_lines(project)) == ["http://a.test/good/", "http://a.test/spins-on-leaving/"]
    assert running(browsers()) == []


def test_the_crawl_goes_on_when_the_browser_dies(project, web, crawl):
    def kill_browser(request):
        web.pages[request.url] = ""
        kill(browsers())
        return ""

    web.pages |= shell("http://a.test/", "show('<a href=/next/>next</a>')")
    web.pages |= shell("http://a.test/next/", "await fetch('/data'); show()")
    web.pages["http://a.test/data"] = kill_browser
    crawl("http://a.test/")
    assert sorted(last_lines(project)) == ["http://a.test/", "http://a.test/next/"]


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL])
def test_no_browser_outlives_a_stopped_crawl(project, web, sent):
    rendering = threading.Event()
    web.pages |= shell("http://a.test/", "fetch('/data'); setTimeout(() => { for (;;); }, 100)")
    web.pages["http://a.test/data"] = lambda request: rendering.set() or Reply(delay=5)
    with project.start("crawl", "http://a.test/", "--strategy", "breadth-first") as process:
        assert rendering.wait(120)
        children = descendants(process.pid)
        assert browsers(process.pid)
        (os.killpg if sent == signal.SIGINT else os.kill)(process.pid, sent)  # Ctrl-C goes to the whole group
        assert "Traceback" not in process.communicate(timeout=60)[1]
    for _ in range(600):
        if not running(children):
            break
        threading.Event().wait(0.1)
    assert running(children) == []
    assert outcomes(project)["http://a.test/"][0] == "waiting"
