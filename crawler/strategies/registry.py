"""From the option `--strategy` to a strategy. Breadth-first loads no model."""

import sqlite3

from crawler.options import STRATEGIES, CrawlOptions
from crawler.strategies.base import Strategy
from crawler.strategies.breadth_first import BreadthFirst
from storage.errors import UserError


def strategy_for(db: sqlite3.Connection, options: CrawlOptions, seed_sites: set[int]) -> Strategy:
    if options.strategy not in STRATEGIES:
        return _own_strategy(options.strategy)(db, options, seed_sites)
    if options.strategy == "breadth-first":
        return BreadthFirst(db, options, seed_sites)
    from crawler.strategies.best_first import BestFirst
    from crawler.strategies.learned import Learned

    return (BestFirst if options.strategy == "best-first" else Learned)(db, options, seed_sites)


def preload(name: str) -> None:
    """Load a built-in strategy's libraries and its embeddings, while the crawl is still starting."""
    if name != "breadth-first":
        import crawler.strategies.learned  # noqa: F401
        from mining.relevance.embeddings import page_vectors

        page_vectors([""])


def _own_strategy(name: str) -> type[Strategy]:
    from crawler.plugins import load_class  # it imports Scrapy, which a writer process does not need

    found = load_class("--strategy", name)
    if not (isinstance(found, type) and issubclass(found, Strategy)) or found.rank is Strategy.rank:
        raise UserError(f"--strategy {name} is not a subclass of crawler.strategies.base.Strategy with a rank method")
    return found
