"""The `wikipedia` source against a real MediaWiki on loopback. `make test` does not collect this file.

    sudo apt-get install --no-install-recommends mediawiki php-cli php-sqlite3
    .venv/bin/pytest tests/sources/real_mediawiki.py

The wiki is installed in a temporary folder, with SQLite and MediaWiki's stock search engine.
"""

import os
import secrets
import socket
import subprocess
import time
from html import escape
from pathlib import Path

import pytest

import sitescape
from storage.errors import SitescapeError

MEDIAWIKI = Path("/usr/share/mediawiki")
FILLERS = 55  # more than one batch of search results
PAGES = {
    "Acme & Söhne (firm)": "Acme builds heat pumps in Finland. See [https://www.acme.test/about the Acme site].",
    "C++ pumps?": "Pumps that move heat are sold at [http://shop.acme.test/ a shop] in Finland.",
    "Neighbour": "It links to [https://notacme.test/acme.test another firm] and [https://github.com/acmeish/x code].",
    "Code": "The code is at [https://github.com/acme/pump GitHub].",
    "User:Fan": "Not an article: [https://acme.test/ Acme] heat pumps.",
    # More links than one batch holds, before the last article's.
    "Catalogue": " ".join(f"[https://big.test/a{n} {n}]" for n in range(510)),
    "Last": "[https://big.test/z last]",
    **{f"Filler {n}": f"Article {n} about turbines." for n in range(FILLERS)},
}


@pytest.fixture(scope="module")
def wiki(tmp_path_factory):
    """The address of a running wiki that holds `PAGES`."""
    assert MEDIAWIKI.is_dir(), __doc__
    folder = tmp_path_factory.mktemp("mediawiki")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address = f"http://127.0.0.1:{port}"
    environment = os.environ | {"MW_CONFIG_FILE": str(folder / "LocalSettings.php")}

    def maintenance(script, *arguments):
        subprocess.run(["php", MEDIAWIKI / "maintenance" / script, *arguments], env=environment, check=True)

    database = ["--dbtype=sqlite", f"--dbpath={folder}", f"--confpath={folder}"]
    site = [f"--server={address}", "--scriptpath=", f"--pass={secrets.token_hex()}", "Test", "Admin"]
    maintenance("install.php", *database, *site)
    with (folder / "LocalSettings.php").open("a") as settings:  # no requests to Wikimedia, and no cache in /var
        settings.write("\n$wgUseInstantCommons = $wgPingback = false;\n$wgCacheDirectory = __DIR__;\n")
    (folder / "pages.xml").write_text(_dump(PAGES), encoding="utf-8")
    maintenance("importDump.php", folder / "pages.xml")
    maintenance("runJobs.php")
    server = subprocess.Popen(["php", "-S", f"127.0.0.1:{port}", "-t", MEDIAWIKI], env=environment)
    try:
        while not _accepts_connections(port):
            assert server.poll() is None
            time.sleep(0.1)
        yield address
    finally:
        server.terminate()
        server.wait()


def _dump(pages):
    entries = (
        f"<page><title>{escape(title)}</title><revision><text>{escape(text)}</text></revision></page>"
        for title, text in pages.items()
    )
    return f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11">{"".join(entries)}</mediawiki>'


def _accepts_connections(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(autouse=True)
def configured(wiki, services, project, monkeypatch):
    """The wiki's address is private, so its articles are fetched only once it is a seed."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("SITESCAPE_WIKIPEDIA_URL", f"{wiki}/api.php")
    sitescape.crawl([f"{wiki}/index.php/Main_Page"], project.db, depth=0, delay=0, strategy="breadth-first")


def search(project, query, **options):
    found = sitescape.search(query, project.db, source="wikipedia", delay=0, **options)
    assert not found.sources[0].problem and not found.sources[0].notes
    return found


def test_articles_are_found_by_their_text_and_fetched(project):
    results = search(project, "heat pumps Finland").results
    assert {(r.title, r.outcome) for r in results} == {("Acme & Söhne (firm)", "fetched"), ("C++ pumps?", "fetched")}
    assert all("Finland" in result.snippet and "<" not in result.snippet for result in results)


def test_a_phrase_keeps_its_word_order(project):
    assert [result.title for result in search(project, '"heat pumps"').results] == ["Acme & Söhne (firm)"]


def test_search_results_continue_past_one_batch(project):
    assert len(search(project, "turbines", max_results=100, max_pages=1).results) == FILLERS


def test_counts(project):
    counts = search(project, ["turbines", "nonesuch"], count=True).counts
    assert [count.hits for count in counts] == [FILLERS, 0]


@pytest.mark.parametrize(
    ("site", "anchors"),
    [("acme.test", {"the Acme site", "a shop"}), ("github.com/acme", {"GitHub"}), ("big.test", {"0", "last"})],
)
def test_backlinks_are_verified_in_the_articles(project, site, anchors):
    found = sitescape.backlinks(site, project.db, source="wikipedia", delay=0, max_results=1000)
    assert {link.anchor for link in found.verified} == anchors
    assert found.targets[0].pages == len(anchors)


def test_a_wrong_address_is_an_error(project, wiki, monkeypatch):
    monkeypatch.setenv("SITESCAPE_WIKIPEDIA_URL", f"{wiki}/absent/api.php")
    with pytest.raises(SitescapeError, match="wikipedia: failed"):
        search(project, "turbines")
