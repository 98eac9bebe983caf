import json
import random
import re
from itertools import combinations, permutations

import pytest

from mining.map.make_map import make_map
from mining.map.options import LAYOUTS, METHODS
from mining.profiles.importing import import_profiles
from mining.similarity.similar import similar_profiles
from storage import limits, store
from storage.errors import UserError
from tests.map.markets import SEGMENTS, by_segment, companies, description, partition, store_sites, write_csv
from tests.web import link, page


def imported(project, rows):
    import_profiles(write_csv(project.folder / "p.csv", rows), project.db)
    return [row["id"] for row in rows]


def described(project, *texts):
    return imported(project, [{"id": f"p{n}", "name": "x", "description": text} for n, text in enumerate(texts)])


def sites(each=8):
    return {f"{row['id']}.test": [row["description"]] for row in companies(each)}


def within_segments(names):
    return [pair for group in by_segment(names) for pair in permutations(sorted(group), 2)]


def test_crawl_map_similar_and_rename(project, web):
    texts = sites(4)
    for site, [text] in texts.items():
        links = " ".join(link(f"http://{to}/") for source, to in within_segments(texts) if source == site)
        web.pages[f"http://{site}/"] = page(site, f"<p>{text}</p>{links}")
    seeds = project.file("seeds.csv", "url,Kind\n" + "".join(f"http://{site}/,{site[:5]}\n" for site in texts))
    project.run("crawl", seeds, "--delay", 0, "--depth", 0)
    assert "purity 1.000, NMI 1.000" in project.run("map", "--classes", "kind").stdout
    best = json.loads(project.run("similar", "http://www.solar0.test/about", "--format", "json").stdout)[0]
    assert best["key"].startswith("solar") and best["link"] == 1
    assert "they link to each other; both cited by solar" in best["why"]
    project.run("rename", 1, "Mine")
    assert project.column("select label from clusters where id = 1") == ["Mine"]
    assert "whole numbers" in project.run("map", "--clusters", "many", status=2).stderr


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("method", METHODS)
def test_every_method_finds_the_segments(project, method, layout):
    keys = imported(project, companies())
    result = make_map(project.db, clusters=(3, 6), method=method, layout=layout, classes="sector")
    assert partition(project) == by_segment(keys)
    assert len(partition(project, 2)) == 6
    assert [level.purity for level in result.metrics] == [1, 1]
    assert project.column("select count(*) from similar group by key") == [10] * 24
    assert project.column("select count(*) from positions where x is not null") == [24]


def test_labels_are_the_members_subjects_or_phrases_and_differ_among_siblings(project):
    imported(project, companies(20))
    make_map(project.db, clusters=(3, 9))
    subjects = {
        "banks": "banking, lending, mortgages, financial services",
        "solar": "solar energy",
        "bakers": "bakeries",
    }
    for key, label in project.rows("select key, label from memberships join clusters on id = cluster_id"):
        segment = key.rstrip("0123456789")
        assert all(part in SEGMENTS[segment] + subjects[segment] for part in re.split(" & |, ", label.lower()))
    assert not project.rows("select 1 from clusters group by parent_id, label having count(*) > 1")


def test_similar_names_the_shared_phrases(project):
    rows = companies()
    imported(project, rows)
    make_map(project.db)
    texts, best = {row["id"]: row["description"] for row in rows}, similar_profiles("firm SOLAR 3", project.db)[0]
    assert all(phrase in texts["solar3"] and phrase in texts[best.key] for phrase in best.why.split(", "))
    with pytest.raises(UserError, match="matches several"):
        similar_profiles("Firm", project.db)
    with pytest.raises(UserError, match="no profile"):
        similar_profiles("%", project.db)


def test_links_alone_make_communities_and_importance(project):
    names = list(sites())
    store_sites(project.db, {name: [""] for name in names}, [*within_segments(names), ("banks0.test", "solar0.test")])
    make_map(project.db)
    assert partition(project) == by_segment(names)
    assert project.column("select key from profiles order by pagerank desc limit 1") == ["solar0.test"]
    # The paths from the 8 banks to the 8 solar sites pass through the two ends of the one link between them.
    between = dict(project.rows("select key, betweenness from profiles where betweenness != 0"))
    assert between == pytest.approx({"banks0.test": 7 * 8 / (23 * 22), "solar0.test": 8 * 7 / (23 * 22)})
    assert "Around solar0.test" in project.column("select label from clusters")


def test_a_few_links_do_not_decide_importance(project):
    names = list(sites())
    store_sites(project.db, sites(), [(names[0], names[1]), (names[2], names[3])])
    make_map(project.db)
    ranked_by_links = "select key from companies join profiles using (key) where importance = pagerank"
    assert project.column(ranked_by_links) == []


def test_citers_that_are_not_mapped_still_join_sites(project):
    names = list(sites(4))
    links = [(f"guide{n}-{name[:5]}.test", name) for name in names for n in range(2)]
    store_sites(project.db, {name: [""] for name in names}, links)
    make_map(project.db)
    assert partition(project) == by_segment(names)
    best = similar_profiles("solar0.test", project.db)[0]
    assert (best.cocitation, best.why) == (1, "both cited by guide0-solar.test, guide1-solar.test")


