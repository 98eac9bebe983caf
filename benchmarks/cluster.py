"""The crawl on a Dask cluster of loopback processes, and the ceiling of its one store.

python benchmarks/cluster.py SHARED [scale] [harvest] [ceiling] [growth[=PAGES]]

SHARED is the folder that holds testweb/, acceptance/ and data/.
"""

import gc
import pickle
import random
import statistics
import sys
import tempfile
import time
import tracemalloc
from contextlib import closing, contextmanager
from itertools import accumulate
from pathlib import Path

from crawler.distributed.batches import Batch
from crawler.distributed.leasing import LeasingFrontier
from crawler.options import CrawlOptions
from crawler.recording.writer import CrawlWriter
from crawler.seeds import read_seeds
from pipelines.extraction.job import Job
from pipelines.extraction.parser_process import parse
from pipelines.items import PageItem
from storage import limits, runs, store

SHARED = Path(sys.argv[1]).resolve()
CHOSEN = dict(argument.partition("=")[::2] for argument in sys.argv[2:])
sys.path += [str(SHARED / "testweb"), str(SHARED / "acceptance"), str(Path(__file__).parent.parent)]

import webs  # noqa: E402
from crawling import TOPICS  # noqa: E402
from harness import Project, serving  # noqa: E402
from serve import reply  # noqa: E402

from tests.distributed.dask_cluster import DaskCluster  # noqa: E402

WORDS = [f"w{n:x}" for n in range(50_000)]
ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def endless(url, sites=2_000_000):
    """A page of a web of 50-page sites: 700 words, 30 links within its site and 10 to others."""
    chance = random.Random(url)
    words = chance.choices(WORDS, cum_weights=ZIPF, k=700)
    targets = [f"/p{n}" for n in chance.sample(range(1, 50), 30)]
    targets += [f"http://s{chance.randrange(sites)}.test/" for _ in range(10)]
    lines = (f"<p>{' '.join(words[17 * n :][:15])} {webs.anchor(to, words[n])}</p>" for n, to in enumerate(targets))
    return webs.document(" ".join(words[-5:]), "".join(lines))


@contextmanager
def cluster_of(workers):
    with tempfile.TemporaryDirectory() as folder:
        cluster = DaskCluster(Path(folder))
        try:
            cluster.joined(*(cluster.worker() for _ in range(workers)))
            yield "--cluster", cluster.address
        finally:
            cluster.close()


def scale(latency=0.5, concurrency=16, pages=2400):
    """400 sites at the default delay. The first rate is taken at the server, from the first request to the last."""
    asked = []

    def answer(url):
        asked.append(time.perf_counter())
        listing = url.endswith(("/robots.txt", "/sitemap.xml"))
        return reply("404 Not Found") if listing else reply("200 OK", endless(url, 400), "Content-Type: text/html")

    def rates(strategy, workers):
        asked.clear()
        project = Project()
        seeds = project.lines("seeds.txt", (f"http://s{n}.test/" for n in range(200)))
        with cluster_of(workers) as where:
            options = "--concurrency", concurrency, "--max-pages", pages, "--strategy", strategy
            cost = project.run("crawl", seeds, *options, *where)
        [(stored,)] = project.rows("select count(*) from pages")
        fetching, whole = stored / (asked[-1] - asked[0]), stored / cost.seconds
        print(f"{strategy}, workers {workers}: {fetching:.1f} pages/s, and {whole:.1f} for the whole command")
        return fetching, whole

    with serving(answer, latency):
        for strategy in ("breadth-first", "learned"):
            fetching, whole = (four / one for one, four in zip(rates(strategy, 1), rates(strategy, 4), strict=True))
            print(f"{strategy}: four workers fetch {fetching:.2f}x of one, {whole:.2f}x for the command (target 3x)")


def harvest():
    """From five pages of each topic, with as many fetches as it has pages, and all options at their defaults."""
    pages, rates = webs.wiki(), []

    def rate(wanted, *where):
        project, seeds = Project(), random.Random(0).sample(wanted, 5)
        project.run("crawl", project.lines("seeds.txt", seeds), "--delay", 0, "--max-pages", len(wanted), *where)
        found = {url for (url,) in project.rows("select url from pages where status = 200")}
        return len(found.intersection(wanted).difference(seeds)) / (len(wanted) - len(seeds))

    with serving(pages, latency=0.2), cluster_of(4) as where:
        for topic in TOPICS:
            wanted = sorted(page.url for page in pages if any(label.startswith(topic) for label in page.labels))
            rates.append((rate(wanted), rate(wanted, *where)))
            print(f"{topic}: one machine {rates[-1][0]:.2f}, four workers {rates[-1][1]:.2f}")
    one, four = map(statistics.mean, zip(*rates, strict=True))
    print(f"harvest rate: one machine {one:.3f}, four workers {four:.3f}, ratio {four / one:.2f} (target 0.9)")


