"""One round in a real browser, from an empty folder to a downloaded report."""

import csv
import io
import re
import threading

import openpyxl
import pytest
from playwright.sync_api import expect

import sitescape
from storage.reports.next_steps import NEXT_STEPS
from tests.explorer.browser import installed_chromium
from tests.explorer.conftest import WATCH_LABELS
from tests.explorer.pages import call_module, labels
from tests.workbench.market import MARKUP, SEEDS, market, until

WORKBENCH = "sitescape.workbench"
SLOW_MS = 60_000  # for a worker process on a busy machine


class Analyst:
    def __init__(self, page, project):
        self.page, self.project = page, project

    def click(self, name, within="body"):
        self.page.locator(within).get_by_role("button", name=name, exact=True).first.click()

    def open(self, view):
        self.page.get_by_role("tab", name=view, exact=True).click()

    def answer(self, text):
        self.page.locator("dialog .field input").fill(text)
        self.page.keyboard.press("Enter")

    def sees(self, text, within="#notice"):
        expect(self.page.locator(within)).to_contain_text(text, timeout=SLOW_MS)

    def sites(self, review):
        return self.project.column("select site from sites where review = ? order by site", review)

    def update(self, button, within="body"):
        with self.page.expect_event("load"):
            self.click(button, within)

    def download(self, start):
        with self.page.expect_download() as event:
            start()
        event.value.save_as(path := self.project.folder / event.value.suggested_filename.replace(" ", ""))
        return path


