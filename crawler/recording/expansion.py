"""From fetched pages to new frontier rows: scope, depth and traps decide what may be queued, the strategy what is."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain

from crawler.frontier.traps import Traps
from crawler.recording.link_scores import LinkScores
from crawler.recording.link_screen import LinkScreen
from crawler.recording.state import CrawlState
from crawler.recording.translations import queue_translations
from crawler.strategies.base import Strategy, Visit
from pipelines.anchors import followable_anchors
from pipelines.items import Anchor, Content
from storage.crawl import links, pages, sites, url_index, verdicts
from storage.crawl.frontier import FRESH_PRIORITY, SKIPPED, TRAP, WAITING, QueueRow
from storage.crawl.pages import Version
from storage.crawl.url_index import Node

_BATCH = 200


class LinkExpander:
    def __init__(self, crawl: CrawlState, strategy: Strategy, examples: dict[int, bool], screen: LinkScreen) -> None:
        self.crawl, self.strategy, self.examples = crawl, strategy, examples
        self._traps, self._screen = Traps(), screen
        self._doubtful: dict[int, str] = {}  # of the batch's new links, by URL id: the pattern to probe
        self._scores = LinkScores(crawl.db, crawl.options.spider_name) if crawl.options.spider_name else None

    def expand(self, visits: Sequence[Visit]) -> None:
        while visits:
            nearer = self._expand(visits)
            visits = self._stored(nearer, repeat=True)

    def expand_stored(self, url_ids: Iterable[int], *, repeat: bool = False) -> None:
        self.expand(self._stored(url_ids, repeat=repeat))

    def replay(self) -> None:
        """Queue the links of all stored pages again, as if the current options had always applied."""
        crawl = self.crawl
        crawl.queue.clear_choices()
        self._screen.reset()
        crawl.url_index.clear()
        self.strategy.reset()
        self._expand_in_batches(crawl.queue.stored_pages(), repeat=False)
        self._rescore(self._with_spiders_scores(self.strategy.rerank()))

    def _with_spiders_scores(self, priorities: dict[int, float]) -> dict[int, float]:
        return self._scores.override(priorities) if self._scores else priorities

    def reconsider(self, url_ids: Sequence[int]) -> None:
        """After review decisions, rank the waiting links again, and queue what these stored pages now lead to."""
        self._screen.reload_aliases()
        self._rescore(self.strategy.reviewed())
        self._expand_in_batches(url_ids, repeat=True)

    def _expand_in_batches(self, url_ids: Sequence[int], *, repeat: bool) -> None:
        for start in range(0, len(url_ids), _BATCH):
            self.expand_stored(url_ids[start : start + _BATCH], repeat=repeat)
            self.crawl.url_index.trim()

    def _rescore(self, priorities: dict[int, float]) -> None:
        if priorities:
            for domain, best in self.crawl.queue.rescore(list(priorities.items())).items():
                self.crawl.commit_result.add_priority(domain, best)

    def _expand(self, visits: Sequence[Visit]) -> set[int]:
        """Returns the stored pages that turn out nearer to a seed, so that a depth limit lets more links through."""
        crawl = self.crawl
        examples = {url_index.chain_from(crawl.db, id)[-1]: wanted for id, wanted in self.examples.items()}
        parents: dict[int, tuple[Visit, str]] = {}
        rows: list[tuple[Node, QueueRow]] = []
        nearer: list[tuple[Node, QueueRow]] = []
        if self._scores:
            self._scores.refuse(visits)
        self._screen.learn(visits)
        self._doubtful = {}
        for visit in visits:
            visit.example = examples.get(visit.node.id)
            self._select_links(visit, parents, rows, nearer)
        priorities = self._with_spiders_scores(self.strategy.rank(visits))
        for id, (visit, url) in parents.items():
            node = visit.nodes[url]
            priority = priorities.pop(id, None)
            if priority is None and node.state == WAITING and visit.node.depth + 1 < node.depth:
                priority = node.priority
            if priority is not None and node.state in (None, WAITING):
                if crawl.round.refresh and id > crawl.round.last_url_id >= visit.node.id:
                    priority += FRESH_PRIORITY
                rows.append((node, _queued(visit, url, priority)))
        crawl.enqueue(self._screen.probing.hold_back(rows, self._doubtful) + nearer)
        self._rescore(priorities)
        pages.save_depth_and_relevance(
            crawl.db, [(visit.node.id, visit.node.depth, visit.relevance) for visit in visits]
        )
        return {id for node, row in nearer for id in self._chain_end(node, row.depth)}

    def _select_links(
        self,
        visit: Visit,
        parents: dict[int, tuple[Visit, str]],
        closed: list[tuple[Node, QueueRow]],
        nearer: list[tuple[Node, QueueRow]],
    ) -> None:
        crawl, depth, limit = self.crawl, visit.node.depth + 1, self.crawl.options.depth
        if foreign := crawl.filter.languages.refuses(visit.content.language):
            queue_translations(crawl, visit.node, visit.content)
        if foreign or (limit is not None and depth > limit) or not visit.leads or visit.node.site_id in crawl.rejected:
            return
        duplicate = not visit.repeat and self._traps.is_duplicate(visit.node.site_id, visit.url, depth, visit.content)
        admitted: dict[int, bool] = {}
        opened: dict[int, str] = {}
        variants = self._screen.screen(visit)
        for url in visit.leads:
            node = visit.nodes[url]
            if node.state is not None and node.state != WAITING:
                if limit is not None and depth < node.depth:
                    nearer.append((node, _queued(visit, url, node.priority)))
                continue
            if node.site_id not in admitted:
                admitted[node.site_id] = crawl.admits(node.site_id)
            if not admitted[node.site_id] or node.id in opened:
                continue
            if node.id not in parents and node.state is None:
                own = node.site_id == visit.node.site_id
                if reason := self._traps.trap_reason(node.site_id, url, duplicate_parent=duplicate and own):
                    closed.append((node, _queued(visit, url, 0)._replace(state=TRAP, reason=reason)))
                    node.state = TRAP
                    sites.set_outcome(crawl.db, node.site_id, sites.TRAP_CUT, f"a trap was cut off at {url}")
                    continue
                if self._screen.leads_nowhere(visit, url):
                    continue
                if (variant := variants.get(url)) and variant.certain:
                    closed.append((node, _queued(visit, url, 0)._replace(state=SKIPPED, reason=variant.kind)))
                    node.state = SKIPPED
                    continue
                if variant:
                    self._doubtful[node.id] = variant.kind
            opened[node.id] = url
            if node.id not in parents or visit.node.depth < parents[node.id][0].node.depth:
                parents[node.id] = visit, url
        visit.open = list(opened.values())

    def _chain_end(self, node: Node, depth: int) -> list[int]:
        """The page at the end of a URL's redirects, which takes the URL's depth."""
        crawl = self.crawl
        end = url_index.chain_from(crawl.db, node.id)[-1]
        if end != node.id:
            address = crawl.boundaries.address_of(url_index.spelling(crawl.db, end))
            last = crawl.url_index.node(address)
            if last.state is None or last.depth <= depth:
                return []
            crawl.enqueue([(last, QueueRow(end, address.domain, last.priority, depth, node.id))])
        return [end]

    def _stored(self, url_ids: Iterable[int], *, repeat: bool) -> list[Visit]:
        crawl, ids = self.crawl, list(url_ids)
        if not ids:
            return []
        known, urls = pages.load(crawl.db, ids), pages.urls(crawl.db, ids)
        anchors: dict[object, list[Anchor]] = defaultdict(list)
        for source, *anchor in links.of_pages(crawl.db, known):
            anchors[source].append(Anchor._make(anchor))
        addresses = {
            id: {url: crawl.boundaries.address_of(url) for url in {urls[id], *(a.url for a in anchors[id])}}
            for id in known
        }
        nodes = crawl.url_index.nodes(chain.from_iterable(own.values() for own in addresses.values()))
        visits = []
        for id, (version, *_) in known.items():
            own = {url: nodes[address.key] for url, address in addresses[id].items()}
            leads = {} if version.nofollow or version.verdict != verdicts.PAGE else followable_anchors(anchors[id])
            content = _content(version, anchors[id])
            url = urls[id]
            visits.append(Visit(url, own[url], version.status, content, leads, own, addresses[id], repeat, stored=True))
        return visits


def _queued(visit: Visit, url: str, priority: float) -> QueueRow:
    return QueueRow(visit.nodes[url].id, visit.addresses[url].domain, priority, visit.node.depth + 1, visit.node.id)


def _content(version: Version, anchors: list[Anchor]) -> Content:
    return Content(
        title=version.title,
        description=version.description,
        headings=version.headings.splitlines(),
        alt_text=version.alt_text.splitlines(),
        language=version.language,
        text=version.text,
        main_text=version.text if version.main_text is None else version.main_text,
        anchors=anchors,
        verdict=version.verdict,
        text_hash=version.text_hash,
    )