def test_random_links_do_not_change_text_clusters(project):
    texts = sites(12)
    store_sites(project.db, texts, random.Random(0).sample(list(combinations(texts, 2)), 120))
    make_map(project.db)
    assert partition(project) == by_segment(texts)


def test_a_few_words_outweigh_a_directory_that_links_to_all(project):
    rng = random.Random(0)
    texts = {
        f"{name}{n}.test": [", ".join(rng.sample(words.split(", ")[:3], 2))]
        for name, words in SEGMENTS.items()
        for n in range(4)
    }
    store_sites(project.db, texts, [("directory.test", site) for site in texts])
    make_map(project.db, clusters=4)
    assert partition(project) == by_segment(texts)


def test_empty_seeds_are_mapped_but_form_no_cluster(project, caplog):
    texts, dead = sites(), ["dead1.test", "dead2.test", "solar-dead.test"]
    shells = {f"shell{n}.test": ["Loading...\nYou need to enable JavaScript to run this app."] for n in range(3)}
    store_sites(project.db, texts | shells, [("solar1.test", "solar-dead.test")], seeds=dead)
    assert make_map(project.db).unplaced == [*dead[:2], *shells]
    assert partition(project) == by_segment([*texts, "solar-dead.test"])
    assert len(set(project.rows("select x, y from positions"))) == 30
    assert "dead1.test" in caplog.text


def test_a_shared_menu_does_not_make_sites_alike(project):
    rng = random.Random(0)
    menus = [
        "Football scores and tennis results\nGolf, rugby and cricket news",
        "Cheap flights to Rome\nHotels, cruises",
    ]
    pages = {
        f"{segment}{n}.test": [f"{menus[n % 2] * 20}\n{description(segment, rng)}" for _ in range(4)]
        for segment in ("banks", "solar")
        for n in range(6)
    }
    store_sites(project.db, pages)
    make_map(project.db)
    assert partition(project) == by_segment(pages)
    assert not project.rows("select 1 from profiles where phrases like '%football%' or phrases like '%flights%'")


def test_sites_in_a_rare_language_are_clustered_by_links(project):
    german = (
        "Wir sind ein Unternehmen aus der Region und bieten unseren Kunden seit Jahren Qualität, Beratung und Leistung."
    )
    texts = sites(10)
    foreign = {f"{segment}-de{n}.test": [german] for segment in ("banks", "solar", "bakers") for n in range(2)}
    links = [(name, f"{name.partition('-')[0]}{n}.test") for name in foreign for n in range(2)]
    store_sites(project.db, texts | foreign, links)
    make_map(project.db)
    assert partition(project) == by_segment(texts | foreign)


def test_chinese_text_is_clustered_and_named(project):
    solar, banks = ["太阳能", "光伏组件", "逆变器", "储能电池"], ["商业银行", "个人贷款", "信用卡", "定期存款"]
    keys = described(
        project, *("、".join(three) + "。" for words in (solar, banks) for three in combinations(words, 3))
    )
    make_map(project.db)
    assert partition(project) == {frozenset(keys[:4]), frozenset(keys[4:])}
    assert {label.split()[0] for label in project.column("select label from clusters")} <= {*solar, *banks}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "texts",
    [[""], ["Bread"], ["", "..."], ["Bread", "Loans"], ["Rye bread"] * 5, ["Rye bread", "Bread rolls", "Car loans"]],
    ids=str,
)
def test_tiny_stores(project, method, texts):
    keys = described(project, *texts)
    for options in ({}, {}, {"clusters": (2, 50), "layout": "mds"}):
        make_map(project.db, method=method, **options)
        assert project.column("select key from positions order by key") == keys


def test_three_profiles(project):
    described(project, "A bakery with bread and cakes", "Pastries, buns and rolls", "Mortgage loans and credit")
    make_map(project.db)
    assert partition(project) == {frozenset({"p0", "p1"}), frozenset({"p2"})}


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"clusters": (5, 3)}, "rising"),
        ({"clusters": (0,)}, "rising"),
        ({"alpha": 0.7, "beta": 0.7}, "add up to 1"),
        ({"alpha": 0.5, "method": "bisecting"}, "apply only to"),
        ({"random_state": -1}, "from 0 to"),
        ({"classes": "colour"}, "other columns are: Sector"),
        ({"method": "genetic"}, "20 profiles at most"),
    ],
)
def test_invalid_options_are_explained(project, monkeypatch, options, advice):
    monkeypatch.setattr(limits, "DENSE_PROFILES", 20)
    imported(project, companies())
    with pytest.raises(UserError, match=advice):
        make_map(project.db, **options)


def test_an_empty_store_gets_advice(project):
    with store.writing(project.db):
        pass
    with pytest.raises(UserError, match="nothing to map"):
        make_map(project.db)
    with pytest.raises(UserError, match="no map yet"):
        similar_profiles("a.test", project.db)
