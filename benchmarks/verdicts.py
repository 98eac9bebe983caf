"""Verdicts and languages on saved pages, without a crawl.

python benchmarks/verdicts.py SHARED [stand_ins] [real_pages] [languages] [cost]

SHARED is the folder that holds testweb/ and data/.
"""

import cProfile
import pstats
import sys
from collections import Counter
from pathlib import Path

from pipelines.extraction.body import extract
from pipelines.extraction.language import language_of
from storage.crawl import verdicts

SHARED = Path(sys.argv[1]).resolve()
CHOSEN = sys.argv[2:]
sys.path.append(str(SHARED / "testweb"))

import webs  # noqa: E402


def read(page):
    return extract(page.url, page.body, page.content_type)


def score(label, content):
    """The figure that a page counts towards, and whether it is right."""
    if label in ("real_sparse", "age_gate"):
        return "short real pages kept", content.verdict == verdicts.PAGE
    if label == "real_js_shell":
        return "script shells noticed", content.verdict == verdicts.SCRIPT_SHELL
    if label == "client_redirect":
        return "redirects found", content.redirect is not None
    return "stand-ins noticed", content.verdict != verdicts.PAGE


def stand_ins():
    pages = sorted(webs.notsite(), key=lambda page: (page.labels, page.url))
    for name, half in (("first half", pages[::2]), ("second half", pages[1::2])):
        scores = Counter(score(page.labels[0], read(page)) for page in half)
        for figure in sorted({figure for figure, _ in scores}):
            print(f"{name}, {figure}: {scores[figure, True]} of {scores[figure, True] + scores[figure, False]}")


def real_pages():
    """These sets hold some true notices and shells, so the counts are upper bounds on the errors."""
    for name in ("homepages", "startups", "sites", "modern"):
        print(f"{name}: {dict(Counter(read(page).verdict for page in webs.WEBS[name]()))}")


def languages():
    rows = webs.csv_rows(webs.DATA / "languages/descriptions.csv.gz")
    for declared in (None, "en"):
        right = sum(language_of(row["description"], declared) == row["language"] for row in rows)
        print(f"descriptions declared as {declared}: {right} of {len(rows)} right")
    # A site has one label, although some have pages in several languages.
    pages = [(page.labels[0], content) for page in webs.sites() if (content := read(page)).main_text]
    agree = sum(content.language == label for label, content in pages)
    unknown = sum(content.language is None for _, content in pages)
    print(f"sites: {agree} of {len(pages)} pages have their site's language, {unknown} have none")


def cost():
    pages = webs.homepages()
    with cProfile.Profile() as profile:
        for page in pages:
            read(page)
    seconds = {name: entry.cumtime for name, entry in pstats.Stats(profile).get_stats_profile().func_profiles.items()}
    for name in ("judge", "language_of", "apply_script_effects"):
        print(f"{name}: {seconds[name] / seconds['extract']:.1%} of extraction, under the profiler")


if __name__ == "__main__":
    for part in (stand_ins, real_pages, languages, cost):
        if not CHOSEN or part.__name__ in CHOSEN:
            part()
