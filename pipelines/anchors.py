"""The anchor stage: groups a page's anchors by target, and picks those that a crawl may follow."""

from functools import cached_property

from pipelines.items import Anchor, PageItem
from pipelines.stage import USERS_PAGE_STAGES, Stage
from pipelines.validation import validate
from storage.crawl import verdicts

# Files without text. Links to them are stored but not followed.
_ASSET_EXTENSIONS = """
    7z aac aif aiff apk avi avif bin bmp bz2 class css deb dll dmg dvi eot eps exe flac flv gif gz heic
    ico iso jar jpeg jpg m4a m4v mkv mov mp3 mp4 mpeg mpg msi ogg otf pkg png ps psd rar rpm svg swf tar tgz tif
    tiff ttf wasm wav webm webp whl wma wmv woff woff2 xbm xz z zip zst"""
_ASSETS = frozenset(_ASSET_EXTENSIONS.split())


class AnchorPipeline(Stage):
    def process_item(self, item: PageItem) -> PageItem:
        if self._after_users_stages:
            validate(item)
        if not item.is_still_packed:
            select_anchors(item)
        return item

    @cached_property
    def _after_users_stages(self) -> bool:
        return any(map(self.crawler.settings.getdict, ("ITEM_PIPELINES", USERS_PAGE_STAGES)))


def select_anchors(item: PageItem) -> None:
    if item.content.verdict != verdicts.PAGE:
        item.content.anchors = []  # menus, or the links of whoever answers in the site's place
    item.leads = leads_of(item)


def leads_of(item: PageItem) -> dict[str, list[Anchor]]:
    return followable_anchors(item.content.anchors) if item.follow and not item.content.nofollow else {}


def followable_anchors(anchors: list[Anchor]) -> dict[str, list[Anchor]]:
    by_target: dict[str, list[Anchor]] = {}
    for anchor in anchors:
        if anchor.url in by_target:
            by_target[anchor.url].append(anchor)
        else:
            by_target[anchor.url] = [anchor]
    return {url: group for url, group in by_target.items() if _extension(url) not in _ASSETS}


def _extension(url: str) -> str:
    return url.partition("?")[0].rpartition(".")[2].lower()
