"""Main texts and bodies are stored relative to a version's text, and come back whole."""

import random

import pytest
import zstandard

import sitescape
from storage import store
from storage.crawl import bodies, main_text, pages
from tests.web import page

STORY = " ".join(f"Sentence {n} tells its own part of the story, in Zürich." for n in range(40))


def test_any_main_text_comes_back(project):
    chance, versions = random.Random(0), []
    blank = pages.Version(
        0, 1, 1, "", 200, None, None, "error", None, 0, 0, 0, *[None] * 3, "", "", None, None, *[""] * 4
    )
    for id in range(1, 400):
        lines = ["".join(chance.choices("aé熱😀\0 ", k=chance.choice((0, 3, 90)))) for _ in range(chance.randrange(12))]
        kept = [line if chance.random() < 0.9 else "a user's line" for line in lines if chance.random() < 0.8]
        versions.append(blank._replace(id=id, text="\n".join(lines), main_text="\n".join(kept) if id % 9 else None))
    versions.append(blank._replace(id=400, main_text="without any text"))
    with store.writing(project.db) as db:
        pages.add_versions(db, versions)
        stored = db.execute("select main_text, text from page_version order by id").fetchall()
    assert stored == [(version.main_text, version.text) for version in versions]


def test_the_shared_range_is_not_stored_again():
    parts = main_text.split(f"News\n{STORY}\nThe end", f"Menü\nNews\nShare\n{STORY}\nLegal")
    assert (parts.main_head, parts.main_tail) == ("News", "The end")


def test_a_body_costs_little_beside_its_text_and_is_never_read_with_another():
    text = random.Random(0).randbytes(5000).hex()
    stored = bodies.compress(body := f"<p>{text}</p>".encode(), text)
    assert len(stored) < 100 and bodies.decompress(stored, text) == body
    with pytest.raises(zstandard.ZstdError):
        bodies.decompress(stored, text[::-1])


class Shouting:
    def process_item(self, item):
        item.content.text = item.content.text.upper()
        assert STORY.encode() in item.body
        return item


@pytest.mark.parametrize("first", ["crawl", "extract"])
def test_a_body_survives_a_stage_that_changes_the_text(project, web, first):
    web.pages = {"http://a.test/": page("A", f"<p>{STORY}")}
    stage = {"pipeline": [f"{__file__}:Shouting"]}
    sitescape.crawl(list(web.pages), project.db, depth=0, strategy="breadth-first", **stage if first == "crawl" else {})
    sitescape.extract(db=project.db, **stage if first == "extract" else {"pipeline": []})
    assert (STORY.upper() in project.column("select text from pages")[0]) == (first == "extract")
    with store.reading(project.db) as db:
        (body,) = bodies.read(db, pages.version_ids(db))
    assert STORY.encode() in body.content
