"""Reading an open report."""

import csv
import io
from itertools import combinations

from sitescape.explorer import page as html_page

TABS = [
    "Map",
    "Communities",
    "Tiles",
    "Mountains",
    "Key concepts",
    "List",
    "Stakeholders",
    "Groups",
    "Changes",
    "Crawl",
]


def open_tab(page, tab):
    page.get_by_role("tab", name=tab).click()
    return page.locator(".view:visible")


def labels(page):
    """What the canvas that was painted last says, and where."""
    return page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done(labels))))")


def collisions(found):
    return [
        (a["text"], b["text"])
        for a, b in combinations(found, 2)
        if a["left"] < b["right"] and b["left"] < a["right"] and a["top"] < b["bottom"] and b["top"] < a["bottom"]
    ]


def downloaded(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.path().read_bytes()


def downloaded_rows(page, name):
    content = downloaded(page, page.get_by_role("button", name=f"Download CSV of the {name}"))
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def call_module(page, module, function, argument, package="sitescape.explorer"):
    """Evaluate a JavaScript function beside the names of a module that imports nothing."""
    source = html_page._EXPORT.sub("", html_page._asset(module, package))
    return page.evaluate(f"(argument) => {{ {source}; return ({function})(argument); }}", argument)
