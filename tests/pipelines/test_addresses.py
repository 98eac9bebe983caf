"""Cells with several addresses, and cells whose address is a hyperlink."""

import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from xlsxwriter import Workbook

from crawler.seeds import read_seeds
from storage.files.addresses import split_addresses

ADDRESSES = ["a.test", "www.b.test", "http://c.test/", "https://d.test/en", "e.test/x/", "https://f.test/a,b.html"]
SEPARATORS = [",", ", ", ";", "; ", " ", "|", " | ", "\n", "\r\n", " / ", " and ", " (old), "]


@given(st.lists(st.sampled_from(ADDRESSES), min_size=1, unique=True), st.sampled_from(SEPARATORS))
def test_listed_addresses_are_split(addresses, separator):
    assert split_addresses(separator.join(addresses)) == addresses


@pytest.mark.parametrize(
    "address",
    [
        "http://a.test/x;jsessionid=1",
        "http://a.test/?sites=b.test,c.test|d",
        "http://a.test/price list.pdf",
        "http://a.test/@52.5,13.4",
        "http://a.test/wiki/Pump_(tool)",
    ],
)
def test_a_separator_within_an_address_stays(address):
    assert split_addresses(address) == [address]


@pytest.mark.parametrize(
    ("cell", "found"),
    [
        ("built with Node.js", []),
        ("info@a.test", []),
        ("a.com uses Node.js, see notes.txt or b.de", ["a.com", "b.de"]),
        ("wiki.corp, shop.corp, 10.0.0.1", ["wiki.corp", "shop.corp", "10.0.0.1"]),
        ("see www.a.test", ["www.a.test"]),
        ("['a.test', 'b.test']", ["'a.test'", "'b.test'"]),
    ],
)
def test_other_words_are_dropped(cell, found):
    assert split_addresses(cell) == found


@pytest.mark.parametrize(
    "content",
    [
        'Name,Website\nA,"a.test\nb.test"\nC,c.test|d.test',
        "a.test,b.test\nc.test,d.test",
        "a.test b.test; c.test\nd.test",
        "a.test, b.test\nc.test, Inc.\nd.test",
    ],
)
def test_each_address_is_a_seed(project, content):
    assert [seed.written for seed in read_seeds(project.file("s.csv", content))] == [f"{n}.test" for n in "abcd"]


@pytest.mark.parametrize("separator", [" ", "|", ", "])
def test_a_login_goes_to_its_own_address_alone(project, separator):
    cell = separator.join(["http://a.test/", "http://ann:pw@b.test/", "c.test"])
    assert [seed.login for seed in read_seeds(project.file("s.csv", f'name,url\nA,"{cell}"'))] == [None, "ann:pw", None]


def seeds(path):
    return [(seed.url, seed.attributes) for seed in read_seeds(path)]


def test_hyperlinks_and_formulas_in_xlsx(tmp_path):
    with Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet().write("A1", "Notes")
        sheet = book.add_worksheet()
        sheet.write_column("AA2", ["Firm", *"ABCD"])
        sheet.write("AB2", "Website")
        sheet.write_url("AB3", "http://a.test/?api_key=secret", string="Visit")
        sheet.write_formula("AB4", '=HYPERLINK("http://b.test/","Visit")', value="Visit")
        sheet.write_formula("AB5", '=HYPERLINK("http://c.test/",AA5)')
        sheet.write_url("AB6", "http://stale.test/", string="http://d.test/")
        sheet.write_url("AA3", "http://crm.test/1", string="A")
    assert seeds(tmp_path / "a.xlsx") == [(f"http://{name.lower()}.test/", {"Firm": name}) for name in "ABCD"]


@pytest.mark.parametrize("header", [["Website"], ["Firm", "Website"]])
def test_formulas_that_were_saved_without_results(tmp_path, header):
    book = openpyxl.Workbook()
    book.active.append(header)
    book.active.append(["A", '=HYPERLINK("http://a.test/", "Visit")'][-len(header) :])
    book.save(tmp_path / "a.xlsx")
    assert [url for url, _ in seeds(tmp_path / "a.xlsx")] == ["http://a.test/"]


def test_a_name_that_links_to_its_website_is_kept(tmp_path):
    with Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "Company")
        sheet.write_url("A2", "http://a.test/", string="Alder")
    assert seeds(tmp_path / "a.xlsx") == [("http://a.test/", {"Company": "Alder"})]


def test_a_formula_in_csv(project):
    path = project.file("a.csv", 'Firm,Website\nA,"=HYPERLINK(""http://a.test/"";""Visit"")"')
    assert seeds(path) == [("http://a.test/", {"Firm": "A"})]


def test_hyperlinks_and_formulas_in_ods(tmp_path):
    def row(text, attributes=""):
        cell = f'<table:table-cell office:value-type="string" {attributes}><text:p>{text}</text:p></table:table-cell>'
        return f'<table:table-row><table:table-cell table:number-columns-repeated="2"/>{cell}</table:table-row>'

    gap = '<table:table-row table:number-rows-repeated="3"><table:table-cell/></table:table-row>'
    link = row('<text:a xlink:href="http://a.test/">Visit</text:a>')
    formula = row("Visit", """table:formula='of:=HYPERLINK("http://b.test/";"Visit")'""")
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces} xmlns:xlink="http://www.w3.org/1999/xlink"><office:body>'
            f'<office:spreadsheet><table:table table:name="Notes">{row("Notes")}</table:table>'
            f'<table:table table:name="Firms">{row("Website")}{link}{gap}{formula}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    assert seeds(tmp_path / "a.ods") == [("http://a.test/", {}), ("http://b.test/", {})]
