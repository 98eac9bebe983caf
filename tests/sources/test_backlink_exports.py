import tracemalloc

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.sources.backlink_exports import LOST, SPAM, BacklinkExport
from sitescape.api.backlinks import import_backlinks
from storage import runs, store
from storage.errors import UserError
from storage.files.sheets import write_sheet
from storage.files.tables import Column, read_table
from storage.sources import backlinks
from storage.sources.site_resolver import SiteResolver

AHREFS = (
    '"Referring page title"\t"Referring page URL"\t"Target URL"\t"Anchor"\t"Is spam"\t"Lost"\r\n'
    '"Café, ""A"""\t"https://a.test/p"\t"https://www.acme.test/x"\t"Acme"\t"false"\t""\r\n'
    '"Buy links"\t"https://spam.test/"\t"https://acme.test/"\t"Acme"\t"true"\t""\r\n'
    '"Gone"\t"https://lost.test/"\t"https://acme.test/"\t"Acme"\t"false"\t"2026-03-01 10:00:00"\r\n'
)
EXPORTS = {
    "ahrefs": (AHREFS.encode("utf-16"), None),
    "semrush": (
        "Page ascore;Source title;Source url;Target url;Lost link\n"
        "3;A;https://a.test/p;https://acme.test/;FALSE\n9;B;https://lost.test/;https://acme.test/;TRUE\n",
        None,
    ),
    "majestic": (
        "Item,SourceURL,AnchorText,FlagDeleted,TargetURL\nacme.test,https://a.test/p,x,0,http://acme.test",
        None,
    ),
    "moz": (
        "Inbound links for acme.test\n\nURL,Title,Anchor Text,Spam Score,Target URL,Date Lost\n"
        "a.test/p,A,x,3,acme.test/x,--\nlost.test/,B,x,1,acme.test/,2026-03-01\n",
        None,
    ),
    "search console": ('\ufeffLinking page,Last crawled\nhttps://a.test/p,"Sep 15, 2026"\n', "acme.test"),
    "translated": ("Verweisende Seite,Zuletzt gecrawlt\nhttps://a.test/p,2026-09-15\n", "https://www.acme.test/"),
}


@pytest.mark.parametrize("vendor", EXPORTS)
def test_each_vendors_export(project, vendor):
    content, target = EXPORTS[vendor]
    import_backlinks(project.file("export.csv", content), project.db, target=target)
    assert project.rows("select target_site, url, source, verified, anchor from backlinks") == [
        ("acme.test", "http://a.test/p" if vendor == "moz" else "https://a.test/p", "import", 0, None)
    ]


@pytest.mark.parametrize("as_table", [list, pd.DataFrame])
def test_an_export_in_memory(project, as_table):
    rows = [
        {"Source URL": "https://a.test/p", "Target URL": "acme.test", "Lost link": False},
        {"Source URL": "https://lost.test/", "Target URL": "acme.test", "Lost link": True},
        {"Source URL": "https://spam.test/", "Target URL": "acme.test", "Is spam": True},
        {"Source URL": "https://b.test/"},
    ]
    export = BacklinkExport(as_table(rows), "beta.test", None, None)
    with store.writing(project.db) as db:
        links = [(link.target, link.url) for link in export.reports(SiteResolver(db))]
    assert links == [("acme.test", "https://a.test/p"), ("beta.test", "https://b.test/")]
    assert export.dropped == {LOST: 1, SPAM: 1}


def test_a_workbook_with_columns_named_by_the_user(project):
    write_sheet(project.folder / "links.xlsx", ("Von", "Nach"), [("a.test/p", "acme.test"), ("acme.test", "b.test")])
    import_backlinks(project.folder / "links.xlsx", project.db, url_column="von", target_column="nach")
    assert project.rows("select target_site, site from backlinks") == [("acme.test", "a.test"), ("b.test", "acme.test")]


def test_the_command_reports_skipped_rows(project):
    urls = [f"http://spam.test/{n}" for n in range(7)] + ["https://www.spam.test/0", "http://shop.acme.test/", "n/a"]
    file = project.file("links.csv", "url,target\n" + "".join(f"{url},acme.test\n" for url in urls))
    done = project.run("import", "backlinks", file)
    assert "5 candidates; left out 2 over the cap of 5 a site, 1 self links, 1 without a web address" in done.stdout
    assert "row 11: 'n/a' is not a web address" in done.stderr
    assert project.column("select url from backlinks") == urls[:5]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Linking page,Last crawled\nhttps://a.test/,2026\n", "name the site with --target"),
        ("url,target\n", "holds no linking pages"),
        ("source,target\nnewsletter,acme.test\n", "--url-column"),
        ("name,price\nA,1\n", "has no column"),
    ],
)
def test_a_wrong_file_is_refused_before_a_store_is_made(project, content, message):
    with pytest.raises(UserError, match=message):
        import_backlinks(project.file("links.csv", content), project.db)
    assert not project.db.exists()


def test_a_malformed_last_row_rolls_back_the_import(project):
    rows = "".join(f"http://a{n}.test/,acme.test\n" for n in range(3000))
    with pytest.raises(UserError, match="row 3002"):
        import_backlinks(project.file("links.csv", f'url,target\n{rows}"http://z.test/,acme.test\n'), project.db)
    assert project.rows("select * from backlinks") == []


def test_a_large_table_streams_and_its_encoding_is_detected_from_the_last_line(project):
    text = "name,note\n" + f"plain,{'x' * 500}\n" * 20_000 + "Café,last\n"
    path = project.file("large.csv", text.encode("cp1252"))
    next(read_table(path, [Column("name")]))
    tracemalloc.start()
    names = {row["name"] for row in read_table(path, [Column("name")])}
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert names == {"plain", "Café"}
    assert peak < len(text) / 3


def test_the_cap_keeps_each_sites_first_pages_however_the_reports_are_batched(project):
    reports = st.tuples(st.sampled_from("ab"), st.sampled_from("xy"), st.sampled_from("12345"), st.just("url"))

    @given(st.lists(st.lists(reports, max_size=12), max_size=3), st.integers(1, 4))
    def check(batches, cap):
        db.execute("delete from backlink")
        expected = {}
        for batch in batches:
            backlinks.add(db, batch, "test", run.id, cap)
            for target, site, key, _ in batch:
                keys = expected.setdefault((target, site), set())
                keys.update([key] if len(keys) < cap else [])
        kept = set(db.execute("select target, site, key from backlink"))
        assert kept == {(*pair, key) for pair, keys in expected.items() for key in keys}

    with store.writing(project.db) as db, runs.recording(db, "test") as run:
        check()
