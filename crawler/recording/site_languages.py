"""Without `--language`, keeps a site to the language of its first page, and of its seeds."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from crawler.frontier.language_markers import Marker, marker_in, named_by, without_marker
from crawler.strategies.base import Visit
from pipelines.extraction.metadata import primary_language
from storage.web.urls import is_front_page, key_of

BY_HREFLANG = "a translation, by hreflang"
_BY_ADDRESS = "a translation, by its address"
MIN_TEXT = 200  # characters: a front page with fewer may only offer a choice of languages
_SHARED, _SHARED_IF_AMBIGUOUS = 2, 6  # pages; a department /it/ also has a front page and a contact page
_MAX_SITES = 50_000


@dataclass(slots=True)
class _Site:
    own: set[str] = field(default_factory=set)  # languages
    own_markers: set[str] = field(default_factory=set)
    markers: set[str] = field(default_factory=set)  # those known to be languages
    unmarked_is_other: bool = False  # addresses without a marker are in another language, as / beside /de/


class SiteLanguages:
    def __init__(self) -> None:
        self._sites: dict[int, _Site] = {}

    def translations_among(self, visit: Visit, urls: Collection[str]) -> dict[str, str]:
        """Those of a page's new links within its site that lead to translations, each with the evidence."""
        if len(self._sites) > _MAX_SITES:
            self._sites.clear()
        site = self._sites.setdefault(visit.node.site_id, _Site())
        tags = {key_of(url): tag for url, tag in visit.content.alternates.items() if tag != "x-default"}
        marked = {url: marker for url in urls if (marker := marker_in(visit.addresses[url].key))}
        own_tag = tags.pop(visit.addresses[visit.url].key, None)
        languages = {url: _language(visit, url, tags, marked.get(url)) for url in urls}
        site.markers |= {marker.text for marker in map(marker_in, tags) if marker}
        site.markers |= _switcher_markers(visit, marked)
        if visit.node.depth == 0 or not site.own:
            _learn_own(site, visit, primary_language(own_tag), marked, languages)
        found = {}
        for url in urls:
            tag = tags.get(visit.addresses[url].key)
            if tag and self._is_unwanted(site, languages[url], regional=bool(own_tag and own_tag != tag)):
                if url not in marked or marked[url].text not in site.own_markers:
                    found[url] = BY_HREFLANG
            elif self._is_marked(site, marked.get(url)) or (
                url not in marked and site.own_markers and site.markers and _names_other_language(site, visit, url)
            ):
                found[url] = _BY_ADDRESS
        site.unmarked_is_other |= bool(site.own_markers and found.keys() - marked.keys())
        return found

    def learn_from_sitemap(self, site_id: int, keys: Iterable[str]) -> None:
        """A marker is a language too if most of its pages are also listed under a known one.

        The sitemap may be read before any page whose switcher names every language.
        """
        if not (site := self._sites.get(site_id)) or not site.markers:
            return
        pages = defaultdict(set)
        for key in keys:
            if marker := marker_in(key):
                pages[marker].add(_unmarked(key))
        known = set().union(*(own for marker, own in pages.items() if marker.text in site.markers))
        for marker, own in pages.items():
            shared = len(own & known)
            if 2 * shared > len(own) and shared >= (_SHARED_IF_AMBIGUOUS if marker.ambiguous else _SHARED):
                site.markers.add(marker.text)

    def is_translation(self, site_id: int, key: str) -> bool:
        """Whether the address alone shows it, by what the site's pages have said so far."""
        site = self._sites.get(site_id)
        if not site or not site.markers:
            return False
        return self._is_marked(site, marker) if (marker := marker_in(key)) else site.unmarked_is_other

    def _is_marked(self, site: _Site, marker: Marker | None) -> bool:
        if not marker or marker.text not in site.markers or marker.text in site.own_markers:
            return False
        return self._is_unwanted(site, marker.language, regional=bool(site.own_markers))

    def _is_unwanted(self, site: _Site, language: str | None, *, regional: bool) -> bool:
        """`regional`: it is known to be another edition than the site's own, as en-GB beside en-US."""
        if language in site.own:
            return regional
        return bool(language and site.own)


def _language(visit: Visit, url: str, tags: dict[str, str], marker: Marker | None) -> str | None:
    if tag := tags.get(visit.addresses[url].key):
        return primary_language(tag)
    return marker.language if marker else None


def _names_other_language(site: _Site, visit: Visit, url: str) -> bool:
    """Whether a link without a marker is the switcher's, by its anchor and as this page or the front page."""
    named = {named_by(anchor.text) for anchor in visit.leads[url]}
    same_page = _unmarked(visit.addresses[url].key) == _unmarked(visit.addresses[visit.url].key)
    return (same_page or is_front_page(url)) and any(name and name not in site.own for name in named)


def _switcher_markers(visit: Visit, marked: dict[str, Marker]) -> set[str]:
    """The markers of links that switch the language: by their anchor, or as the same page under another marker."""
    own = _unmarked(visit.addresses[visit.url].key)
    named, likely = set(), set()
    for url, marker in marked.items():
        if any(named_by(anchor.text) == marker.language for anchor in visit.leads[url]):
            named.add(marker)
        elif is_front_page(url) or _unmarked(visit.addresses[url].key) == own:
            likely.add(marker)
    is_switcher = bool(named) or not all(marker.ambiguous for marker in likely)
    return {marker.text for marker in named | likely} if is_switcher else set()


def _learn_own(
    site: _Site, visit: Visit, tagged: str | None, marked: dict[str, Marker], languages: dict[str, str | None]
) -> None:
    """Add the page's language. Its address and its menu outweigh what it declares, which may be its template's."""
    marker = marker_in(visit.addresses[visit.url].key)
    counts = Counter(marked.values()).most_common(1)
    if not marker and counts and counts[0][1] > max(len(languages) / 2, 1):
        marker = counts[0][0]
    declared = tagged or visit.content.language
    offered = [language for language in languages.values() if language]
    if marker:
        site.own_markers.add(marker.text)
        site.own.add(marker.language)
    elif offered and len(visit.content.text) < MIN_TEXT and len(languages) - len(offered) <= 1 < len(offered):
        site.own.add(next((language for language in (declared, "en") if language in offered), offered[0]))
    elif declared:
        site.own.add(declared)
    elif offered:
        site.own.add("und")


def _unmarked(key: str) -> str:
    return "".join(filter(str.isalnum, without_marker(key).lower()))
