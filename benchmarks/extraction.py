"""Extraction alone: CPU time a page, main-text quality, and conformance.

python benchmarks/extraction.py SHARED [speed] [main_text] [conformance] [archives]

SHARED is the folder that holds testweb/, acceptance/ and data/.
"""

import gc
import gzip
import json
import logging
import os
import pickle
import re
import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from lxml import etree

from mining.text.html_tree import decode
from pipelines.extraction.body import extract
from pipelines.extraction.resolver import resolver
from storage.files.warc import read_warc, write_warc
from storage.web import urls

SHARED = Path(sys.argv[1]).resolve()
CHOSEN = sys.argv[2:]
sys.path += [str(SHARED / "testweb"), str(SHARED / "acceptance/peers")]

import webs  # noqa: E402


def milliseconds_each(work, pages):
    start = time.process_time()
    for page in pages:
        work(page)
    return (time.process_time() - start) / len(pages) * 1000


def peer_job():
    """The peers' own code for one page, which reads its settings from the command line."""
    os.chdir(tempfile.mkdtemp())
    sys.argv[1:] = [os.devnull, "0"]
    import job

    return job.Job()


def speed():
    """One pass over each web, with caches as cold as in a crawl. The peer's time includes its SQLite inserts."""
    peer = peer_job()
    for name in ("modern", "docs", "wiki"):
        pages = webs.WEBS[name]()
        gc.freeze()
        gc.set_threshold(50_000)  # as in a parser process
        ours = milliseconds_each(lambda page: pickle.dumps(extract(page.url, page.body, page.content_type), 5), pages)
        theirs = milliseconds_each(lambda page: peer.page(page.url, etree.HTML(page.body), page.body), pages)
        print(f"{name}: {len(pages)} pages, {ours:.2f} ms each to extract and pickle; lxml and peer job {theirs:.2f}")


def word_f1(found, wanted):
    a, b = (Counter(re.findall(r"\w+", text.lower())) for text in (found, wanted))
    return 2 * (a & b).total() / max(a.total() + b.total(), 1)


def main_text():
    records = list(webs.json_lines(webs.DATA / "modern/pages.jsonl.gz"))
    for name, half in (("development half", records[::2]), ("held-out half", records[1::2])):
        pairs = [(extract(r["url"], r["html"].encode(), "text/html; charset=utf-8"), r["main_text"]) for r in half]
        main = statistics.mean(word_f1(content.main_text, wanted) for content, wanted in pairs)
        whole = statistics.mean(word_f1(content.text, wanted) for content, wanted in pairs)
        print(f"main text F1, {name}: {main:.3f}; all text {whole:.3f}")


def conformance():
    folder = webs.DATA / "conformance"
    cases = json.loads(gzip.decompress((folder / "urltestdata.json.gz").read_bytes()))
    cases = [case for case in cases if isinstance(case, dict)]
    wrong = [case for case in cases if resolver(case["base"] or "about:blank")(case["input"]) != web_address(case)]
    print(f"URL cases: {len(cases) - len(wrong)} of {len(cases)}", *(ascii(case["input"]) for case in wrong))
    results = Counter(encoding_result(data, label) for data, label in encoding_cases(folder))
    print(f"encoding cases: {results.total()}, {dict(results)}")


def web_address(case):
    """The expected result for a crawler: http(s) only, with no login or fragment."""
    if case.get("failure") or not urls.has_scheme(case["href"]):
        return None
    path = case["href"].split("/", 3)[3].partition("#")[0]
    return f"{case['protocol']}//{case['host']}/{path}"


def encoding_cases(folder):
    for path in sorted(folder.glob("html5lib_encoding/*.dat")):
        for case in path.read_bytes().split(b"#data\n")[1:]:
            data, _, label = case.partition(b"\n#encoding\n")
            yield data, label.decode().strip()


def encoding_result(data, label):
    """The cases are mostly ASCII and may end inside a tag, so non-ASCII words are added and checked before parsing."""
    words = {"euc-jp": "日本語のページ", "iso-8859-2": "Příliš žluťoučký kůň"}.get(label.lower(), "déjà vu à l’été")
    body = data + b" " + words.encode(label)
    read = decode("http://a.test/", body, "text/html").endswith(words)
    return "right" if read and not extract("http://a.test/", body, "text/html").error else "wrong"


def archives():
    for path in sorted(webs.DATA.glob("warc/*.gz")):
        captures = list(read_warc(path))
        contents = [
            extract(c.url, c.body, next((v for k, v in c.headers if k.lower() == "content-type"), "")) for c in captures
        ]
        with tempfile.TemporaryDirectory() as folder:
            write_warc(copy := Path(folder, path.name), captures)
            same = sum(a == b for a, b in zip(captures, read_warc(copy), strict=True))
        print(
            f"{path.name}: {len(captures)} captures, {sum(bool(c.text) for c in contents)} with text,",
            f"{sum(len(c.anchors) for c in contents)} anchors, {sum(bool(c.error) for c in contents)} errors,",
            f"{same} the same after writing and reading",
        )


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    for part in (main_text, conformance, archives, speed):
        if not CHOSEN or part.__name__ in CHOSEN:
            part()
