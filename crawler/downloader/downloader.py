"""Scrapy's downloader, bypassing its per-slot queues for pages, which the frontier already rate-limits."""

import asyncio
from typing import Any

from scrapy import Request, Spider
from scrapy.core.downloader import Downloader
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.internet.defer import Deferred

from crawler.downloader.chain import MiddlewareChain
from crawler.downloader.middleware import PolitenessMiddleware
from storage.web.urls import host_of


class PageDownloader(Downloader):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.chain = MiddlewareChain(self)
        self._politeness = PolitenessMiddleware(crawler, self.chain.download)
        self._pages: set[asyncio.Task[Response]] = set()

    def fetch(self, request: Request, spider: Spider | None = None) -> Deferred[Any]:
        if "entry" not in request.meta:
            return super().fetch(request).addCallback(_guarded, request)
        self.active.add(request)
        task = asyncio.create_task(self._download_page(request))
        self._pages.add(task)
        task.add_done_callback(self._pages.discard)
        return Deferred.fromFuture(task)

    async def stop(self) -> int:
        """Cancel downloads and rendering, so that Ctrl-C is immediate. The URLs stay in the frontier."""
        for task in self._pages:
            task.cancel()
        self.crawler.spider.renderer.stop()  # type: ignore[union-attr]
        return len(self._pages) + await super().stop()

    async def _download_page(self, request: Request) -> Response:
        try:
            await self._politeness.process_request(request)
            response = await self.chain.download(request)
        except Exception as error:
            await self._politeness.process_exception(request, error)
            raise
        else:
            return await self._politeness.process_response(request, response)
        finally:
            self.active.remove(request)


def _guarded(result: Response | Request, request: Request) -> Response | Request:
    """A middleware's request for another host does not inherit the exemption from the address guard."""
    if isinstance(result, Request) and host_of(result.url) != host_of(request.url):
        result.meta.pop("trusted", None)
    return result
