import sitescape
from tests.demo.made import hostile_demo
from tests.explorer.browser import browser  # noqa: F401
from tests.explorer.conftest import open_report  # noqa: F401


def test_the_map_shows_in_a_frame_that_cannot_reach_the_notebook(open_report, tmp_path):  # noqa: F811
    output = sitescape.map(hostile_demo(tmp_path))._repr_html_()
    assert len(output) < sitescape.report(tmp_path / "a.html", tmp_path / "sitescape.db").path.stat().st_size
    (tmp_path / "notebook.html").write_text(f"<!doctype html>{output}", encoding="utf-8")
    page = open_report(tmp_path / "notebook.html")
    page.frame_locator("iframe").locator("canvas").first.wait_for()
    frame = page.frames[1]
    assert (
        frame.evaluate("() => { try { return parent.document.title } catch (e) { return e.name } }") == "SecurityError"
    )
    assert frame.evaluate("window.ran") is None
