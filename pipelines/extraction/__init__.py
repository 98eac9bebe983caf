"""Pure functions from a response body to its `Content`."""

from collections.abc import Sequence

from selectolax.lexbor import LexborHTMLParser

from pipelines.extraction.fields import Field
from pipelines.extraction.fingerprints import sketch, text_hash
from pipelines.items import Anchor, Content
from pipelines.urls import resolve


def extract(
    url: str, body: bytes, content_type: str, fields: Sequence[Field] = (), language: str | None = None
) -> Content:
    if content_type and "html" not in content_type:
        return Content()
    tree = LexborHTMLParser(body, encoding=True)
    tree.strip_tags(["script", "style"])
    title = tree.css_first("title")
    text = " ".join(tree.body.text(separator=" ").split()) if tree.body else ""
    links = [(resolve(url, a.attrs.sget("href")), " ".join(a.text().split())) for a in tree.css("a[href]")]
    anchors = [Anchor(target, words, words, "", "main", "") for target, words in links if target]
    content = Content(title.text() if title else "", text=text, main_text=text, anchors=anchors, language=language)
    content.text_hash, content.sketch = text_hash(text), sketch(text)
    return content
