from itertools import pairwise

from playwright.sync_api import expect

from sitescape.explorer.report import write_report
from tests.conftest import Project
from tests.demo.made import changed_demo
from tests.explorer.pages import call_module, downloaded_rows
from tests.explorer.stores import imported_store


def test_own_numbers_sort_by_value_and_download_as_safe_csv(open_report, tmp_path):
    revenues = {"=1+1": "900", 'Café "A", B;=2': "$1.5M", "c": "n/a", " @d": "-40", "e": "12,000", "f": "9.5"}
    db = imported_store(tmp_path / "a.db", {name: {"Revenue": cell} for name, cell in revenues.items()})
    page = open_report(write_report(db, tmp_path / "a.html", columns=["Revenue"]).path)
    for order in (["$1.5M", "12,000", "900", "9.5", "-40", "n/a"], ["-40", "9.5", "900", "12,000", "$1.5M", "n/a"]):
        page.get_by_role("button", name="Revenue").click()
        expect(page.locator("td.numeric")).to_have_text(order)
    rows = [(row["Name"], row["Revenue"]) for row in downloaded_rows(page, "list")]
    assert rows[:3] == [("' @d", "-40"), ("f", "9.5"), ("'=1+1", "900")]
    assert rows[4] == ('Café "A", B;=2', "$1.5M")

    columns = [
        (["1.234,5 €", "1.200", "3,25", "2 Mio."], [1234.5, 1200, 3.25, 2e6]),
        (["1,200", "(40)", "12%", "US$ 2bn", "1e3", "−0.5", ""], [1200, -40, 12, 2e9, 1000, -0.5, None]),
        (["2024-01-05", "2023-12-31"], None),
        (["3M Company", "7 Eleven", "12"], None),
    ]
    read = "columns => columns.map(cells => numberReader(cells) && cells.map(numberReader(cells)))"
    assert call_module(page, "numbers.js", read, [cells for cells, _ in columns]) == [found for _, found in columns]


def test_a_download_has_all_rows_and_the_list_is_one_tab_stop(open_report, large_report):
    page = open_report(large_report, "#list")
    assert len(downloaded_rows(page, "list")) == 1500
    names = page.locator("#view-list tbody .pick")
    names.first.focus()
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#panel")).to_be_focused()
    expect(page.locator("#panel h2")).to_have_text(names.nth(1).inner_text())
    page.keyboard.press("Escape")
    expect(names.nth(1)).to_be_focused()
    for _ in ("Show more", "Download CSV", "the panel"):
        page.keyboard.press("Tab")
    expect(page.locator("#panel :focus")).to_have_count(1)


def test_stakeholders_and_changes_on_a_phone(open_report, tmp_path):
    lines = "".join(f"Line {n}\n" for n in range(1, 10))
    db = changed_demo(
        tmp_path,
        "update stakeholder set type = 'manufacturer ' || ((unicode(party) + length(quote)) % 13)",
        f"update change set before = null, after = '{lines}' where kind = 'changed'",
        """insert into stakeholder select company, 'name:norvik', type, 0.9, source, direction, url, quote, cues,
            first_run_id, 'Norvik <b>' from stakeholder limit 1""",
        "update change set before = 'Spring offers' || char(10) || 'Text' where kind = 'gone'",
    )
    [(types,)] = Project(tmp_path).rows("select count(distinct type) from stakeholders")
    page = open_report(write_report(db, tmp_path / "a.html").path, "#stakeholders", width=360, height=640)
    expect(page.locator(".slanted th.numeric")).to_have_count(1 + types)
    lefts = page.locator(".slanted th.numeric button").evaluate_all("all => all.map(b => b.getBoundingClientRect().x)")
    assert min(b - a for a, b in pairwise(lefts)) > 25  # parallel and slanted, so a line's height keeps them apart
    page.fill(".finder", "sunwh")
    expect(page.locator(".matrix tbody .pick")).to_have_text(["Sunwhistle"])
    count = page.locator("button.heat").first
    expected = int(count.inner_text())
    count.click()
    for _ in ("chosen", "reloaded"):
        expect(page.locator(".evidence tbody tr")).to_have_count(expected)
        expect(page.locator(".evidence tbody tr").first).to_be_in_viewport(ratio=1)
        assert page.locator("#panel").bounding_box()["height"] < 60
        page.reload()
    assert [row["Company"] for row in downloaded_rows(page, "stakeholders")] == ["Sunwhistle"] * expected

    page.evaluate("location.hash = 'stakeholders?q=norvik'")
    expect(page.locator(".evidence .plain")).to_have_text("Norvik <b>")  # a party without a site
    page.evaluate("location.hash = 'changes'")

    view = page.locator("#view-changes")
    entry = view.locator(".entry").first
    expect(entry.locator("ins")).to_have_count(6)
    entry.get_by_role("button", name="Show more").click()
    expect(entry.locator("ins").last).to_have_text("Line 9")
    expect(view).to_contain_text("Spring offers · ")
    assert "Line 9" in [row["After"] for row in downloaded_rows(page, "changes")]
