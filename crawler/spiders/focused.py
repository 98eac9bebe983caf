"""`scrapy crawl focused -a seeds=FILE -a db=FILE`: from the seeds toward their topic."""

from typing import Any

from crawler.seeds import Seeds, read_seeds
from crawler.session import Session
from crawler.spiders.base import SessionSpider


class FocusedSpider(SessionSpider):
    """Without `seeds` it goes on from those in the store."""

    name = "focused"

    def __init__(self, seeds: Seeds = (), **options: Any) -> None:
        super().__init__(**options)
        self.seeds = seeds

    def new_session(self) -> Session:
        return Session(self.db, "crawl", self.options, read_seeds(self.seeds))
