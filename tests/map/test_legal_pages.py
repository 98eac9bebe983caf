import pytest

from mining.profiles.documents import document
from storage.miners.profiles import PageText


@pytest.mark.parametrize(
    ("title", "heading", "is_read"),
    [
        ("Privacy Policy - Acme", "", False),
        ("Acme GmbH | Datenschutz", "", False),
        ("Acme · Datenschutzerklärung", "", False),
        ("Allgemeine Geschäftsbedingungen | Acme", "", False),
        ("Acme, the anvil people", "Impressum", False),
        ("Acme · Política de Privacidad", "", False),
        ("プライバシーポリシー｜株式会社アクメ", "", False),
        ("Datenschutzberatung | Acme", "", True),
        ("Net terms for buyers | Acme", "Privacy by design", True),
    ],
)
def test_legal_pages_are_no_part_of_a_profile(title, heading, is_read):
    pages = [
        PageText("Acme", "", "", "We forge anvils.", "", "en"),
        PageText(title, "", heading, "Inner text", "", "en"),
    ]
    assert any("Inner text" in passage.text for passage in document("", pages, 1000, 1000)) == is_read
