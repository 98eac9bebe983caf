import csv
import json
import shutil

import pandas as pd
import pytest

import sitescape
from mining.stakeholders.find_stakeholders import type_stakeholders
from mining.stakeholders.review import export_review, import_corrections
from storage import store
from storage.errors import UserError
from tests.stakeholders.stores import crawled_project
from tests.web import link, page, redirect

A = link("http://acme.test/", "Acme")
PAGES = {
    "http://acme.test/": page(
        "Acme",
        f"""<h2>Our customers</h2>
        <ul><li>{link("http://bolt.test/", "Bolt")}<li>{link("http://spam.test/", "Spam")}</ul>
        <h2>News</h2><p>We have partnered with Kiln Works on ovens.</p>
        <p>Also {link("http://acme-de.test/", "auf Deutsch")} and {link("http://github.com/acme", "code")}.</p>""",
    ),
    "http://bolt.test/": page("Bolt", f"<p>Our supplier {A} is in Leeds.</p>"),
    "http://bolt.test/contact": page("Contact", f"<p>Turn left at {A}.</p>"),
    "http://kilnworks.test/": page("Kiln Works | Ovens", "<p>Ovens for all.</p>"),
    "http://short.test/x": redirect("http://acme.test/", 301),
    "http://steel.test/": page("Steel", f"<p>We supply {link('http://short.test/x', 'Acme')} with steel.</p>"),
    "http://stahl.test/": page("Stahl", f"<p>We supply {link('http://acme-de.test/', 'Acme GmbH')} too.</p>"),
    "http://vague.test/": page("Vague", f"<p>=SUM(1) is what {A} said.</p>"),
    "http://post.test/": page(
        "Today",
        f"""<script type="application/ld+json">{json.dumps({"@type": "NewsMediaOrganization", "name": "P"})}</script>
        <p>Hale Corp has acquired {A}.</p>""",
    ),
    "http://spam.test/": page("Spam", f"<p>Our partner {A}, honest.</p>"),
}
TYPES = {"bolt.test": "customer", "steel.test": "supplier", "kilnworks.test": "partner", "vague.test": "unknown"}
TYPES |= {"post.test": "media"}


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    project = crawled_project(tmp_path_factory.mktemp("crawled"), PAGES)
    with store.writing(project.db) as db:
        db.execute("insert into site (name, alias_of) select 'old-acme.test', id from site where name = 'acme.test'")
        db.execute("update site set review = 'rejected' where name = 'spam.test'")
    return project.db


@pytest.fixture
def market(project, crawled):
    shutil.copy(crawled, project.db)
    return project


def types(project):
    return dict(project.rows("select site, type from stakeholders where company = 'acme.test'"))


def test_one_row_a_site_with_its_quote(market):
    printed = json.loads(market.run("stakeholders", "https://www.Acme.test/about", "--format", "json").stdout)
    assert {row["site"]: row["type"] for row in printed} == types(market) == TYPES
    query = (
        "select url, quote, direction from stakeholders where site in ('kilnworks.test', 'steel.test') order by site"
    )
    assert market.rows(query) == [
        ("http://acme.test/", "News … We have partnered with Kiln Works on ovens.", "outbound"),
        ("http://steel.test/", "We supply Acme with steel.", "inbound"),
    ]


def test_other_domains_are_the_companys_own(market):
    expected = TYPES | {"stahl.test": "supplier"}
    file = market.file("companies.csv", "Company;Website;Other domains\nAcme Ltd;old-acme.test;acme-de.test\n")
    type_stakeholders(db=market.db, companies_file=file)
    assert types(market) == expected
    type_stakeholders(["Acme"], market.db, aliases=["acme-de.test"])
    assert types(market) == expected


def test_a_pair_keeps_its_first_run_and_other_companies_stay(market):
    type_stakeholders(["acme.test"], market.db)
    type_stakeholders(["bolt.test"], market.db)
    type_stakeholders(["acme.test"], market.db, aliases=["acme-de.test"])
    first = market.rows("select company, site, first_run_id from stakeholders where first_run_id > 2")
    assert first == [("acme.test", "stahl.test", 4), ("bolt.test", "acme.test", 3)]
    type_stakeholders(["bolt.test"], market.db, replace=True)
    assert market.rows("select company, site, type from stakeholders") == [("bolt.test", "acme.test", "supplier")]


def test_the_seeds_are_the_default_companies(market):
    found = type_stakeholders(db=market.db)
    assert {"acme.test", "steel.test"} < {row.company for row in found.rows}
    assert "spam.test" not in {name for row in found.rows for name in row[:2]}
    assert found.unlinked == ["kilnworks.test"]


def test_a_correction_overrides_cues_and_labels_until_removed(market):
    market.run("stakeholders", "acme.test", "--review", "review.csv", "--review-rows", 1)
    sheet = market.folder / "review.csv"
    (row,) = csv.DictReader(sheet.read_text("utf-8-sig").splitlines())
    assert (row["site"], row["quote"][:2]) == ("vague.test", "'=")
    with pytest.raises(UserError, match="holds no correction"):
        import_corrections(market.db, sheet)

    sheet.write_text(sheet.read_text().replace("unknown,,", "unknown,Media,"))
    with pytest.raises(UserError, match="not in the store"):
        export_review(market.db, sheet)
    assert "1 correction" in market.run("stakeholders", "--corrections", sheet).stderr
    assert market.column("select distinct company from stakeholders") == ["acme.test"]
    assert types(market)["vague.test"] == "media"

    labels = "company,url,label\nacme.test,http://vague.test/,partner\nacme.test,bolt.test/contact,competitor\n"
    type_stakeholders(["acme.test"], market.db, labels=market.file("labels.csv", labels))
    query = "select site, type, source from stakeholders where confidence = 1 order by site"
    assert market.rows(query) == [("bolt.test", "competitor", "label"), ("vague.test", "media", "correction")]
    assert export_review(market.db, sheet) == 3

    import_corrections(market.db, market.file("undo.csv", "company,site,type\nacme.test,vague.test,auto\n"))
    type_stakeholders(["acme.test"], market.db)
    assert types(market)["vague.test"] == "unknown"


