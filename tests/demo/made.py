"""The demo's output, built once for all workers for read-only tests, and copies for tests that modify it."""

import os
import shutil
import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path
from tempfile import mkdtemp

from filelock import FileLock

from tests.conftest import Project

HOSTILE = (
    "</script><img src=http://leak.test/ onerror=\"window.ran=1\"><a href='javascript:window.ran=1'>R&amp;D</a>"
    " <!-- %{x} $y \x01"
)
TEXTS = {
    "page_version": ("title", "description"),
    "mapped_profile": ("phrases",),
    "similarity": ("shared_phrases",),
    "cluster": ("label", "keywords"),
    "concept": ("label",),
    "prediction": ("label",),
    "stakeholder": ("quote",),
    "person_group": ("label",),
    "person": ("name",),
    "keyword": ("keyword",),
    "change": ("before", "after"),
    "new_link": ("anchor",),
    "site": ("detail",),
    "inquiry": ("subject", "problem"),
    "run": ("stop_reason",),
}


@cache
def demo_folder():
    """This worker's own copy, since even a reader makes and removes files beside the store."""
    shared = Path(os.environ["TESTS_SHARED_FOLDER"])
    with FileLock(shared / "demo.lock"):
        if not (shared / "demo").exists():
            building = Path(mkdtemp(dir=shared))
            Project(building).run("demo")
            building.rename(shared / "demo")
    return shutil.copytree(shared / "demo", Path(mkdtemp(dir=shared)), dirs_exist_ok=True)


def changed_demo(folder, *statements):
    """A copy of the demo's store, after these statements. They may use :hostile."""
    path = Path(shutil.copy(demo_folder() / "sitescape.db", folder))
    with closing(sqlite3.connect(path)) as db, db:
        for statement in statements:
            db.execute(statement, {"hostile": HOSTILE})
    return path


def hostile_demo(folder):
    """The demo's store with markup in every text that comes from a page or a user."""
    return changed_demo(
        folder,
        *(
            f"update {table} set {column} = :hostile || coalesce({column}, '')"
            for table, columns in TEXTS.items()
            for column in columns
        ),
        "update stakeholder set url = 'javascript:window.ran=1'",
        "insert into imported_profile (key, name, description, url) values ('x', :hostile, :hostile, 'javascript:1')",
    )
