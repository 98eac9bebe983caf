import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import sitescape
from mining.companies.update import update_facts
from storage import runs, store

NAMES = "select name from companies order by key"


def store_pages(path, titles):
    """A store with one page for each URL, as a crawl leaves it."""
    with store.writing(path) as db, store.transaction(db):
        db.execute("insert into run (command, status) values ('crawl', 'done')")
        for id, (url, title) in enumerate(titles.items(), 1):
            db.execute("insert into site (id, name) values (?, ?)", (id, url.split("/")[2]))
            db.execute("insert into url (id, key, url, site_id) values (?1, ?2, ?3, ?1)", (id, url[7:], url))
            db.execute(
                "insert into page_version (id, url_id, run_id, fetched_at, status, title, text)"
                " values (?1, ?1, 1, '', 200, ?2, ?3)",
                (id, title, f"Skip to main content\n© 2026 Maker{id} Ltd"),
            )
            columns = "url_id, version_id, run_id, fetch_order, fetched_at, depth"
            db.execute(f"insert into page ({columns}) values (?1, ?1, 1, ?1, '', 0)", (id,))


def test_until_the_facts_are_read_no_headline_is_a_name_and_no_menu_a_summary(project):
    titles = {
        "http://blue-anvil.test/": "Blue Anvil | Fine tools",
        "http://cloudflake.test/": "Cloud-Based WAF Security",
        "http://loop.test/": "Loop makes recycling easy for everyone",
    }
    store_pages(project.db, titles)
    assert project.column(NAMES) == ["Blue Anvil", "cloudflake.test", "loop.test"]
    assert project.column("select distinct summary from companies") == [None]


def test_a_query_looks_for_changed_sites_only_after_a_run_or_a_decision(project, monkeypatch):
    store_pages(project.db, {"http://zq.test/": "Tools", "http://xv.test/": "Nails"})
    calls = []
    monkeypatch.setattr("mining.companies.update.update_facts", lambda db: calls.append(update_facts(db)))

    def query_twice():
        return [sitescape.query(NAMES, db=project.db) for _ in range(2)][-1]

    assert len(query_twice()) == 2
    project.run("review", "reject", "xv.test")
    query_twice()
    with store.writing(project.db) as db, runs.recording(db, "extract"):
        db.execute("update page_version set text_hash = 7")
    query_twice()
    assert calls == [2, 0, 1]


@pytest.mark.parametrize("writer", ["command", "other program"])
def test_sql_answers_while_the_store_is_being_written_to(project, caplog, monkeypatch, writer):
    monkeypatch.setattr("mining.companies.update._BUSY_MILLISECONDS", 10)
    store_pages(project.db, {"http://zq.test/": "Tools"})
    with store.writing(project.db) if writer == "command" else closing(sqlite3.connect(project.db)) as db:
        if writer == "other program":
            db.execute("begin immediate")
        assert list(sitescape.sql(NAMES, db=project.db)) == [("zq.test",)]
    assert "being written to, so the names and facts of 1 site are missing" in caplog.text
    assert list(sitescape.sql(NAMES, db=project.db)) == [("Maker1",)]


def test_sql_leaves_a_read_only_store_as_it_is(project, caplog, monkeypatch):
    store_pages(project.db, {"http://zq.test/": "Tools"})
    before = project.db.read_bytes()
    monkeypatch.setattr(store, "is_writable", lambda path: False)  # file modes do not bind root
    assert list(sitescape.sql(NAMES, db=project.db)) == [("zq.test",)]
    assert "read-only" in caplog.text
    assert project.db.read_bytes() == before


def test_sites_with_only_inner_pages_can_be_left_for_later(project):
    store_pages(project.db, {"http://a.test/": "Tools", "http://b.test/news/1": "News"})
    with store.writing(project.db) as db:
        assert [update_facts(db, with_home_page=True), update_facts(db), update_facts(db)] == [1, 1, 0]


@pytest.mark.parametrize("caller", ["command", "script without a main guard"])
def test_many_sites_are_read_in_several_processes(project, caller):
    store_pages(project.db, {f"http://site{n:03}.test/": "Tools" for n in range(300)})
    project.file("random.py", "raise SystemExit('a file of the user was imported')")
    if caller == "command":
        arguments = ["-P", "-m", "sitescape", "companies", "--limit", "1"]
    else:
        (project.folder / "scripts").mkdir()
        arguments = [project.file("scripts/a.py", "import sitescape\nprint(sitescape.companies(limit=1)[0]['name'])")]
    result = subprocess.run([sys.executable, *arguments], cwd=project.folder, capture_output=True, text=True)
    assert (result.returncode, result.stderr, result.stdout.count("Maker1")) == (0, "", 1)
    assert project.column(NAMES) == [f"Maker{n}" for n in range(1, 301)]
