"""The help, the suggestions for mistyped names, and shell completion."""

import os
import re
import sqlite3
import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

import sitescape
from sitescape import cli
from sitescape.commands import SECTIONS
from sitescape.option_sections import SectionedCommand
from storage.errors import SitescapeError, UserError
from storage.suggestions import did_you_mean
from tests.map.markets import store_sites


def printed(*arguments, command=cli.sitescape, **environment):
    return CliRunner().invoke(command, arguments, prog_name="sitescape", env=environment).output


def section_of(name, text):
    """The heading above the line of a command or an option."""
    return next(block.split(":")[0] for block in text.split("\n\n") if f"\n  {name} " in block)


def test_every_command_is_listed_once_under_its_job():
    text, names = printed("--help"), cli.sitescape.list_commands(None)
    assert [name for name in names if text.count(f"\n  {name}  ") != 1] == []
    assert set().union(*SECTIONS.values()) <= set(names)
    assert [section_of(name, text) for name in ("run", "crawl", "sql")] == ["Start here", "Collect", "Get results"]


def test_a_command_without_a_section_is_listed_too(monkeypatch):
    monkeypatch.delitem(SECTIONS["Maintain"], "schedule")
    assert "  schedule      Run commands on a schedule." in printed("--help").partition("Other:")[2]


@pytest.mark.parametrize("group", [(), ("import",), ("review",), ("schedule",)])
def test_no_summary_is_cut_off(group):
    assert not [line for line in printed(*group, "--help").splitlines()[1:] if line.endswith("...")]


def test_the_help_imports_no_listed_command():
    program = "import sys, sitescape.cli as c; c.sitescape(['-h'], standalone_mode=False); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert "sitescape.commands" in modules
    assert not {f"sitescape.commands.{name}" for name in set().union(*SECTIONS.values())} & set(modules)


@pytest.mark.parametrize(
    ("command", "option", "section"),
    [
        ("run", "--alpha", "Map algorithms"),
        ("run", "--topic", "Topic"),
        ("crawl", "--delay", "Speed and politeness"),
        ("map", "--clusters", "Map"),
    ],
)
def test_options_are_listed_by_job(command, option, section):
    assert section_of(option, printed(command, "--help")) == section


def test_an_option_without_a_section_joins_the_one_before():
    command = SectionedCommand("x", params=[click.Option(["--topic"]), click.Option(["--new"])])
    assert section_of("--new", printed("--help", command=command)) == "Topic"


@pytest.mark.parametrize(
    ("words", "meant"), [("crwl", "crawl"), ("import profile", "profiles"), ("review acept", "accept")]
)
def test_a_mistyped_command(words, meant):
    assert f"Did you mean '{meant}'?" in printed(*words.split())


def test_only_close_names_are_suggested():
    names = ["Alder Pumps GmbH", "acme.com", "birch.com"]
    assert did_you_mean("ACNE.com", names) == " (did you mean 'acme.com'?)"
    assert did_you_mean("alder", names) == " (did you mean 'Alder Pumps GmbH'?)"
    assert did_you_mean("zeta.com", names) == ""


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    path = tmp_path_factory.mktemp("suggestions") / "a.db"
    store_sites(path, {"alder.test": ["pumps and valves"], "birch.test": ["pumps and freight"]})
    sitescape.import_profiles(
        [{"name": "Cedar Pay", "about": "Card payments", "Sector": "Money", "web": "cedar.test"}], path
    )
    sitescape.map(path)
    return path


@pytest.mark.parametrize(
    ("call", "meant"),
    [
        (lambda db: sitescape.query("select p.nmae from profiles p", db=db), "name"),
        (lambda db: sitescape.query("select 1 from pages join sites using (site) where titel = ''", db=db), "title"),
        (lambda db: sitescape.query("select * from profile_s", db=db), "profiles"),
        (lambda db: sitescape.export("compnies", db.with_suffix(".csv"), db), "companies"),
        (lambda db: sitescape.schedule_add("weekly", "0 6 * * mon", ["crwl"], db), "crawl"),
        (lambda db: sitescape.similar("Ceder Pay", db=db), "Cedar Pay"),
        (lambda db: sitescape.stakeholders("Ceder Pay", db=db), "Cedar Pay"),
        (lambda db: sitescape.review_reject("Ceder Pay", db=db), "Cedar Pay"),
        (lambda db: sitescape.review_merge("aldre.test", ["birch.test"], db=db), "alder.test"),
        (lambda db: sitescape.map(db, classes="secter"), "Sector"),
        (lambda db: sitescape.report(db.with_suffix(".html"), db, columns="secter"), "Sector"),
    ],
)
def test_a_mistyped_company_or_column(db, call, meant):
    with pytest.raises(UserError, match=f"did you mean '{meant}'"):
        call(db)


@pytest.mark.parametrize("function", ["stakeholders", "review_accept"])
def test_an_unknown_site_is_taken_with_a_suggestion(db, caplog, function):
    getattr(sitescape, function)("brich.test", db=db)
    assert "did you mean 'birch.test'" in caplog.text


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish", "powershell"])
@pytest.mark.parametrize(
    ("words", "offered"),
    [("stak", "stakeholders"), ("import pro", "profiles"), ("run --max-s", "--max-site-pages"), ("crawl see", "file")],
)
def test_completion(shell, words, offered):
    current = words.split()[-1] if shell == "fish" else str(len(words.split()))
    assert offered in printed(
        _SITESCAPE_COMPLETE=f"{shell}_complete", COMP_WORDS=f"sitescape {words}", COMP_CWORD=current
    )


def test_an_old_sqlite_is_named_before_anything_is_written(project, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 37, 2))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.37.2")
    with pytest.raises(SitescapeError, match=r"has SQLite 3\.37\.2, and Sitescape needs 3\.38 or later"):
        sitescape.import_profiles([{"name": "Acme", "description": "Anvils"}], project.db)
    assert not project.db.exists()


def test_url_column_reaches_the_crawl(project, web):
    project.run("crawl", project.file("a.csv", "Buyer,Seller\na.test,b.test"), "--url-column", "seller", "--delay", 0)
    assert project.column("select seed from seeds") == ["b.test"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs Bash 4.4 or later")
def test_the_manuals_line_sets_up_bash(monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    line = re.search(r"`(eval .*bash_source.*?)`", (Path(__file__).parents[2] / "docs/command-line.md").read_text())[1]
    tab = "COMP_WORDS=(sitescape stak); COMP_CWORD=1; _sitescape_completion sitescape; echo $COMPREPLY"
    assert subprocess.run(["bash", "-c", f"{line}; {tab}"], capture_output=True, text=True).stdout == "stakeholders\n"
