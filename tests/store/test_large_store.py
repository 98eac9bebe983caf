"""Batches grow with the store, and what is stored does not depend on that."""

import sitescape
from crawler.recording.writer import CrawlWriter
from crawler.session import batcher
from storage.crawl import url_index
from tests.web import star


def test_a_large_store_gets_larger_batches_and_the_same_pages(project, web, monkeypatch):
    def crawl(db):
        sizes.clear()
        sitescape.crawl(["http://a.test/"], db, delay=0, strategy="breadth-first", patience=0)
        return [
            sitescape.query(query, db=db)
            for query in ("select url from url order by id", "select url from pages order by 1")
        ]

    web.pages, sizes, commit = star("a.test", 60), [], CrawlWriter.commit
    monkeypatch.setattr(
        CrawlWriter, "commit", lambda self, batch, *rest: sizes.append(len(batch)) or commit(self, batch, *rest)
    )
    monkeypatch.setattr(batcher, "BATCH_RESULTS", 1)
    small, largest = crawl(project.db), max(sizes)
    monkeypatch.setattr(url_index, "_CACHED_INDEX_URLS", 1)
    assert crawl(project.folder / "large.db") == small
    assert max(sizes) >= 8 > largest
