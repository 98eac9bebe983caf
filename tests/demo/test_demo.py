import http.client
import os
import shutil

import pytest

from sitescape.demo_market import server, workspace
from sitescape.demo_market.market import companies, new_company, unlinked_company
from storage import store
from tests.conftest import Project
from tests.demo.made import demo_folder

OUTPUT_FILES = ["keywords.txt", "labels.csv", "names.txt", "profiles.csv", "report.html", "seeds.csv", "sitescape.db"]


@pytest.fixture
def demo():
    return Project(demo_folder())


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if not path.name.endswith(".lock")}


def test_every_feature_produces_results(demo):
    views = (
        "pages positions similar key_concepts predictions stakeholders group_members search_results backlinks changes"
    )
    assert [view for view in views.split() if not demo.rows(f"select 1 from {view}")] == []
    assert set(demo.column("select status from runs")) == {"done"}
    assert set(demo.column("select outcome from seeds")) == {"fine", "moved", "dead"}


def test_the_site_that_needs_a_browser_is_rendered(demo):
    assert demo.column("select verdict from pages where site = 'gridwatch.example'") == ["page", "page"]


def test_no_cluster_mixes_the_segments(demo):
    segments = {company.host: company.segment for company in companies()}
    members = demo.rows("select key, cluster_id from memberships where level = 1")
    pairs = {(segments[key], cluster) for key, cluster in members if key in segments}
    assert len(pairs) == len({cluster for _, cluster in pairs}) >= 5


def test_labels_say_what_the_communities_do(demo):
    labels = dict(demo.rows("select site, lower(cluster) from companies"))
    assert "wind" in labels["galemoor.example"]
    assert "charging" in labels["plugwick.example"]
    assert "news" in labels["kilowattgazette.example"]


def test_search_backlinks_and_the_refresh_each_find_a_site(demo):
    market = companies()
    assert unlinked_company(market).url in demo.column("select url from search_results")
    assert "offgridforum.example" in demo.column("select site from backlinks where verified")
    assert demo.column("select site from new_sites") == [new_company(market).host]
    assert demo.column("select url from changes where kind = 'gone'") == ["http://voltnook.example/winter-offer"]
    assert "http://sunwhistle.example/products" in demo.column("select url from changes where kind = 'changed'")


def test_a_second_demo_replaces_the_first_whatever_the_proxies(project, web, monkeypatch):
    shutil.copytree(demo_folder(), project.folder, dirs_exist_ok=True)
    for name in ("HTTP_PROXY", "all_proxy", "SITESCAPE_SEARXNG_URL"):
        monkeypatch.setenv(name, web.address)
    runs = project.rows("select count(*) from runs")
    output = project.run("demo").stdout
    assert "Report: report.html" in output
    assert "Store:  sitescape.db" in output
    assert sorted(files(project.folder)) == OUTPUT_FILES
    assert project.rows("select count(*) from runs") == runs
    assert web.requests == []


@pytest.fixture
def stub_tour(monkeypatch):
    """Copies the demo's results instead of running its steps, for tests of file placement."""

    def copy_results(folder, progress):
        for name in ("sitescape.db", "report.html"):
            shutil.copy(demo_folder() / name, folder)

    monkeypatch.setattr(workspace, "run_tour", copy_results)


@pytest.mark.parametrize("kind", ["store", "foreign file", "demo that was added to"])
def test_user_files_are_not_overwritten(project, stub_tour, kind):
    if kind == "foreign file":
        project.file("sitescape.db", "not a database")
    else:
        if kind != "store":
            workspace.demo(project.db)
        with store.writing(project.db) as db:
            db.execute("insert into site (name) values ('mine.test')")
    project.file("report.html", "my report")
    project.file("seeds.csv", "mine.test")
    before = files(project.folder)
    first, second = workspace.demo(project.db), workspace.demo(project.db)
    assert first == second
    assert [first.db.name, first.report.name, first.inputs[0].name] == [
        "sitescape-demo.db",
        "sitescape-demo-report.html",
        "sitescape-demo-seeds.csv",
    ]
    assert before.items() <= files(project.folder).items()


def test_an_interrupted_demo_leaves_nothing(project, monkeypatch):
    def interrupt(line):
        raise KeyboardInterrupt

    monkeypatch.setenv("no_proxy", "*")
    environment = dict(os.environ)
    with pytest.raises(KeyboardInterrupt):
        workspace.demo(project.db, interrupt)
    assert list(project.folder.iterdir()) == []
    assert os.environ == environment


def test_the_proxy_forwards_nothing(web):
    web.fallback = "a page"
    with server.serving() as market:
        assert "no_proxy" not in os.environ
        connection = http.client.HTTPConnection(*market.server_address)
        connection.request("GET", f"{web.address}/")
        assert connection.getresponse().status == 404
        connection.close()
    assert web.requests == []
