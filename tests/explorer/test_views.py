import numpy as np
import pytest
from playwright.sync_api import expect

from sitescape.demo_market.market import companies
from sitescape.explorer.report import write_report
from tests.demo.made import changed_demo, hostile_demo
from tests.explorer.pages import TABS, collisions, labels, open_tab


def test_crawled_text_is_escaped_in_every_view(open_report, tmp_path):
    page = open_report(write_report(hostile_demo(tmp_path), tmp_path / "a.html", title="<b>$data</b>").path)
    assert page.title() == page.inner_text("h1") == "<b>$data</b>"
    assert page.get_by_role("tab").all_inner_texts() == TABS
    assert any(label["text"].startswith("</script>") for label in labels(page))
    for tab in TABS[1:]:
        view = open_tab(page, tab)
        painted = " ".join(label["text"] for label in labels(page)) if tab == "Mountains" else ""
        assert "</script>" in painted + view.text_content(), tab
        assert page.locator("img, a:not([href^='http://'])").count() == 0, tab
    open_tab(page, "List").locator(".pick").last.click()
    expect(page.locator("#panel")).to_contain_text("javascript:1")
    assert page.locator("#panel a, a[href*='leak']").count() == 0
    with page.expect_download():
        page.click("#save")
    assert page.evaluate("window.ran") is None


def test_all_views_share_the_selection_and_search(open_report, report, demo):
    page = open_report(report)
    page.fill("#search", "SUNWHISTLE.example")
    page.locator("#panel .pick", has_text="Sunwhistle").click()
    panel = page.locator("#panel")
    expect(panel.locator("a")).to_have_attribute("href", "http://sunwhistle.example/")
    [(links,)] = demo.rows("select count(*) from site_links where target_site = 'sunwhistle.example'")
    [(shared,)] = demo.rows("select shared_phrases from similar where key = 'sunwhistle.example' and rank = 1")
    expect(panel).to_contain_text(f"Linked from · {links}")
    expect(panel).to_contain_text(shared, ignore_case=True)
    assert "Sunwhistle" in [label["text"] for label in labels(page)]
    assert open_tab(page, "List").locator("tbody .pick").all_inner_texts() == ["Sunwhistle"]
    expect(open_tab(page, "Communities").locator(".leaves")).to_have_text("Sunwhistle")
    [(count,)] = demo.rows("select count(*) from stakeholders where company = 'sunwhistle.example'")
    expect(open_tab(page, "Stakeholders")).to_contain_text(f"{count} stakeholders of Sunwhistle")
    expect(open_tab(page, "Changes").locator(".current ins").last).to_contain_text("€")
    page.go_back()
    expect(page.get_by_role("tab", selected=True)).to_have_text("Stakeholders")


def test_the_map_follows_wheel_drag_and_click(open_report, report):
    page = open_report(report)
    box, names = page.locator(".plane canvas").bounding_box(), {company.name for company in companies()}
    start = {label["text"]: (label["x"], label["y"]) for label in labels(page)}
    page.mouse.move(400, 400)
    page.mouse.down()
    page.mouse.move(430, 420)
    page.mouse.up()
    moved = [label for label in labels(page) if label["text"] in names & start.keys()]
    shifts = [(label["x"] - start[label["text"]][0], label["y"] - start[label["text"]][1]) for label in moved]
    assert np.median(shifts, axis=0) == pytest.approx([30, 20], abs=1)
    x, y = box["x"] + moved[0]["x"], box["y"] + moved[0]["y"]
    page.mouse.move(x, y)
    expect(page.locator(".tip")).to_contain_text(moved[0]["text"])
    page.mouse.click(x, y)
    expect(page.locator("#panel h2")).to_have_text(moved[0]["text"])
    page.keyboard.press("Escape")
    before = len(labels(page))
    page.mouse.wheel(0, -300)
    page.mouse.wheel(0, -300)
    page.wait_for_function(f"() => labels.length < {before}")


def test_the_list_sorts_and_narrows_to_a_community(open_report, report, demo):
    page = open_report(report, "#list")
    page.get_by_role("button", name="Site", exact=True).click()
    names = page.locator("#view-list tbody .pick").all_inner_texts()
    assert names == sorted(names, key=str.lower)
    assert [len(names)] == demo.column("select count(*) from profiles")
    expect(page.locator("#view-list .caption")).to_contain_text("Importance is PageRank")
    page.locator("#panel .pick").first.click()
    expect(page.locator("#panel")).to_contain_text("Deviation is low when")
    expect(page.locator("#view-list tbody tr")).to_have_count(demo.column("select max(size) from clusters")[0])


def test_labels_gain_detail_and_never_collide(open_report, large_report):
    page = open_report(large_report)
    assert page.get_by_role("tab").all_inner_texts() == ["Map", "Communities", "Tiles", "Mountains", "List"]
    far = labels(page)
    for _ in range(3):
        page.locator(".plane canvas").press("+")
    near = labels(page)
    assert len(near) > len(far) >= 12
    assert collisions(far) == collisions(near) == []
    page.get_by_role("slider").press("Home")
    expect(page.locator(".control")).to_contain_text("top 5 of 1,500")
    page.reload()
    expect(page.locator(".control")).to_contain_text("top 5 of 1,500")


@pytest.mark.parametrize(("kept", "first"), [(0, "List"), (1, "Map")])
def test_a_store_with_little_or_no_map(open_report, tmp_path, kept, first):
    emptied = [
        f"delete from {table}" for table in ("cluster", "membership", "similarity", "concept", "person", "refresh")
    ]
    db = changed_demo(
        tmp_path, *emptied, f"delete from mapped_profile where id not in (select id from mapped_profile limit {kept})"
    )
    page = open_report(write_report(db, tmp_path / "a.html").path)
    assert page.get_by_role("tab").all_inner_texts() == [*dict.fromkeys([first, "List"]), "Stakeholders", "Crawl"]
    for _ in range(2):
        page.locator("#panel .pick").first.click()
        expect(page.locator("#panel h2")).to_be_visible()
