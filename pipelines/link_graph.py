"""The link graph stage: gives a page and each of its targets a key and a site, by which links roll up."""

from operator import attrgetter

from pipelines.items import PageItem
from pipelines.stage import Stage
from storage.crawl.url_index import Address
from storage.web.boundaries import Boundaries

_TARGET = attrgetter("url")


class LinkGraphPipeline(Stage):
    def process_item(self, item: PageItem) -> PageItem:
        if not item.is_still_packed:
            item.addresses = addresses_of(item, self.destination.boundaries)
        return item


def addresses_of(item: PageItem, boundaries: Boundaries) -> dict[str, Address]:
    urls = dict.fromkeys([item.url, *map(_TARGET, item.content.anchors)])
    return dict(zip(urls, map(boundaries.address_of, urls), strict=True))
