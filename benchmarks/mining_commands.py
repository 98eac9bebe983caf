"""Times the miners on a store of real pages: 1,000 sites of 20 pages each.

    python benchmarks/mining_commands.py build SHARED STORE
    python benchmarks/mining_commands.py time STORE [STEP...]

No such crawl is public, so each site is a company's saved home page and 19 neighbouring pages of the other saved webs
in SHARED: company sites, university pages, manuals and encyclopedia articles. They are imported as a web archive.
Each step is timed on a fresh copy of the store.
"""

import argparse
import csv
import shutil
import sys
import tempfile
from io import BytesIO
from itertools import islice
from pathlib import Path
from urllib.parse import urlsplit

from generated_web import sitescape
from warcio import StatusAndHeaders, WARCWriter

import sitescape as api

SITES, INNER_PAGES = 1000, 19
INNER_WEBS = ("sites", "startups", "modern", "webkb", "docs", "wiki", "relations")


def pages(shared):
    """The address, body and content type of each page."""
    sys.path.insert(0, str(shared / "testweb"))
    from webs import WEBS

    inner = (page for name in INNER_WEBS for page in WEBS[name]())
    for home in WEBS["homepages"]()[:SITES]:
        yield home.url, home.body, home.content_type
        for number, page in enumerate(islice(inner, INNER_PAGES)):
            yield f"{home.url}{number}/{urlsplit(page.url).path.lstrip('/')}", page.body, page.content_type


def build(shared, db):
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "pages.warc").open("wb") as file:
            writer = WARCWriter(file, gzip=False)
            for url, body, content_type in pages(shared):
                headers = StatusAndHeaders("200 OK", [("Content-Type", content_type)], "HTTP/1.1")
                writer.write_record(writer.create_warc_record(url, "response", BytesIO(body), http_headers=headers))
        sitescape(Path(folder), "import", "warc", "pages.warc", "--db", db.resolve())


def write_labels(folder, name, header, rows):
    with Path(folder, name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([(header, "label"), *rows])
    return name


def steps(folder):
    """For each step, its commands in order. Those without a name are not shown. Labels serve only for timing."""
    db = folder / "sitescape.db"
    urls = [row["url"] for row in api.query("select url from pages where verdict = 'page' order by url", db=db)]
    sites = [row["site"] for row in api.query("select site from sites where pages > 0 order by site", db=db)]
    by_page = write_labels(folder, "pages.csv", "url", ((url, len(url) % 12) for url in urls[::10]))
    by_site = write_labels(folder, "sites.csv", "key", ((site, len(site) % 6) for site in sites[::10]))
    (folder / "companies.txt").write_text("\n".join(sites), encoding="utf-8")
    return {
        "map": [
            ("map", "map"),
            ("map, nothing changed", "map"),
            ("", "review", "reject", sites[len(sites) // 2]),
            ("map after one rejection", "map"),
        ],
        "pages": [("classify pages", "classify", by_page), ("classify pages again", "classify", by_page)],
        "profiles": [("classify profiles", "classify", by_site), ("classify profiles again", "classify", by_site)],
        "companies": [("companies", "companies")],
        "stakeholders": [("stakeholders", "stakeholders", "--companies", "companies.txt")],
    }


def measure(db, names):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copy(db, folder / "sitescape.db")
        known = steps(folder)
        for step in names or known:
            shutil.copy(db, folder / "sitescape.db")
            for name, *arguments in known[step]:
                cost = sitescape(folder, *arguments)
                if name:
                    print(f"{name:28} {cost.seconds:6.2f} s {cost.cpu:6.2f} s CPU {cost.megabytes:6.0f} MB", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    tasks = parser.add_subparsers(dest="task", required=True)
    building, timing = tasks.add_parser("build"), tasks.add_parser("time")
    building.add_argument("shared", type=Path)
    building.add_argument("store", type=Path)
    timing.add_argument("store", type=Path)
    timing.add_argument("steps", nargs="*", help="map, pages, profiles, companies or stakeholders; by default all")
    arguments = parser.parse_args()
    if arguments.task == "build":
        build(arguments.shared, arguments.store)
    else:
        measure(arguments.store, arguments.steps)


if __name__ == "__main__":
    main()
