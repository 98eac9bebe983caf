import subprocess
import sys

import pytest

import sitescape
from sitescape import dataframe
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
    frame = dataframe(getattr(sitescape, name)(*arguments, db=db))
    assert len(frame) and set(columns.split()) <= set(frame.columns)


def test_values_parts_and_empty_results(db):
    assert dataframe(sitescape.query("select 1 as a, 'x' as b", db=db)).to_dict("records") == [{"a": 1, "b": "x"}]
    assert list(dataframe(sitescape.query("select site from sites where 0", db=db)).columns) == ["site"]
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
    assert result.stderr.endswith("UserError: a DataFrame needs pandas: install Sitescape with the extra `notebook`\n")