def workbook(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


@pytest.fixture
def analyst(project, web):
    """The test fails if the page raises, breaks its security policy, or asks any other server."""
    errors = []
    with sitescape.serve(project.db, no_open=True) as server, installed_chromium() as browser:
        own = (server.address.partition("?")[0], "blob:", "data:", project.folder.as_uri())
        page = browser.new_page(viewport={"width": 1300, "height": 800}, reduced_motion="reduce")
        page.set_default_timeout(SLOW_MS)
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
        page.on("request", lambda request: request.url.startswith(own) or errors.append(request.url))
        page.expose_function("reportInjection", lambda: errors.append("crawled markup became an element"))
        page.add_init_script(
            """new MutationObserver(() => document.querySelector("img[src=x]") && reportInjection())
                .observe(document, {childList: true, subtree: true})"""
        )
        page.add_init_script(WATCH_LABELS)
        page.goto(server.address)
        yield Analyst(page, project)
        page.close()
    assert errors == []


def test_a_whole_round(analyst, web):
    released = threading.Event()
    web.pages = market()
    held = web.pages["http://solar0.test/shop/"]
    web.pages["http://solar0.test/shop/"] = lambda request: released.wait(120) and held  # keeps the crawl running
    try:
        start_a_crawl(analyst)
        review_while_it_runs(analyst)
        stop_it(analyst)
    finally:
        released.set()
    resume_it(analyst)
    see_every_view_follow(analyst)
    decide_on_the_map(analyst)
    merge_and_split(analyst)
    ask_and_read(analyst)
    correct_a_stakeholder(analyst)
    download(analyst)


def start_a_crawl(analyst):
    page = analyst.page
    analyst.click("Start the crawl")
    analyst.sees("Give some seeds")
    page.get_by_label("Seeds", exact=True).press_sequentially(f"{SEEDS[0]}\nhttp://gone.test/")
    content = list(
        workbook(
            [("Firm", "Website", "Region", "Notes"), ("Wind", SEEDS[1], "Far North", "distrust"), ("Teeth", SEEDS[2])]
        )
    )
    dropped = page.evaluate_handle(
        """(bytes) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], "firms.xlsx"));
            return transfer;
        }""",
        content,
    )
    page.locator(".crawl-form").dispatch_event("drop", {"dataTransfer": dropped})
    page.get_by_text("More options").click()
    page.get_by_label("Seconds between").fill("0")
    analyst.click("Start the crawl")
    for text in ("Crawling…", "3 fine", "1 dead", "Harvest"):
        analyst.sees(text, "#view-collect")
    until(lambda: len(analyst.project.column("select 1 from pages where verdict = 'page'")) == 15)


def review_while_it_runs(analyst):
    page = analyst.page
    analyst.open("Review")
    expect(page.locator(".site")).to_have_count(12)
    first, second = page.locator(".site .pick").all_inner_texts()[:2]
    analyst.sees(first, ".site.current")
    page.keyboard.type("ra")
    analyst.sees(f"Accepted {second}")
    assert (analyst.sites("rejected"), analyst.sites("accepted")) == ([first], [second])
    expect(page.locator(".site")).to_have_count(10)
    page.keyboard.type("uu")
    analyst.sees(f"Undone: reject {first}")
    analyst.sees(first, ".site.current")
    assert analyst.sites("rejected") == analyst.sites("accepted") == []
    analyst.click("Reject", ".site:has-text('dental4.test')")
    analyst.sees("Rejected dental4.test")
    assert sitescape.status(analyst.project.db, "crawl").status == "running"


def stop_it(analyst):
    analyst.open("Collect")
    analyst.click("Stop", "header")
    analyst.sees("Stopped.")
    analyst.sees("The crawl has stopped", "#view-collect")
    analyst.sees("choose it and press Reject", "#view-collect")
    analyst.click("http://gone.test/", "#view-collect")
    analyst.click("Reject", "#panel")
    analyst.sees("Rejected gone.test")
    analyst.click("Undo", "#notice")
    analyst.sees("Undone")
    reworded = call_module(analyst.page, "advice.js", "s => s.map(inWorkbenchWords)", [*NEXT_STEPS.values()], WORKBENCH)
    assert [step for step in reworded if re.search("sitescape (?!import)|--max", step)] == []


def resume_it(analyst):
    analyst.page.reload()
    analyst.click("Resume the crawl")
    analyst.sees("The new map is ready")
    assert analyst.project.column("select status from runs where command = 'crawl'") == ["interrupted", "done"]
    assert analyst.project.column("select title from pages where url like '%/shop/'") == ["Shop"]
    assert sitescape.status(analyst.project.db).options["crawl"] == {"delay": 0}
    analyst.update("Show")
    analyst.sees("14 sites", "#subtitle")


def see_every_view_follow(analyst):
    """Without a new build of the page, which takes seconds for a large store."""
    page = analyst.page
    held = []
    page.route("**/api/refresh", lambda route: held.append(route))
    analyst.open("List")
    analyst.sees("distrust", "#view-list")
    page.locator("#panel .rows .pick").first.click()
    members = page.locator("#panel section:has(h3:has-text('Members'))").locator("h3").text_content().split()[2]
    name = page.inner_text("#panel h2")
    analyst.click(f"Select its {members} members")
    page.keyboard.press("r")
    analyst.sees(f"{14 - int(members)} sites", "#subtitle")
    expect(page.locator("#view-list tbody tr")).to_have_count(14 - int(members))
    for view in ("Mountains", "Tiles", "Communities"):
        analyst.open(view)
        expect(page.locator(".view:visible, #panel").get_by_text(name, exact=True)).to_have_count(0)
    analyst.open("Map")
    painted = " ".join(label["text"] for label in labels(page))
    assert "Dental" in painted and name not in painted
    analyst.open("Communities")
    page.keyboard.press("u")
    analyst.sees(name, "#view-communities")
    analyst.open("Map")
    analyst.sees("14 sites", "#subtitle")
    page.keyboard.press("Escape")  # the update that the change of tab began must not interrupt this user
    for route in held:
        route.continue_()
    page.unroute("**/api/refresh")


def decide_on_the_map(analyst):
    page, project = analyst.page, analyst.project
    analyst.click("Select an area")
    box = page.locator("#view-map canvas").bounding_box()
    page.mouse.move(box["x"] + 2, box["y"] + 2)
    page.mouse.down()
    for x, y in ((1, 0), (1, 1), (0, 1)):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])
    page.mouse.up()
    analyst.sees("14 selected", "#panel")
    page.keyboard.press("t")
    analyst.answer("a/b")
    analyst.sees("a/b", "#panel .chips")
    assert project.column("select count(*) from site_tags where tag = 'a/b'") == [14]

    picture = "document.querySelector('#view-map canvas').toDataURL()"
    page.keyboard.press("Escape")
    before = page.evaluate(picture)
    sitescape.review_reject("wind4.test", project.db)  # as from a terminal
    page.wait_for_function(f"(before) => {picture} !== before", arg=before)

    page.locator("#panel .rows .pick").first.click()
    analyst.click("Rename", "#panel")
    analyst.answer("Rivals")
    analyst.sees("Rivals", "#panel h2")
    analyst.click("Undo", "header")
    analyst.sees("Undone: Renamed")
    assert project.column("select id from clusters where label = 'Rivals'") == []
    analyst.click("Rename", "#panel")
    analyst.answer("Our rivals")
    analyst.sees("Our rivals", "#panel h2")
    analyst.update("Map again")
    analyst.sees("13 sites", "#subtitle")
    assert project.column("select id from clusters where label = 'Our rivals'")


