"""What the item pipelines need of the crawl that they serve."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Protocol, Self

from pipelines.extraction.fields import Field
from pipelines.items import PageItem
from storage.web.boundaries import Boundaries

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

USERS_PAGE_STAGES = "SITESCAPE_PAGE_STAGES"  # a setting: the stages of `--pipeline`, with their orders

Extract = Callable[[PageItem], Awaitable[PageItem]]


class Renderer(Protocol):
    def wants(self, item: PageItem) -> bool:
        """Whether an extracted item needs its scripts run."""

    async def render(self, item: PageItem, headers: list[tuple[str, str]], extract: Extract) -> PageItem:
        """The item to go on with. `headers` are those that were received."""


class Destination(Protocol):
    fields: tuple[Field, ...]
    boundaries: Boundaries

    async def add_page(self, item: PageItem) -> None:
        """Take a finished item. Waits while too much is still unwritten."""


class Stage:
    """An item pipeline for spiders that have a `session`."""

    def __init__(self, crawler: "Crawler") -> None:
        self.crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: "Crawler") -> Self:
        return cls(crawler)

    @property
    def destination(self) -> Destination:
        session: Destination = self.crawler.spider.session  # type: ignore[union-attr]
        return session
