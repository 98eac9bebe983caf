"""What only Windows can get wrong. `wine.sh` runs these."""

import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import psutil
import pytest

import sitescape
from crawler.downloader.rendering.installation import find_chromium
from storage.files.output import atomic_write
from tests.conftest import Project
from tests.web import Reply, link, page, star
from tests.workbench.market import until

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows or Wine")


@pytest.fixture
def project(tmp_path):
    (folder := tmp_path / "Études de marché 市場 #1 100%").mkdir()
    return Project(folder)


@pytest.fixture
def crawled(project, web):
    web.pages = {"http://a.test/": page("Łódź 東京", "<p>Żółć and 寿司</p>")}
    sitescape.crawl(["http://a.test/"], project.db, delay=0, strategy="breadth-first")
    return project


def test_the_installed_command_runs_the_demo(project):
    command = Path(sys.executable).with_name("sitescape.exe")
    demo = subprocess.run([command, "demo"], cwd=project.folder, capture_output=True, encoding="utf-8")
    assert demo.returncode == 0 and "Traceback" not in demo.stderr, demo.stderr
    assert (project.folder / "report.html").stat().st_size > 100_000
    assert all(project.rows(f"select 1 from {view}") for view in ("companies", "clusters", "stakeholders", "changes"))
    assert not list(project.folder.glob(".sitescape-*"))


def test_run_takes_a_workbook_a_pattern_and_a_stage_with_a_drive_letter(project, web):
    sites = ["a.test", "b.test", "c.test", "d.io"]
    links = " ".join(link(f"http://{site}/") for site in sites)
    web.pages = {f"http://{site}/": page(site, f"<p>Solar panels for roofs by {site}.</p>{links}") for site in sites}
    book = openpyxl.Workbook()
    book.active.append(["http://a.test/"])
    book.save(project.folder / "liste é.xlsx")
    project.file("other.io", "a file that the pattern matches")
    code = "class Stage:\n    def process_item(self, item):\n        open('seen', 'w').close()\n        return item"
    stage = f"{project.file('étape.py', code)}:Stage"
    project.run("run", "liste é.xlsx", "--delay", 0, "--exclude", "*.io", "--pipeline", stage)
    assert project.column("select site from pages order by 1") == sites[:3]
    assert (project.folder / "seen").exists() and (project.folder / "report.html").exists()


def test_redirected_output_is_utf_8(crawled):
    assert crawled.run("sql", "select title from pages", "--format", "csv").stdout == "title\nŁódź 東京\n"
    assert "東京.db" in crawled.run("status", "--db", "東京.db", status=2).stderr


def test_a_file_that_is_open_elsewhere_is_left_whole(crawled):
    out = crawled.file("pages.xlsx", "the analyst's notes")
    with out.open("r+b"):
        refused = crawled.run("export", "pages", "--out", out.name, status=2).stderr
    assert refused == "Error: cannot write pages.xlsx: it is open in Excel or another program; close it and try again\n"
    with pytest.raises(sitescape.UserError, match="open in Excel"), atomic_write(out) as temporary:
        temporary.write_text("new")
        opened_meanwhile = out.open("rb")
    opened_meanwhile.close()
    assert out.read_text() == "the analyst's notes" and not list(crawled.folder.glob(".sitescape-*"))
    sitescape.export("pages", out=out, db=crawled.db)
    assert openpyxl.load_workbook(out).active.max_row == 2


def test_a_killed_command_leaves_no_child(project, web):
    web.pages = {url: Reply(body, delay=0.2) for url, body in star("a.test", 500).items()}
    options = "--delay", 0, "--strategy", "breadth-first", "--max-pages", 10**6, "--max-site-pages", 1000
    crawl = project.start("crawl", "http://a.test/", *options)
    until(lambda: len(web.asked()) > 5)
    children = psutil.Process(crawl.pid).children(recursive=True)
    crawl.kill()
    assert "Traceback" not in crawl.communicate(timeout=60)[1]
    assert len(children) >= 2 and psutil.wait_procs(children, timeout=60)[1] == []


def test_backslashes_in_a_job_are_kept(project):
    out = project.folder / "new.html"
    sitescape.schedule_add("out", "@daily", rf'report --out "{out}" --title a\b', project.db)
    assert sitescape.schedule(project.db)[0].arguments[2:] == [str(out), "--title", r"a\b"]


def test_edge_is_found(monkeypatch):
    monkeypatch.delenv("SITESCAPE_CHROMIUM", raising=False)
    edge = Path(os.environ["PROGRAMFILES(X86)"], "Microsoft/Edge/Application/msedge.exe")
    monkeypatch.setattr("shutil.which", lambda program: program if Path(program) == edge else None)
    assert find_chromium() == str(edge)
