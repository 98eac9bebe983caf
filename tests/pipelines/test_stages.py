import asyncio
import pickle

import pytest

import sitescape
from pipelines.extraction.job import Job
from pipelines.extraction.parser_pool import ParserPool
from storage.system import system
from tests.web import Reply, link, page

STAGE = """
from scrapy.exceptions import DropItem

class Prices:
    def process_item(self, item):
        if "draft" in item.content.title:
            raise DropItem("a draft")
        if "broken" in item.content.title:
            raise KeyError("oops")
        item.content.title = f"{item.content.title}: {len(item.body)} bytes"
        return item
"""
STORY = " ".join(f"Sentence number {n} tells its own part of the story." for n in range(40))


@pytest.fixture
def shop(web):
    web.pages = {
        "http://shop.test/": page("Shop", "<b class=price>12</b><i id=sku>A7</i>" + link("/draft") + link("/broken")),
        "http://shop.test/draft": page("draft", "draft"),
        "http://shop.test/broken": page("broken", "broken"),
    }
    return web


def test_fields_become_columns_and_can_be_added_without_fetching(project, shop):
    project.crawl(["http://shop.test/"], "--field", "price=css:.price", "--depth", 0)
    before, links = len(shop.requests), project.rows("select * from links")
    project.run("extract", "--field", "order=xpath://*[@id='sku']")
    assert project.rows("select * from fields") == [("http://shop.test/", "12", "A7")]
    assert len(shop.requests) == before
    assert project.rows("select * from links") == links
    assert project.column("select count(*) from page_version") == [1]
    assert [hit["url"] for hit in sitescape.find("shop", project.db)] == ["http://shop.test/"]


def test_a_users_pipeline_sees_changes_and_drops_extracted_items(project, shop):
    project.file("pipelines.py", STAGE)
    seeds = project.file("seeds.txt", "http://shop.test/")
    project.start("crawl", seeds, "--delay", 0, "--pipeline", "pipelines.py:Prices").communicate()
    assert project.column("select title from pages") == [f"Shop: {len(shop.pages['http://shop.test/'])} bytes"]
    assert sorted(project.column("select reason from fetches where outcome = 'dropped'")) == [
        "a pipeline dropped it: a draft",
        "a pipeline failed: KeyError('oops')",
    ]


def test_other_types_are_recorded(project, web):
    types = {"api": "application/json", "logo": "image/png"}
    web.pages = {f"http://a.test/{path}": Reply(b"{}", headers={"Content-Type": kind}) for path, kind in types.items()}
    sitescape.crawl(list(web.pages), project.db, delay=0)
    assert project.rows("select content_type, text from pages order by url") == [(kind, "") for kind in types.values()]


def test_duplicates_are_marked_and_unmarked_when_the_original_changes(project, web):
    bodies = {"first": STORY, "same": STORY, "near": STORY + " One more sentence at the end.", "other": STORY.upper()}
    web.pages = {f"http://{name}.test/": page("Story", body) for name, body in bodies.items()}
    sitescape.crawl(["http://first.test/"], project.db, delay=0, depth=0)
    sitescape.crawl(list(web.pages), project.db, delay=0, depth=0)
    marked = "select site, duplicate_of from pages where duplicate_of is not null order by 1"
    assert project.rows(marked) == [("near.test", "http://first.test/"), ("same.test", "http://first.test/")]
    web.pages["http://first.test/"] = page("Story", "Withdrawn")
    sitescape.crawl(db=project.db, delay=0, depth=0, refresh=True)
    ((copy, original),) = project.rows(marked)
    assert {f"http://{copy}/", original} == {"http://near.test/", "http://same.test/"}


def test_a_crawl_survives_export_and_import_as_warc(project, shop):
    project.crawl(["http://shop.test/"])
    project.run("export", "warc", "--out", "crawl.warc.gz")
    copy = project.folder / "copy.db"
    for _ in range(2):
        assert sitescape.import_warc(project.folder / "crawl.warc.gz", copy) == 3
    for query in "select url, title, text, fetched_at from pages order by 1", "select * from links order by 1, 2":
        assert sitescape.query(query, db=copy) == sitescape.query(query, db=project.db) != []


def job(body):
    return Job("http://a.test/", body.encode(), "", 200, [("Content-Type", "text/html")], (), 10**8)


@pytest.mark.parametrize("polled", sorted({False, system.CAN_POLL_PIPES}))
def test_a_parser_killed_from_outside_loses_no_page(polled, monkeypatch):
    monkeypatch.setattr(system, "CAN_POLL_PIPES", polled)

    async def run():
        pool = ParserPool()
        answers = [pool.parse(job(f"<p>page {n}")) for n in range(20)]
        for parser in pool._parsers:
            parser._process.kill()
        try:
            return [pickle.loads(packed.pickled).text for packed, _ in await asyncio.gather(*answers)]
        finally:
            pool.close()

    assert asyncio.run(run()) == [f"page {n}" for n in range(20)]


def test_a_page_that_stalls_the_parser_fails_alone():
    stalling = "".join(f"<p><b a={n}>x</p>" for n in range(4500))

    async def run():
        pool = ParserPool(seconds=3)
        try:
            return await asyncio.gather(
                *(pool.parse(job(body)) for body in ["<p>before", stalling, *["<p>after"] * 30])
            )
        finally:
            pool.close()

    results = asyncio.run(run())
    before, stalled, *after = (pickle.loads(packed.pickled) for packed, _ in results)
    assert before.text == "before" and {content.text for content in after} == {"after"}
    assert stalled.error and results[1][1]
