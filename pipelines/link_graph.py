"""The link graph stage: gives a page and each of its targets a key and a site, by which links roll up."""

from pipelines.items import PageItem
from pipelines.stage import Stage


class LinkGraphPipeline(Stage):
    def process_item(self, item: PageItem) -> PageItem:
        address_of = self.destination.boundaries.address_of
        urls = dict.fromkeys([item.url, *[anchor[0] for anchor in item.content.anchors]])
        item.addresses = {url: address_of(url) for url in urls}
        return item
