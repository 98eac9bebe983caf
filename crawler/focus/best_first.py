"""Best-first: a link is as good as the most relevant page that holds it."""

import math
from collections import Counter
from collections.abc import Sequence

from crawler.focus.strategy import Strategy, Visit
from mining.text.words import terms
from storage import bulk, state


class BestFirst(Strategy):
    def rank(self, visits: Sequence[Visit]) -> dict[int, float]:
        topic = Counter(state.recall(self.db, "topic", {}))
        for visit in visits:
            if visit.node.depth == 0 and visit.example is not False:
                topic.update(set(terms(visit.content.main_text[:3000])))
                state.remember(self.db, "topic", dict(topic.most_common(300)))
        length = math.hypot(*topic.values())
        priorities: dict[int, float] = {}
        for visit in visits:
            own = set(terms(visit.content.main_text[:3000]))
            visit.relevance = min(1, 3 * sum(topic[term] for term in own) / (length * len(own) ** 0.5 or 1))
            for node in map(visit.nodes.__getitem__, visit.open):
                if node.priority <= 1:
                    priorities[node.id] = max(visit.relevance, priorities.get(node.id, node.priority))
        rows = [(visit.node.site_id, visit.relevance) for visit in visits]
        bulk.write(self.db, "update site set relevance = column2 from ({values}) where id = column1", rows)
        return priorities
