"""Real HTML through the extractor and the lexicon, without a store."""

import csv
from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mining.stakeholders import features
from mining.stakeholders.evidence import find_evidence
from mining.stakeholders.lexicon import KIND_ZONES, TYPES, Lexicon, parse_cues
from mining.stakeholders.names import Gazetteer, Party, name_key
from mining.stakeholders.outbound import outbound_pairs
from mining.stakeholders.pairs import Link, Page, inbound_pair
from mining.stakeholders.parties import Parties
from mining.stakeholders.predictions import predict_types
from pipelines.extraction.body import extract
from storage.web.urls import host_of
from tests.web import link, page

LEXICON = Lexicon()
ACME = Party(["acme.test"], ["Acme Widgets Ltd"])
A = link("http://acme.test/", "Acme")
B = link("http://bolt.test/", "Bolt")


def parsed(url, title, body):
    content = extract(url, page(title, body).encode(), "text/html; charset=utf-8")
    links = [Link(host_of(a.url), a.text, a.context, a.heading, a.region) for a in content.anchors]
    lines = "\n".join(content.headings), "\n".join(content.alt_text)
    return Page(url, host_of(url), content.title, content.text, "", *lines, links=links)


def inbound(body, site="bolt.test", title="Bolt", lexicon=LEXICON):
    return predict_types([inbound_pair(ACME, [parsed(f"http://{site}/", title, body)], lexicon.vocabulary)], lexicon)[0]


def outbound(body, path="", names=(), sites=()):
    gazetteer = Gazetteer({site: site for site in sites}, names, lambda site, word: site != "ai.test")
    pages = [parsed(f"http://acme.test/{path}", "Acme", body)]
    pairs = outbound_pairs(ACME, pages, [], Parties([], gazetteer, {}), LEXICON)
    return {verdict.site: verdict for verdict in predict_types(list(pairs), LEXICON)}


@pytest.mark.parametrize(
    ("sentence", "owner", "named"),
    [
        ("We thank our supplier {} for the steel.", "customer", "supplier"),
        ("We supply {} with steel.", "supplier", "customer"),
        ("{} supplies us with steel.", "customer", "supplier"),
        ("We are a long-standing supplier to {}.", "supplier", "customer"),
        ("Our clients include Norden AB, Hale & Sons, The Tea Company and {}.", "supplier", "customer"),
        ("We have invested in {}.", "investor", "affiliate"),
        ("{} has invested in us.", "affiliate", "investor"),
        ("We are one of {}'s suppliers.", "supplier", "customer"),
        ("We are backed by {}.", "affiliate", "investor"),
        ("The company is a wholly owned subsidiary of {}.", "affiliate", "affiliate"),
        ("We partnered with {} on the launch.", "partner", "partner"),
        ("Why we are the best alternative to {}", "competitor", "competitor"),
        ("Wir danken unserem Lieferanten {} für den Stahl.", "customer", "supplier"),
        ("Nous travaillons en partenariat avec {}.", "partner", "partner"),
        ("Somos una filial de {}.", "affiliate", "affiliate"),
        ("当社は{}と業務提携しました。", "partner", "partner"),
        ("We are not a partner of {}.", "unknown", "unknown"),
        ("Turn left at the {} building.", "unknown", "unknown"),
    ],
)
def test_direction_matters(sentence, owner, named):
    assert inbound(f"<p>{sentence.format(A)}</p>").type == owner
    assert outbound(f"<p>{sentence.format(B)}</p>")["bolt.test"].type == named


@pytest.mark.parametrize(
    ("site", "title", "text", "expected"),
    [
        ("trade.gov.uk", "Notices", "See {}.", "government"),
        ("tech.edu", "Reading", "See {}.", "education"),
        ("ac.test", "Reading", "See {}.", "unknown"),
        ("widgetnews.test", "Hale buys | Widget Magazine", "Hale Corp has acquired {} for $3m.", "media"),
        ("find.test", "Widget makers | Trade Directory", "{}", "portal"),
        ("work.test", "Welder jobs in Leeds", "{} is hiring a welder.", "recruiter"),
        ("wma.test", "Widget Makers Association", "Our members: {}", "community"),
        ("ann.test", "Ann Lee", "I work at {} as a welder.", "employee"),
    ],
)
def test_the_kind_of_site(site, title, text, expected):
    assert inbound(f"<p>{text.format(A)}</p>", site, title).type == expected


