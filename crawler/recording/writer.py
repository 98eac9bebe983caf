"""The one writer of a crawl. A batch of results, the links they yield and the frontier's states commit together."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict

from crawler.options import CrawlOptions
from crawler.recording import external, seeding, site_aliases
from crawler.recording.expansion import LinkExpander
from crawler.recording.link_screen import LinkScreen
from crawler.recording.outcomes import failure_reason, outcome_of, reclassify
from crawler.recording.page_writer import PageWriter, WrittenPage
from crawler.recording.permanence import judge_permanence
from crawler.recording.redirects import Redirects
from crawler.recording.screening import Screening
from crawler.recording.sitemaps import Sitemaps
from crawler.recording.spider_recorder import SpiderRecorder
from crawler.recording.state import CrawlState
from crawler.recording.steering import Steering
from crawler.recording.translations import keep_to_languages
from crawler.recording.url_fallbacks import UrlFallbacks
from crawler.results import CommitResult, ExternalFetch, FetchOutcome, Pause, Result, Submission
from crawler.seeds import Seed
from crawler.strategies.base import Strategy, Visit
from crawler.strategies.breadth_first import BreadthFirst
from crawler.strategies.registry import strategy_for
from pipelines.anchors import select_anchors
from pipelines.items import PageItem
from pipelines.link_graph import addresses_of
from pipelines.spider_output import SpiderOutput
from storage import runs, state
from storage.crawl import attempts, frontier, pages, review, seeds, sites, spiders, verdicts
from storage.crawl.frontier import (
    CRAWL,
    FETCH_ONLY,
    FINE,
    NEEDS_JAVASCRIPT,
    REDIRECTED,
    WAITING,
)
from storage.crawl.rendering import add_script_hosts
from storage.store import transaction
from storage.timestamps import timestamp
from storage.web.urls import host_of, key_of


class CrawlWriter:
    """Without seeds (`given` is None), pages are stored and no links are followed.

    With the option `external`, another scheduler fetches them, and each run after the first is a refresh.
    """

    def __init__(
        self,
        db: sqlite3.Connection,
        run_id: int,
        options: CrawlOptions,
        given: Sequence[Seed] | None,
        *,
        amend: bool = False,
    ) -> None:
        self.db, self.run_id, self._amend = db, run_id, amend
        with transaction(db):
            runs.check_not_superseded(db, run_id)
            self.crawl = crawl = CrawlState(
                db, options, FETCH_ONLY if given is None and not options.external else CRAWL
            )
            self._steering = Steering(crawl)
            self._page_writer = PageWriter(db, crawl.url_index, run_id, amend=amend)
            self._link_screen = LinkScreen(crawl)
            self._expander: LinkExpander | None = None
            self.strategy: Strategy = BreadthFirst(db, options, crawl.seed_sites)
            self._spider = SpiderRecorder(crawl, run_id, options.spider_name) if options.spider_name else None
            if self._spider:
                self._page_writer.on_written = self._spider.pages_written
            if options.external:
                seeding.begin_round(crawl, run_id)
            elif given is None:
                crawl.queue.clear()
            else:
                self._open_crawl(given)
        self._first_boundaries = crawl.boundaries
        self._redirects = Redirects(crawl, self._expander)
        self._url_fallbacks = UrlFallbacks(crawl)
        self._sitemaps = Sitemaps(crawl, self.strategy, self._link_screen)
        self._screening = Screening(crawl, run_id)

    def opening(self) -> CommitResult:
        """What the frontier starts from."""
        return self._with_state(CommitResult(domains=self.crawl.queue.domains(), queue=self.crawl.queue.name))

    def commit(
        self, batch: Sequence[Submission], fetch_only: Sequence[str] = (), pauses: Sequence[Pause] = ()
    ) -> CommitResult:
        crawl = self.crawl
        crawl.commit_result = CommitResult()
        with self._transaction():
            results = [reclassify(result) for result in self._results_in(batch)]
            results = [keep_to_languages(crawl, site_aliases.refuse_diversion(crawl, result)) for result in results]
            outcomes = [result for result in results if isinstance(result, FetchOutcome)]
            items = [result for result in results if isinstance(result, PageItem)]
            outcomes = [judge_permanence(crawl, self._url_fallbacks.retry_or_fail(outcome)) for outcome in outcomes]
            self._store(items, outcomes)
            self._retire_moved([outcome for outcome in outcomes if outcome.permanent])
            for outcome in outcomes:
                if outcome.location:
                    self._redirects.follow(outcome)
            crawl.close_exhausted_sites()
            self._release(_by_site(results))
            add_script_hosts(self.db, {host_of(item.url) for item in items if item.was_shell})
            if self._spider:
                self._spider.queue_requests(outcomes)
            seeding.queue_start_urls(crawl, fetch_only)
            frontier.save_pauses(self.db, pauses)
        crawl.url_index.trim()
        return self._with_state(crawl.commit_result)

    def finish(self, deferred: dict[str, str], stop_reason: str | None) -> str | None:
        """End a run that was not cut short, and say why it stopped. `stop_reason` is the strategy's or the spider's."""
        crawl = self.crawl
        with self._transaction():
            for domain, reason in deferred.items():
                crawl.queue.defer(domain, reason)
            self._release(None, final=True)
            if deferred:
                self._screening.record_failures(attempts.deferred(self.db, crawl.queue.name, deferred))
            if self._spider:
                self._spider.queue_requests()
            if crawl.queue.name == CRAWL:
                self.strategy.finish()
                crawl.round.finished = True
                state.save(self.db, "round", asdict(crawl.round))
                if crawl.round.refresh:
                    from mining.changes.record import record_changes  # slow to import

                    first_run, last_url_id = crawl.round.first_run, crawl.round.last_url_id
                    record_changes(self.db, first_run, last_url_id, self.run_id, crawl.options.keep_versions)
                    pages.compact_index(self.db)
        return crawl.budget.stop_reason or stop_reason or self._stop_reason(len(deferred))

    def _with_state(self, result: CommitResult) -> CommitResult:
        result.spent = self.crawl.budget.take_changes()
        result.batch_scale = self.crawl.url_index.batch_scale()
        result.window, result.stop_reason = self.strategy.window, self.strategy.stop_reason
        return result

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with transaction(self.db):
            runs.check_not_superseded(self.db, self.run_id)
            seen = self._steering.revision
            self._steering.follow(self._expander)
            if self._spider and self._expander and review.revision(self.db) != seen:
                self._spider.requests.queue_kept_out()
            yield
            self._steering.catch_up()

    def _results_in(self, batch: Sequence[Submission]) -> list[Result]:
        """The results of fetches. What a spider yielded apart from a page is stored here."""
        results = [result for result in batch if isinstance(result, Result)]
        if self._spider:
            self._spider.add_without_page([output for output in batch if isinstance(output, SpiderOutput)])
            results += external.adopt(self.crawl, [fetch for fetch in batch if isinstance(fetch, ExternalFetch)])
        for item in results:
            if isinstance(item, PageItem):
                self._complete(item)
        return results

    def _complete(self, item: PageItem) -> None:
        """Do the stages that a packed item has skipped. The stages know nothing of a split made during the run."""
        if not item.addresses:
            select_anchors(item)
        if not item.addresses or self.crawl.boundaries is not self._first_boundaries:
            item.addresses = addresses_of(item, self.crawl.boundaries)

    def _open_crawl(self, given: Sequence[Seed]) -> None:
        crawl = self.crawl
        unparsed = self._spider and spiders.reopen_unparsed(self.db, self._spider.spider, CRAWL)
        seeding.begin_round(crawl, self.run_id)
        seeding.add_seeds(crawl, given)
        examples = seeding.add_examples(crawl)
        self.strategy = strategy_for(self.db, crawl.options, crawl.seed_sites)
        self._expander = LinkExpander(crawl, self.strategy, examples, self._link_screen)
        filter_changed = seeding.lift_changed_filter(crawl)
        if seeding.link_options_changed(crawl) or filter_changed or unparsed:
            self._expander.replay()
        if self._spider:
            self._spider.requests.start([seed.request for seed in given if seed.request])
        seeding.filter_waiting_links(crawl)
        self._steering.close_rejected_sites()
        crawl.close_exhausted_sites()

    def _store(self, items: list[PageItem], outcomes: list[FetchOutcome]) -> None:
        """Store a batch's pages, as far as they are content, and record every outcome."""
        crawl, screening = self.crawl, self._screening
        sitemaps = [item for item in items if item.entry and item.entry.listing]
        unchanged = [outcome.entry.id for outcome in outcomes if outcome.state == FINE]
        if unchanged:
            pages.mark_unchanged(self.db, unchanged, self.run_id, timestamp())
            pages.save_validators(self.db, [(o.entry.id, *o.validators) for o in outcomes if o.validators])
            attempts.clear_failures(self.db, unchanged)
        screening.record_failures(
            (outcome.entry.id, reason) for outcome in outcomes if (reason := failure_reason(outcome))
        )
        written, answered = [], set(unchanged)
        for batch in _distinct_batches([item for item in items if not (item.entry and item.entry.listing)]):
            if self._amend:
                self._page_writer.write([item for item in batch if not item.content.truncated])
                continue
            if recaptured := screening.held.sites_holding([item for item in batch if not item.entry]):
                self._release(dict.fromkeys(recaptured, ()), final=True)
            screened = screening.screen(batch)
            written += self._page_writer.write(screened.accepted, screened.known)
            outcomes = outcomes + screened.refused
            answered |= screened.answered
            if not batch[0].entry:
                self._release(None)
        fetched = [page for page in written if page.item.entry]
        outcomes = [outcome_of(item.entry, item.content) for item in sitemaps if item.entry] + outcomes
        self._record(fetched, outcomes, answered.union(page.node.id for page in fetched))
        crawl.queue.make_pages([outcome.entry.id for outcome in outcomes if outcome.is_page])
        if self._expander:
            if failed := [outcome.entry.id for outcome in outcomes if outcome.state not in (FINE, WAITING, REDIRECTED)]:
                self._link_screen.probing.replace_failed(failed)
            if not crawl.round.refresh:
                self._expander.expand_stored(unchanged)
            for item in sitemaps:
                self._sitemaps.follow(item, crawl.node(item.url))

    def _release(self, answered: Mapping[int, Sequence[int]] | None, *, final: bool = False) -> None:
        """Store the held responses that have proved to be no outage. They spent the budget when they were held."""
        if released := self._screening.held.release(answered, final=final):
            written = self._page_writer.write(released)
            fetched = [page for page in written if page.item.entry and page.item.content.verdict != verdicts.MOVED]
            self._record(fetched, [], set())

    def _record(self, fetched: list[WrittenPage], others: list[FetchOutcome], spending: set[int]) -> None:
        """Record the outcomes of written pages and of other fetches, and follow the pages' links."""
        own = [page for page in fetched if page.item.content.verdict == verdicts.PAGE]
        outcomes = [outcome_of(page.item.entry, page.item.content) for page in fetched if page.item.entry]
        self._record_states(outcomes + others, spending)
        if self._expander:
            # A refresh treats a page with only a new timestamp as it treats one that was not modified.
            skipping = self.crawl.round.refresh and not self._spider
            self._expander.expand([_visit(page) for page in fetched if not (skipping and page.already_ranked)])
            for page in own:
                if page.node.depth == 0:
                    self._sitemaps.follow(page.item, page.node)

    def _record_states(self, outcomes: list[FetchOutcome], with_page: set[int]) -> None:
        """Record each URL's state, and spend the budget."""
        crawl = self.crawl
        addresses = [crawl.boundaries.address_of(outcome.entry.url) for outcome in outcomes]
        nodes = crawl.url_index.nodes(addresses)
        crawl.queue.set_states(
            [
                (outcome.entry.id, outcome.state, outcome.reason, outcome.again, outcome.entry.tries + outcome.tried)
                for outcome in outcomes
            ]
        )
        by_site: dict[int, tuple[str, str | None]] = {}
        own_pages = []
        for outcome, address in zip(outcomes, addresses, strict=True):
            entry, node = outcome.entry, nodes[address.key]
            node.state = outcome.state
            if outcome.state == WAITING:
                crawl.commit_result.add_priority(entry.domain, entry.priority)
                continue
            if not entry.listing and outcome.state in (FINE, NEEDS_JAVASCRIPT):
                own_pages.append(entry)
            elif entry.hops and node.depth == 0 and outcome.state != REDIRECTED:
                by_site |= {seed.site_id: (outcome.state, outcome.reason) for seed in seeds.ending_at(self.db, node.id)}
            if entry.id in with_page:
                crawl.budget.spend(node.site_id)
            if outcome.state != REDIRECTED and not entry.listing and by_site.get(node.site_id, "-")[0] != FINE:
                by_site[node.site_id] = outcome.state, None if outcome.state == FINE else outcome.reason
        sites.save_outcomes(self.db, by_site)
        site_aliases.record_pages(crawl, own_pages)

    def _retire_moved(self, outcomes: list[FetchOutcome]) -> None:
        """Give each stored page that now redirects permanently a version with status 301, unless that is an outage."""
        moved = [outcome for outcome in outcomes if key_of(outcome.location or "") != key_of(outcome.entry.url)]
        known = pages.load(self.db, (outcome.entry.id for outcome in moved)) if moved else {}
        items = [
            PageItem(outcome.entry.url, 301, [("Location", outcome.location or "")], b"", entry=outcome.entry)
            for outcome in moved
            if outcome.entry.id in known
        ]
        for item in items:
            item.content.verdict, item.content.verdict_reason = (
                verdicts.MOVED,
                f"it redirects to {item.header('location')}",
            )
            item.addresses = {item.url: self.crawl.boundaries.address_of(item.url)}
        if items:
            self._page_writer.write(self._screening.screen(items).accepted)

    def _stop_reason(self, deferred: int) -> str | None:
        crawl = self.crawl
        if not self._expander:
            return f"sites left for the next run: {deferred:,}" if deferred else None
        outcomes = Counter(outcome for _, outcome, *_ in seeds.outcomes(self.db))
        if not outcomes.keys() & {FINE, sites.MOVED}:
            return "no seed gave a page to go on from: " + ", ".join(
                f"{count} {what}" for what, count in outcomes.items()
            )
        notes = ["no links are left to follow"]
        if capped := crawl.budget.site_summary:
            notes.append(capped)
        if deferred:
            notes.append(f"sites left for the next run: {deferred:,}")
        return "; ".join(notes)


def _by_site(results: Sequence[Result]) -> dict[int, list[int]]:
    url_ids = defaultdict(list)
    for result in results:
        if result.entry:
            url_ids[result.entry.site_id].append(result.entry.id)
    return url_ids


def _distinct_batches(items: list[PageItem]) -> Iterator[list[PageItem]]:
    """An archive may hold one page many times; each capture must see the one before it stored."""
    batch: dict[str, PageItem] = {}
    for item in items:
        if (key := item.addresses[item.url].key) in batch:
            yield list(batch.values())
            batch = {}
        batch[key] = item
    if batch:
        yield list(batch.values())


def _visit(page: WrittenPage) -> Visit:
    item = page.item
    return Visit(item.url, page.node, item.status, item.content, item.leads, page.targets, item.addresses)
