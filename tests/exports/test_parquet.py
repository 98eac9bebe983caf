import sys

import pyarrow.parquet as pq
import pytest

import sitescape
from sitescape.exports import parquet
from storage import store
from storage.errors import UserError
from tests.demo.made import demo_folder


def test_views_read_back_equal(tmp_path):
    db = demo_folder() / "sitescape.db"
    for view in ("pages", "companies", "profiles", "clusters"):
        sitescape.export(view, tmp_path / "a.parquet", db)
        assert pq.read_table(tmp_path / "a.parquet").to_pylist() == sitescape.query(f"select * from {view}", db=db)


@pytest.mark.parametrize(
    ("values", "type_", "expected"),
    [
        ([None, 1, 2**63 - 1], "int64", [None, 1, 2**63 - 1]),
        ([1, 2.5], "double", [1.0, 2.5]),
        ([2**53 + 1, 2.5], "string", ["9007199254740993", "2.5"]),
        ([1, None, "007", b"\xff"], "string", ["1", None, "007", "ff"]),
        ([b"\xff"], "binary", [b"\xff"]),
        ([None], "string", [None]),
    ],
)
def test_the_type_suits_the_values_of_all_row_groups(values, type_, expected, tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "_GROUP_BYTES", 1)
    parquet.write_parquet(tmp_path / "a.parquet", ["a", "a"], ((value, 0) for value in values))
    file = pq.ParquetFile(tmp_path / "a.parquet")
    assert (file.num_row_groups, file.schema_arrow.names) == (len(values), ["a", "a_2"])
    assert (str(file.schema_arrow.types[0]), file.read()["a"].to_pylist()) == (type_, expected)


def test_an_empty_view_has_its_declared_types(project):
    with store.writing(project.db):
        pass
    sitescape.export("pages", project.folder / "a.parquet", project.db)
    schema = pq.read_schema(project.folder / "a.parquet")
    assert [str(schema.field(name).type) for name in ("url", "status", "relevance")] == ["string", "int64", "double"]


def test_without_pyarrow_the_message_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(UserError, match="the extra `parquet`"):
        parquet.write_parquet(tmp_path / "a.parquet", ["a"], [])
