"""A network as GEXF for Gephi, GraphML for Cytoscape and yEd, or JSON for VOSviewer."""

import json
import math
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sitescape.exports.networks import Network
from storage.errors import UserError
from storage.files.output import atomic_write, file_extension, xml_text
from storage.reports.graphs import Record

_VOSVIEWER_CLUSTERS = 1000


def write_network(network: Network, out: Path) -> None:
    write = _WRITERS[file_extension(out, EXTENSIONS)]
    with atomic_write(out) as temporary:
        write(network, temporary)


def _write_graphml(network: Network, out: Path) -> None:
    import networkx as nx

    nx.write_graphml(_graph(network), out)


def _write_gexf(network: Network, out: Path) -> None:
    import networkx as nx

    graph, nodes = _graph(network), network.nodes.values()
    extent = max((max(abs(node["x"]), abs(node["y"])) for node in nodes if node.get("x") is not None), default=0) or 1
    scale = 60 * math.sqrt(len(nodes)) / extent  # leaves space for the node sizes set below
    top = max(node.get("importance") or 0 for node in nodes) or 1
    for _, node in graph.nodes(data=True):
        node["viz"] = {"size": 5 + 15 * math.sqrt(node.get("importance", 0) / top)}
        if "colour" in node:
            node["viz"]["color"] = dict(zip("rgb", bytes.fromhex(node.pop("colour")[1:]), strict=True)) | {"a": 1.0}
        if "x" in node:
            node["viz"]["position"] = {"x": node.pop("x") * scale, "y": -node.pop("y") * scale, "z": 0.0}
    nx.write_gexf(graph, out, prettyprint=False)


def _graph(network: Network) -> Any:
    import networkx as nx

    graph = nx.DiGraph() if network.directed else nx.Graph()
    graph.add_nodes_from((xml_text(key), _attributes(node)) for key, node in network.nodes.items())
    graph.add_edges_from((xml_text(a), xml_text(b), _attributes(edge)) for (a, b), edge in network.edges.items())
    return graph


def _attributes(record: Record) -> Record:
    present = ((name, value) for name, value in record.items() if value is not None)
    return {name: xml_text(value) if isinstance(value, str) else value for name, value in present}


def _write_vosviewer(network: Network, out: Path) -> None:
    """VOSviewer takes undirected links, clusters numbered from 1 to 1000, and positions for all items or none."""
    nodes = network.nodes
    if len(nodes) < 3:
        raise UserError("VOSviewer needs three items or more; write .gexf or .graphml instead")
    ids = {key: number for number, key in enumerate(nodes, 1)}
    sizes = Counter((node["cluster_id"], node["cluster"]) for node in nodes.values() if "cluster" in node)
    clusters = [cluster for cluster, _ in sizes.most_common(_VOSVIEWER_CLUSTERS)]
    numbers = {cluster_id: number for number, (cluster_id, _) in enumerate(clusters, 1)}
    positions = {(node.get("x"), node.get("y")) for node in nodes.values()}
    has_positions = len(positions) > 1 and all(x is not None for x, _ in positions)
    if not has_positions and not network.edges:
        raise UserError(
            "VOSviewer needs links, or a position for every item, and this graph has neither; write .gexf or .graphml"
        )
    strengths = Counter[tuple[int, int]]()
    for (a, b), edge in network.edges.items():
        strengths[min(ids[a], ids[b]), max(ids[a], ids[b])] += edge["weight"]
    content = {
        "items": [
            _item(ids[key], node, numbers.get(node.get("cluster_id")), has_positions) for key, node in nodes.items()
        ],
        "links": [{"source_id": a, "target_id": b, "strength": strength} for (a, b), strength in strengths.items()],
        "clusters": [{"cluster": numbers[cluster_id], "label": label} for cluster_id, label in clusters],
    }
    out.write_text(json.dumps({"network": content}, ensure_ascii=False), encoding="utf-8")


def _item(number: int, node: Record, cluster: int | None, has_positions: bool) -> Record:
    item = {"id": number, "label": node["label"], "weights": {"Importance": node.get("importance") or 0}}
    if cluster:
        item["cluster"] = cluster
    if has_positions:
        item |= {"x": node["x"], "y": -node["y"]}
    if (node.get("url") or "").startswith(("http://", "https://")):
        item["url"] = node["url"]
    return item


_WRITERS: dict[str, Callable[[Network, Path], None]] = {
    ".gexf": _write_gexf,
    ".graphml": _write_graphml,
    ".json": _write_vosviewer,
}
EXTENSIONS = tuple(_WRITERS)