@pytest.mark.parametrize("labelled", [False, True])
def test_several_processes_give_the_rows_of_one(market, monkeypatch, labelled):
    labels = [{"company": "acme.test", "url": site, "label": type_} for site, type_ in TYPES.items()]
    companies = ["bolt.test", "acme.test", "kilnworks.test", "steel.test"]
    arguments = {
        "labels": labels if labelled else None,
        "lexicons": [{"cue": "said", "zone": "after", "owner": "media"}],
    }
    alone = type_stakeholders(companies, market.db, **arguments).rows
    monkeypatch.setattr("mining.stakeholders.dataset.process_count", lambda *_: 2)
    assert type_stakeholders(companies, market.db, **arguments).rows == alone
    assert len({row.company for row in alone}) == 3 and ("model" in {row.source for row in alone}) == labelled
    assert labelled or any("said" in row.cues for row in alone)


def test_compare_scores_every_method_and_reports_unmatched_labels(market):
    rows = [f"acme.test,http://{site}/,{type_}" for site, type_ in (TYPES | {"gone.test": "media"}).items()]
    labels = market.file("labels.csv", "\n".join(["company,url,label", *rows, "bolt.test,acme.test,suppliers"]))
    result = market.run("stakeholders", "acme.test", "--labels", labels, "--compare", "--format", "csv")
    assert len(result.stdout.splitlines()) == 11
    assert "lexicon,1.0,1.0" in result.stdout
    assert "1 of 7 labels" in result.stderr
    assert "row 7" in result.stderr


@pytest.mark.parametrize(
    ("option", "content", "message"),
    [
        ("labels", "company,url,label\nacme.test,bolt.test,friend", "row 2: 'friend' is none of"),
        ("labels", "company,url,label\nacme.test,bolt.test,customer", "all of one type"),
        ("labels", "company,url,label\nacme.test,gone.test,customer", "no label in"),
        ("labels", "company,label\nacme.test,customer", "needs a column 'url'"),
        ("lexicons", "cue,zone,owner\nfoo,footer,media", "row 2: the zone 'footer'"),
        ("lexicons", "cue,zone,owner,weight\nfoo,title,media,nan", "the weight 'nan'"),
        ("companies_file", "Nobody Ltd", "names no company"),
    ],
)
def test_bad_input_gives_a_clear_error(market, option, content, message):
    file = market.file("file.csv", content)
    with pytest.raises(UserError, match=message):
        type_stakeholders(db=market.db, **{option: [file] if option == "lexicons" else file})


def test_an_empty_store_gives_advice(project):
    with store.writing(project.db):
        pass
    assert "name a company" in project.run("stakeholders", status=2).stderr
    assert "sitescape backlinks acme.test" in project.run("stakeholders", "acme.test").stderr


def test_types_are_read_however_they_are_typed(market, caplog):
    labels = market.file("l.csv", "company,url,label\nacme.test,bolt.test,Partners.\nacme.test,steel.test,ｍｅｄｉａ")
    found = type_stakeholders(["acme.test"], market.db, labels=labels)
    assert {row.site: row.type for row in found.rows if row.source == "label"} == {
        "bolt.test": "partner",
        "steel.test": "media",
    }
    assert "none can be held out" in caplog.text
    with pytest.raises(UserError, match="holds no labels"):
        type_stakeholders(["acme.test"], market.db, labels=market.file("l.csv", "company,url,label\na.test,b.test,"))


def test_a_company_argument_may_be_a_file_and_a_missing_file_is_an_error(market):
    rows = type_stakeholders([str(market.file("firms.csv", "name,url\nAcme,acme.test"))], market.db).rows
    assert rows and [row[:3] for row in rows] == [row[:3] for row in type_stakeholders(["acme.test"], market.db).rows]
    with pytest.raises(UserError, match="there is no file"):
        type_stakeholders(["absent.csv"], market.db)


def test_a_review_sheet_replaces_no_other_file_and_can_be_read_back(market):
    labels = market.file("labels.csv", "company,url,label\nacme.test,bolt.test,partner")
    assert "not a review sheet" in market.run("stakeholders", "acme.test", "--review", labels, status=2).stderr
    assert labels.read_text().endswith("partner")
    with pytest.raises(UserError, match=r"must end in \.csv or \.xlsx,"):
        export_review(market.db, market.folder / "sheet.jsonl")


@pytest.mark.parametrize("table", [list, pd.DataFrame])
def test_tables_in_memory(market, table):
    labels = [{"company": "acme.test", "site": site, "label": TYPES[site]} for site in ("bolt.test", "steel.test")]
    cues = table([{"cue": "said", "zone": "after", "owner": "community", "weight": 9}])
    found = sitescape.stakeholders(table([{"website": "acme.test"}]), market.db, labels=table(labels), lexicons=cues)
    rows = {row.site: row for row in found.rows}
    assert (rows["bolt.test"].source, rows["vague.test"].type) == ("label", "community")
    [(settings,)] = market.rows("select settings from run where command = 'stakeholders'")
    assert json.loads(settings)["random_state"] == 0
    assert ".test" not in settings

    corrections = table([{"company": "acme.test", "site": "vague.test", "correction": "media"}])
    found = sitescape.stakeholders(db=market.db, corrections=corrections, review=market.folder / "r.csv", review_rows=1)
    assert (found.classified, found.corrections, found.review_rows) == (False, 1, 1)
