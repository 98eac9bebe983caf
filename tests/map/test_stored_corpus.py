"""What a store keeps between runs changes no result."""

import random
import shutil
from dataclasses import fields

import numpy as np
import pytest

import sitescape
from mining.map import make_map
from mining.profiles import documents
from mining.text.budget import Budget
from mining.text.corpus import Corpus, Field, Passage, read_corpus
from mining.text.stored_corpus import digest_of, stored_corpus
from storage import store
from storage.miners import profiles, vectors
from storage.miners.profiles import PageText
from tests.conftest import Project
from tests.map.markets import SEGMENTS, description, store_sites

RESULTS = ("clusters", "memberships", "positions", "similar", "predictions", "mapped_profile")
CLASSES = {"Banks": "loans", "Solar": "solar panels", "Food": "bread"}


def execute(project, *statements):
    with store.writing(project.db) as db:
        for statement in statements:
            db.execute(statement)


def results(project):
    return [project.rows(f"select * from {view}") for view in RESULTS]


def contents(corpus):
    return [np.asarray(getattr(corpus, field.name)).tolist() for field in fields(Corpus)]


@pytest.fixture
def market(project):
    rng = random.Random(0)
    pages = {f"{name}{n}.test": [description(name, rng) for _ in range(3)] for name in SEGMENTS for n in range(6)}
    store_sites(project.db, pages, [rng.sample(sorted(pages), 2) for _ in range(30)])
    return project


@pytest.fixture
def read_keys(monkeypatch):
    keys, page_texts = [], profiles.page_texts
    monkeypatch.setattr(profiles, "page_texts", lambda db, profile: keys.append(profile.key) or page_texts(db, profile))
    return keys


def test_a_corpus_is_the_same_whatever_was_stored(project):
    rng, parts = random.Random(0), ["Bank", "banks", "die", "the", "loan,", "a-1", "\n", "太阳能", "Kredite", "é"]

    def passage():
        return Passage(
            " ".join(rng.choices(parts, k=rng.randint(0, 4))), rng.choice(list(Field)), rng.choice(["en", "de"])
        )

    pool = [[passage() for _ in range(rng.randint(0, 3))] for _ in range(12)]
    with store.writing(project.db) as db:
        for _ in range(100):
            chosen = rng.choices(pool, k=rng.randint(1, 6))
            found = stored_corpus(db, "test", list(map(digest_of, chosen)), chosen.__getitem__)
            assert contents(found) == contents(read_corpus(chosen).of(np.arange(len(chosen))))
            for number, document in enumerate(chosen):
                alone = read_corpus([document])
                tokens = [found.spellings[spelling] for spelling in found.spelling[found.document == number]]
                assert tokens == [alone.spellings[spelling] for spelling in alone.spelling]


def test_decisions_give_the_same_results_with_and_without_what_is_kept(market, tmp_path_factory):
    cold = Project(tmp_path_factory.mktemp("cold"))
    shutil.copy(market.db, cold.db)
    for change in (
        "select 1",
        "update site set review = 'accepted' where name = 'solar1.test'",
        "update site set review = 'rejected' where name = 'banks0.test'",
        "update site set review = null where name = 'banks0.test'",
    ):
        execute(cold, "delete from corpus_part", "update state set value = json_remove(value, '$.details')")
        for project in (market, cold):
            execute(project, change)
            sitescape.map(project.db)
            sitescape.classify(db=project.db, classes=CLASSES, pages="rejected" in change or "null" in change)
        assert results(market) == results(cold)


def test_a_map_does_not_depend_on_the_order_of_the_crawl(tmp_path_factory):
    rng, found = random.Random(0), []
    pages = [(f"{name}{n}.test", [description(name, rng)]) for name in SEGMENTS for n in range(25)]
    links = [rng.sample([site for site, _ in pages] + [f"other{n}.test" for n in range(20)], 2) for _ in range(300)]
    for order in (1, -1):
        project = Project(tmp_path_factory.mktemp("order"))
        store_sites(project.db, dict(pages[::order]), links[::order])
        sitescape.map(project.db, clusters=6)
        found.append(results(project))
    assert found[0] == found[1]


def test_only_sites_that_may_have_changed_are_read_again(market, read_keys):
    sitescape.map(market.db)
    read_keys.clear()
    execute(
        market,
        "update site set review = 'rejected' where name = 'solar1.test'",
        "update page set visits = 2 where url_id = 1",
    )
    sitescape.map(market.db)
    assert read_keys == ["banks0.test"]
    execute(market, "insert into run (command, status) values ('extract', 'done')")
    sitescape.map(market.db)
    assert len(read_keys) == 1 + 23


def test_a_map_of_unchanged_inputs_is_not_computed_again(market, monkeypatch):
    first = sitescape.map(market.db)
    monkeypatch.setattr(make_map, "build_map", lambda *_: pytest.fail("computed"))
    assert sitescape.map(market.db) == first
    execute(market, "delete from site_link")
    with pytest.raises(pytest.fail.Exception):
        sitescape.map(market.db)


def test_inner_pages_are_cut_after_their_menus_are_dropped():
    texts = [f"Products and offers\nRead more\n{word * 60}" for word in ("home ", "oven ", "cake ")]
    found = documents.document("", [PageText("", "", "", text, "", "en") for text in texts], 60_000, 9)
    assert [passage.text for passage in found] == [("home " * 60).strip(), "oven oven", "cake cake"]


def test_a_budget_holds_when_one_text_goes():
    budget = Budget(1_000_000, 100, 6_000)
    assert [budget.each(count) for count in (0, 100, 1000, 999, 10**6)] == [6_000, 6_000, 1116, 1116, 100]


def test_vectors_that_are_no_longer_used_are_deleted(project):
    with store.writing(project.db) as db:
        vectors.save(db, "model", {b"used": b"1", b"unused": b"2"})
        db.execute("update text_vector set used_on = date('now', '-91 days')")
        vectors.save(db, "model", {b"new": b"3"})
        assert vectors.load(db, "model", [b"used"]) == {b"used": b"1"}
        vectors.delete_unused(db)
    assert project.column("select digest from text_vector order by 1") == [b"new", b"used"]
