"""What focusing gains and costs: `python benchmarks/focus.py [harvest] [speed] [growth]`.

`harvest` needs the labelled webs in ../shared, and matplotlib for docs/images/harvest.png.
"""

import random
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from generated_web import TOPICS, serving, sitescape, vocabulary, write_seeds

from crawler.options import STRATEGIES, CrawlOptions
from crawler.recording.writer import CrawlWriter
from crawler.seeds import typed_seed
from pipelines.anchors import followable_anchors
from pipelines.items import Anchor, Content, PageItem
from storage import runs, store
from storage.crawl.frontier import Entry

ROOT = Path(__file__).resolve().parent.parent
SUBJECTS = (
    "Music", "IT", "Business_Studies", "Religion", "Science.Chemistry", "Science.Biology.Birds",
    "Everyday_life.Food_and_agriculture", "History.Military_History_and_War",
)  # fmt: skip
EXAMPLES, COURSE_BUDGET, DRAWS = 5, 200, 4
GAPS = 6  # most links in WebKB lead out of the snapshot, so a crawl gets this many fetches for each page that counts
POINTS = np.linspace(0.05, 1, 39)  # shares of the budget


def harvest(folder: Path) -> None:
    """The share of wanted pages among those fetched, from five examples and measured with labels that no crawl sees."""
    sys.path.insert(0, str(ROOT.parent / "shared/acceptance"))
    import harness
    import webs
    from serve import fold

    def curve(wanted: list[str], draw: int, budget: int, gaps: int, strategy: str) -> np.ndarray:
        seeds = random.Random(draw).sample(wanted, EXAMPLES)
        (folder / "seeds.txt").write_text("\n".join(seeds))
        limits = "--max-pages", gaps * budget, "--max-site-pages", gaps * budget
        sitescape(folder, "crawl", "seeds.txt", "--strategy", strategy, "--delay", 0, *limits)
        with store.reading(folder / "sitescape.db") as db:
            urls = [fold(url) for (url,) in db.execute("select url from pages where status = 200 order by fetch_order")]
        (folder / "sitescape.db").unlink()
        given, hits = set(map(fold, seeds)), np.zeros(budget)
        remaining = set(map(fold, wanted)) - given
        for place, url in enumerate(url for url in urls[:budget] if url not in given):
            hits[place] = url in remaining
            remaining.discard(url)
        fetches = np.ceil(POINTS * (budget - EXAMPLES)).astype(int)
        return np.cumsum(hits)[fetches - 1] / fetches

    curves = {}
    for name, pages, labels, draws, gaps in (
        ("Wiki web: eight subjects", webs.wiki(), SUBJECTS, 1, 1),
        ("WebKB: course pages", webs.webkb(), ["course"], DRAWS, GAPS),
    ):
        wanted = [sorted(p.url for p in pages if any(own.startswith(label) for own in p.labels)) for label in labels]
        with harness.serving(pages):
            for strategy in STRATEGIES:
                rates = [
                    curve(urls, draw, min(len(urls), COURSE_BUDGET), gaps, strategy)
                    for urls in wanted
                    for draw in range(draws)
                ]
                curves[name, strategy] = np.mean(rates, axis=0)
                print(f"{name}, {strategy}: {curves[name, strategy][-1]:.2f}", flush=True)
    plot(curves)


def plot(curves: dict[tuple[str, str], np.ndarray]) -> None:
    from matplotlib.figure import Figure

    names = list(dict.fromkeys(name for name, _ in curves))
    figure = Figure((8, 3), layout="constrained")
    for name, axes in zip(names, figure.subplots(1, len(names), sharey=True), strict=True):
        for strategy, style in zip(STRATEGIES, ("-", "--", ":"), strict=True):
            axes.plot(100 * POINTS, curves[name, strategy], style, label=strategy, linewidth=2)
        axes.set(title=name, xlabel="budget spent (%)", ylabel="harvest rate", xlim=(0, 100), ylim=(0, 1))
        axes.spines[["top", "right"]].set_visible(False)
        axes.label_outer()
    axes.legend(frameon=False)
    figure.savefig(ROOT / "docs/images/harvest.png", dpi=90)


def speed(folder: Path, pages: int = 10_000) -> None:
    """Pages a second of the whole command, on a generated web of 2,000 sites with 200 pages each."""
    with serving(2000, 200):
        for strategy in STRATEGIES:
            options = "--strategy", strategy, "--max-pages", pages, "--max-site-pages", 200, "--delay", 0
            cost = sitescape(folder, "crawl", write_seeds(folder, 2 * TOPICS), *options)
            with store.reading(folder / "sitescape.db") as db:
                (stored,) = db.execute("select count(*) from pages").fetchone()
            (folder / "sitescape.db").unlink()
            print(f"{strategy}: {stored / cost.seconds:.0f} pages/s, {cost.megabytes:.0f} MB", flush=True)


def growth(folder: Path, batch: int = 100, links: int = 60, pages: int = 20_000) -> None:
    """The processor time that storing and ranking a page takes while the frontier grows to a million URLs."""
    for strategy in "breadth-first", "learned":
        rng = random.Random(0)
        options = CrawlOptions(strategy=strategy, max_pages=10**9, max_site_pages=10**9)
        with store.writing(folder / f"{strategy}.db") as db, runs.recording(db, "crawl") as run:
            writer = CrawlWriter(db, run.id, options, [typed_seed(f"http://s{n}.test/") for n in range(batch)])
            marks, spent, last_id, scale = [pages, pages // 4, pages // 10], [], 0, 1
            while marks:
                query = """select url.id, url, site_id, domain, priority, depth from frontier join url on id = url_id
                    where queue = 0 and +state = 'waiting' and url_id > ? order by url_id limit ?"""
                entries = [Entry(*row) for row in db.execute(query, (last_id, scale * batch))]
                items, last_id = [_item(writer, entry, links, rng) for entry in entries], entries[-1].id
                start = time.process_time()
                scale = writer.commit(items).batch_scale
                spent += [(time.process_time() - start) / len(items)] * len(items)
                if len(spent) >= marks[-1]:
                    marks.pop()
                    (waiting,) = db.execute("select count(*) from frontier where state = 'waiting'").fetchone()
                    print(f"{strategy}, {waiting:,} waiting: {1000 * np.mean(spent[-1500:]):.2f} ms a page", flush=True)


def _item(writer: CrawlWriter, entry: Entry, links: int, rng: random.Random) -> PageItem:
    def words(count: int) -> str:
        return " ".join(rng.choices(vocabulary(0), k=count))

    urls = (f"http://s{rng.randrange(20_000)}.test/p{rng.randrange(150)}" for _ in range(links))
    anchors = [Anchor(url, words(2), words(20), "", "main", "") for url in urls]
    text = words(450)
    item = PageItem(entry.url, 200, [], b"", entry=entry, content=Content(text=text, main_text=text, anchors=anchors))
    item.leads = followable_anchors(anchors)
    item.addresses = {url: writer.crawl.boundaries.address_of(url) for url in (entry.url, *item.leads)}
    return item


if __name__ == "__main__":
    benchmarks = {benchmark.__name__: benchmark for benchmark in (harvest, speed, growth)}
    for name in sys.argv[1:] or benchmarks:
        with tempfile.TemporaryDirectory() as scratch:
            benchmarks[name](Path(scratch))
