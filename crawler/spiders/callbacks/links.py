"""Asks a user's spider which of a page's links the crawl may follow, and how soon."""

from typing import TYPE_CHECKING

from scrapy import Request
from scrapy.http import Response

from pipelines.anchors import followable_anchors
from pipelines.items import Anchor, Content
from storage.web.urls import host_of

if TYPE_CHECKING:
    from crawler.spiders.focused import FocusedSpider


def is_offsite(spider: "FocusedSpider", request: Request) -> bool:
    return not (request.dont_filter or request.meta.get("allow_offsite") or _is_allowed(spider, request.url))


def _is_allowed(spider: "FocusedSpider", url: str) -> bool:
    """By `allowed_domains`, which covers subdomains."""
    domains = getattr(spider, "allowed_domains", None)
    return not domains or f".{host_of(url)}".endswith(tuple(f".{domain.lower()}" for domain in domains))


def score_links(spider: "FocusedSpider", content: Content, response: Response) -> dict[str, float]:
    """The scores that the spider gives, by URL. It also takes the refused pages out of a sitemap or feed."""
    listed = [Anchor(url, "", "", "", "sitemap", "") for url in content.listed_pages]
    content.listed_pages = [link.url for link in listed if _score(spider, link, response) != 0]
    scores = {}
    for url, anchors in followable_anchors(content.anchors).items():
        if given := [score for link in anchors if (score := _score(spider, link, response)) is not None]:
            scores[url] = 0 if 0 in given else max(given)
    return scores


def _score(spider: "FocusedSpider", link: Anchor, response: Response) -> float | None:
    if not spider.follow_links or not _is_allowed(spider, link.url):
        return 0
    score = spider.score_link(link, response)
    if score is not None and not 0 <= score <= 1:
        raise ValueError(f"score_link must return None or a number from 0 to 1, not {score!r}")
    return None if score is None else float(score)
