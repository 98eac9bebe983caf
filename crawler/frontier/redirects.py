"""Redirects. Each hop goes back through the frontier, so that it meets its own site's manners and survives a crash."""

from crawler.frontier.books import Books
from crawler.frontier.expansion import Expansion
from crawler.frontier.results import Notice
from pipelines.urls import has_scheme, host_of, is_front_page
from storage import directory, limits, seeds, sites
from storage.directory import Node
from storage.frontier import CRAWL, DEAD, FINE, NEEDS_JAVASCRIPT, REDIRECTED, WAITING, Entry, Queued


class Redirects:
    def __init__(self, books: Books, expansion: Expansion | None) -> None:
        self.books, self.expansion = books, expansion

    def follow(self, notice: Notice) -> None:
        """Call once the notice's own row is settled."""
        assert notice.location
        books, entry = self.books, notice.entry
        address = books.boundaries.address_of(notice.location)
        source, target = books.node(entry.url), books.directory.node(address)
        if entry.hops >= limits.REDIRECTS:
            self._close(source, DEAD, f"it redirects in a loop, or more than {limits.REDIRECTS} times")
            return
        if target is not source:
            directory.set_redirect(books.db, source.id, target.id)
            if books.queue.name == CRAWL:
                seeds.follow(books.db, source.id, target.id)
        if not self._may_follow(source, target):
            self._close(source, REDIRECTED, "to a site outside the crawl's scope or budget")
        elif target.state in (None, WAITING, REDIRECTED):
            directory.respell(books.db, [(target.id, address.url)])
            row = Queued(
                target.id, address.domain, entry.priority, source.depth, source.id, entry.listing, entry.hops + 1
            )
            books.enqueue([(target, row)], reopen=True)
        elif source.depth < target.depth and self.expansion:
            books.enqueue([(target, Queued(target.id, address.domain, target.priority, source.depth, source.id))])
            self.expansion.expand_stored([target.id], repeat=source.depth > 0)
        if source.site_id != target.site_id and source.depth > 0 and not entry.listing:
            # A shortener or a forwarding page: links to it count for the site behind it.
            sites.move_urls(books.db, directory.chain_to(books.db, source.id), target.site_id)
            source.site_id = target.site_id
        elif source.depth == 0 and target.state in (FINE, NEEDS_JAVASCRIPT):
            self.arrive(target)

    def arrive(self, end: Node) -> None:
        """A seed's redirects have ended in a page. Its new domain becomes another name for its site."""
        books = self.books
        for seed in seeds.ending_at(books.db, end.id) if books.queue.name == CRAWL else ():
            if seed.site_id == end.site_id:
                continue
            detail = f"to {directory.spelling(books.db, end.id)}"
            if is_front_page(seed.url) and end.site_id not in books.seed_sites:
                sites.merge(books.db, end.site_id, seed.site_id)
                books.budget.merge(end.site_id, seed.site_id)
                books.directory.rehome(end.site_id, seed.site_id)
            else:  # a short link, one moved page, or one seed taken over by another
                sites.move_urls(books.db, [seed.id], end.site_id)
                books.node(seed.url).site_id = end.site_id
                books.seed_sites.clear()
                books.seed_sites.update(seeds.site_ids(books.db))
            sites.flag(books.db, seed.site_id, sites.MOVED, detail)

    def try_next_spelling(self, entry: Entry) -> bool:
        """A seed typed as a bare domain may answer over http alone, or with `www.` alone."""
        books = self.books
        bare = any(s.id == entry.id and not has_scheme(s.written) for s in seeds.ending_at(books.db, entry.id))
        if entry.hops or not bare:
            return False
        scheme, _, rest = entry.url.partition("://")
        if scheme == "https":
            url = f"http://{rest}"
        elif host_of(entry.url) == entry.domain and "." in entry.domain and entry.domain[-1].isalpha():
            url = f"https://www.{rest}"
        else:
            return False
        directory.respell(books.db, [(entry.id, url)])
        return True

    def _may_follow(self, source: Node, target: Node) -> bool:
        books = self.books
        if source.depth == 0:  # wherever a seed leads is in scope
            return not books.budget.site_exhausted(target.site_id)
        return books.admits(target.site_id)

    def _close(self, node: Node, state: str, reason: str) -> None:
        node.state = state
        self.books.queue.settle([(node.id, state, reason, False, 0)])
        if state == DEAD:
            sites.note_outcomes(self.books.db, {node.site_id: (state, reason)})
