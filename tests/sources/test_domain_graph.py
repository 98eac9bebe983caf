import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.sources import domain_graph
from crawler.sources.domain_graph import linking_domains
from sitescape.api.backlinks import backlinks
from storage.errors import SitescapeError, UserError
from tests.web import link, page


def write_graph(folder, domains, edges, release="cc-main"):
    vertices = "".join(f"{n}\t{'.'.join(reversed(name.split('.')))}\t1\n" for n, name in enumerate(domains))
    (folder / f"{release}-domain-vertices.txt.gz").write_bytes(gzip.compress(vertices.encode()))
    lines = "\n".join(f"{source}\t{target}" for source, target in sorted(edges))
    (folder / f"{release}-domain-edges.txt.gz").write_bytes(gzip.compress(lines.encode()))


def test_the_scan_agrees_with_a_plain_search(tmp_path, monkeypatch):
    monkeypatch.setattr(domain_graph, "_BLOCK", 24)
    monkeypatch.setattr(domain_graph, "shared_domains", set)  # for speed
    domains, ids = [f"d{n}.test" for n in range(120)], st.sampled_from([0, 1, 2, 10, 11, 12, 21, 101, 110, 111])

    @given(st.sets(st.tuples(ids, ids), min_size=1), st.sets(ids, min_size=1))
    def check(edges, targets):
        write_graph(tmp_path, domains, edges)
        found = linking_domains(tmp_path, [domains[n] for n in targets], 100)
        expected = {domains[t]: sorted(domains[s] for s, end in edges if end == t != s) for t in targets}
        assert {target: sorted(sources) for target, sources in found.items()} == expected

    check()


def test_at_the_limit_domains_that_link_to_several_targets_are_kept(tmp_path):
    write_graph(tmp_path, [f"d{n}.test" for n in range(50)], [(n, 0) for n in range(2, 50)] + [(30, 1)])
    found = linking_domains(tmp_path, ["d0.test", "d1.test"], 3)
    assert len(found["d0.test"]) == 3
    assert found["d0.test"][0] == "d30.test"


def test_domains_that_host_many_sites_take_no_place(tmp_path):
    hosts = ["blogspot.com", "github.io", "wordpress.com", "facebook.com", "herokuapp.com"]
    edges = [(n, target) for n in range(3, 8) for target in (0, 1)] + [(2, 0), (2, 5)]
    write_graph(tmp_path, ["acme.test", "beta.test", "fan.test", *hosts], edges)
    found = linking_domains(tmp_path, ["acme.test", "beta.test", "wordpress.com"], 1)
    assert found == {"acme.test": ["fan.test"], "beta.test": [], "wordpress.com": ["fan.test"]}


def test_linking_domains_become_candidates_for_their_front_pages(project, web):
    write_graph(project.folder, ["acme.test", "fan.test"], [(1, 0)])
    web.pages["http://fan.test/"] = page("Fan", link("http://acme.test/"))
    found = backlinks(["acme.test", "new.test"], project.db, source="commoncrawl", graph=project.folder, delay=0)
    assert str(found.sources[0]) == "commoncrawl: 1 page; not in the graph: new.test"
    assert project.rows("select site, source, verified from backlinks") == [("fan.test", "commoncrawl", 1)]


def test_a_truncated_graph_file_is_an_error(project):
    write_graph(project.folder, ["acme.test", "fan.test"], [(n, 0) for n in range(20_000)])
    edges = project.folder / "cc-main-domain-edges.txt.gz"
    edges.write_bytes(edges.read_bytes()[:-100])
    with pytest.raises(SitescapeError, match="cut off or damaged"):
        backlinks(["acme.test"], project.db, source="commoncrawl", graph=project.folder)


def test_both_files_must_be_valid_and_from_one_release(tmp_path):
    def refused(message):
        with pytest.raises(UserError, match=message):
            linking_domains(tmp_path, ["a.test"], 1)

    refused("there is no file like")
    write_graph(tmp_path, ["a.test", "b.test"], [(1, 0)], "old")
    write_graph(tmp_path, ["a.test", "c.test"], [(1, 0)], "new")
    refused("several releases")
    assert linking_domains(tmp_path / "new-domain-vertices.txt.gz", ["a.test"], 1) == {"a.test": ["c.test"]}
    (tmp_path / "new-domain-vertices.txt.gz").unlink()
    (tmp_path / "old-domain-edges.txt.gz").unlink()
    refused("different releases")
    (tmp_path / "new-domain-edges.txt.gz").write_text("<html>503</html>")
    refused("does not hold the edges")
