from playwright.sync_api import expect

from sitescape.demo_market.market import companies
from tests.explorer.pages import TABS, collisions, labels, open_tab

WATCH_CLICKS = "addEventListener('click', (event) => (window.clicked = event.target.tagName), true);"


def test_touch_on_an_upright_and_a_sideways_phone(open_report, report):
    page = open_report(report, width=360, height=640, has_touch=True, is_mobile=True, script=WATCH_CLICKS)
    whole, canvas = labels(page), page.locator("#view-map canvas")
    assert collisions(whole) == []

    names = {company.name for company in companies()}
    lowest = max((label for label in whole if label["text"] in names), key=lambda label: label["y"])
    box = canvas.bounding_box()
    page.touchscreen.tap(box["x"] + lowest["x"], box["y"] + lowest["y"])
    expect(page.locator("#panel h2")).to_have_text(lowest["text"])
    assert page.locator("#panel").bounding_box()["y"] < box["y"] + lowest["y"]  # it opened under the finger
    assert page.evaluate("clicked") == "CANVAS"
    page.get_by_role("button", name="Close the details").tap()

    before, touch = labels(page), page.context.new_cdp_session(page)
    for kind, reach in (("touchStart", 20), ("touchMove", 60), ("touchMove", 120)):
        points = [{"x": 180 - reach, "y": 400}, {"x": 180 + reach, "y": 400}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert len(labels(page)) < len(before)

    for tab in TABS:
        assert open_tab(page, tab).evaluate("view => view.scrollWidth") <= 360, tab
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    page.set_viewport_size({"width": 667, "height": 320})
    for tab in ("Map", "Tiles", "Mountains"):
        picture = open_tab(page, tab).locator(".plane, .tiles")
        expect(picture).to_be_in_viewport(ratio=0.99)
        assert picture.bounding_box()["height"] > 190, tab
