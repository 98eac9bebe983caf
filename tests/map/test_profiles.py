import json

import pandas as pd
import pytest

from mining.profiles.importing import import_profiles
from storage import store
from storage.errors import UserError
from storage.miners import profiles
from tests.map.markets import store_sites


def loaded(project, **options):
    with store.reading(project.db) as db:
        return {profile.key: text_of(db, profile) for profile in profiles.load(db, **options)}


def text_of(db, profile):
    parts = (part for page in profiles.page_texts(db, profile) for part in (page.title, page.description, page.text))
    return "\n".join(filter(None, (profile.description, *parts)))


def execute(project, statement):
    with store.writing(project.db) as db:
        db.execute(statement)


def test_import_keeps_other_columns_and_reports_bad_rows(project):
    rows = (
        "ID;Company;Description;Website;Town\n007;Acme;Anvils;www.acme.test/x;Köln\n007;Again;Twice;;\n;;Nameless;;\n"
    )
    result = project.run("import", "profiles", project.file("p.csv", rows.encode("cp1252")))
    assert "row 3" in result.stderr and "row 4" in result.stderr
    [(*found, attributes)] = project.rows("select key, name, site, description, attributes from profiles")
    assert (found, json.loads(attributes)) == (["007", "Acme", "acme.test", "Anvils"], {"Town": "Köln"})


def test_without_ids_profiles_of_the_same_name_are_both_kept(project):
    import_profiles(project.file("p.csv", "name,description\nAcme,Anvils\nAcme,Rockets\nAcme,Anvils\n"), project.db)
    assert loaded(project) == {"Acme": "Anvils", "Acme (2)": "Rockets"}


@pytest.mark.parametrize("table", [list, pd.DataFrame, lambda rows: pd.DataFrame(rows).set_index("id")])
def test_a_table_in_memory_is_imported_like_a_file(project, table):
    rows = [
        {"id": 1, "Company": "Acme", "description": "Anvils", "website": "acme.test", "Staff": 12},
        {"id": 2, "Company": "Bolt", "description": "Nuts"},
    ]
    assert import_profiles(table(rows), project.db) == 2
    assert project.rows("select key, name, description, site, attributes ->> 'Staff' from profiles order by key") == [
        ("1", "Acme", "Anvils", "acme.test", "12"),
        ("2", "Bolt", "Nuts", None, None),
    ]


def test_a_second_import_updates_or_replaces(project):
    import_profiles(project.file("p.csv", "name,description\nA,Anvils\nB,Bread\n"), project.db)
    import_profiles(project.file("p.csv", "name,description\nB,Buns\n"), project.db)
    assert loaded(project) == {"A": "Anvils", "B": "Buns"}
    import_profiles(project.folder / "p.csv", project.db, replace=True)
    assert loaded(project) == {"B": "Buns"}


@pytest.mark.parametrize(
    ("content", "cause"), [("name,town\nA,B\n", "description"), ("name,description\n", "no profiles")]
)
def test_an_unusable_file_makes_no_store(project, content, cause):
    with pytest.raises(UserError, match=cause):
        import_profiles(project.file("p.csv", content), project.db)
    assert not project.db.exists()


def test_which_sites_are_profiles(project):
    pages = {name: [name] for name in ("fine.test", "rejected.test", "broken.test", "astray.test")}
    store_sites(project.db, pages, [("fine.test", "unfetched.test")], seeds=["dead.test"])
    execute(project, "update site set review = 'rejected' where name = 'rejected.test'")
    execute(project, "update page_version set status = 404, verdict = 'not found' where text = 'broken.test'")
    execute(project, "update site set relevance = 0.1 where name in ('astray.test', 'dead.test')")
    assert list(loaded(project)) == ["astray.test", "dead.test", "fine.test"]
    assert list(loaded(project, min_relevance=0.5)) == ["dead.test", "fine.test"]


@pytest.mark.parametrize(
    ("title", "name"), [("Acme Tools | Anvils", "Acme Tools"), ("Home - Acme", "acme.test"), ("", "acme.test")]
)
def test_a_sites_name_comes_from_its_home_page(project, title, name):
    store_sites(project.db, {"acme.test": ["home", "deeper"]})
    execute(project, f"update page_version set title = iif(text = 'home', '{title}', 'Other')")
    assert project.column("select name from profiles") == [name]


def test_a_duplicate_counts_only_when_it_is_all_that_a_site_has(project):
    store_sites(project.db, {"a.test": ["one", "one"], "mirror.test": ["one"]})
    execute(project, "update page set duplicate_of = 1 where url_id > 1")
    assert loaded(project) == {"a.test": "one", "mirror.test": "one"}


def test_an_imported_profile_replaces_its_site_under_any_alias(project):
    store_sites(project.db, {"acme.test": ["Our anvils"]})
    execute(project, "insert into site (name, alias_of) values ('old-acme.test', 1)")
    import_profiles(project.file("p.csv", "id,name,description,website\n1,Acme,Tools,old-acme.test\n"), project.db)
    assert loaded(project) == {"1": "Tools\nOur anvils"}
    assert project.rows("select key, site from profiles") == [("1", "acme.test")]
