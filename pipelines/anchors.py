"""The anchor stage: groups a page's anchors by target, and picks those that a crawl may follow."""

from pipelines.items import Anchor, PageItem
from pipelines.stage import Stage

# Files with no text to give. Their links are stored, but cost no budget.
_ASSET_ENDINGS = """7z aac aif aiff apk avi avif bin bmp bz2 class css deb dll dmg dvi eot eps exe flac flv gif gz heic
    ico iso jar jpeg jpg js m4a m4v mjs mkv mov mp3 mp4 mpeg mpg msi ogg otf pkg png ps psd rar rpm svg swf tar tgz tif
    tiff ttf wasm wav webm webp whl wma wmv woff woff2 xbm xz z zip zst"""
_ASSETS = frozenset(_ASSET_ENDINGS.split())


class AnchorPipeline(Stage):
    def process_item(self, item: PageItem) -> PageItem:
        if item.status != 200:
            item.content.anchors = []  # an error page's menu is not the page's own
        elif item.follow and not item.content.nofollow:
            item.leads = leads_of(item.content.anchors)
        return item


def leads_of(anchors: list[Anchor]) -> dict[str, list[Anchor]]:
    by_target: dict[str, list[Anchor]] = {}
    for anchor in anchors:
        if anchor[0] in by_target:
            by_target[anchor[0]].append(anchor)
        else:
            by_target[anchor[0]] = [anchor]
    return {url: own for url, own in by_target.items() if url.rpartition(".")[2].lower() not in _ASSETS}
