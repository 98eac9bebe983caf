"""The automatic tree and its labels."""

import random

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

from mining.algorithms.agglomeration import agglomerate
from mining.algorithms.kmeans import consensus
from mining.algorithms.vectors import unit
from mining.communities.evaluation import ClusterMetrics
from mining.communities.subjects import subject_names, subjects
from mining.map.make_map import make_map
from mining.profiles.importing import import_profiles
from mining.text.corpus import Passage, read_corpus
from mining.text.noun_phrases import NounPhrases
from mining.text.phrases import find_phrases
from storage.errors import UserError
from tests.map.markets import companies

ONE_LINERS = {
    "Financial services": ["Car insurance for young drivers", "A savings bank", "Card payments for merchants"],
    "Food and drink": ["Sourdough bread and cakes", "We roast coffee", "Craft beer and cider", "Frozen snacks"],
    "Other": ["Gold and copper mines", "A church choir", "Freight by truck"],
}
GERMAN = [
    "Wir sind eine Bäckerei und backen das Brot und die Brötchen.",
    "Das Brot und auch die Torten sind lecker.",
    "Das Brot und die Brezeln sind bei uns frisch.",
    "Wir sind eine Bank und haben die Kredite und das Konto.",
    "Die Kredite und auch die Zinsen sind fest.",
    "Die Kredite und das Sparbuch sind bei uns günstig.",
]


def mapped(project, texts, **options):
    """Each text's label at the top level."""
    import_profiles([{"name": f"p{n}", "description": text} for n, text in enumerate(texts)], project.db)
    make_map(project.db, **options)
    query = "select key, label from memberships join clusters on id = cluster_id where clusters.level = 1"
    labels = dict(project.rows(query))
    return [labels[f"p{n}"] for n in range(len(texts))]


def forms_that(test, *texts, language="en"):
    phrases = find_phrases(read_corpus([Passage(text, language=language)] for text in texts))
    nouns = NounPhrases(phrases)
    return {phrases.text(form) for form in range(len(phrases.phrase_of)) if test(nouns, form)}


def test_one_liners_without_a_shared_word_get_a_subject_and_strangers_are_other(project):
    texts = [text for group in ONE_LINERS.values() for text in group]
    expected = [label for label, group in ONE_LINERS.items() for _ in group]
    assert mapped(project, texts) == expected
    before = project.rows("select * from clusters")
    make_map(project.db)
    assert project.rows("select * from clusters") == before


def test_a_new_profile_can_take_one_out_of_other(project):
    texts = [text for group in ONE_LINERS.values() for text in group]
    mapped(project, texts)
    assert mapped(project, [*texts, "Silver and gold mining"])[-4:] == ["Mining", "Other", "Other", "Mining"]


def test_a_given_count_has_no_other_and_strangers_get_a_joint_label(project):
    texts = [row["description"] for row in companies(8, ("solar", "bakers"))]
    [label] = set(mapped(project, texts, clusters=1))
    assert "solar" in label.lower() and "bakeries" in label.lower()


def test_a_label_is_not_that_of_one_child(project):
    rng = random.Random(0)
    niches = {
        "Banking": ["checking accounts", "savings accounts", "bank deposits", "bank branches"],
        "Insurance": ["life insurance", "casualty insurance", "annuities", "underwriting"],
    }
    texts = [", ".join(rng.sample(phrases, 3)) for phrases in niches.values() for _ in range(10)]
    others = [row["description"] for row in companies(20, ("solar", "bakers", "clinics"))]
    assert set(mapped(project, texts + others, clusters=(4, 8))[:20]) == {"Financial services"}


def test_labels_are_in_the_commonest_language(project):
    assert mapped(project, GERMAN) == ["Brot"] * 3 + ["Kredite"] * 3


def test_the_language_of_labels_can_be_chosen(project):
    texts = [text for group in ONE_LINERS.values() for text in group]
    assert set(mapped(project, texts, label_language="de-AT")) == {
        "Finanzdienstleistungen",
        "Essen und Trinken",
        "Sonstige",
    }
    assert set(mapped(project, texts, label_language="zh")) == {"金融服务", "食品饮料", "其他"}
    with pytest.raises(UserError, match="can be de, en"):
        make_map(project.db, label_language="fi")
    with pytest.raises(UserError, match="language code"):
        make_map(project.db, label_language="German")


def test_with_the_model_a_mixed_market_has_labels_in_one_language(project, models):
    japanese = [
        "太陽光パネルの設置と販売を行う会社です。",
        "住宅用の太陽光発電システムを提供しています。",
        "太陽電池モジュールのメーカーです。",
    ]
    labels = mapped(project, GERMAN + japanese)
    assert [len(set(labels[start : start + 3])) for start in (0, 3, 6)] == [1, 1, 1]
    assert labels[6] in {"Solarenergie", "Erneuerbare Energien"}


def test_fragments_verbs_and_furniture_are_not_names():
    text = "Official site. It distributes agricultural products to growers. We sell the solar panels."
    names = forms_that(lambda nouns, form: nouns.is_name(form), text, text)
    assert {"agricultural products", "solar panels"} <= names
    assert not names & {"Official", "Official site", "distributes agricultural", "agricultural", "sell", "products"}


def test_chinese_phrases_are_whole_words():
    texts = "我们生产太阳能和逆变器。", "太阳能的逆变器很好。", "销售逆变器，安装太阳能。"
    whole = forms_that(lambda nouns, form: nouns.is_whole(form), *texts, language="zh")
    assert {"太阳能", "逆变器"} <= whole
    assert not whole & {"太阳", "阳能", "逆变", "变器", "能的", "和逆"}


def test_subjects_have_distinct_names_and_nest():
    known = subjects()
    assert len(set(known.names)) == len(known.names)
    assert all(len(set(names)) == len(known.names) for names in subject_names().values())
    above = known.includes[:, known.names.index("Mortgages")]
    assert np.array(known.names)[above].tolist() == ["Financial services", "Lending", "Mortgages"]


@pytest.mark.parametrize("seed", range(5))
def test_agglomeration_agrees_with_scipy(seed):
    vectors = unit(np.random.default_rng(seed).normal(size=(40, 6)))
    expected = fcluster(linkage(vectors, "average", "cosine"), 0.7, "distance")
    assert ClusterMetrics.of(agglomerate(vectors, np.arange(40), 0.3), expected).nmi == pytest.approx(1)


@pytest.mark.parametrize("seed", range(3))
def test_a_consensus_finds_the_groups_although_its_best_trial_is_chosen_by_chance(seed):
    rng, truth = np.random.default_rng(seed), np.repeat(np.arange(12), 20)
    vectors = unit(np.eye(12)[truth] + rng.normal(0, 0.12, (len(truth), 12)))
    labels = consensus(vectors, 12, 40, lambda _: rng.random(), seed)
    assert len(set(labels)) == len(set(zip(labels, truth, strict=True))) == 12
