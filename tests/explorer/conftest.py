import pytest

from sitescape.explorer.report import write_report
from tests.conftest import Project
from tests.demo.made import demo_folder
from tests.explorer.browser import installed_chromium
from tests.explorer.stores import large_store

# Records the bounding box of each label in the latest frame, as measured by the canvas.
WATCH_LABELS = """
const {fillText, setTransform} = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.setTransform = function (...given) {
  window.labels = [];
  setTransform.apply(this, given);
};
CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
  const m = this.measureText(text);
  const [left, right] = [x - m.actualBoundingBoxLeft, x + m.actualBoundingBoxRight];
  const [top, bottom] = [y - m.actualBoundingBoxAscent, y + m.actualBoundingBoxDescent];
  window.labels?.push({text, x, y, left, right, top, bottom});
  fillText.call(this, text, x, y);
};
"""


@pytest.fixture(scope="package")
def browser():
    with installed_chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def large_report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    return write_report(large_store(folder / "a.db", 1500), folder / "a.html").path


@pytest.fixture
def demo():
    return Project(demo_folder())


@pytest.fixture
def report():
    return demo_folder() / "report.html"


@pytest.fixture
def open_report(browser):
    """Opens a report. The test fails if the page raises, logs an error or makes an external request."""
    errors, pages = [], []

    def open_report(report, address="", width=1200, height=760, script="", **options):
        page = browser.new_page(viewport={"width": width, "height": height}, reduced_motion="reduce", **options)
        pages.append(page)
        inner = ("data:", "blob:", report.as_uri())
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("request", lambda request: request.url.startswith(inner) or errors.append(request.url))
        page.add_init_script(WATCH_LABELS + script)
        page.goto(report.as_uri() + address)
        return page

    yield open_report
    for page in pages:
        page.close()
    assert errors == []
