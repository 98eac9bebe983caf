import subprocess
import sys

import pytest

from pipelines.extraction.fingerprints import bands, near, sketch
from tests.extraction.pages import page, sentences


def alike(a, b):
    a, b = page(a).sketch, page(b).sketch
    return bool(a and b and set(bands(a)) & set(bands(b)) and near(a, b))


def test_the_text_hash_ignores_markup_but_not_words():
    assert page("<p>Acme  pumps").text_hash == page("<div><b>Acme</b> pumps</div>").text_hash
    assert page("<p>Acme pumps").text_hash != page("<p>Acme valves").text_hash
    assert page("<p>").text_hash is None


def test_long_pages_with_a_small_change_are_found():
    texts = [sentences(80, seed) for seed in range(100)]
    found = sum(alike(" ".join(text), " ".join(["Updated on the third of May.", *text[1:]])) for text in texts)
    assert found >= 98


@pytest.mark.parametrize(("count", "changed"), [(2, 1), (10, 1), (80, 25)])
def test_pages_that_differ_enough_are_not(count, changed):
    text = sentences(count)
    assert not alike(" ".join(text), " ".join(sentences(changed, seed=1) + text[changed:]))


@pytest.mark.parametrize("tag", ["nav", "div"])
def test_a_shared_menu_makes_no_duplicates(tag):
    menu = f"<{tag}>" + "".join(f"<li><a href=/x>{entry}</a>" for entry in sentences(400)) + f"</{tag}>"
    assert not alike(menu + " ".join(sentences(12, seed=1)), menu + " ".join(sentences(12, seed=2)))


def test_japanese_near_duplicates():
    text = [f"これは{number}番目のポンプについての説明です。" for number in range(60)]
    assert alike("".join(text), "".join(text[1:]))


def test_another_process_gives_the_same_signed_keys():
    text = " ".join(sentences(30))
    code = f"from pipelines.extraction.fingerprints import *; print(bands(sketch({text!r})))"
    keys = bands(sketch(text))
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == str(keys)
    assert all(-(2**63) <= key < 2**63 for key in keys)