def test_a_logo_wall_takes_its_heading_and_the_footer_does_not():
    logo = '<a href="http://{0}.test/"><img src="x.png" alt="{0} logo"></a>'.format
    body = f"<main><h2>Our customers</h2>{logo('bolt')}<h2>Our investors</h2>{logo('fund')}</main>"
    found = outbound(body + f"<footer>{link('http://maps.test/', 'Map')}</footer>", path="customers")
    assert {site: row.type for site, row in found.items()} == {
        "bolt.test": "customer",
        "fund.test": "investor",
        "maps.test": "unknown",
    }
    assert found["bolt.test"].quote == "Our customers … bolt logo"


def test_a_list_takes_the_line_that_introduces_it():
    found = inbound(f"<p>Over the years, and in many lands, our clients have included:</p><ul><li>Hale<li>{A}</ul>")
    assert found.type == "supplier"
    assert found.quote.endswith("included: … Acme")


def test_a_bare_link_is_typed_by_the_name_elsewhere_on_the_page():
    found = inbound(
        f"<p>Our supplier Acme Widgets Ltd is in Leeds.</p><p>{link('http://acme.test/', 'click here')}</p>"
    )
    assert (found.type, found.quote) == ("customer", "Our supplier Acme Widgets Ltd is in Leeds.")


def test_sites_that_are_named_without_a_link():
    body = """<p>Careers</p><p>We use AI to plan careers for you. We are backed by Blue Fund.</p>
        <p>Our customers include Siemens, Big Apple Tours and hale.test.</p>"""
    sites = [f"{name}.test" for name in ("siemens", "apple", "careers", "hale", "ai")]
    found = outbound(body, names=[("Blue Fund LLC", "bf.test")], sites=sites)
    assert {site: row.type for site, row in found.items()} == {
        "siemens.test": "customer",
        "hale.test": "customer",
        "bf.test": "investor",
    }


def test_the_company_name_is_masked_in_all_features():
    body = (
        f"<p>ACME and Acme Widgets sell well. We buy from {link('http://acme.test/', 'Zenith Tools')} at acme.test.</p>"
    )
    pair = inbound_pair(ACME, [parsed("http://bolt.test/acme-story", "Bolt and Acme", body)], LEXICON.vocabulary)
    names = " ".join(features.context(pair, find_evidence(pair, LEXICON)) | features.textual(pair))
    assert "buy" in names
    assert "acme" not in names.lower()
    assert "zenith" not in names.lower()


def test_users_cues_in_any_script_add_to_the_lexicon_and_replace_it():
    rows = [
        {"cue": "unser|unserem lieferant", "zone": "before", "named": "supplier"},
        {"cue": "我们的供应商", "zone": "Before", "owner": "Customer", "weight": "3,5"},
        {"cue": "powered by", "zone": "before", "owner": "customer", "weight": "0"},
        {"cue": "记者报道", "zone": "text", "owner": "media"},
    ]
    lexicon = Lexicon(cue for row in rows for cue in parse_cues(row))
    sentences = (f"Unser Lieferant {A}", f"这是我们的供应商{A}。", f"Powered by {A}", f"本报记者报道了{A}")
    found = [inbound(f"<p>{text}</p>", lexicon=lexicon).type for text in sentences]
    assert found == ["customer", "customer", "unknown", "media"]


def test_the_built_in_lexicon_is_short_cues_without_repeats_and_covers_every_type():
    rows = csv.DictReader(files("mining.stakeholders").joinpath("lexicon.csv").read_text("utf-8").splitlines())
    cues = [cue for row in rows for cue in parse_cues(row)]
    assert max(len(cue.text.split()) for cue in cues) == 3
    assert sorted(key := [(cue.zone, cue.text) for cue in cues]) == sorted(set(key))
    assert {cue.owner for cue in cues} == set(TYPES)
    assert {cue.zone for cue in cues} > set(KIND_ZONES)


def test_spellings_of_one_name():
    assert name_key("The Société Acme Group, S.A.") == name_key("SOCIETE-ACME")
    assert name_key("Group") == "group"


PIECES = st.lists(st.sampled_from(["Acme", "we ", " our client ", ". ", "\n", "'s", "İ", "供应商", "_", "9", ":", " "]))


@given(*[st.one_of(st.text(max_size=20), PIECES.map("".join))] * 5)
def test_any_page_gets_one_prediction(title, before, anchor, after, heading):
    links = [Link("bolt.test", anchor, before[-9:] + anchor, heading, "main")]
    made = Page("http://bolt.test/", "bolt.test", title, before + anchor + after, title, heading, anchor, links=links)
    gazetteer = Gazetteer({}, [], lambda site, word: True)
    outgoing = outbound_pairs(ACME, [made], [], Parties([], gazetteer, {}), LEXICON)
    for pairs in ([inbound_pair(ACME, [made], LEXICON.vocabulary)], outgoing):
        (verdict,) = predict_types(list(pairs), LEXICON)
        assert verdict.type in TYPES
        assert 0 <= verdict.confidence <= 1
