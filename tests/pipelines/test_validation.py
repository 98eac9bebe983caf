from datetime import date

import pytest

import sitescape
from pipelines.extraction.body import extract
from pipelines.items import PageItem
from pipelines.validation import validate
from tests.web import link, page

MISTAKES = [
    "item.content.language = ('en', 0.9)",
    "item.content.anchors = [('http://a.test/', 'text')]",
    "item.content.anchors = [item.content.anchors[0]._replace(text=None)]",
    "item.content.title = 'half a pair: \\ud83d'",
    "item.content.fields = {(1, 2): 3}",
    "item.content.fields = {'score': float('nan')}",
    "item.content.fields['me'] = item.content.fields",
    "item.content.organization = ['Acme']",
    "item.content.headings = [1]",
    "item.content.text_hash = 2**64",
    "item.content.sketch = b'abc'",
    "item.content.verdict = 'good'",
    "item.content.error = ValueError()",
    "item.content = None",
    "item.headers = {'a': 'b'}",
    "item.status = '200'",
    "item.payload = 'text'",
    "item = None",
]


def test_each_mistake_of_a_pipeline_costs_its_page_alone(project, web):
    branches = "".join(f"        if item and item.url.endswith('/{n}'): {code}\n" for n, code in enumerate(MISTAKES))
    stage = project.file("stage.py", f"class Stage:\n    def process_item(self, item):\n{branches}        return item")
    web.pages = {
        f"http://a.test/{n}": page("A", f"<p>Page {n}</p>{link('/good')}") for n in ["good", *range(len(MISTAKES))]
    }
    sitescape.crawl(list(web.pages), project.db, delay=0, depth=0, pipeline=[f"{stage}:Stage"])
    assert project.column("select url from pages") == ["http://a.test/good"]
    reasons = project.column("select reason from fetches where outcome = 'dropped'")
    assert len(reasons) == len(MISTAKES) and all("item" in reason for reason in reasons)


def test_dates_in_fields_are_allowed_and_the_wrong_part_is_named():
    item = PageItem("http://a.test/", 200, [("a", "b")], b"")
    item.content = extract(item.url, page("Café", link("/x")).encode(), "text/html")
    item.content.fields["day"] = date(2027, 1, 2)
    validate(item)
    item.content.language = ("en",)
    with pytest.raises(TypeError, match=r"item\.content\.language must be str \| None"):
        validate(item)
