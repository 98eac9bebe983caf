import random
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from mining.algorithms.vectors import Sparse, largest, leading_singular
from mining.text import embeddings, words
from mining.text.corpus import Passage, read_corpus
from mining.text.embeddings import embed
from mining.text.phrases import find_phrases
from mining.text.words import is_plainly_in


def phrase_texts(*texts, language="en"):
    phrases = find_phrases(read_corpus([Passage(text, language=language)] for text in texts))
    return {phrases.text(phrase) for phrase in range(len(phrases))}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The banks' lending, in 1999", ["bank", "lend"]),
        ("Die Banken und die Versicherungen sind hier", ["bank", "versicher"]),
        ("Les banques et les assurances sont dans la ville", ["banqu", "assur", "vill"]),
        ("太阳能电池", ["太阳", "阳能", "能电", "电池"]),
        ("当社はソフトウェアの会社です", ["当社", "ソフトウェア", "会社"]),
        ("हिन्दी भाषा", ["हिन्द", "भाष"]),
    ],
)
def test_terms_follow_the_language(text, expected):
    assert words.terms(text) == expected


def test_the_text_overrules_a_wrongly_declared_language():
    assert words.guess_language("Wir sind eine Bank und wir haben auch Kredite", "en-US") == "de"
    assert words.guess_language("Kredite Konten Karten", "de-AT") == "de"


@pytest.mark.parametrize(
    ("text", "declared", "language"),
    [
        ("LibreCAD は二次元の設計用のアプリケーションです", "en", "ja"),
        ("航空機部品製造", "ja", "ja"),
        ("我们生产太阳能电池", None, "zh"),
        ("태양광 패널을 만듭니다", None, "ko"),
        ("We are the makers of the tea that is called 抹茶", None, "en"),
    ],
)
def test_the_script_tells_the_language(text, declared, language):
    assert words.guess_language(text, declared) == language


def test_words_need_no_numerical_library():
    check = "import sys, mining.text.words; assert not {'numpy', 'scipy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


@given(st.lists(st.text("ab AB.,\n-1é中文の\x00\u0301", max_size=30), max_size=4))
def test_the_corpus_counts_what_the_plain_tokeniser_finds(texts):
    corpus = read_corpus([Passage(text)] for text in texts)
    stem = words.stemmer("en")
    terms = [stem(corpus.spellings[spelling]) for spelling in corpus.term_spellings]
    for text, row in zip(texts, corpus.counts().toarray(), strict=True):
        assert +Counter(dict(zip(terms, row, strict=True))) == Counter(words.terms(text, "en"))
    assert (find_phrases(corpus).counts()[:, : corpus.term_count] != corpus.counts()).nnz == 0


def test_phrases_repeat_and_stop_at_punctuation_and_stop_words():
    found = phrase_texts("The oil and gas wells. Pipes, too", "Oil and gas well; pipes", "oil and gas, of pumps")
    assert {text.lower() for text in found if " " in text} == {"oil and gas"}


def test_a_phrase_is_shown_in_its_commonest_form():
    assert "solar panels" in phrase_texts("Solar panel", "solar panels", "solar panels")
    assert "太阳能" in phrase_texts("太阳能", "太阳能", language="zh")


def test_singular_values_match_numpy():
    rng = np.random.default_rng(0)
    matrix = rng.random((40, 5)) @ rng.random((5, 60))
    assert leading_singular(Sparse(matrix), 3)[1] == pytest.approx(np.linalg.svd(matrix)[1][:3], rel=1e-3)


@given(st.lists(st.lists(st.integers(-1, 5), min_size=4, max_size=4), min_size=1, max_size=4))
def test_largest_agrees_with_sorting(rows):
    for row, found in zip(rows, largest(Sparse(np.array(rows, float)), 3).tolist(), strict=True):
        best = [column for column in sorted(range(4), key=lambda column: -row[column]) if row[column] > 0]
        assert found == [*best, -1, -1, -1][:3]


def test_splitting_at_spaces_changes_no_token():
    whole = Tokenizer.from_file(embeddings._located(embeddings._TOKENIZER)).compile()
    rng, parts = random.Random(0), [" ", " ", "  ", "\n", "▁", "<s>", "the", "lending", "Übung", "日本語", ",", "42"]
    texts = ["".join(rng.choices(parts, k=rng.randint(1, 30))) for _ in range(500)]
    expected = [token for text in texts for token in whole.encode(text, add_special_tokens=False).ids]
    assert embeddings.tokenize(texts)[0].tolist() == expected


def test_embeddings_know_related_words():
    bank, loans, bread, nothing = embed(["bank", "loans", "bread", ""])
    assert bank @ loans > bank @ bread + 0.1
    assert not nothing.any()


@pytest.mark.parametrize(
    ("language", "text", "plain"),
    [
        ("de", "Wir bauen Pumpen für die Industrie und halten das Zubehör auf Lager, auch im Winter.", True),
        ("ja", "私たちは食品工場向けのポンプを製造しています。", True),
        ("fr", "Café Lumière serves coffee in the old town. Its motto is Liberté, Égalité, Fraternité.", False),
        ("es", "Offices of the firm: San Diego, Los Angeles, El Paso, Las Vegas and Santa Fe", False),
    ],
)
def test_names_and_mottoes_do_not_make_a_text_foreign(language, text, plain):
    assert is_plainly_in(language, text) is plain


def test_blocks_of_columns_give_the_same_singular_vectors(monkeypatch):
    matrix = Sparse(np.random.default_rng(0).random((30, 50)))
    left, values = leading_singular(matrix, 5)
    monkeypatch.setattr("mining.algorithms.vectors.BLOCK_COLUMNS", 7)
    in_blocks, block_values = leading_singular(matrix, 5)
    assert block_values == pytest.approx(values, rel=1e-3)
    assert np.abs(in_blocks) == pytest.approx(np.abs(left), abs=1e-2)
