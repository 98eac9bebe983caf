"""From the option `--strategy` to a strategy. Breadth-first loads no model."""

import sqlite3

from crawler.focus.strategy import BreadthFirst, Strategy
from crawler.options import CrawlOptions


def strategy_for(db: sqlite3.Connection, options: CrawlOptions, seed_sites: set[int]) -> Strategy:
    if options.strategy == "breadth-first":
        return BreadthFirst(db, options, seed_sites)
    from crawler.focus.best_first import BestFirst
    from crawler.focus.learned import Learned

    return (BestFirst if options.strategy == "best-first" else Learned)(db, options, seed_sites)
