import json
import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

import sitescape
from sitescape.explorer import layout, page, sections
from sitescape.explorer import report as explorer_report
from sitescape.explorer.report import write_report
from storage import options, store
from storage.errors import UserError
from tests.demo.made import changed_demo
from tests.explorer.stores import large_store


def data_of(report):
    return json.loads(re.search(r'id="data" type="application/json">(.*?)</script>', report.path.read_text())[1])


def test_wordy_profiles_are_shortened_to_fit_the_size_limit(tmp_path, monkeypatch):
    """A twentieth of 10,000 profiles in a twentieth of the room."""
    room = explorer_report._MAX_DATA_BYTES
    monkeypatch.setattr(explorer_report, "_MAX_DATA_BYTES", room // 20 + 120_000)  # the clusters are as many
    report = write_report(large_store(tmp_path / "a.db", 500, "東京電機工業会社製品"), tmp_path / "a.html")
    size = page.size(data_of(report))
    assert size < 1.01 * explorer_report._MAX_DATA_BYTES
    assert report.path.stat().st_size - size + room < 10_000_000
    assert len(data_of(report)["details"]) == 500
    assert "To keep the file small" in report.left_out[0]


def test_omitted_data_is_reported(tmp_path, monkeypatch):
    monkeypatch.setattr("sitescape.explorer.profiles.MAX_PROFILES", 30)
    monkeypatch.setattr("sitescape.explorer.profiles.MAX_DETAILED", 10)
    monkeypatch.setattr(sections, "MAX_STAKEHOLDER_BYTES", 1000)
    data = data_of(write_report(changed_demo(tmp_path), tmp_path / "a.html"))
    counts = [len(data[name]) for name in ("stakeholders", "profiles", "details")]
    assert [int(re.search(r"the (\d+) ", note)[1]) for note in data["left_out"]] == counts
    assert counts[1:] == [30, 10]
    assert max(other for details in data["details"] for other in details["in"]) < 30


def test_user_columns_and_folder_names_are_omitted(project):
    changed_demo(
        project.folder,
        """update seed set attributes = '{"Notes": "do not trust them", "Region": "Far North"}'""",
        """update run set settings = '{"seeds": "/home/ann/clients/s.csv", "cluster": "tcp://ann:hunter2@h:1"}'""",
    )
    assert project.run("report", "--column", "region").stdout.startswith("Wrote report.html")
    text = (project.folder / "report.html").read_text()
    assert [word for word in ("Far North", "s.csv", "do not trust", "/home/ann", "hunter2") if word in text] == [
        "Far North"
    ]
    with pytest.raises(UserError, match="there are: Notes, Region"):
        write_report(project.db, project.folder / "a.html", columns=["Size"])


@pytest.mark.parametrize(
    ("name", "message"), [("a.html", "nothing to report"), ("a.csv", r"must end in \.html"), ("no/a.html", "no folder")]
)
def test_invalid_requests_are_rejected(project, name, message):
    with store.writing(project.db):
        pass
    with pytest.raises(UserError, match=message):
        write_report(project.db, project.folder / name)
    assert not (project.folder / name).exists()


def test_a_hundred_companies_take_under_1_mb(tmp_path):
    assert write_report(large_store(tmp_path / "a.db", 100), tmp_path / "a.html").path.stat().st_size < 1_000_000


def test_the_crawl_has_the_counts_and_harvest_of_status(tmp_path):
    db = changed_demo(
        tmp_path,
        "update site set review = 'rejected' where name = 'voltnook.example'",
        "insert into inquiry values ('count', 'wikipedia', '\"Ada Lovelace\"', 1, 0, null)",
    )
    crawl, status = data_of(write_report(db, tmp_path / "a.html"))["crawl"], sitescape.status(db)
    assert (crawl["pages"], crawl["sites"]) == (status.pages, status.sites)
    assert dict(crawl["url_outcomes"]) == status.outcomes
    assert dict(crawl["outcomes"]) == Counter(outcome for _, outcome, *_ in status.seeds)
    assert list(map(tuple, crawl["harvest"])) == status.harvest != []
    assert {row["job"] for row in crawl["inquiries"]} == {"search", "backlinks"}
    assert "voltnook.example" not in {seed["site"] for seed in crawl["seeds"]}


def test_sites_below_the_minimum_relevance_are_not_called_new(tmp_path):
    """Sunwhistle is a seed, which the minimum does not apply to."""
    db = changed_demo(
        tmp_path,
        "update site set relevance = 0.1",
        "delete from mapped_profile where key in ('megacask.example', 'sunwhistle.example')",
    )
    with store.writing(db) as connection, store.transaction(connection):
        options.save(connection, options.MAP, {"min_relevance": 0.3}, {"min_relevance": 0})
    assert write_report(db, tmp_path / "a.html").left_out == [
        "The map omits 1 listed site with a relevance below 0.3.",
        "The map omits 1 listed profile added after it was built.",
    ]


def test_changed_lines_past_the_size_limit_are_reported(tmp_path, monkeypatch):
    monkeypatch.setattr("sitescape.explorer.changes.MAX_LINE_BYTES", 0)
    db = changed_demo(tmp_path, "update change set after = '" + "line\n" * 9 + "' where kind = 'changed'")
    report = write_report(db, tmp_path / "a.html")
    assert {len(entry[3]) for entry in data_of(report)["changes"]["parts"][0][2]} == {6}
    assert report.left_out[0].startswith("Only the first 6 lines")


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=2, max_size=25))
def test_overlap_removal_separates_discs_with_small_moves(positions):
    points = np.array(positions, dtype=float)
    moved = layout.remove_overlaps(points, np.full(len(points), 0.02))
    assert pdist(moved).min() > 0.03
    assert np.abs(moved - points).max() < 0.2


def test_overlap_removal_on_a_large_map():
    points = np.random.default_rng(1).normal(size=(4000, 2)) / 8
    moved = layout.remove_overlaps(points, np.full(len(points), 0.002))
    assert (pdist(points) < 0.003).sum() > 500
    assert (pdist(moved) < 0.003).sum() < 5


@given(st.text(), st.integers(1, 50))
def test_truncated_text_is_a_prefix_within_the_limit(text, length):
    short = page.truncate(text, length)
    assert len(short) <= length
    assert short == text or text.startswith(short[:-1])
