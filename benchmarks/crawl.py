"""How the crawl scales: `python benchmarks/crawl.py [latency] [frontier] [memory] [million]`.

`million` runs only if it is named.
"""

import random
import sys
import tempfile
import time
from pathlib import Path

from commands import slowest_lookup
from generated_web import serving, sitescape, write_seeds

from crawler.frontier.budget import Budget
from crawler.frontier.frontier import Frontier
from crawler.options import CrawlOptions
from crawler.results import CommitResult
from storage import store
from storage.crawl.frontier import CRAWL, FINE, Queue, QueueRow


def latency(folder: Path) -> None:
    """5,000 sites that answer in 200 ms, at the default delay: requests/s against the concurrency limit."""
    sites, seconds = 5000, 0.2
    with serving(sites, 50, seconds):
        for concurrency, pages in (64, 6000), (128, 12_000):
            db = f"{concurrency}.db"
            options = "--concurrency", concurrency, "--max-pages", pages, "--db", db
            cost = sitescape(folder, "crawl", write_seeds(folder, sites), *options)
            with store.reading(folder / db) as connection:
                (fetches,) = connection.execute("select count(*) from fetches where outcome != 'waiting'").fetchone()
            rate = (fetches + sites) / cost.seconds  # and one robots.txt for each site
            print(f"concurrency {concurrency}: {rate:.0f} requests/s of {concurrency / seconds:.0f} possible")


def frontier(folder: Path) -> None:
    """The cost of a pop, with its reads from SQLite, when the waiting URLs are spread over few domains or many."""
    rng, pops = random.Random(0), 1000
    for waiting, domains in (1000, 200), (1_000_000, 200), (1000, 1000), (1_000_000, 50_000):
        with store.writing(folder / f"{waiting}-{domains}.db") as db:
            queue = Queue(db, CRAWL)
            with store.transaction(db):
                db.executemany("insert into url values (?1, ?1, ?1, 1, null)", ((n,) for n in range(waiting)))
                queue.add([QueueRow(n, f"d{n % domains}", rng.random(), 1, None) for n in range(waiting)])
            url_frontier = Frontier(queue.best, Budget(waiting, waiting), CrawlOptions(delay=0))
            for domain, priority in queue.domains():
                url_frontier.offer(domain, priority)
            spent = 0.0
            for _ in range(pops):
                start = time.perf_counter()
                entry = url_frontier.pop(time.time())
                spent += time.perf_counter() - start
                assert entry
                queue.set_states([(entry.id, FINE, None, False, 0)])
                url_frontier.complete([entry], CommitResult(), time.time())
        print(f"{waiting:,} URLs waiting on {domains:,} domains: {spent / pops * 1e6:.0f} µs per pop")


def memory(folder: Path) -> None:
    """Pages per second and peak process memory, on a web of 2,000 sites with 200 pages each."""
    with serving(2000, 200):
        for strategy in "breadth-first", "learned":
            for pages in 10_000, 100_000:
                options = "--strategy", strategy, "--max-pages", pages, "--max-site-pages", 200, "--delay", 0
                cost = sitescape(folder, "crawl", write_seeds(folder, 24), *options)
                with store.reading(folder / "sitescape.db") as db:
                    (stored,) = db.execute("select count(*) from pages").fetchone()
                print(f"{strategy}, {stored:,} pages: {stored / cost.seconds:.0f} pages/s, {cost.megabytes:.0f} MB")
                print(f"  the slowest look-up, in seconds: {slowest_lookup(folder / 'sitescape.db')}", flush=True)
                (folder / "sitescape.db").unlink()


def million(folder: Path) -> None:
    """A million pages with the default strategy, and the pages a second in each tenth of them. It needs 10 GB."""
    with serving(20_000, 200):
        options = "--max-pages", 10**6, "--max-site-pages", 200, "--delay", 0
        cost = sitescape(folder, "crawl", write_seeds(folder, 24), *options)
    query = """select count(*), unixepoch(max(fetched_at)) - unixepoch(min(fetched_at)) from page
        group by (fetch_order - 1) / 100000"""
    with store.reading(db := folder / "sitescape.db") as connection:
        tenths = connection.execute(query).fetchall()
    print(f"{sum(pages for pages, _ in tenths):,} pages: {cost}, a store of {db.stat().st_size / 1e9:.1f} GB")
    print("  pages/s by tenth:", *(pages // max(seconds, 1) for pages, seconds in tenths))
    print(f"  the slowest look-up, in seconds: {slowest_lookup(db)}")


if __name__ == "__main__":
    benchmarks = {benchmark.__name__: benchmark for benchmark in (latency, frontier, memory, million)}
    for name in sys.argv[1:] or list(benchmarks)[:-1]:
        with tempfile.TemporaryDirectory() as scratch:
            benchmarks[name](Path(scratch))
