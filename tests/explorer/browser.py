"""Reports in a real Chromium."""

import os
import shutil
from contextlib import contextmanager

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


def require(program, name):
    """Skips the test if the browser is missing, except in CI."""
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"there is no {name} on PATH")


def installed_chromium():
    require(CHROMIUM, "chromium")
    return chromium()


@pytest.fixture(scope="module")
def browser():
    """For a test module outside this package, whose own tests all share one browser."""
    with installed_chromium() as launched:
        yield launched
