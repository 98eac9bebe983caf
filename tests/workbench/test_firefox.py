"""Firefox sends the headers that the guard needs, and shows a decision."""

import os
import shutil

import pytest

import sitescape
from tests.demo.made import demo_folder
from tests.explorer.firefox import FIREFOX, firefox
from tests.workbench.market import until


def test_a_decision_in_firefox(project):
    if not FIREFOX:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no firefox on PATH")
    shutil.copy(demo_folder() / "sitescape.db", project.db)
    with sitescape.serve(project.db, no_open=True) as server, firefox(project.folder) as tab:
        tab.goto(f"{server.address}#review")
        until(lambda: tab.evaluate("Boolean(document.querySelector('#panel .pages'))"))
        tab.click("#panel .button.rejected")
        until(lambda: "Rejected" in tab.evaluate("document.getElementById('notice').textContent"))
        assert tab.errors == []
    assert sitescape.review_undo(project.db).startswith("reject ")
