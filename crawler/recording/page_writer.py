"""Writing a batch of finished items into the store: versions, bodies, links and duplicates."""

import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count
from operator import attrgetter, itemgetter

from crawler.recording import duplicates, rejudging
from crawler.recording.revisions import is_rejudged, replaces_in_place
from mining.changes.noise import without_tokens
from pipelines.items import PageItem
from storage import bulk
from storage.crawl import attempts, bodies, field_columns, links, pages, sites, url_index, verdicts
from storage.crawl.duplicates import Fingerprint
from storage.crawl.pages import Page, StoredPage, Version
from storage.crawl.url_index import Node, UrlIndex
from storage.web.urls import key_of

_ID, _NODE_ID, _KEY = attrgetter("id"), attrgetter("node.id"), itemgetter(0)


@dataclass(slots=True)
class WrittenPage:
    item: PageItem
    node: Node
    targets: dict[str, Node]  # by URL as the page spells it
    already_ranked: bool = False  # a strategy has ranked it, and only its noise has changed since


class PageWriter:
    """With `amend`, items are stored pages extracted anew, and replace their version instead of following it."""

    def __init__(self, db: sqlite3.Connection, url_index: UrlIndex, run_id: int, *, amend: bool = False) -> None:
        self.db, self.url_index, self.run_id, self.amend = db, url_index, run_id, amend
        self._version_ids = count(bulk.next_value(db, "page_version"))
        self._orders = count(pages.next_order(db))
        self._field_names: set[str] = set()  # those that have been given a column
        self.on_written: Callable[[Sequence[WrittenPage]], None] | None = None

    def write(self, items: Sequence[PageItem], known: Mapping[int, StoredPage] | None = None) -> list[WrittenPage]:
        """Call inside a transaction, with items of different pages. `known` holds the stored ones, if already read."""
        nodes = self.url_index.nodes(chain.from_iterable(item.addresses.values() for item in items))
        written = []
        for item in items:
            targets = dict(zip(item.addresses, map(nodes.__getitem__, map(_KEY, item.addresses.values())), strict=True))
            written.append(WrittenPage(item, targets[item.url], targets))
        if written:
            ids = [page.node.id for page in written]
            self._write(
                written, pages.load(self.db, ids) if known is None else {n: known[n] for n in ids if n in known}
            )
            self._add_columns(items)
            if self.on_written:
                self.on_written(written)
        return written

    def _add_columns(self, items: Sequence[PageItem]) -> None:
        if new := [str(name) for item in items for name in item.content.fields if name not in self._field_names]:
            self._field_names.update(new)
            field_columns.add_columns(self.db, new)

    def _write(self, batch: list[WrittenPage], known: dict[int, StoredPage]) -> None:
        rows, versions = [], []
        for page in batch:
            before = known.get(page.node.id)
            links_hash = hash(frozenset(map(_ID, page.targets.values())))
            version = self._version(page, before, links_hash)
            versions.append((page, version))
            rows.append(self._page(page, version, links_hash, 0 if before else next(self._orders)))
            page.already_ranked = before is not None and _is_already_ranked(before, version, links_hash)
        same_links = self._with_same_anchors(batch, rows, known)
        comparable = set() if self.amend else same_links
        same = {v.url_id for _, v in versions if v.url_id in comparable and _is_same(known[v.url_id].version, v)}
        changed = [(page, version) for page, version in versions if page.node.id not in same]
        replaced = [(known[new.url_id].version, new) for _, new in changed if new.url_id in known]
        orphans = self._retire(replaced) if replaced else []
        old_links = links.remove(self.db, relinked) if (relinked := known.keys() - same_links) else set()
        pages.add_versions(self.db, [version for _, version in changed], [old for old, _ in replaced])
        pages.save(self.db, rows, visited=not self.amend)
        new_links = self._link([page for page in batch if page.node.id not in same_links])
        duplicates.mark(self.db, orphans + [_fingerprint(page) for page, v in changed if v.verdict == verdicts.PAGE])
        if not self.amend:
            bodies.save(
                self.db,
                [(v.id, json.dumps(page.item.headers), page.item.compressed_with(v.text)) for page, v in versions],
            )
            pages.save_fetch_times(self.db, [(v.id, v.fetched_at) for _, v in versions if v.url_id in same])
            self._add_new([page for page in batch if page.node.id not in known])
            if known:
                attempts.clear_failures(self.db, known)
        if replaced:
            followed = {old.url_id for old, new in replaced if old.id != new.id and known[old.url_id].links_hash}
            links.save_added(self.db, self.run_id, {(r[0], r[2]) for r in new_links if r[0] in followed} - old_links)
            rejudged = {old.id: old.verdict for old, new in replaced if old.id == new.id and old.verdict != new.verdict}
            rejudging.follow_up(
                self.db, [(rejudged[v.id], v, page.node.site_id) for page, v in changed if v.id in rejudged]
            )

    def _with_same_anchors(self, batch: list[WrittenPage], rows: list[Page], known: dict[int, StoredPage]) -> set[int]:
        """The pages whose rows of `link` need not be written again."""
        anchors = {
            row.url_id: [[page.targets[anchor.url].id, *anchor[1:]] for anchor in page.item.content.anchors]
            for page, row in zip(batch, rows, strict=True)
            if row.url_id in known and known[row.url_id].links_hash == row.links_hash
        }
        stored = links.by_source(self.db, anchors) if anchors else {}
        return {id for id, own in anchors.items() if own == stored.get(id, [])}

    def _add_new(self, batch: list[WrittenPage]) -> None:
        url_index.update_spellings(self.db, [(page.node.id, page.item.url) for page in batch])
        sites.add_pages(self.db, Counter(page.node.site_id for page in batch))

    def _retire(self, replaced: list[tuple[Version, Version]]) -> list[Fingerprint]:
        for old, new in replaced:
            if self.amend and old.text != new.text:
                bodies.recompress(self.db, old.id, new.text)
        return duplicates.unmark(self.db, [old.url_id for old, _ in replaced])

    def _link(self, batch: list[WrittenPage]) -> list[links.LinkRow]:
        rows: list[links.LinkRow] = []
        between_sites: dict[tuple[int, int], int] = {}
        for page in sorted(batch, key=_NODE_ID):  # in the order of the table's key
            source, site, targets = page.node.id, page.node.site_id, page.targets
            for position, (url, text, context, heading, region, rel) in enumerate(page.item.content.anchors):
                target = targets[url]
                rows.append((source, position, target.id, text, context, heading, region, rel))
                if target.site_id != site:
                    pair = site, target.site_id
                    between_sites[pair] = between_sites.get(pair, 0) + 1
        links.add(self.db, rows, between_sites)
        return rows

    def _version(self, page: WrittenPage, before: StoredPage | None, links_hash: int) -> Version:
        """One that replaces the stored version in place has its id and its run, so no refresh takes it for new."""
        item, content = page.item, page.item.content
        amended = before.version if before and self.amend else None
        version = Version(
            id=next(self._version_ids),
            url_id=page.node.id,
            run_id=self.run_id,
            fetched_at=item.fetched_at,
            status=item.status,
            content_type=item.header("content-type").partition(";")[0].strip().lower() or None,
            error=content.error or (amended.error if amended and (amended.truncated or not content.text) else None),
            verdict=content.verdict,
            verdict_reason=content.verdict_reason,
            truncated=amended.truncated if amended else content.truncated,
            noindex=content.noindex,
            nofollow=content.nofollow,
            text_hash=content.text_hash,
            language=content.language,
            canonical=content.canonical,
            title=content.title,
            description=content.description,
            organization=json.dumps(content.organization, default=str) if content.organization else None,
            fields=json.dumps(content.fields, default=str) if content.fields else None,
            headings="\n".join(content.headings),
            alt_text="\n".join(content.alt_text),
            main_text=None if content.main_text == content.text else content.main_text,
            text=content.text,
        )
        if before and (
            amended
            or is_rejudged(before.version, item)
            or replaces_in_place(before.version, version, lambda: self._has_same_links(page, before, links_hash))
        ):
            return version._replace(id=before.version.id, run_id=before.version.run_id)
        return version

    def _has_same_links(self, page: WrittenPage, before: StoredPage, links_hash: int) -> bool:
        if before.links_hash in (links_hash, None):
            return True
        old = {key_of(url) for _, url, *_ in links.of_pages(self.db, [page.node.id])}
        new = {page.item.addresses[anchor.url].key for anchor in page.item.content.anchors}
        return set(map(without_tokens, old)) == set(map(without_tokens, new))

    def _page(self, page: WrittenPage, version: Version, links_hash: int, order: int) -> Page:
        item = page.item
        depth = item.entry.depth if item.entry else 0
        validators = item.header("etag") or None, item.header("last-modified") or None, item.digest
        # Only a complete page may later be confirmed without being read.
        whole = version.verdict == verdicts.PAGE and not version.error and not version.truncated
        fetch = page.node.id, version.id, self.run_id, order, item.fetched_at, depth
        return Page(*fetch, *(validators if whole else (None, None, None)), links_hash, item.content.sketch)


def _is_same(old: Version, new: Version) -> bool:
    """Whether only their bodies differ, as by a token in a script."""
    return old == new._replace(fetched_at=old.fetched_at)


def _is_already_ranked(before: StoredPage, new: Version, links_hash: int) -> bool:
    old = before.version
    return (
        before.relevance is not None
        and before.links_hash == links_hash
        and not old.truncated
        and (old.id, old.verdict, old.nofollow, old.language) == (new.id, new.verdict, new.nofollow, new.language)
    )


def _fingerprint(page: WrittenPage) -> Fingerprint:
    return Fingerprint(page.node.id, page.item.content.text_hash, page.item.content.sketch)