def merge_and_split(analyst):
    page, project = analyst.page, analyst.project
    analyst.open("Review")
    analyst.click("Undecided")
    for site in ("dental2.test", "dental3.test"):
        page.get_by_label(f"Select {site}").check()
    analyst.click("Merge", "#panel")
    analyst.answer("dental2.test")
    analyst.sees("into dental2.test")
    assert project.rows("select * from site_aliases") == [("dental3.test", "dental2.test")]
    page.locator(".site:has-text('solar0.test') .pick").click()
    page.keyboard.press("c")
    analyst.sees("That changed nothing.")
    page.keyboard.press("s")
    analyst.answer("solar0.test/shop")
    analyst.sees("a site of its own")
    assert project.column("select site from pages where title = 'Shop'") == ["solar0.test/shop"]


def ask_and_read(analyst):
    page = analyst.page
    analyst.open("Ask")
    page.get_by_label("Question").fill("offshore turbines")
    page.keyboard.press("Enter")
    analyst.sees("wind", "#view-ask .site >> nth=0")
    page.get_by_label("Exactly these words").check()
    page.get_by_label("Question").fill("onerror")
    page.keyboard.press("Enter")
    page.locator(".hits .pick", has_text="Solar1").click()
    analyst.sees(MARKUP, ".page-text")
    analyst.sees("solar0.test", ".path")
    analyst.sees("solar firm", ".path")
    page.keyboard.press("Escape")


def correct_a_stakeholder(analyst):
    page, project = analyst.page, analyst.project
    analyst.click("More")
    analyst.click("Find the seeds' stakeholders")
    analyst.sees("has finished")
    analyst.update("Show")
    page.locator("#view-stakeholders select[aria-label^=Correct]").first.select_option("investor")
    analyst.sees("Corrected")
    assert project.column("select type from stakeholders where source = 'correction'") == ["investor"]
    analyst.sees("Investor", "#view-stakeholders tr:has(td select) strong >> nth=0")
    analyst.click("Undo", "#notice")
    analyst.sees("Undone")
    assert project.rows("select * from stakeholder_corrections") == []


def download(analyst):
    page = analyst.page
    analyst.click("Download")
    table = analyst.download(lambda: analyst.click("Table of companies (CSV)"))
    sites = {row["site"] for row in csv.DictReader(table.read_text("utf-8-sig").splitlines())}
    assert "solar0.test" in sites and not sites & {"dental3.test", "dental4.test", "wind4.test"}
    analyst.click("Download")
    analyst.click("Report (HTML)…")
    page.get_by_label("Region").check()
    report = analyst.download(lambda: analyst.answer("Our market"))
    assert [text for text in ("/api/", "distrust", "Far North") if text in report.read_text()] == ["Far North"]
    page.goto(report.as_uri())
    analyst.sees("Our market", "h1")
    analyst.sees("Our rivals", "#panel")
    expect(page.get_by_role("tab", name="Review")).to_have_count(0)
