"""From the option `--strategy` to a strategy."""

import sqlite3

from crawler.focus.best_first import BestFirst
from crawler.focus.strategy import BreadthFirst, Strategy
from crawler.options import CrawlOptions


def strategy_for(db: sqlite3.Connection, options: CrawlOptions, seed_sites: set[int]) -> Strategy:
    return (BreadthFirst if options.strategy == "breadth-first" else BestFirst)(db, options, seed_sites)
