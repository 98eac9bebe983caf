"""Following the review decisions that the user makes while the crawl runs."""

from crawler.recording.expansion import LinkExpander
from crawler.recording.state import CrawlState
from storage.crawl import focus, review, sites
from storage.crawl.frontier import OVER_BUDGET
from storage.crawl.rejections import RejectedSites
from storage.web.boundaries import Boundaries

_REJECTED = "you rejected its site"
_LINKING_PAGES = 20  # of a site that is let in, these are read again for their links to it


class Steering:
    """A decision is written by another connection, between two batches. Call each method inside a transaction."""

    def __init__(self, crawl: CrawlState) -> None:
        self._crawl = crawl
        self._prefixes = sites.boundaries(crawl.db)
        self._accepted = set(focus.reviewed(crawl.db, review.ACCEPTED))
        self.catch_up()

    def catch_up(self) -> None:
        """The crawl's own changes of sites count as seen."""
        self.revision = review.revision(self._crawl.db)

    def close_rejected_sites(self) -> None:
        self._crawl.queue.close_sites(self._crawl.rejected, OVER_BUDGET, _REJECTED)

    def follow(self, expander: LinkExpander | None) -> None:
        """Costs what the decided sites hold, whatever the size of the crawl. The next run ranks all links again."""
        crawl, db = self._crawl, self._crawl.db
        if review.revision(db) == self.revision:
            return
        crawl.url_index.clear()
        if (prefixes := sites.boundaries(db)) != self._prefixes:
            self._prefixes, crawl.boundaries = prefixes, Boundaries(prefixes)
        crawl.reload_seed_sites()
        was_rejected, crawl.rejected = crawl.rejected.known, RejectedSites(db)
        was_accepted, self._accepted = self._accepted, set(focus.reviewed(db, review.ACCEPTED))
        if not expander:
            return
        crawl.budget.recount(crawl.queue.spent(crawl.round.first_run))
        let_in = {id for id in was_rejected if id not in crawl.rejected}
        crawl.queue.reopen_sites(let_in, _REJECTED)
        self.close_rejected_sites()
        expander.reconsider(review.pages_around(db, let_in | (self._accepted - was_accepted), _LINKING_PAGES))
        crawl.commit_result.domains = crawl.queue.domains()
