"""Keeps soft 404s and shop filters from using up a site's budget.

Of the URLs of a doubtful pattern only a few, the probes, are queued. Each probe with new content lets more through.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from urllib.parse import unquote

from crawler.frontier import variants
from crawler.frontier.variants import SiteUrls, Variant
from crawler.recording.state import CrawlState
from crawler.strategies.base import Visit
from storage.crawl import focus, probes, verdicts
from storage.crawl.frontier import SKIPPED, QueueRow
from storage.crawl.probes import Sample
from storage.crawl.url_index import Node
from storage.web.urls import key_of

HELD = "nothing new has come from "
_FIRST_PROBES, _MORE_PROBES = 3, 3  # of a pattern: at first, and for each useful one
_SAMPLES = 8
_NEW_WORDS, _NEW_SHARE = 5, 0.2  # either makes a page more than a copy with its path or a time stamp in it
_MAX_CACHED_URLS = 100_000
_WORD = re.compile(r"[^\W_]+")


class Probing:
    def __init__(self, crawl: CrawlState) -> None:
        self.crawl = crawl
        self._sites: dict[int, SiteUrls] = {}
        self._cached = 0
        self._emptied: dict[tuple[int, str], int] = {}  # patterns with no URL held, each with `url_index.moves` then

    def judge(self, visits: Sequence[Visit]) -> set[int]:
        """Judge the probes among these pages, and queue what they let through. Returns those with nothing new."""
        db = self.crawl.db
        ids = [visit.node.id for visit in visits]
        link_ids = dict(zip(ids, ids, strict=True)) | focus.redirected_from(db, ids)
        known, useless = probes.load(db, link_ids.values()), set()
        for visit in visits:
            if (probe := known.get(link_ids[visit.node.id])) is None or visit.node.depth == 0:
                continue
            useful = probe.useful
            if useful is None and visit.status != 200:
                self.replace_failed([link_ids[visit.node.id]])
                continue
            if useful is None:
                useful = self._is_useful(visit, probe.kind)
                probes.judge(db, link_ids[visit.node.id], useful=useful)
                self._release(visit.node.site_id, probe.kind)
            if not useful:
                useless.add(visit.node.id)
        return useless

    def replace_failed(self, url_ids: Collection[int]) -> None:
        """A probe that got an error or no answer says nothing about its pattern, so another takes its place."""
        for site_id, kind in probes.remove_unjudged(self.crawl.db, url_ids):
            self._release(site_id, kind)

    def variants_among(self, visit: Visit, urls: Collection[str]) -> dict[str, Variant]:
        """Those of a page's new links within its site that are likely variants of known pages."""
        known, page_key = self._site_urls(visit.node.site_id), visit.addresses[visit.url].key
        known.add(page_key)
        found, on_listing = {}, variants.has_prices(visit.content)
        for url in sorted(urls, key=len):  # so that a plain address comes before its variants
            key = visit.addresses[url].key
            if variant := known.variant(key, visit.leads[url], page_key, on_listing=on_listing):
                found[url] = variant
            if not variant or not variant.certain:
                known.add(key)
                self._cached += 1
        return found

    def hold_back(self, rows: list[tuple[Node, QueueRow]], kinds: Mapping[int, str]) -> list[tuple[Node, QueueRow]]:
        """The rows, with the doubtful ones skipped, except the best of each pattern. `kinds` is by URL id."""
        if not kinds:
            return rows
        db, patterns, reasons = self.crawl.db, defaultdict(list), dict[int, str]()
        doubtful = kinds.keys() - probes.load(db, kinds).keys()
        for node, _ in sorted(rows, key=lambda pair: -pair[1].priority):
            if node.id in doubtful:
                patterns[node.site_id, kinds[node.id]].append(node.id)
        for (site_id, kind), ids in patterns.items():
            room = self._room(site_id, kind)
            probes.add(db, site_id, kind, ids[:room])
            reasons |= dict.fromkeys(ids[room:], HELD + kind)
            if ids[room:]:
                self._emptied.pop((site_id, kind), None)
        return [
            (node, row._replace(state=SKIPPED, reason=reasons[node.id]) if node.id in reasons else row)
            for node, row in rows
        ]

    def _room(self, site_id: int, kind: str) -> int:
        useful, count = probes.tally(self.crawl.db, site_id, kind)
        return max(_FIRST_PROBES + _MORE_PROBES * useful - count, 0)

    def _release(self, site_id: int, kind: str) -> None:
        """Finding the held URLs reads all of the site's, so it is not repeated once there are none."""
        crawl = self.crawl
        if self._emptied.get((site_id, kind)) == crawl.url_index.moves:
            return
        if crawl.admits(site_id) and (room := self._room(site_id, kind)):
            rows = [(crawl.node(url), row) for url, row in probes.held(crawl.db, site_id, HELD + kind, room)]
            probes.add(crawl.db, site_id, kind, [node.id for node, _ in rows])
            crawl.enqueue(rows, reopen=True)
            if len(rows) < room:
                self._emptied[site_id, kind] = crawl.url_index.moves

    def _is_useful(self, visit: Visit, kind: str) -> bool:
        content, site_id = visit.content, visit.node.site_id
        if content.verdict != verdicts.PAGE:
            return False
        samples = probes.samples(self.crawl.db, site_id, visit.node.id, _SAMPLES)
        echo = _words(unquote(visit.url))
        own_name = _name(content.title, "\n".join(content.headings), echo)
        same_name = any(_name(sample.title, sample.headings, echo) == own_name for sample in samples)
        key = visit.addresses[visit.url].key
        elsewhere = bool(content.canonical and key_of(content.canonical).rstrip("/") != key.rstrip("/"))
        if kind.startswith(variants.COPIES):
            return not (same_name or elsewhere) or _has_new_words(content.main_text, samples, echo)
        if variants.has_prices(content) or any(variants.refines(a.key, key) for a in visit.addresses.values()):
            return not (same_name or elsewhere or content.noindex)
        return not same_name or bool(_new_words(content.main_text, samples) - echo)

    def _site_urls(self, site_id: int) -> SiteUrls:
        if self._cached > _MAX_CACHED_URLS:
            self._sites, self._cached = {}, 0
        if site_id not in self._sites:
            self._sites[site_id] = SiteUrls(probes.chosen_keys(self.crawl.db, site_id))
        return self._sites[site_id]


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))


def _name(title: str, headings: str, echo: set[str]) -> set[str]:
    """The words of a page's title and first heading, apart from those of the address."""
    return _words(title + " " + headings.partition("\n")[0]) - echo


def _new_words(text: str, samples: Sequence[Sample]) -> set[str]:
    return _words(text) - _words(" ".join(sample.text for sample in samples))


def _has_new_words(text: str, samples: Sequence[Sample], echo: set[str]) -> bool:
    new = [word for word in _new_words(text, samples) - echo if not word[0].isdigit()]
    return len(new) >= max(min(_NEW_WORDS, _NEW_SHARE * len(_words(text))), 1)
