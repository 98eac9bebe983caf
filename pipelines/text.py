"""The first stage: one parse of the body, in another process, gives the text, the metadata and the anchors."""

import pipelines.adapter  # noqa: F401  (registers itself for the stages that follow)
from pipelines.extraction.fields import Field
from pipelines.extraction.job import Job
from pipelines.extraction.parser_pool import ParserPool
from pipelines.items import PageItem
from pipelines.stage import Renderer, Stage
from storage import limits

# Cookies are secrets. The others describe the body as it was sent, not as it is stored.
_DROPPED_HEADERS = frozenset({"set-cookie", "content-encoding", "content-length", "transfer-encoding"})


class TextPipeline(Stage):
    _pool: ParserPool | None = None

    def open_spider(self) -> None:
        self._pool = ParserPool()

    def close_spider(self) -> None:
        if self._pool:
            self._pool.close()

    async def process_item(self, item: PageItem) -> PageItem:
        """A page that needs its scripts is rendered and parsed again, so later stages see it once."""
        renderer: Renderer = self.crawler.spider.renderer  # type: ignore[union-attr]
        received = item.headers
        await self._extract(item)
        return await renderer.render(item, received, self._extract) if renderer.wants(item) else item

    async def _extract(self, item: PageItem) -> PageItem:
        assert self._pool
        return await extract_text(item, self._pool, self.destination.fields)


async def extract_text(item: PageItem, pool: ParserPool, fields: tuple[Field, ...]) -> PageItem:
    limit = limits.SITEMAP_BYTES if item.entry and item.entry.listing else limits.DECOMPRESSED_BYTES
    earlier = item.content  # the download may have set an error
    parts = item.url, item.payload, item.content_encoding, item.status, item.headers
    packed, item.payload = await pool.parse(Job(*parts, fields, limit, earlier.error, earlier.truncated))
    item.set_packed(packed)
    item.content_encoding = "zstd"
    item.headers = [header for header in item.headers if header[0].lower() not in _DROPPED_HEADERS]
    return item
