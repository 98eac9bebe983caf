"""The store's graphs, as nodes with clusters and positions, and weighted edges."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass

from sitescape.exports.palette import colour
from sitescape.exports.people_layout import people_with_positions
from sitescape.exports.profiles import ranked_profiles
from storage.reports import graphs
from storage.reports.graphs import Record


@dataclass(frozen=True)
class Network:
    nodes: dict[str, Record]  # each has a `label`; any other attribute may be None or absent
    edges: dict[tuple[str, str], Record]  # each has a `weight`
    directed: bool


def profile_nodes(db: sqlite3.Connection) -> dict[str, Record]:
    """Node attributes by profile key, the most important first."""
    profiles, _ = ranked_profiles(db)
    return {profile["key"]: _profile_node(profile) for profile in profiles}


def map_table(db: sqlite3.Connection) -> tuple[list[str], list[list[object]]]:
    """The columns, and a row for each profile with its position, importance and cluster at each level."""
    nodes = profile_nodes(db)
    columns = list(dict.fromkeys(name for node in nodes.values() for name in node if name != "colour"))
    return ["key", *columns], [[key, *map(node.get, columns)] for key, node in nodes.items()]


def _profile_node(profile: Record) -> Record:
    node = {name: profile[name] for name in ("label", "site", "url", "phrases", "pages", "importance", "x", "y")}
    for cluster in profile["clusters"]:
        suffix = f"_{cluster['level']}" if cluster["parent_id"] else ""
        node |= {f"cluster{suffix}": cluster["label"], f"cluster{suffix}_id": cluster["id"]}
    return node | {"colour": colour(profile["clusters"][0]["colour"] if profile["clusters"] else None)}


def similarity_network(db: sqlite3.Connection) -> Network:
    """Edges from each profile to its most similar ones, weighted by the higher score of the two directions."""
    nodes = {key: node for key, node in profile_nodes(db).items() if node["x"] is not None}
    edges: dict[tuple[str, str], Record] = {}
    for key, other, score in graphs.similarities(db):
        if key in nodes and other in nodes:
            edge = edges.setdefault((min(key, other), max(key, other)), {"weight": score})
            edge["weight"] = max(edge["weight"], score)
    return Network(nodes, edges, directed=False)


def link_network(db: sqlite3.Connection) -> Network:
    """The links among the sites that are profiles."""
    nodes = _site_nodes(db)
    edges = {(a, b): {"weight": links} for a, b, links in graphs.site_links(db) if a in nodes and b in nodes}
    return Network(nodes, edges, directed=True)


def stakeholder_network(db: sqlite3.Connection) -> Network:
    """An edge from each stakeholder to its company."""
    known = _site_nodes(db)
    nodes: dict[str, Record] = {}
    edges: dict[tuple[str, str], Record] = {}
    for row in graphs.stakeholders(db):
        party, company = row["party"], row["company"]
        nodes[party] = known.get(party, {"label": row["name"], "site": row["site"]})
        nodes.setdefault(company, known.get(company, {"label": company, "site": company}))
        edges[party, company] = {"weight": row["confidence"], "label": row["type"], "quote": row["quote"]}
    return Network(nodes, edges, directed=True)


def people_network(db: sqlite3.Connection) -> Network:
    clusters = {
        group["id"]: {"cluster": group["label"], "cluster_id": group["id"], "colour": colour(number)}
        for number, group in enumerate(graphs.groups(db))
    }
    nodes = {
        p["name"]: {"label": p["name"], "importance": p["pages"], "x": p["x"], "y": p["y"], **clusters[p["group_id"]]}
        for p in people_with_positions(db)
    }
    edges = {
        (tie["name"], tie["other_name"]): {"weight": tie["jaccard"], "overlap": tie["overlap"], "pages": tie["pages"]}
        for tie in graphs.ties(db)
        if tie["name"] in nodes and tie["other_name"] in nodes
    }
    return Network(nodes, edges, directed=False)


def _site_nodes(db: sqlite3.Connection) -> dict[str, Record]:
    nodes: dict[str, Record] = {}
    for node in profile_nodes(db).values():
        if node["site"]:
            nodes.setdefault(node["site"], node)
    return nodes


# Export name (the view that holds the edges, or an alias) -> the builder, and the command that produces its data.
NETWORKS: dict[str, tuple[Callable[[sqlite3.Connection], Network], str]] = {
    "map": (similarity_network, "map"),
    "similar": (similarity_network, "map"),
    "links": (link_network, "crawl"),
    "site_links": (link_network, "crawl"),
    "stakeholders": (stakeholder_network, "stakeholders"),
    "groups": (people_network, "groups"),
    "group_ties": (people_network, "groups"),
}
