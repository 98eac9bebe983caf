"""One pass over every view in Firefox, and a decision in the workbench. The other tests run in Chromium."""

import sitescape
from tests.demo.made import changed_demo
from tests.explorer.browser import require
from tests.explorer.firefox import FIREFOX, firefox
from tests.workbench.market import until

CONTENT = {
    "communities": ".branch",
    "tiles": ".tile .count",
    "concepts": "tbody tr",
    "list": "tbody tr",
    "stakeholders": ".evidence q",
    "changes": "ins",
    "crawl": ".column",
}
CANVASES = ("map", "groups", "mountains")
COLOURS = """(canvas) =>
  new Set(new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer)).size"""
# The size of the next file that the page saves.
WATCH_SAVING = """void (window.saved = new Promise((done) => {
  const {createObjectURL} = URL;
  URL.createObjectURL = (blob) => (done(blob.size), createObjectURL(blob));
}))"""


def test_every_view_in_firefox(report, tmp_path):
    require(FIREFOX, "firefox")
    db = changed_demo(tmp_path)
    with sitescape.serve(db, no_open=True) as server, firefox(tmp_path) as tab:
        tab.goto(report.as_uri())
        assert tab.evaluate("document.querySelectorAll('[role=tab]').length") == len(CONTENT) + len(CANVASES)
        for view, selector in CONTENT.items():
            tab.click(f"#tab-{view}")
            assert tab.evaluate(f"document.querySelector('#view-{view} {selector}').offsetHeight") > 0, view
        for view in CANVASES:
            tab.click(f"#tab-{view}")
            assert tab.evaluate(f"({COLOURS})(document.querySelector('#view-{view} canvas'))") > 500, view
        tab.click("#panel .pick")
        assert tab.evaluate("location.hash").startswith("#mountains?cluster=")
        tab.click("#tab-map")
        tab.evaluate(WATCH_SAVING)
        tab.click("#save")
        assert tab.evaluate("saved") > 100_000  # a blank picture compresses to far less

        tab.goto(f"{server.address}#review")  # Firefox must send the headers that the guard needs
        until(lambda: tab.evaluate("Boolean(document.querySelector('#panel .pages'))"))
        tab.click("#panel .button.rejected")
        until(lambda: "Rejected" in tab.evaluate("document.getElementById('notice').textContent"))
        assert tab.errors == []
    assert sitescape.review_undo(db).startswith("reject ")
