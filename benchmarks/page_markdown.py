"""CPU time and word F1 of the Markdown, beside trafilatura's and markdownify's. Install those two first.

python -m benchmarks.page_markdown SHARED      (the folder that holds data/)
"""

import gzip
import json
import re
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

import trafilatura
from markdown_it import MarkdownIt
from markdownify import markdownify
from selectolax.lexbor import LexborHTMLParser

from sitescape.exports.markdown.convert import from_html

CONVERTERS = {
    "Sitescape": lambda url, html: from_html(url, html.encode()),
    "trafilatura": lambda url, html: trafilatura.extract(html, url, output_format="markdown", include_links=True),
    "markdownify": lambda url, html: markdownify(html),
}
RENDERER = MarkdownIt("commonmark").enable("table")


def rendered_f1(markdown, wanted):
    shown = LexborHTMLParser(RENDERER.render(markdown or "")).text()
    a, b = (Counter(re.findall(r"\w+", text.lower())) for text in (shown, wanted))
    return 2 * (a & b).total() / max(a.total() + b.total(), 1)


if __name__ == "__main__":
    with gzip.open(Path(sys.argv[1], "data/modern/pages.jsonl.gz")) as file:
        pages = list(map(json.loads, file))[1::4]  # of the half that the main text's rules were not developed on
    for name, convert in CONVERTERS.items():
        start = time.process_time()
        texts = [convert(page["url"], page["html"]) for page in pages]
        milliseconds = (time.process_time() - start) / len(pages) * 1000
        f1 = statistics.mean(rendered_f1(text, page["main_text"]) for text, page in zip(texts, pages, strict=True))
        print(f"{name}: {len(pages)} pages, {milliseconds:.0f} ms each, word F1 {f1:.2f}")
