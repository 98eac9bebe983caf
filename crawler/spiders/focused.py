"""`scrapy crawl focused -a seeds=FILE -a db=FILE`: from the seeds toward their topic."""

import sqlite3
from collections.abc import Awaitable, Sequence
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler

from crawler.options import CrawlOptions
from crawler.remembered import options_to_crawl, remember
from crawler.seeds import Seed, Seeds, profile_seeds, read_seeds
from crawler.session.protocol import Engine
from crawler.session.store_session import StoreSession
from crawler.spiders.base import SessionSpider
from crawler.writer_client import WriterClient
from pipelines.items import PageItem
from pipelines.store import feed_record


class FocusedSpider(SessionSpider[StoreSession]):
    """Without `seeds` it continues from those in the store. With `cluster`, Dask workers do its fetching."""

    name = "focused"
    runs_on_a_cluster = True

    def __init__(
        self,
        seeds: Seeds = (),
        reset: str | Sequence[str] = (),
        profiles: bool | str = False,
        writer: WriterClient | None = None,
        **options: Any,
    ) -> None:
        """`writer` is one that the caller has started already."""
        super().__init__(**options)
        self._writer = writer
        self.seeds, self._reset, self._profiles = seeds, reset, profiles

    @classmethod
    def from_crawler(cls, crawler: Crawler, *arguments: Any, **options: Any) -> Self:
        spider = super().from_crawler(crawler, *arguments, **options)
        if not spider.error and spider.options.cluster:  # the pipelines run on the workers, and are not opened here
            for name in ("ITEM_PIPELINES_BASE", "ITEM_PIPELINES"):
                crawler.settings.set(name, {}, "cmdline")
        return spider

    def read_options(self, given: dict[str, Any]) -> CrawlOptions:
        return options_to_crawl(self.db, given, self._reset)

    def open(self, engine: Engine) -> None:
        super().open(engine)
        if not self.error:
            try:
                remember(self.session.db, self.session.run.id, self.options)
            except sqlite3.OperationalError as error:
                self.error = error

    async def finish(self, reason: str) -> None:
        await super().finish(reason)
        if self._writer:  # the session may have failed to open
            self._writer.close()

    def new_session(self) -> StoreSession:
        seeds = self._read_seeds()
        self._writer = writer = self._writer or WriterClient.for_crawl(self.options)
        if not self.options.cluster:
            return StoreSession(self.engine, self.db, "crawl", self.options, seeds, writer=writer)
        from crawler.distributed.coordinator import ClusterSession  # Dask is optional

        session = ClusterSession(self.engine, self.db, self.options, seeds, writer)
        if self.settings.getbool("SITESCAPE_OBSERVED"):
            session.scraped = self._scraped
        return session

    def _read_seeds(self) -> list[Seed]:
        seeds = read_seeds(self.seeds)
        if str(self._profiles).lower() in ("true", "yes", "1"):  # `scrapy crawl -a` passes text
            return seeds + profile_seeds(self.db)
        return seeds or profile_seeds(self.db, only_without_seeds=True)

    def _scraped(self, item: PageItem) -> Awaitable[object]:
        record = feed_record(item)
        return self.crawler.signals.send_catch_log_async(signals.item_scraped, item=record, response=None, spider=self)