def ceiling():
    """What the store's machine does for a page: lend it, unpickle it, commit it and rank its links."""
    for name in ("wiki", "modern"):
        bodies = {page.url: page.body for page in webs.WEBS[name]()}
        for strategy in ("breadth-first", "learned"):
            seeds = list(bodies)[:: 1 if name == "modern" else 100]
            feed_store(f"{name}, {strategy}", bodies.get, seeds, strategy, [min(len(bodies), 4000)])


def growth():
    tracemalloc.start()
    frontier = LeasingFrontier(None, None, CrawlOptions())
    for n in range(200_000):
        frontier.offer(f"a-company-{n}.test", random.random())
    print(f"memory for a domain with URLs waiting: {tracemalloc.get_traced_memory()[0] / 200_000:.0f} bytes")
    tracemalloc.stop()
    del frontier

    pages = int(CHOSEN.get("growth") or 100_000)
    seeds = [f"http://s{n}.test/" for n in range(100)]
    for strategy in ("breadth-first", "learned"):
        feed_store(f"endless, {strategy}", endless, seeds, strategy, [pages // 10, pages // 2, pages])


def feed_store(name, body_of, seeds, strategy, marks):
    """Workers that take no time: making their results is left out of the clock. Prints the rate up to each mark."""
    options = CrawlOptions(strategy=strategy, delay=0, max_pages=marks[-1])
    with (
        tempfile.TemporaryDirectory() as folder,
        store.writing(path := Path(folder, "store.db")) as db,
        runs.recording(db, "crawl") as run,
    ):
        writer = CrawlWriter(db, run.id, options, read_seeds(seeds))
        frontier = LeasingFrontier(writer.crawl.queue.best, writer.crawl.budget, options)
        for domain, priority in writer.crawl.queue.domains():
            frontier.offer(domain, priority)
        for mark in marks:
            before, clock = frontier.budget.spent, Clock()
            while frontier.budget.spent < mark and not frontier.finished(time.time()):
                with clock.running():
                    batch = Batch(frontier.lease_domains(time.time(), 256))
                entries = [entry for lease in batch.leases.values() for entry in lease.entries]
                sent = pickle.dumps([fetched(entry, body_of(entry.url)) for entry in entries])
                with clock.running():
                    politeness = {domain: lease.politeness for domain, lease in batch.leases.items()}
                    frontier.end_leases(batch, politeness, {entry.id for entry in entries}, time.time())
                    frontier.complete(entries, writer.commit(pickle.loads(sent)), time.time())
            pages = frontier.budget.spent
            with closing(store.connect(path)) as reader:
                [(size,)] = reader.execute("select page_count * page_size from pragma_page_count, pragma_page_size")
            print(
                f"{name}, to {pages:,} pages: {(pages - before) / clock.wall:,.0f} pages/s"
                f" ({(pages - before) / clock.cpu:,.0f} by CPU time), {size / pages / 1000:.0f} kB a page"
            )


def fetched(entry, body):
    item = PageItem(entry.url, 200 if body else 404, [("Content-Type", "text/html")], b"", "zstd", entry=entry)
    packed, item.payload = parse(Job(entry.url, body or b"", "", item.status, item.headers, (), limits.BODY_BYTES))
    item.set_packed(packed)
    item.follow = True
    return item


class Clock:
    wall = cpu = 0.0

    @contextmanager
    def running(self):
        wall, cpu = time.perf_counter(), time.process_time()
        yield
        self.wall += time.perf_counter() - wall
        self.cpu += time.process_time() - cpu


gc.set_threshold(200_000, 20, 20)  # as in a crawl
sys.stdout.reconfigure(line_buffering=True)
for benchmark in (scale, harvest, ceiling, growth):
    if benchmark.__name__ in CHOSEN or not CHOSEN:
        benchmark()
