"""Stores what a user's spider yielded, in the transaction that stores its pages."""

from collections.abc import Sequence

from crawler.recording.page_writer import WrittenPage
from crawler.recording.spider_requests import SpiderRequests
from crawler.recording.state import CrawlState
from crawler.results import FetchOutcome
from pipelines.spider_output import SpiderOutput
from storage.crawl import spiders
from storage.crawl.url_index import Node


class SpiderRecorder:
    """A page's items are replaced whenever the page is. A failed attempt replaces neither."""

    def __init__(self, crawl: CrawlState, run_id: int, spider: str) -> None:
        self.crawl, self.db, self.run_id, self.spider = crawl, crawl.db, run_id, spider
        self.requests = SpiderRequests(crawl, spider)
        self._yielded: list[tuple[Node | None, SpiderOutput]] = []  # its requests are yet to be queued

    def pages_written(self, pages: Sequence[WrittenPage]) -> None:
        """Call before their links are followed."""
        ids = [page.node.id for page in pages]
        # The add-on's items come apart from their page, and may be here before it.
        before_run = self.run_id if self.crawl.options.external else self.run_id + 1
        spiders.delete_items(self.db, self.spider, ids, before_run)
        parsed = [(page, page.item.output) for page in pages if page.item.output]
        if not parsed:
            return
        self._add([(page.node, output) for page, output in parsed])
        spiders.mark_parsed(self.db, self.spider, [(page.node.id, output.parsed_with) for page, output in parsed])
        scores = [
            (page.node.id, page.targets[url].id, score)
            for page, output in parsed
            for url, score in output.link_scores.items()
            if url in page.targets  # only a site's own page keeps its links
        ]
        spiders.save_link_scores(self.db, ids, scores)

    def add_without_page(self, outputs: Sequence[SpiderOutput]) -> None:
        located = [(self.crawl.node(output.url) if output.url else None, output) for output in outputs]
        for errback in (False, True):
            ids = {node.id if node else None for node, output in located if output.items and output.errback == errback}
            spiders.delete_items(self.db, self.spider, ids, self.run_id, errback=errback)
        self._add(located)

    def queue_requests(self, outcomes: Sequence[FetchOutcome] = ()) -> None:
        """Call when the batch's states and redirects are recorded."""
        yielded, self._yielded = self._yielded, []
        if self.crawl.options.external:
            return
        self.requests.follow_redirects([outcome for outcome in outcomes if outcome.location])
        for node, output in yielded:
            self.requests.add(node, output.requests)
        self.requests.check_parsed({node.id: output.url for node, output in yielded if node and output.url})

    def _add(self, outputs: list[tuple[Node | None, SpiderOutput]]) -> None:
        rows = [
            (self.spider, node.id if node else None, self.run_id, output.errback, data)
            for node, output in outputs
            for data in output.items
        ]
        spiders.add_items(self.db, rows)
        self._yielded += outputs
