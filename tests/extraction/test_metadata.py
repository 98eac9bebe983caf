import json
import pickle
import tracemalloc

import pytest

from tests.extraction.pages import page


def json_ld(data):
    return f"<script type='application/ld+json'>{data if isinstance(data, str) else json.dumps(data)}</script>"


def test_the_head_and_outline():
    content = page(
        "<html lang=PT-br><noscript><img src=pixel></noscript><title> Acme \n Pumps</title>"
        "<meta name=Description content='We pump.'><link rel=canonical href=/about>"
        "<link rel=alternate type=application/rss+xml href=/feed><link rel=alternate hreflang=de href=/de>"
        "<h1>Pumps<br>that last</h1><h2></h2><h2>Prices</h2><img alt=' A pump'><img alt=''><img alt=' A pump'>"
    )
    assert (content.title, content.description, content.language) == ("Acme Pumps", "We pump.", "pt")
    assert (content.canonical, content.listings) == ("http://acme.test/about", ["http://acme.test/feed"])
    assert (content.headings, content.alt_text) == (["Pumps that last", "Prices"], ["A pump"])


@pytest.mark.parametrize(
    ("html", "header", "language"),
    [
        ("<html lang=de>", "en", "de"),
        ("<html lang=''><meta http-equiv=Content-Language content=fr_FR>", "en", "fr"),
        ("<html lang={{lang}}>", "nl-BE, fr", "nl"),
        ("<p>", None, None),
    ],
)
def test_language(html, header, language):
    assert page(html, language=header).language == language


@pytest.mark.parametrize(
    ("html", "path"),
    [
        ("<meta http-equiv=refresh content='0; url=/new'>", "/new"),
        ("""<meta content="2;URL='/new'" http-equiv="Refresh">""", "/new"),
        ("<base href=/b/><meta http-equiv=refresh content='0,new'>", "/b/new"),
        ("<noscript><meta http-equiv=refresh content='0; url=/new'></noscript>", None),
        ("<noscript><img src=a><meta http-equiv=refresh content='0; url=/new'></noscript>", None),
        ("<noscript><p>Moving on</p><meta http-equiv=refresh content='0; url=/new'></noscript>", None),
        ("<!-- <meta http-equiv=refresh content='0; url=/new'> -->", None),
        ("<meta http-equiv=refresh content='900; url=/logout'>", None),
        ("<meta http-equiv=refresh content='5'>", None),
        ("<meta http-equiv=refresh content='5; url=about'>", None),
        ("<meta http-equiv=refresh content='0; url=file:///x'>", None),
    ],
)
def test_meta_refresh(html, path):
    assert page(html).redirect == (path and f"http://acme.test{path}")


@pytest.mark.parametrize(
    ("rules", "nofollow"),
    [("noindex, NOFOLLOW", True), ("none", True), ("noindex", False), ("max-image-preview: none", False)],
)
def test_robots_meta(rules, nofollow):
    assert page(f"<meta name=robots content=index><meta name=robots content='{rules}'>").nofollow is nofollow


ACME = {"@type": "Corporation", "name": "Acme", "address": {"addressLocality": "Leeds"}}


@pytest.mark.parametrize(
    "data", [ACME, [{"@type": "WebSite"}, ACME], {"@graph": [ACME]}, {"@type": "Article", "publisher": ACME}]
)
def test_organization_from_json_ld(data):
    assert page(json_ld("{broken") + json_ld(data)).organization == ACME


def test_a_brand_on_sale_is_not_the_pages_organization():
    assert page(json_ld({"@type": "Product", "brand": ACME})).organization is None


def test_organization_is_safe_to_store():
    found = page(json_ld(r'{"@type": "NGO", "name": "A\u0000\ud800\\u0000", "size": NaN}')).organization
    assert found == {"@type": "NGO", "name": "A?\\u0000", "size": None}


def test_organization_from_microdata():
    html = (
        "<div itemscope itemtype=https://schema.org/LocalBusiness><b itemprop=name>Acme</b>"
        "<a itemprop=url href=http://acme.test/>Home</a></div>"
    )
    assert page(html).organization == {"@type": "LocalBusiness", "name": "Acme", "url": "http://acme.test/"}


def test_broken_json_ld_loses_no_page_and_uses_little_memory():
    scripts = [json_ld(text) for text in ("", "{", "null", '{"@type": [3], "name": 1}')]
    assert page(json_ld("[" * 100_000) + "<p>Kept").text == "Kept"
    for number in range(1_500):
        if number == 500:  # "Page 404" has loaded the last of the word lists
            tracemalloc.start()
        assert page(f"{scripts[number % 4]}<p>Page {number}").text == f"Page {number}"
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 100_000


@pytest.mark.parametrize("depth", [40, 400, 900, 100_000])
@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ('{"a":', "}")])
def test_deeply_nested_json_ld_costs_only_the_organisation(depth, opening, closing):
    data = f'{{"@type": "Organization", "name": "Acme", "a": {opening * depth}1{closing * depth}}}'
    content = pickle.loads(pickle.dumps(page(f"<script type=application/ld+json>{data}</script><p>Pumps")))
    assert (content.organization, content.text, content.error) == (None, "Pumps", None)
