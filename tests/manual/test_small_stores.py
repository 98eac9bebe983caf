"""Every command, on nearly empty stores, gives a result or one line of advice."""

import shlex

import pytest
from click.testing import CliRunner

from sitescape.cli import sitescape
from storage import store
from storage.errors import UserError
from tests.manual.test_manual import commands
from tests.web import link, page

ENGLISH = "<p>Ann Lee and Bo Chan make solar panels for roofs. Our supplier is {}.</p>"
CHINESE = "<p>张伟和李娜生产太阳能电池板，销往全国各地。我们的供应商是{}。</p>"
JAPANESE = "<p>山田太郎はソーラーパネルと蓄電池を製造しています。仕入先は{}です。</p>"


def ring(*bodies):
    """A site for each body, which links to the next."""
    urls = [f"http://{'abcd'[n]}.test/" for n in range(len(bodies))]
    return {url: body.format(link(to, "")) for url, to, body in zip(urls, urls[1:] + urls[:1], bodies, strict=True)}


WEBS = {
    "empty": {},
    "one site": ring(page("Acme", ENGLISH)),
    "no text": ring(*[page("", "<img src=logo.png>{}")] * 3),
    "unspaced": ring(
        page("阳光公司", CHINESE), page("月亮公司", f"<p>风力发电</p>{CHINESE}"), page("山田電機", JAPANESE)
    ),
}
FILES = {
    "names.txt": "Ann Lee\nBo Chan\n张伟\n李娜\n山田太郎",
    "keywords.txt": "solar panels\n太阳能\n蓄電池",
    "classes.txt": "solar panels\n太阳能\n蓄電池",
    "profiles.csv": "name,description\n阳光,太阳能电池板\nBlank,",
    "by_key.csv": "key,label\na.test,x\nb.test,y",
    "by_url.csv": "url,label\nhttp://a.test/,x\nhttp://b.test/,y",
    "types.csv": "company,url,label\na.test,b.test,supplier\na.test,c.test,customer",
    "backlinks.csv": "url,target\nhttp://c.test/,a.test",
}
# Ordered so that each command can use the results of the earlier ones.
LINES = """
    status | find solar 太阳能 | sql 'select * from profiles' | explain http://a.test/ | extract | changes
    report | export map --out m.csv | export map --out m.json | similar a.test | concepts | rename 1 Solar
    map --method bisecting --layout mds | map --method spectral | map --method genetic | map --clusters 2,3
    map --reset all | map
    similar a.test | rename 1 Solar | concepts | concepts --method paper | concepts --method kce --popularity store
    classify by_key.csv | classify by_url.csv | classify --classes classes.txt | classify --classes classes.txt --pages
    search 太阳能 --count --source store | search solar --source searxng | import backlinks backlinks.csv
    backlinks a.test --source store --delay 0 | stakeholders a.test --labels types.csv --compare | stakeholders
    stakeholders --review r.xlsx | groups --names names.txt | groups --names names.txt --keywords keywords.txt
    groups --names names.txt --keywords keywords.txt --method spectral | groups --delete 李娜
    crawl --refresh --delay 0 | changes --all | changes --format json | report | export map --out m.xlsx
    export map --out m.json | export links --out l.graphml | export stakeholders --out s.gexf
    export groups --out g.json | export groups --out g.ttl | export taxonomy --out t.owl | export warc --out w.warc.gz
    review | review export sheet.csv | review import sheet.csv | review accept a.test | review tag a.test 太阳能
    review merge a.test c.test | review split c.test | review reject a.test | map | report | review reset a.test
    review queue | review undo
    run --delay 0 | import warc w.warc.gz | import profiles profiles.csv | map | report
    companies | export companies --out c.xlsx | similar --text solar | find --meaning solar
    markdown | markdown a.test | export markdown --out p.jsonl | export datasette --out d.json
    schedule list | schedule run | schedule add job @daily -- changes | schedule remove job
"""
COMMANDS = [line.strip() for line in LINES.strip().replace("\n", "|").split("|")]
# These must succeed, since the store holds enough for a result.
ANSWERED = {
    "empty": ["status", "changes", "schedule list"],
    "one site": ["map", "report", "concepts", "stakeholders", "groups --names names.txt"],
    "no text": ["map", "report", "similar a.test", "stakeholders", "export links --out l.graphml"],
    "unspaced": set(COMMANDS)
    - {"review import sheet.csv", "export groups --out g.json", "concepts --method kce --popularity store"},
}


def outcome(line):
    """None for a result, or the advice. Anything else is raised."""
    try:
        result = CliRunner().invoke(sitescape, shlex.split(line), catch_exceptions=False)
    except UserError as advice:
        assert len(str(advice).splitlines()) == 1
        return str(advice)
    assert result.exit_code == 0, result.output
    return None


@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
@pytest.mark.parametrize("kind", WEBS)
def test_every_command_gives_a_result_or_advice(kind, project, web, monkeypatch):
    monkeypatch.chdir(project.folder)
    monkeypatch.setenv("SITESCAPE_SEARXNG_URL", "http://search.test")
    web.pages |= WEBS[kind] | {"http://search.test/search?q=solar&format=json&pageno=1": '{"results": []}'}
    for name, content in FILES.items():
        project.file(name, content)
    with store.writing(project.db):
        pass
    if WEBS[kind]:
        project.file("seeds.txt", "\n".join(WEBS[kind]))
        assert outcome("crawl seeds.txt --delay 0") is None
    last = {line: outcome(line) for line in COMMANDS}
    assert [line for line in ANSWERED[kind] if last[line] is not None] == []


def test_every_command_is_covered():
    names = (" ".join(path) for path, _ in commands())
    assert [name for name in names if not any(line.startswith(name) for line in COMMANDS)] == [
        "demo",
        "model",
        "schedule serve",
        "serve",
    ]
