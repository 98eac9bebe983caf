from playwright.sync_api import expect

from sitescape.explorer.report import write_report
from tests.demo.made import changed_demo
from tests.explorer.pages import open_tab
from tests.explorer.stores import imported_store


def test_exact_and_whole_word_matches_come_first(open_report, tmp_path):
    closest_first = [
        "Ford",
        "Ford Motor",
        "Ford Credit Auto Trust",
        "Henry Ford Health",
        "Fordham",
        "Oxford Industries",
    ]
    names = [*reversed(closest_first), "McDonald's", "Coca-Cola", "Ørsted"]
    page = open_report(
        write_report(imported_store(tmp_path / "a.db", {n: {} for n in names}), tmp_path / "a.html").path
    )
    page.fill("#search", "Ford")
    expect(page.locator("#panel .pick")).to_have_text(closest_first)
    for query, name in {
        "Ford": "Ford",
        "McDonald’s": "McDonald's",
        "coca cola": "Coca-Cola",
        "orsted": "Ørsted",
    }.items():
        page.fill("#search", query)
        page.keyboard.press("Enter")
        expect(page.locator("#panel h2")).to_have_text(name)


def test_a_search_shows_in_counts_and_survives_reload_and_back(open_report, report):
    page = open_report(report, "#list")
    page.locator("#search").press_sequentially("warmwren.ex")
    page.keyboard.press("Enter")
    page.locator("#panel .breadcrumbs .pick").first.click()
    page.get_by_role("button", name="Site", exact=True).click()
    size = page.locator("#panel dd").first.inner_text()
    heading = page.locator("#view-list h2")

    def is_filtered():
        expect(heading).to_contain_text(f"1 of {size} sites in")
        expect(page.locator(".notice:visible")).to_contain_text("warmwren.ex")
        expect(page.locator("#search")).to_have_value("warmwren.ex")
        expect(page.locator("[aria-sort=ascending]")).to_have_text("Site")

    is_filtered()
    page.reload()
    is_filtered()
    page.get_by_role("button", name="Clear the search").click()
    expect(page.locator("#view-list tbody tr")).to_have_count(int(size))
    page.go_back()
    is_filtered()
    for _ in ("community", "site", "all keystrokes"):
        page.go_back()
    expect(page.locator("#search")).to_have_value("")
    expect(page.locator("[aria-sort]")).to_have_count(0)


def test_a_link_opens_the_same_item_after_the_ranks_change(open_report, report, tmp_path):
    later = changed_demo(
        tmp_path,
        "update mapped_profile set pagerank = 1 - pagerank",
        "update person set pages = 100 - pages",
        "update site set review = 'rejected' where name = 'voltnook.example'",
    )
    page, addresses = open_report(report), {}
    for name in ("Warmwren", "Ada Fictional", "Voltnook"):
        page.fill("#search", name)
        page.keyboard.press("Enter")
        addresses[name] = page.url.partition("#")[2]
    page = open_report(write_report(later, tmp_path / "a.html").path)
    for name, address in addresses.items():
        page.evaluate("address => location.hash = address", address)
        if name == "Voltnook":
            expect(page.locator("#panel .warning")).to_contain_text("“voltnook.example”) is not in this report")
        else:
            expect(page.locator("#panel h2")).to_have_text(name)


def test_the_report_works_in_a_sandboxed_frame(open_report, report, tmp_path):
    (tmp_path / "outer.html").write_text('<iframe sandbox="allow-scripts" width="1100" height="700"></iframe>')
    page = open_report(tmp_path / "outer.html")
    page.locator("iframe").evaluate("(frame, text) => frame.srcdoc = text", report.read_text())
    expect(open_tab(page.frame_locator("iframe"), "List").locator("tbody tr").first).to_be_visible()


def test_a_renamed_only_child_keeps_its_name_as_written(open_report, tmp_path):
    columns = "colour, size, keywords, descriptive, discriminating, isim, deviation, esim, x, y"
    db = changed_demo(
        tmp_path,
        f"""insert into cluster (parent_id, level, label, user_label, {columns})
            select id, 3, label, iif(id % 2, 'eSports', 'plain words'), {columns} from cluster where level = 2""",
    )
    page = open_report(write_report(db, tmp_path / "a.html").path, "#communities")
    assert {"eSports", "plain words"} <= set(page.locator(".branch .pick").all_inner_texts())
