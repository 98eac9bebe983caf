import subprocess
import sys
from dataclasses import fields, is_dataclass, replace

import pytest

import sitescape
from sitescape import dataframe
from sitescape.api.search import SearchResult
from storage.errors import UserError
from tests.demo.made import changed_demo, demo_folder


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    return changed_demo(tmp_path_factory.mktemp("frames"))


@pytest.mark.parametrize(
    ("name", "arguments", "columns"),
    [
        ("query", ["select site from sites"], "site"),
        ("sql", ["select site, 1 as site from sites"], "site site_2"),
        ("companies", [], "key name country"),
        ("similar", ["sunwhistle.example"], "key score why"),
        ("find", ["solar"], "url snippet"),
        ("review", [], "site review"),
        ("markdown", ["sunwhistle.example"], "url markdown"),
        ("changes", [], "kind url site before after"),
        ("status", [], "seed outcome"),
        ("stakeholders", [], "company type quote"),
        ("classify", ["labels.csv"], "key label confidence"),
        ("concepts", [], "label"),
        ("explain", ["http://sunwhistle.example/"], "url"),
        ("map", [], "key x y cluster"),
    ],
)
def test_a_result_becomes_a_frame(name, arguments, columns, db, monkeypatch):
    monkeypatch.chdir(demo_folder())
    result = getattr(sitescape, name)(*arguments, db=db)
    frame = dataframe(result)
    assert len(frame) and set(columns.split()) <= set(frame.columns)
    if isinstance(result, list):
        result.clear()
        assert list(dataframe(result).columns) == list(frame.columns)
    elif is_dataclass(result) and name != "concepts":  # which is never empty
        for part in (field.name for field in fields(result) if isinstance(getattr(result, field.name), list)):
            full, empty = (dataframe(each, part) for each in (result, replace(result, **{part: []})))
            assert list(empty.columns) == list(full.columns) and isinstance(empty.columns[0], str)


@pytest.mark.parametrize("since", [None, "2000-01-01"])
def test_the_columns_of_changes_do_not_depend_on_the_findings(since, db):
    digest = sitescape.changes(db, since=since)
    parts = {name: rows for name, rows in vars(digest).items() if isinstance(rows, list) and name != "warnings"}
    for name, rows in parts.items():
        assert all(list(row) == list(dataframe(digest, name).columns) for row in rows)
    quiet = replace(digest, **{name: [] for name in parts})
    assert list(dataframe(quiet).columns) == list(dataframe(digest).columns)


def test_values_and_parts(db):
    assert dataframe(sitescape.query("select 1 as a, 'x' as b", db=db)).to_dict("records") == [{"a": 1, "b": "x"}]
    digest = sitescape.changes(db)
    assert list(dataframe(digest, "changed")["url"]) == [page["url"] for page in digest.changed]
    with pytest.raises(UserError, match=r"choose from .*new_links"):
        dataframe(digest, "known")
    with pytest.raises(UserError, match="holds no table"):
        dataframe(3)


def test_pandas_is_needed_only_by_the_call(db):
    program = """
import sys, sitescape
sys.modules["pandas"] = None
sitescape.dataframe(sitescape.query("select 1"))
"""
    result = subprocess.run([sys.executable, "-c", program], cwd=db.parent, capture_output=True, text=True)
    assert "UserError: a DataFrame needs pandas: add the extra `notebook`" in result.stderr.splitlines()[-1]


def test_a_search_without_hits_has_columns():
    assert {"url", "title"} <= set(dataframe(SearchResult([], [])).columns)
