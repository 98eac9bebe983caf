"""The last stage: hands the item over for writing, which `filing` does in batches."""

from pipelines.items import PageItem
from pipelines.stage import Stage


class StorePipeline(Stage):
    async def process_item(self, item: PageItem) -> PageItem:
        await self.destination.keep(item)
        return item
