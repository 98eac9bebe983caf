import json

import networkx as nx
import pytest

from sitescape.exports.export import export
from sitescape.exports.graph_files import write_network
from sitescape.exports.networks import Network
from storage.errors import UserError
from tests.conftest import Project
from tests.demo.made import HOSTILE, demo_folder, hostile_demo

READERS = {"gexf": nx.read_gexf, "graphml": nx.read_graphml}


@pytest.fixture
def demo():
    return Project(demo_folder())


@pytest.mark.parametrize("format_", READERS)
def test_the_map_reads_back_with_clusters_and_positions(demo, tmp_path, format_):
    export("map", tmp_path / f"a.{format_}", demo.db)
    graph = READERS[format_](tmp_path / f"a.{format_}")
    labels = demo.rows("select key, label from memberships m join clusters c on c.id = cluster_id where m.level = 1")
    assert nx.get_node_attributes(graph, "cluster") == dict(labels)
    place = {key: node["viz"]["position"] if format_ == "gexf" else node for key, node in graph.nodes(data=True)}
    stored = dict(demo.rows("select key, x from positions"))
    scale = max(node["x"] for node in place.values()) / max(stored.values())
    assert {key: node["x"] / scale for key, node in place.items()} == pytest.approx(stored)
    pairs = demo.rows("select min(key, other_key), max(key, other_key), max(score) from similar group by 1, 2")
    assert {(*sorted(edge), weight) for *edge, weight in graph.edges(data="weight")} == {p for p in pairs if p[2] > 0}


@pytest.mark.parametrize("format_", READERS)
@pytest.mark.parametrize(
    ("what", "query"),
    [
        ("links", "select * from site_links where target_site in (select site from profiles)"),
        ("stakeholders", "select site, company, confidence from stakeholders"),
        ("groups", "select name, other_name, jaccard from group_ties"),
    ],
)
def test_edges_read_back(demo, tmp_path, format_, what, query):
    export(what, tmp_path / f"a.{format_}", demo.db)
    graph, rows = READERS[format_](tmp_path / f"a.{format_}"), demo.rows(query)
    assert graph.is_directed() == (what != "groups")
    assert graph.number_of_edges() == len(rows) > 0
    assert [graph[a][b]["weight"] for a, b, _ in rows] == pytest.approx([weight for *_, weight in rows])


@pytest.mark.parametrize("format_", READERS)
def test_markup_and_control_characters_do_not_break_the_xml(tmp_path, format_):
    export("map", tmp_path / f"a.{format_}", hostile_demo(tmp_path))
    node = READERS[format_](tmp_path / f"a.{format_}").nodes["sunwhistle.example"]
    assert node["cluster"].startswith(HOSTILE.replace("\x01", "\ufffd"))


def test_vosviewer_gets_numbered_clusters_and_undirected_links(demo, tmp_path):
    export("links", tmp_path / "a.json", demo.db)
    network = json.loads((tmp_path / "a.json").read_text())["network"]
    labels = {cluster["cluster"]: cluster["label"] for cluster in network["clusters"]}
    assert sorted(labels) == list(range(1, 8))
    item = next(item for item in network["items"] if item["label"] == "Sunwhistle")
    [(label, x)] = demo.rows(
        "select label, p.x from memberships m join clusters c on c.id = cluster_id join positions p using (key)"
        " where m.level = 1 and key = 'sunwhistle.example'"
    )
    assert (labels[item["cluster"]], item["x"], item["url"]) == (label, x, "http://sunwhistle.example/")
    pairs = [(link["source_id"], link["target_id"]) for link in network["links"]]
    assert len({frozenset(pair) for pair in pairs}) == len(pairs)
    assert {end for pair in pairs for end in pair} <= {item["id"] for item in network["items"]}
    total = demo.column("select sum(links) from site_links where target_site in (select site from profiles)")
    assert [sum(link["strength"] for link in network["links"])] == total


def test_vosviewer_gets_no_positions_if_one_is_missing(tmp_path):
    nodes = {"a": {"label": "a", "x": 1, "y": 2}, "b": {"label": "b", "x": 2, "y": 1}, "c": {"label": "c"}}
    write_network(Network(nodes, {("a", "c"): {"weight": 1}}, directed=False), tmp_path / "a.json")
    assert ["x" in item for item in json.loads((tmp_path / "a.json").read_text())["network"]["items"]] == [False] * 3
    with pytest.raises(UserError, match="three items"):
        write_network(Network({"a": nodes["a"]}, {}, directed=False), tmp_path / "a.json")


@pytest.mark.parametrize("position", [{}, {"x": 0, "y": 0}])
def test_a_graph_that_vosviewer_would_refuse_is_not_written(tmp_path, position):
    nodes = {name: {"label": name, **position} for name in "abc"}
    with pytest.raises(UserError, match="needs links, or a position for every item"):
        write_network(Network(nodes, {}, directed=False), tmp_path / "a.json")
    assert not (tmp_path / "a.json").exists()
    nodes = {name: {"label": name, "x": x, "y": 0} for x, name in enumerate("abc")}
    write_network(Network(nodes, {}, directed=False), tmp_path / "a.json")
    assert [item["x"] for item in json.loads((tmp_path / "a.json").read_text())["network"]["items"]] == [0, 1, 2]
