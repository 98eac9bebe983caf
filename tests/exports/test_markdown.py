import json
import re
from html import escape
from pathlib import PureWindowsPath

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

import sitescape
from mining.text import html_tree
from pipelines.extraction.layout import read_layout
from pipelines.extraction.markers import mark
from sitescape.exports.markdown.convert import from_html, from_text
from sitescape.exports.markdown.main_content import nodes_by_line
from sitescape.exports.markdown.pages import file_name
from storage.errors import UserError
from tests.demo.made import HOSTILE, changed_demo, demo_folder

RENDERER = MarkdownIt("commonmark", {"html": True}).enable(["table", "strikethrough"])
RENDERER.validateLink = lambda url: True  # as a careless viewer would


def convert(html):
    return from_html("http://a.test/docs/", html.encode())


def shown(markdown):
    return LexborHTMLParser(RENDERER.render(markdown)).body


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<h1>A<br><b>b</b></h1><h3>C #<a href='#c'>¶</a></h3>", "# A b\n\n### C \\#"),
        ("<p>a<br>b<br><br>c</p>d", "a  \nb\n\nc\n\nd"),
        ("<p>a <b> b </b><i>c</i>, <b>d:</b>e <code>f`g</code></p>", "a **b** *c*, d:e `` f`g ``"),
        ("<ol start=9><li>a<li>b<ul><li>c<li>d</ul></ol>", "9. a\n10. b\n\n    - c\n    - d"),
        ("<blockquote><p>a<p>b</blockquote>", "> a\n>\n> b"),
        ("<pre>a  = 1\n\n  b &lt; 2\n</pre>", "```\na  = 1\n\n  b < 2\n```"),
        ("<pre><code class=language-py><div>a</div><div>```</div>b<br>c</code></pre>", "````py\na\n```\nb\nc\n````"),
        ("<table><tr><th>a<th>b<tr><td><td>x|y</table>", "| a | b |\n| --- | --- |\n|  | x\\|y |"),
        (
            "<table><tr><td rowspan=2>a<td colspan=2>b<tr><td><img alt=Yes><td><p>c<div class=menu>d</div></table>",
            "|  |  |  |\n| --- | --- | --- |\n| a | b |  |\n|  | Yes | c d |",
        ),
        ("<table><tr><td><h1>a</h1><td>b<tr><td>c<td>d</table>", "# a\n\nb\n\nc d"),
        ("Go!<a href='../x (1)#y'>there</a>", "Go\\![there](http://a.test/x%20%281%29#y)"),
        ("<base href=//b.test><a href='/?token=1'>a<img alt=b></a>", "[a](http://b.test/)"),
        ("a <a href=/><img alt=Acme></a> <img alt=b src=c>", "a [Acme](http://a.test/)"),
        ("<a href=' java\nscript:x'>a</a> <a href='data:,b'>b</a> <a href=tel:+1>c</a>", "a b [c](tel:+1)"),
        ("<p><a href=/><img alt=Photo></a><p><a href=/>Acme</a>", "[Acme](http://a.test/)"),
        ("<a href=/><code>a]: b</code></a>", "[a\\]: b](http://a.test/)"),
        ("<p>-5 %<p>- a<p>1. b<br>==", "-5 %\n\n\\- a\n\n1\\. b  \n\\=="),
        ("R&amp;D in snake_case, 1.5 &amp; $2", "R&D in snake_case, 1.5 & $2"),
        (
            "<nav><ul><li><a href=/>Home</a></ul></nav><map><area href=/a></map><main><h1>A</h1>b<script>c</script>"
            "</main><footer><pre>d</pre><table><tr><td>e<td>f<tr><td>g<td>h</table></footer>",
            "# A\n\nb",
        ),
        (f"<p>{'a' * 50}<p>{'a' * 50}", "a" * 50),
        (f"<ul><li>{'a' * 50}</ul>" * 2 + f"b<ul><li>{'a' * 50}<li>c</ul>", f"- {'a' * 50}\n\nb\n\n- {'a' * 50}\n- c"),
        ("10<sup>-3</sup> CO<sub>2</sub> 1<sup>st</sup> <b><del>$9</del></b> $5", "10⁻³ CO₂ 1st ~~$9~~ $5"),
        (
            "<a href='tel:+49 30 12'>a</a> <a href=\"mailto:o'n%40b.test?subject=x\">b</a>",
            "[a](tel:+493012) [b](mailto:o'n%40b.test)",
        ),
        ("<p>\u200b</p><nav><a href=/>Home</a></nav><main>a</main><footer>b</footer>", "a"),
        ("<font>" * 3000 + "a", "a"),
        ("<blockquote>" * 3000 + "a", "> " * 16 + "a"),
        ("<table>" + "<tr><td colspan=9999 rowspan=9999>a<td>b" * 2, "a b\n\na b"),
    ],
    ids=lambda value: value[:30],
)
def test_conversion(html, expected):
    assert convert(html) == expected


