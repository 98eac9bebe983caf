"""What the server refuses. All requests go to the test's own server."""

import base64
import inspect
import json
import sqlite3
from contextlib import closing

import pytest

import sitescape
from sitescape.api import live
from sitescape.workbench import calls, jobs
from tests.workbench.market import Client

NAMES = [*calls.READS, *calls.DECISIONS, *jobs.TASKS, *jobs.DOWNLOADS, "state", "stop", "refresh"]
REJECT = {"decision": "reject", "sites": ["a.test"]}


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    return tmp_path_factory.mktemp("guards") / "sitescape.db"


@pytest.fixture(scope="module")
def client(db):
    with sitescape.serve(db, no_open=True) as server:
        assert server.address.startswith("http://127.0.0.1:")
        client = Client(server.address)
        client.call("refresh")
        yield client


@pytest.fixture
def unchanged(client, db):
    def content():
        with closing(sqlite3.connect(db)) as connection:
            return list(connection.iterdump()), client.call("state")["task"]

    before = content()
    yield
    assert content() == before


def test_it_listens_on_loopback_only(tmp_path, monkeypatch):
    bound = []

    def refuse(address):
        bound.append(address)
        raise OSError(98, "Address already in use")

    monkeypatch.setattr("socket.create_server", refuse)
    with pytest.raises(sitescape.UserError, match=r"port 8123 .* --port"):
        sitescape.serve(tmp_path / "a.db", port=8123, no_open=True)
    assert bound == [("127.0.0.1", 8123)]


def test_a_file_that_is_no_store_is_refused_and_left_alone(project):
    file = project.file("notes.txt", "mine")
    with pytest.raises(sitescape.UserError, match="not a Sitescape store"):
        sitescape.serve(file, no_open=True)
    assert file.read_text() == "mine"


def test_every_request_needs_the_token(client, unchanged):
    for query in ("", "?token=", f"?token={client.token[:-1]}", "?token=%C3%A9%FF"):
        assert client.request("GET", f"/{query}").status == client.request("GET", f"/data{query}").status == 403
    for name in NAMES:
        assert client.post(name, REJECT, Authorization="Bearer wrong").status == 403
        assert client.request("POST", f"/api/{name}?token={client.token}", json.dumps(REJECT)).status == 403


def test_another_host_or_origin_is_refused_despite_the_token(client, unchanged):
    for host in (f"other.test:{client.port}", f"127.0.0.1.other.test:{client.port}", "127.0.0.1:1", ""):
        assert client.request("GET", f"/?token={client.token}", Host=host).status == 403
        assert client.post("review", REJECT, Host=host).status == 403
    for origin in ("http://other.test", "null", "http://127.0.0.1:1", f"https://127.0.0.1:{client.port}"):
        assert client.post("review", REJECT, Origin=origin).status == 403
    own = f"localhost:{client.port}"
    assert client.post("state", Host=own, Origin=f"http://{own}").status == 200


def test_get_gives_the_page_and_nothing_else(client, unchanged):
    page = client.request("GET", f"/?token={client.token}")
    assert page.status == 200 and client.token.encode() not in page.body
    assert (page.headers["Referrer-Policy"], page.headers["Cache-Control"]) == ("no-referrer", "no-store")
    assert page.headers["Content-Security-Policy"] == "frame-ancestors 'none'"
    assert b"default-src 'none'" in page.body and "Set-Cookie" not in page.headers
    for name in NAMES:
        assert client.request("GET", f"/api/{name}?token={client.token}", json.dumps(REJECT)).status == 405
    data = client.request("GET", f"/data?token={client.token}")
    assert (data.headers["Content-Type"], data.headers["X-Content-Type-Options"]) == ("application/json", "nosniff")
    for path in ("/sitescape.db", "/assets/main.js", "/../sitescape.db"):
        assert client.request("GET", f"{path}?token={client.token}").status == 404


def test_no_option_outside_the_allow_list_is_accepted(client, unchanged):
    functions = (sitescape.crawl, sitescape.map, sitescape.report, sitescape.export, sitescape.stakeholders)
    options = {name for function in functions for name in inspect.signature(function).parameters} | {"notify"}
    assert {"pipeline", "source", "db", "out", "cluster", "labels"} < options
    allowed = {
        "crawl": "seeds query topic not_topic language scope max_pages max_site_pages depth delay refresh",
        "map": "clusters",
        "stakeholders": "",
        "report": "title columns",
        "table": "",
    }
    for name, names in allowed.items():
        for option in options - set(names.split()):
            answer = client.post(name, {option: "x.py:X"})
            assert (answer.status, answer.body) == (400, f"the workbench has no option {option!r}".encode())
    assert [client.post(name).status for name in ("page_worker", "_download", "sql")] == [404] * 3


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("crawl", '{"seeds": ["seeds.csv"]}'),
        ("crawl", '{"max_pages": true}'),
        ("table", '{"format": "csv/../../a.csv"}'),
        ("review", '{"decision": "import", "sites": []}'),
        ("review", '{"decision": "reject"}'),
        ("review", '{"decision": "reject", "sites": ["\\ud800"]}'),
        ("rename", '{"cluster": 99999999999999999999, "name": ""}'),
        ("correct", '{"company": "a.test", "site": null, "name": "B", "type": "customer"}'),
        ("explain", '{"url": "file:///notes.txt"}'),
        ("page", "[]"),
        ("page", "{"),
        pytest.param("page", "[" * 100_000, id="nested"),
    ],
)
def test_a_malformed_request_gets_a_message(client, unchanged, name, body):
    answer = client.request("POST", f"/api/{name}", body, Authorization=f"Bearer {client.token}")
    assert (answer.status, answer.headers.get_content_type()) == (400, "text/plain")


def test_text_that_names_a_file_is_never_read_as_one(project, web, monkeypatch, client, db):
    monkeypatch.chdir(project.folder)
    file = project.file("list.csv", "website\nhttp://private.test/\n")
    with pytest.raises(sitescape.UserError, match="the pasted text"):
        live.pasted_seeds(str(file))
    searched = []
    monkeypatch.setattr("sitescape.api.search.search_seeds", lambda queries, *_, **__: searched.append(queries) or [])
    with pytest.raises(sitescape.UserError):
        jobs.crawl(project.db, lambda **_: None, query=file.name)
    assert searched == [[file.name]]  # a list holds words; only a bare string can name a file
    assert sitescape.stakeholders(str(file), db).unlinked == ["private.test"]  # the function itself would read it
    with pytest.raises(sitescape.UserError):
        jobs.stakeholders(db, lambda **_: None, site=str(file))
    assert web.requests == []


def test_an_upload_is_not_written_under_its_name(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    for name in (str(project.folder / "a.csv"), "a.py", "a.csv/../b"):
        assert [seed.written for seed in live.uploaded_seeds(name, b"a.test\n")] == ["a.test"]
    assert list(project.folder.iterdir()) == []


def test_an_oversized_or_broken_upload_is_refused(client, project):
    with pytest.raises(sitescape.UserError, match=r"big\.csv is over 20 MB"):
        live.uploaded_seeds("big.csv", bytes(live.UPLOAD_BYTES + 1))
    assert client.post("crawl", {"file_content": "A" * 2 * live.UPLOAD_BYTES}).status == 413
    with pytest.raises(sitescape.UserError, match=r"^firms\.xlsx"):
        jobs.crawl(project.db, lambda **_: None, file_name="firms.xlsx", file_content=base64.b64encode(b"\0").decode())
