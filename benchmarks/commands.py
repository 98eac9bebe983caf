"""Every command, and look-ups through the views, on stores of several sizes: `python benchmarks/commands.py [PAGES]...`

The web is generated, with 20 pages a site. Prints a Markdown table of seconds for the whole process.
"""

import csv
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from generated_web import TOPICS, serving, sitescape, vocabulary, write_seeds

import sitescape as api

SITE_PAGES = 20
LOOKUPS = {
    "pages": ("url", "site"),
    "links": ("source_url", "target_url"),
    "sites": ("site",),
    "site_links": ("source_site", "target_site"),
    "fetches": ("url", "site"),
    "seeds": ("site",),
    "backlinks": ("target_site",),
    "profiles": ("key", "site"),
    "similar": ("key",),
    "memberships": ("key",),
    "positions": ("key",),
    "predictions": ("key",),
    "stakeholders": ("company", "site"),
    "changes": ("url", "site"),
}


def steps(folder: Path, pages: int) -> Iterator[tuple[str, tuple[object, ...]]]:
    crawl = "crawl", write_seeds(folder, 2 * TOPICS), "--delay", 0, "--max-pages", pages
    yield "`crawl`", crawl
    yield "`crawl`, nothing left to do", crawl
    yield "`crawl --refresh`", (*crawl, "--refresh")
    yield "`crawl` with a new `--topic`", (*crawl, "--topic", vocabulary(0)[0])
    yield "`extract`", ("extract", "--field", "headline=css:h1")
    yield "`--help`", ("--help",)
    yield "`sql`, one page", ("sql", "select title from pages where url = 'http://s1.test/'")
    yield "`find`, a common word", ("find", vocabulary(-1)[0])
    yield "`status`", ("status",)
    yield "`changes`", ("changes",)
    yield "`explain`", ("explain", "http://s1.test/p1")
    yield "`review`", ("review",)
    yield "`review merge`", ("review", "merge", "s2.test", "s14.test")
    yield "`backlinks --source store`", ("backlinks", "--source", "store")
    yield "`map`", ("map",)
    yield "`similar`", ("similar", "s1.test")
    yield "`concepts`", ("concepts",)
    sample = api.query("select url, site from pages where fetch_order % 10 = 0", db=folder / "sitescape.db")
    with (folder / "labels.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("url", "label"), *((p["url"], int(p["site"][1:-5]) % TOPICS) for p in sample)])
    yield "`classify`, a tenth labelled", ("classify", "labels.csv")
    yield "`stakeholders` of the seeds", ("stakeholders",)
    names = [word for topic in range(TOPICS) for word in list(dict.fromkeys(vocabulary(topic)))[100:116]]
    (folder / "names.txt").write_text("\n".join(names))
    yield "`groups`, 192 names", ("groups", "--names", "names.txt")
    yield "`report`", ("report",)
    yield "`export pages`, CSV", ("export", "pages", "--out", "pages.csv")
    yield "`export links`, JSON Lines", ("export", "links", "--out", "links.jsonl")
    yield "`export map`, GEXF", ("export", "map", "--out", "map.gexf")
    yield "`export warc`", ("export", "warc", "--out", "crawl.warc.gz")
    yield "`import warc`", ("import", "warc", "crawl.warc.gz", "--db", "archive.db")


def slowest_lookup(db: Path) -> str:
    """Through the Python API, so opening the store is included. The median of three for each view and column."""
    timings = {}
    for view, columns in LOOKUPS.items():
        for column in columns:
            value, seconds = "http://s1.test/" if "url" in column else "s1.test", []
            for _ in range(3):
                start = time.perf_counter()
                api.query(f"select * from {view} where {column} = ?", [value], db)
                seconds.append(time.perf_counter() - start)
            timings[f"{view}.{column}"] = statistics.median(seconds)
    slowest = max(timings, key=timings.__getitem__)
    return f"{timings[slowest]:.3f} (`{slowest}`)"


def measure(pages: int) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as scratch, serving(pages // SITE_PAGES + TOPICS, SITE_PAGES):
        folder, column = Path(scratch), {}
        for name, arguments in steps(folder, pages):
            cost = sitescape(folder, *arguments)
            column[name] = f"{cost.seconds:.2f}"
            print(f"{pages:,} pages, {name}: {cost.seconds:.2f} s, {cost.megabytes:.0f} MB", file=sys.stderr)
        (stored,) = api.query("select count(*) as pages from pages", db=folder / "sitescape.db")
        lookup = slowest_lookup(folder / "sitescape.db")
        return {"Pages": f"{stored['pages']:,}", **column, "The slowest look-up by URL or site": lookup}


if __name__ == "__main__":
    table = [measure(int(pages)) for pages in sys.argv[1:] or (2000, 20_000)]
    for row in table[0]:
        print(f"| {row} | {' | '.join(column[row] for column in table)} |")
