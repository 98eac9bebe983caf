"""Batches grow with the store, and what is stored does not depend on that."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

import sitescape
from crawler.recording.writer import CrawlWriter
from crawler.results import CommitResult, FetchOutcome
from crawler.session.batcher import BATCH_RESULTS, WriteBatcher
from storage.crawl import url_index
from storage.crawl.frontier import FINE, Entry
from tests.web import star


def test_a_large_store_asks_for_larger_batches_and_gets_the_same_pages(project, web, monkeypatch):
    def crawl(db):
        sitescape.crawl(["http://a.test/"], db, delay=0, strategy="breadth-first", patience=0)
        queries = "select url from url order by id", "select url from pages order by 1"
        return [sitescape.query(query, db=db) for query in queries]

    def recording(*arguments):
        results.append(commit(*arguments))
        return results[-1]

    web.pages, results, commit = star("a.test", 40), [], CrawlWriter.commit
    monkeypatch.setattr(CrawlWriter, "commit", recording)
    small = crawl(project.db)
    assert results[-1].batch_scale == 1
    monkeypatch.setattr(url_index, "_CACHED_INDEX_URLS", 1)
    assert crawl(project.folder / "large.db") == small
    assert results[-1].batch_scale == 8


@pytest.mark.parametrize("scale", [1, 3])
def test_a_batch_is_written_when_it_has_the_size_asked_for(scale):
    sizes, outcome = [], FetchOutcome(Entry(1, "http://a.test/", 1, "a.test", 0, 0), FINE)
    listener = SimpleNamespace(is_waiting_for=lambda _: False, pauses=lambda _: [], committed=lambda *_: None)

    def commit(batch, *_):
        sizes.append(len(batch))
        return CommitResult(batch_scale=scale)

    async def add_results():
        with ThreadPoolExecutor(1) as thread:
            batcher = WriteBatcher(commit, thread, listener, pytest.fail)
            for count in (1, scale * BATCH_RESULTS + 1):
                for _ in range(count):
                    batcher.add(outcome)
                await batcher.drain()

    with ThreadPoolExecutor(1) as own_thread:  # another test's browser may have left a loop running in this one
        own_thread.submit(asyncio.run, add_results()).result()
    assert sizes == [1, scale * BATCH_RESULTS, 1]
