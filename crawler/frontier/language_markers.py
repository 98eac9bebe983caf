"""The language that a URL or a language switcher's link stands for."""

import re
from typing import NamedTuple

# By ISO 639-1 code, or the country code that sites use for it: what switchers call the language.
_NAMES = {
    code: names.split("/")
    for code, names in (
        entry.split(":")
        for entry in """en:english/en/eng/englisch/anglais/inglés de:deutsch/german/ger/deu fr:français/francais/french
        es:español/espanol/spanish it:italiano/italian pt:português/portugues/portuguese nl:nederlands/dutch
        pl:polski/polish sv:svenska/swedish da:dansk/danish no:norsk/norwegian nb:bokmål fi:suomi/finnish
        cs:čeština/česky/czech sk:slovenčina/slovak sl:slovenščina/slovenian hu:magyar/hungarian ro:română/romanian
        bg:български/bulgarian hr:hrvatski/croatian sr:srpski/serbian el:ελληνικά/greek tr:türkçe/turkish
        ru:русский/russian uk:українська/ukrainian et:eesti/estonian lv:latviešu/latvian lt:lietuvių/lithuanian
        ca:català/catalan zh:中文/简体中文/繁體中文/chinese ja:日本語/japanese ko:한국어/korean ar:العربية/arabic
        he:עברית/hebrew hi:हिन्दी/hindi th:ไทย/thai vi:việt/vietnamese id:indonesia/indonesian""".split()  # noqa: SIM905
    )
}
_BY_NAME = {name: code for code, names in _NAMES.items() for name in names}
_BY_COUNTRY = {"cn": "zh", "tw": "zh", "jp": "ja", "kr": "ko", "br": "pt", "se": "sv", "dk": "da", "cz": "cs"}
_AMBIGUOUS = frozenset({"it", "hr", "id", "no", "uk", "ca", "ar", "hi", "se", "br", "cs", "et"})  # /it/ may be IT

_TAG = r"([a-z]{2})(?:[-_](?:[a-z]{2}|hans|hant|419))?"
_MARKED = (
    re.compile(rf"[^/]+/({_TAG})(?:[/?]|\.html?$|$)", re.I),
    re.compile(rf"[^?]+\?(?:.*&)?((?:lang|language|locale|hl)={_TAG})(?:&|$)", re.I),
    re.compile(rf"({_TAG}\.)[^/.]+\.[^/]+/", re.I),
)


class Marker(NamedTuple):
    """The part of a URL that names a language: `de-ch`, `lang=de` or `de.`."""

    text: str
    language: str

    @property
    def ambiguous(self) -> bool:
        return (self.text[:2] if self.text.endswith(".") else self.text) in _AMBIGUOUS


def marker_in(key: str) -> Marker | None:
    match = _match(key)
    return Marker(match[1].lower(), _language_of(match)) if match else None


def without_marker(key: str) -> str:
    match = _match(key)
    return key[: match.start(1)] + key[match.end(1) :] if match else key


def _match(key: str) -> re.Match[str] | None:
    for pattern in _MARKED:
        if (match := pattern.match(key)) and _language_of(match) in _NAMES:
            return match
    return None


def _language_of(match: re.Match[str]) -> str:
    return _BY_COUNTRY.get(match[2].lower(), match[2].lower())


def named_by(text: str) -> str | None:
    """The language of an anchor such as "Deutsch" or "English (UK)"."""
    words = re.findall(r"[^\s()|/,·-]+", text.partition("(")[0].lower()) if len(text) < 30 else []
    found = [_BY_NAME[word] for word in words if word in _BY_NAME]
    others = [word for word in words if word not in _BY_NAME and word.isalpha() and len(word) > 2]
    return found[0] if found and set(others) <= {"tiếng", "bahasa", "version"} else None
