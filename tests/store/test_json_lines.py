import json

import pytest

import sitescape
from crawler.seeds import read_seeds
from storage.errors import UserError

LINES = """{"Company": "\\u001b[1mÄcme\\u001b[0m", "description": "Anvils\\nand rockets", "id": 7.0, "size": NaN}

{"description": "a, b", "Company": "Bolt", "tags": ["x", 2], "owner": {"name": "C"}, "listed": true, "id": null}
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_profiles_are_imported(encoding, project):
    (project.folder / "a.jsonl").write_text(LINES, encoding=encoding, newline="\r\n")
    assert sitescape.import_profiles(project.folder / "a.jsonl", project.db) == 2
    acme, bolt = project.rows("select key, name, description, attributes from imported_profile order by key")
    assert acme == ("7", "Äcme", "Anvils\nand rockets", "{}")
    assert json.loads(bolt[3]) == {"tags": "x, 2", "owner": '{"name": "C"}', "listed": "true"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LINES + '{"Company": "Cut', "line 4: not JSON"),
        ('{"a":' * 100_000, "line 1: not JSON"),
        ('[{"name": "a"},\n{"name": }]', "line 2: not JSON"),
        ('[{"name": "a"}, 7]', "item 2: each item must hold one object"),
        ("# a comment\n7", "line 2: each line must hold one object"),
        ('{"name": "a"}', "no column 'description'"),
        ("", "is empty"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_bad_file_is_refused_with_its_cause(text, message, project):
    (project.folder / "a.jsonl").write_text(text, encoding="utf-8")
    with pytest.raises(UserError, match=message):
        sitescape.import_profiles(project.folder / "a.jsonl", project.db)


@pytest.mark.parametrize(
    "text",
    ['[\n {"url": "a.test"},\n {"url": "b.test"}\n]', '{"url": "a.test"}\n{"url": "b.test"}', '["a.test", "b.test"]'],
)
def test_a_json_file_holds_an_array_or_lines(text, project):
    assert [seed.written for seed in read_seeds(project.file("a.json", text))] == ["a.test", "b.test"]
