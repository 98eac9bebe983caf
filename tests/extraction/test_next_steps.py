"""What a user sees of the verdicts after a crawl."""

import pytest

import sitescape
from storage.crawl import frontier
from storage.crawl.rendering import FAILED, NO_CONTENT
from storage.files.warc import read_warc
from storage.reports.next_steps import NEXT_STEPS, next_steps
from tests.extraction.pages import STORY
from tests.web import Reply, page


def test_every_outcome_but_fine_has_a_next_step():
    states = {value for name, value in vars(frontier).items() if name.isupper() and name[0] != "_"}
    states = {state for state in states if isinstance(state, str)} - {frontier.FINE, frontier.WAITING}
    assert states <= set(NEXT_STEPS)


def test_outcomes_come_with_next_steps_and_noindex_pages_are_not_archived(project, web):
    web.pages |= {
        "http://open.test/": page("Pumps", STORY),
        "http://private.test/": Reply(page("Valves", "Valves"), headers={"X-Robots-Tag": "noarchive"}),
        "http://sold.test/": page("sold.test", "This domain is for sale."),
        "http://app.test/": page("App", "<div id=root></div><script src=/app.js></script>"),
    }
    summary = project.crawl(list(web.pages), "--render", "never").stdout
    assert summary.startswith("2 pages from 2 sites, and 2 without content")
    project.run("report", "--out", "report.html")
    for output in (summary, project.run("status").stdout, (project.folder / "report.html").read_text()):
        assert NEXT_STEPS["parked"] in output
        assert "To render it, crawl with --render auto." in output
        assert NEXT_STEPS["dead"] not in output
    assert project.column("select url from pages where noindex") == ["http://private.test/"]
    export = project.run("export", "warc", "--out", "crawl.warc.gz")
    assert "without 1" in export.stdout + export.stderr
    archived = {capture.url for capture in read_warc(project.folder / "crawl.warc.gz")}
    assert archived & {"http://open.test/", "http://private.test/"} == {"http://open.test/"}
    sitescape.review_reject(["sold.test"], project.db)
    assert NEXT_STEPS["parked"] not in project.run("status").stdout


@pytest.mark.parametrize("detail", [NO_CONTENT, f"{FAILED}: its scripts ran for too long"])
def test_a_page_that_reached_the_browser_calls_for_no_installation(detail):
    ((_, step),) = next_steps([(frontier.NEEDS_JAVASCRIPT, detail)] * 2)
    assert "install" not in step.lower()
