import csv
import json

import pytest
from rdflib import FOAF, RDF, Graph
from warcio import ArchiveIterator

import sitescape
from sitescape.exports.export import export
from storage import store
from storage.errors import UserError
from storage.reports import queries
from tests.conftest import Project
from tests.demo.made import changed_demo, demo_folder


@pytest.fixture
def demo():
    return Project(demo_folder())


def test_every_view_is_exported_whole(demo, tmp_path):
    with store.reading(demo.db) as db:
        views = queries.views(db)
    assert "pages" in views
    for view in views:
        export(view, tmp_path / "a.jsonl", demo.db)
        lines = (tmp_path / "a.jsonl").read_bytes().splitlines()
        assert [tuple(json.loads(line).values()) for line in lines] == demo.rows(f"select * from {view}"), view


def test_the_command_writes_a_query(project):
    changed_demo(project.folder)
    result = project.run("export", "SELECT site, 1 AS site FROM seeds LIMIT 1", "--out", "a.jsonl")
    assert result.stdout == "Wrote 1 row to a.jsonl.\n"
    assert len(json.loads((project.folder / "a.jsonl").read_text())) == 2


def test_the_map_as_a_sheet_names_each_profiles_clusters(demo, tmp_path):
    export("map", tmp_path / "a.csv", demo.db)
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        found = {row["key"]: row["cluster_2"] for row in csv.DictReader(file) if row["cluster"]}
    query = "select key, label from memberships m join clusters c on c.id = cluster_id where m.level = 2"
    assert found == dict(demo.rows(query))


def test_groups_and_the_archive_read_back(demo, tmp_path):
    export("groups", tmp_path / "a.ttl", demo.db)
    people = list(Graph().parse(tmp_path / "a.ttl").subjects(RDF.type, FOAF.Person))
    assert [len(people)] == demo.column("select count(*) from group_members")
    export("warc", tmp_path / "a.warc.gz", demo.db)
    with (tmp_path / "a.warc.gz").open("rb") as file:
        urls = {record.rec_headers["WARC-Target-URI"] for record in ArchiveIterator(file)}
    assert urls >= set(demo.column("select url from pages where status = 200"))


@pytest.mark.parametrize(
    ("what", "name", "message"),
    [
        ("nothing", "a.csv", "choose from .*pages"),
        ("pages", "a.gexf", r"must end in \.csv or \.xlsx or \.jsonl"),
        ("pages", "sitescape.db", "is a database"),
        ("markdown", "a.md", "name a folder"),
        ("markdown", "a.jsonl", "holds no pages"),
        ("map", "a.gexf", "run `sitescape map`"),
        ("taxonomy", "a.ttl", "run `sitescape map`"),
        ("stakeholders", "a.json", "run `sitescape stakeholders`"),
        ("groups", "a.graphml", "run `sitescape groups`"),
        ("with a as (select 1) delete from site", "a.csv", "read-only"),
    ],
)
def test_error_messages_on_an_empty_store(project, what, name, message):
    with store.writing(project.db):
        pass
    with pytest.raises(UserError, match=message):
        export(what, project.folder / name, project.db)
    assert not list(project.folder.glob("a.*"))


def test_a_query_needs_no_space_after_select(project):
    sitescape.import_profiles([{"name": "Acme", "description": "Anvils"}], project.db)
    assert sitescape.export("SELECT*from profiles", project.folder / "a.csv", project.db) == "1 row"
