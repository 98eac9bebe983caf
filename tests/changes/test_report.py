from playwright.sync_api import expect

from tests.changes.test_history import three_weeks
from tests.explorer.browser import browser  # noqa: F401
from tests.explorer.conftest import open_report  # noqa: F401


def test_the_report_dates_the_findings_of_earlier_refreshes(shop, project, open_report):  # noqa: F811
    three_weeks(shop)
    report = project.db.with_name("report.html")
    project.run("report", "--out", report)
    page = open_report(report)
    page.get_by_role("tab", name="Changes").click()
    expect(page.locator(".entries time")).to_have_text(["11 Jan 2026"] * 4 + ["4 Jan 2026"])
    expect(page.locator(".entries ins").last).to_have_text("4")
