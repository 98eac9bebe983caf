import gzip

import pytest
from warcio.archiveiterator import ArchiveIterator

from storage.errors import UserError
from storage.files import warc
from storage.files.warc import Capture, read_warc, write_warc

DATE = "2024-05-18T01:58:10Z"
CAPTURES = [
    Capture("http://a.test/", 200, [("Content-Type", "text/html"), ("Link", "a"), ("Link", "b")], b"<p>\xff\r\n", DATE),
    Capture("http://a.test/old", 301, [("Location", "/")], b"", DATE),
]


def record(kind, url, block, digest="sha1:A", content_type="application/http"):
    head = (
        f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nWARC-Date: 2024-05-18T01:58:10.25Z\r\n"
        f"WARC-Payload-Digest: {digest}\r\nContent-Type: {content_type}\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def response(url, body, headers="", kind="response", digest="sha1:A"):
    return record(kind, url, f"HTTP/1.1 200 OK\r\n{headers}\r\n".encode() + body, digest)


@pytest.fixture
def archive(tmp_path):
    def save(*records):
        (path := tmp_path / "a.warc").write_bytes(b"".join(records))
        return path

    return save


@pytest.mark.parametrize("name", ["a.warc", "a.warc.gz"])
def test_what_is_written_reads_back_and_passes_its_digests(tmp_path, name):
    assert write_warc(tmp_path / name, CAPTURES) == 2
    assert list(read_warc(tmp_path / name)) == CAPTURES
    with (tmp_path / name).open("rb") as file:
        for found in ArchiveIterator(file, check_digests=True):
            found.content_stream().read()
            assert found.digest_checker.passed


def test_written_headers_describe_the_written_body(tmp_path):
    headers = [("Content-Encoding", "gzip"), ("Note", "a\r\nInjected: b"), ("Naïve", "c")]
    write_warc(tmp_path / "a.warc", [Capture("http://a.test/", 200, headers, b"plain", DATE)])
    [capture] = read_warc(tmp_path / "a.warc")
    assert (capture.headers, capture.body) == ([("Note", "a Injected: b")], b"plain")


def test_a_failed_write_leaves_the_old_file(archive):
    path = archive(b"old")
    with pytest.raises(TypeError):
        write_warc(path, [CAPTURES[0], None])
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"old"]


def test_bodies_are_decoded_and_other_records_skipped(archive):
    zipped = gzip.compress(b"one")
    chunked = b"%x\r\n%b\r\n0\r\n\r\n" % (len(zipped), zipped)
    records = [
        response("<http://a.test/>", chunked, "Transfer-Encoding: Chunked\r\nContent-Encoding: gzip\r\n"),
        record("request", "http://a.test/", b"GET / HTTP/1.1\r\n\r\n"),
        record("response", "dns:a.test", b"an answer"),
        response("http://b.test/", b"<p>two", "Content-Encoding: gzip\r\n"),
        record("resource", "http://c.test/", b"three", content_type="text/plain"),
    ]
    assert list(read_warc(archive(gzip.compress(b"".join(records))))) == [
        Capture("http://a.test/", 200, [], b"one", DATE),
        Capture("http://b.test/", 200, [], b"<p>two", DATE),
        Capture("http://c.test/", 200, [("Content-Type", "text/plain")], b"three", DATE),
    ]


def test_a_revisit_takes_the_body_that_it_refers_to(archive, caplog):
    path = archive(
        response("http://a.test/", b"one"),
        response("http://a.test/", b"", kind="revisit"),
        record("revisit", "http://b.test/", b""),
        response("http://c.test/", b"", kind="revisit", digest="sha1:ELSEWHERE"),
    )
    assert [(c.url, c.status, c.body) for c in read_warc(path)] == [(f"http://{n}.test/", 200, b"one") for n in "ab"]
    assert "left out 1 revisit" in caplog.text


def test_a_body_past_the_limit_is_left_out_with_a_warning(archive, caplog, monkeypatch):
    monkeypatch.setattr(warc, "BODY_BYTES", 10)
    path = archive(response("http://a.test/", b"x" * 11), response("http://b.test/", b"x"))
    assert [capture.url for capture in read_warc(path)] == ["http://b.test/"]
    assert "left out http://a.test/" in caplog.text


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_cut_anywhere_gives_its_whole_records_and_then_an_error(archive, pack):
    first, second = (pack(response(f"http://{name}.test/", b"a body of some length")) for name in "ab")
    for cut in range(1, len(second) - 16):
        captures = read_warc(archive(first, second[:cut]))
        assert next(captures).url == "http://a.test/"
        with pytest.raises(UserError, match="cut short or damaged after record 1"):
            next(captures)


@pytest.mark.parametrize(
    "content", [b"", b"five words in a row\n", b"\x1f\x8bnot gzip", gzip.compress(b"<html>", mtime=0)]
)
def test_another_kind_of_file_is_refused(archive, content):
    with pytest.raises(UserError, match="not a WARC file"):
        list(read_warc(archive(content)))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UserError, match=r"cannot read .*absent"):
        list(read_warc(tmp_path / "absent"))