PIECES = [*"\\`*_[]()<>&|~#!+-=:;. \naé1", "```", "amp;", "<b>", "](javascript:x)", "1. ", "---", "<http://a.test>"]
TEXT = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)
INLINE = [
    "{}",
    "{}",
    "<b>{}</b>",
    "<i>{}</i>",
    "<s>{}</s>",
    "<code>{}</code>",
    "<a href=/x>{}</a>",
    "<a href=javascript:x>{}</a>",
]
BLOCKS = {
    "<p>{}": {"p"},
    "<h2>{}</h2>": {"h2"},
    "<ul><li>{}</ul>": {"ul", "li", "p"},
    "<table><tr><th>{}<th><tr><td><td></table>": {"table", "thead", "tr", "th"},
}


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from([*INLINE, "{}<br>"]), TEXT), max_size=5), st.sampled_from(list(BLOCKS)))
def test_text_stays_text(spans, block):
    body = shown(convert(block.format("".join(tag.format(escape(text)) for tag, text in spans))))
    assert "".join(body.text().split()) == "".join("".join(text for _, text in spans).split())
    assert {node.tag for node in body.css("*")} <= {"body", "strong", "em", "s", "code", "a", "br", *BLOCKS[block]}
    assert {link.attributes["href"] for link in body.css("a")} <= {"http://a.test/x"}


TAGS = [
    "a",
    "a href=/",
    "area href=/",
    *["p", "div", "nav", "footer", "h1", "li", "br", "hr", "tr", "td", "table", "pre", "label", "b", "script", "svg"],
]
MARKUP = [
    *(f"<{tag}>" for tag in TAGS),
    *(f"</{tag}>" for tag in ("a", "p", "div", "nav", "table", "script", "svg")),
    *(
        "<div class=menu>",
        "<img alt=x>",
        "<!-- x -->",
        "w",
        "w",
        "w ",
        " ",
        "\n",
        "\xa0",
        "\u200b",
        "\xad ",
        "\u3000",
        "\x1c",
    ),
]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(MARKUP), min_size=8, max_size=30))
def test_text_nodes_are_grouped_into_the_lines_of_the_extraction(pieces):
    """If the two drift apart, the Markdown leaves out the wrong lines. Numbers tell the words apart."""
    html = "".join(piece.replace("w", f"w{number}") for number, piece in enumerate(pieces))
    root = html_tree.parse(html.encode()).root
    lines = read_layout(mark(root).text).lines
    texts = {node.mem_id: node.text_content for node in root.traverse(include_text=True)}
    grouped = [" ".join(texts[node] for node in nodes) for nodes in nodes_by_line(root)]
    assert [re.findall(r"w\d+", text) for text in grouped] == [re.findall(r"w\d+", line) for line in lines]


def test_plain_text_stays_text():
    body = shown(from_text("# a\n    <b>\n===\n[c](d)"))
    assert [(node.tag, node.text()) for node in body.iter()] == [("p", t) for t in ("# a", "<b>", "===", "[c](d)")]


def test_file_names_are_safe_and_distinct():
    paths = ["", "A", "a", "../..%2f..\\x", "con", "nul.txt", "a?b=c:*", "日本", "x" * 500, "x" * 501]
    names = [file_name(site, f"http://a.test/{path}") for site in ("a.test/../~b", "aux.test") for path in paths]
    assert len({str(name).lower() for name in names}) == len(names)
    for name in map(PureWindowsPath, names):
        assert len(name.parts) == 2 and ".." not in name.parts and len(str(name)) < 140
        assert not any(re.fullmatch(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", part, re.I) for part in name.parts)


@pytest.mark.parametrize("exists", [False, True])
def test_the_folder_the_lines_and_the_api_agree(exists, tmp_path):
    db = changed_demo(
        tmp_path,
        "update page_version set title = :hostile",
        "update site set review = 'rejected' where name not in ('sunwhistle.example', 'plugwick.example')",
    )
    pages = sitescape.markdown(db=db)
    assert {page.site for page in pages} == {"sunwhistle.example", "plugwick.example"}
    assert sitescape.export("markdown", tmp_path / "a.jsonl", db) == f"{len(pages)} pages as Markdown"
    assert list(map(json.loads, (tmp_path / "a.jsonl").read_bytes().splitlines())) == [p._asdict() for p in pages]
    if exists:
        (tmp_path / "pages").mkdir()
    sitescape.export("markdown", tmp_path / "pages", db)
    assert len(list(tmp_path.glob("pages/*/*.md"))) == len(pages)
    text = (tmp_path / "pages" / file_name(pages[0].site, pages[0].url)).read_text(encoding="utf-8")
    _, front_matter, content = text.split("---\n", 2)
    assert HOSTILE.replace("\x01", " ") == yaml.safe_load(front_matter)["title"] and "<" not in front_matter
    assert content.strip() == pages[0].markdown
    with pytest.raises(UserError, match="name a new or empty folder"):
        sitescape.export("markdown", tmp_path / "pages", db)


def test_pages_are_found_by_site_or_url_and_have_the_words_of_the_main_text():
    db = demo_folder() / "sitescape.db"
    pages = sitescape.markdown("sunwhistle.example", db)
    assert len(pages) > 1 and sitescape.markdown("https://www.sunwhistle.example", db) == pages[:1]
    for page in pages:
        ((text,),) = sitescape.sql("select main_text from pages where url = ?", [page.url], db)
        assert shown(page.markdown).text().split() == text.split()
    with pytest.raises(UserError, match="no page or site"):
        sitescape.markdown("sunwhistle.example/nothing", db)
