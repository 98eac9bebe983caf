import gzip
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_STORED, ZipFile

import pytest

from storage.errors import UserError
from storage.files.warc import read_warc
from storage.limits import BODY_BYTES, MB
from tests.extraction.test_warc import record, response

PAGE = response("http://a.test/", b"<title>Pumps</title><p>Pumps for dairies", "Content-Type: text/html\r\n")


def wacz(folder, members, method=ZIP_STORED):
    with ZipFile(path := folder / "a.wacz", "w", method) as archive:
        for name, content in ({"datapackage.json": "{}", "pages/pages.jsonl": ""} | members).items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize("method", [ZIP_STORED, ZIP_DEFLATED])
def test_every_warc_is_read_and_revisits_cross_them(tmp_path, method):
    second = record("resource", "urn:pageinfo:http://a.test/", b"{}") + response("http://b.test/", b"", kind="revisit")
    path = wacz(tmp_path, {"archive/2.warc": second, "archive/1.warc.gz": gzip.compress(PAGE)}, method)
    first, revisit = read_warc(path)
    assert (first.url, revisit.url, revisit.body) == ("http://a.test/", "http://b.test/", first.body)


def test_the_command_imports_it(project):
    project.run("import", "warc", wacz(project.folder, {"archive/data.warc.gz": gzip.compress(PAGE)}))
    assert project.rows("select url, title from pages") == [("http://a.test/", "Pumps")]


def test_a_body_over_the_limit_is_left_out(tmp_path, caplog):
    path = wacz(tmp_path, {"archive/a.warc": response("http://big.test/", bytes(BODY_BYTES + 1)) + PAGE}, ZIP_DEFLATED)
    assert [capture.url for capture in read_warc(path)] == ["http://a.test/"]
    assert "over 20 MB" in caplog.text


@pytest.mark.parametrize(
    ("members", "method", "cause"),
    [
        ({}, ZIP_STORED, "holds no WARC file"),
        ({"one.wacz": ""}, ZIP_STORED, "import each WACZ"),
        ({"archive/a.warc": PAGE}, ZIP_BZIP2, "unusually compressed"),
        ({"archive/a.warc": PAGE + b"WARC/1.1\r\nName: " + b"x" * MB + PAGE}, ZIP_DEFLATED, "damaged after record 1"),
        ({"archive/a.warc.gz": gzip.compress(record("metadata", "x", bytes(MB))) * 500}, ZIP_DEFLATED, "1,100 times"),
    ],
    ids=["empty", "collection", "bzip2", "endless header", "bomb"],
)
def test_a_refusal_names_its_cause(tmp_path, members, method, cause):
    with pytest.raises(UserError, match=cause):
        list(read_warc(wacz(tmp_path, members, method)))


def test_a_download_that_was_cut_short_is_refused(tmp_path):
    path = wacz(tmp_path, {"archive/a.warc": PAGE})
    path.write_bytes(path.read_bytes()[:-50])
    with pytest.raises(UserError, match="damaged"):
        list(read_warc(path))
