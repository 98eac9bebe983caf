"""Decides which responses may replace a page's content. A failed attempt only makes the page stale.

Most failures show in the verdict. Some show only across a site, so a missing or moved page and a wholly different
text are held: see `holding`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from crawler.recording import held_items
from crawler.recording.holding import HeldResponses
from crawler.recording.outcomes import outcome_of, reason_of
from crawler.recording.revisions import is_rejudged, is_rewritten
from crawler.recording.state import CrawlState
from crawler.results import FetchOutcome
from pipelines.items import PageItem
from storage import limits
from storage.crawl import attempts, pages, verdicts
from storage.crawl.attempts import Failure, HeldResponse
from storage.crawl.frontier import CRAWL, DEFERRED, FINE
from storage.crawl.pages import StoredPage, Version
from storage.crawl.url_index import Node
from storage.timestamps import timestamp

_MISSING = (verdicts.NOT_FOUND, verdicts.MOVED)
_ABSENT = (*_MISSING, verdicts.PARKED)
_QUOTED_CHARACTERS = 80


@dataclass
class Screened:
    known: dict[int, StoredPage]  # the stored pages among all items, by URL id
    accepted: list[PageItem] = field(default_factory=list)
    refused: list[FetchOutcome] = field(default_factory=list)
    answered: set[int] = field(default_factory=set)  # the stored pages among the refused
    failures: list[Failure] = field(default_factory=list)
    held: list[HeldResponse] = field(default_factory=list)


class Screening:
    """Call its methods inside the batch's transaction."""

    def __init__(self, crawl: CrawlState, run_id: int) -> None:
        self.crawl, self.db, self.run_id = crawl, crawl.db, run_id
        self._round = crawl.round.first_run if crawl.queue.name == CRAWL else run_id
        self.held = HeldResponses(crawl, run_id, self._round)

    def screen(self, items: Sequence[PageItem]) -> Screened:
        """The items must be of different pages. Records the failures, and returns what may be written."""
        addresses = [item.addresses[item.url] for item in items]
        nodes = self.crawl.url_index.nodes(addresses)
        known = pages.load(self.db, (nodes[address.key].id for address in addresses))
        failed = attempts.failures(self.db, known) if known else {}
        screened = Screened(known)
        # Stored pages come first, since they reveal the notice that a new page may repeat.
        by_node = [(item, nodes[address.key]) for item, address in zip(items, addresses, strict=True)]
        refused = {
            node.id
            for item, node in by_node
            if node.id in known and self._refuse_known(item, node, known[node.id], failed.get(node.id), screened)
        }
        for item, node in by_node:
            if node.id not in refused and (node.id in known or not self._refuse_new(item, node, screened)):
                screened.accepted.append(item)
        if screened.answered:
            attempts.save_failures(self.db, screened.failures)
            attempts.mark_answered(self.db, screened.answered, self.run_id)
        if screened.held:
            self.held.hold(screened.held, from_archive=not items[0].entry)
        return screened

    def record_failures(self, reasons: Iterable[tuple[int, str]]) -> None:
        """Record attempts that gave no response to judge, as (URL id, reason)."""
        now = timestamp()
        attempts.save_failures(self.db, [Failure(id, now, now, reason, self._round) for id, reason in reasons])

    def _refuse_new(self, item: PageItem, node: Node, screened: Screened) -> bool:
        if not item.entry and (item.status >= 500 or item.status == 429):
            return True  # a crawl stores nothing for these either
        if not self.held.repeats_notice(item, node.site_id):
            return False
        if item.entry:
            screened.refused.append(FetchOutcome(item.entry, DEFERRED, _notice_reason(item), again=True))
        return True

    def _refuse_known(
        self, item: PageItem, node: Node, stored: StoredPage, failed: Failure | None, screened: Screened
    ) -> bool:
        content, old = item.content, stored.version
        if item.fetched_at < stored.fetched_at and not item.entry:
            return True  # an archive's older capture
        absences, notice = 0, None
        if old.verdict == verdicts.PAGE and (reason := _failure_reason(item, old)):
            if content.verdict in _ABSENT:
                absences = self._absences(item, failed)
                if absences >= limits.ABSENT_REFRESHES:
                    return False
        elif self._may_be_notice(item, node.site_id, old):
            reason, notice = _notice_reason(item), self.held.notice_hash(item, node.site_id)
        else:
            return False
        screened.answered.add(node.id)
        screened.failures.append(Failure(node.id, item.fetched_at, item.fetched_at, reason, self._round, absences))
        if notice is not None or content.verdict in _MISSING or (absences and item.status in (404, 410)):
            held = held_items.to_json(item), item.compressed_with("")
            row = HeldResponse(node.id, self._round, item.fetched_at, notice, *held)
            screened.held.append(row)
        if item.entry:
            outcome = outcome_of(item.entry, content)
            passing = outcome.state == FINE
            screened.refused.append(replace(outcome, state=DEFERRED, reason=reason, again=True) if passing else outcome)
        return True

    def _absences(self, item: PageItem, failed: Failure | None) -> int:
        """The refreshes that have found the page missing or parked, this one included."""
        if not failed:
            return 1
        if item.entry:
            further = failed.round != self._round
        else:
            gap = (
                datetime.fromisoformat(item.fetched_at) - datetime.fromisoformat(failed.attempted_at)
            ).total_seconds()
            further = gap > (attempts.VISIT_SECONDS if failed.round == self._round else 0)
        return failed.absences + 1 if further else max(failed.absences, 1)

    def _may_be_notice(self, item: PageItem, site_id: int, old: Version) -> bool:
        content = item.content
        if content.verdict != verdicts.PAGE or not content.text:
            return False
        if old.verdict == verdicts.PAGE and (old.text_hash == content.text_hash or not is_rewritten(old, content)):
            return False
        if self.held.has_notice(site_id):
            return True
        own = [content.text_hash or 0]
        if not item.entry and attempts.site_works(self.db, site_id, self._round, own, item.fetched_at):
            return False
        return attempts.has_several_texts(self.db, site_id)


def _failure_reason(item: PageItem, old: Version) -> str | None:
    """Why a response must not replace the site's own page, or None."""
    content = item.content
    if content.truncated:
        return None if old.truncated and len(content.text) >= len(old.text) else reason_of(content)
    if content.verdict != verdicts.PAGE:
        prefix = "it looks parked: " if content.verdict == verdicts.PARKED else ""
        return None if is_rejudged(old, item) else f"{prefix}{reason_of(content)}"
    return content.error or "it came back empty" if old.text and not content.text else None


def _notice_reason(item: PageItem) -> str:
    words = " ".join(item.content.main_text[:_QUOTED_CHARACTERS].split())
    return f'its site shows one text in place of its pages: "{words}"'
