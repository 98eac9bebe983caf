"""Tiles, mountains, the map's labels, and saved images."""

import base64
import struct
from itertools import combinations
from random import Random
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from tests.explorer.pages import call_module, collisions, downloaded, labels, open_tab

# Keeps the markup that a saved image is drawn from.
WATCH_SHEET = """const {decode} = HTMLImageElement.prototype;
HTMLImageElement.prototype.decode = function () { window.sheet = this.src; return decode.call(this); };"""
SHEET_TEXT = """markup => {
  const svg = new DOMParser().parseFromString(markup, "image/svg+xml");
  const sheet = document.body.appendChild(svg.querySelector(".snapshot"));
  const found = [sheet.innerText, sheet.querySelector("img").src];
  sheet.remove();
  return found;
}"""


def saved_image(page):
    """The PNG, the text on it, and the picture of the canvas in it."""
    image = downloaded(page, page.locator("#save"))
    text, picture = page.evaluate(SHEET_TEXT, unquote(page.evaluate("sheet").partition(",")[2]))
    return image, text, base64.b64decode(picture.partition(",")[2])


def test_tiles_have_counts_and_legible_text_down_to_the_members(open_report, report, demo):
    page = open_report(report, "#tiles")
    sizes = demo.column("select size from clusters where level = 1 order by size desc")
    counts = page.locator(".tile-heading .count, .tiles > .tile .count")
    expect(counts).to_have_text([str(size) for size in sizes])
    spans = """all => all.map(span => [parseFloat(getComputedStyle(span).fontSize),
        span.getBoundingClientRect().width - span.parentNode.getBoundingClientRect().width])"""
    assert all(size >= 11 and overflow <= 0 for size, overflow in page.locator(".tiles span").evaluate_all(spans))
    tile = page.locator(".tile-group .tile").first
    size = int(tile.locator(".count").inner_text())
    tile.click()
    expect(page.locator(".tile")).to_have_count(size)
    name = page.locator(".tile").last.get_attribute("title")
    page.locator(".tile").last.click()
    expect(page.locator("#panel h2")).to_have_text(name)
    page.get_by_role("button", name="All communities").click()
    expect(counts).to_have_count(len(sizes))


def test_the_geometry_of_tiles_peaks_and_label_anchors(open_report, report):
    page, random = open_report(report, "#crawl"), Random(0)
    cases = [sorted((random.randint(1, 500) for _ in range(count)), reverse=True) for count in range(1, 30)]
    found = call_module(page, "treemap.js", "cases => cases.map(sizes => squarify(sizes, 300, 200))", cases)
    for sizes, boxes in zip(cases, found, strict=True):
        assert [box["width"] * box["height"] * sum(sizes) / 60_000 for box in boxes] == pytest.approx(sizes)
        inner = [
            {
                "text": "",
                "left": box["left"] + 0.01,
                "top": box["top"] + 0.01,
                "right": box["left"] + box["width"],
                "bottom": box["top"] + box["height"],
            }
            for box in boxes
        ]
        assert collisions(inner) == []
        assert all(box["right"] < 300.01 and box["bottom"] < 200.01 for box in inner)

    clusters = [{"size": size, "isim": isim, "x": 0, "y": 0} for size, isim in [(10, 0.8), (40, 0.2), (5, 0.5)]]
    peaks = call_module(page, "peaks.js", "peaksOf", clusters)
    volumes = [peak["height"] * peak["spread"] ** 2 for peak in peaks]
    assert [peak["height"] for peak in peaks] == [0.8, 0.2, 0.5]
    assert [10 * volume / volumes[0] for volume in volumes] == pytest.approx([10, 40, 5])
    for a, b in combinations(peaks, 2):
        assert abs(complex(a["x"] - b["x"], a["y"] - b["y"])) > 2 * (a["spread"] + b["spread"])

    # A ring around another cluster, so that its mean and median lie among the other's members.
    ring = [100 * 1j ** random.uniform(0, 4) for _ in range(300)]
    core = [complex(random.gauss(0, 20), random.gauss(0, 20)) for _ in range(300)]
    anchors = """([members, others]) => regionsOf([{members, children: []}], [...members, ...others],
        {left: -100, right: 100, top: -100, bottom: 100})[0].anchors"""
    points = [[{"x": point.real, "y": point.imag} for point in part] for part in (ring, core)]
    assert min(abs(complex(at["x"], at["y"])) for at in call_module(page, "regions.js", anchors, points)) > 90


def test_mountains_turn_reset_and_open(open_report, report, demo):
    page = open_report(report, "#mountains", script=WATCH_SHEET)
    canvas, start = page.locator(".plane canvas"), labels(page)
    unturned = saved_image(page)[2]
    canvas.press("ArrowRight")
    turned = labels(page)
    assert turned != start
    assert collisions(start) == collisions(turned) == []
    _, text, picture = saved_image(page)
    assert picture != unturned
    assert "Deviation is low" in text
    assert "Choose" not in text
    page.get_by_role("button", name="Reset the view").click()
    assert labels(page) == start

    [(cluster, name, height)] = demo.rows(
        """select id, label, isim from clusters as top where level = 1 and length(label) < 17
        and (select count(*) from clusters where parent_id = top.id) > 1 order by size desc limit 1"""
    )
    [label] = [label for label in start if label["text"] == f"{name} {height:.2f}"]
    canvas.click(position={"x": label["x"], "y": label["bottom"] + 35})  # its slope
    expect(page.locator("#panel h2")).to_have_text(name)
    heights = [label["text"][-4:] for label in labels(page) if label["text"][-1].isdigit()]
    assert sorted(heights) == sorted(
        f"{isim:.2f}" for isim in demo.column("select isim from clusters where parent_id = ?", cluster)
    )


def test_peers_are_labelled_and_the_saved_map_has_a_legend(open_report, large_report):
    page = open_report(large_report, script=WATCH_SHEET)
    communities = page.locator("#panel section").first.locator(".pick").all_inner_texts()
    for number in (7, 700):
        page.evaluate("key => location.hash = `map?profile=${key}`", f"company-number-{number}.test")
        expect(page.locator("#panel a")).to_have_text(f"company-number-{number}.test")
        peers = page.locator("section:has-text('Similar sites') .pick").all_inner_texts()
        assert len(peers) == 5
        assert set(peers) <= {label["text"] for label in labels(page)}
    image, text, _ = saved_image(page)
    assert all(name in text for name in [*communities, "Linked from", page.inner_text("#panel h2")])
    width = page.locator("#view-map").bounding_box()["width"]
    assert (image[1:4], *struct.unpack(">I", image[16:20])) == (b"PNG", 2 * width)
    assert len(image) > 100_000  # a blank picture compresses to far less
    open_tab(page, "Tiles")
    assert len(downloaded(page, page.locator("#save"))) > 60_000
