import os

import pytest

from tests.explorer.browser import CHROMIUM, chromium

# Notes where each label of the latest frame was written, as the canvas itself measures it.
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


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no chromium on PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture
def show(browser):
    """Opens a report. The test fails if the page raises, logs an error or asks for anything outside itself."""
    faults, pages = [], []

    def show(report, address="", width=1200, script="", **options):
        page = browser.new_page(viewport={"width": width, "height": 760}, reduced_motion="reduce", **options)
        pages.append(page)
        inner = ("data:", "blob:", report.as_uri())
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(inner) or faults.append(request.url))
        page.add_init_script(WATCH_LABELS + script)
        page.goto(report.as_uri() + address)
        return page

    yield show
    for page in pages:
        page.close()
    assert faults == []
