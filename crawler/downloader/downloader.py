"""Scrapy's downloader, bypassing its per-slot queues for pages, which the frontier already rate-limits."""

import asyncio
from typing import Any

from scrapy import Request, Spider
from scrapy.core.downloader import Downloader
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError
from scrapy.http import Response
from twisted.internet.defer import Deferred

from crawler.downloader.chain import IN_MIDDLEWARE, MiddlewareChain
from crawler.downloader.middleware import PolitenessMiddleware
from storage.web.urls import host_of


class PageDownloader(Downloader):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.chain = MiddlewareChain(self)
        self._politeness = PolitenessMiddleware(crawler, self.chain.download)
        self._tasks: set[asyncio.Task[Response]] = set()
        self._stopped = self.cancelled_inline = False

    def fetch(self, request: Request, spider: Spider | None = None) -> Deferred[Any]:
        if "entry" in request.meta and request not in self.middleware._unscheduled_requests:
            download = self._download_page(request)
        elif request.meta.get("service") or IN_MIDDLEWARE.get():
            # A source has its own rate limits. A middleware may need its answer, such as a token, to send robots.txt.
            return super().fetch(request).addCallback(_guarded, request)
        else:
            download = self._download_inline(request)
        self.active.add(request)
        task = asyncio.create_task(download)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return Deferred.fromFuture(task)

    async def stop(self) -> int:
        """Cancel downloads and rendering, so that Ctrl-C is immediate. The URLs stay in the frontier."""
        self._stopped = True
        for task in self._tasks:
            task.cancel()
        self.crawler.spider.renderer.stop()  # type: ignore[union-attr]
        return len(self._tasks) + await super().stop()

    async def _download_inline(self, request: Request) -> Response:
        try:
            if self._stopped:
                raise asyncio.CancelledError
            response: Response = await self.crawler.spider.inline_requests.download(request)  # type: ignore[union-attr]
            return response
        except asyncio.CancelledError:  # the caller's task goes on, and expects an ordinary error
            self.cancelled_inline = True
            raise DownloadCancelledError from None
        finally:
            self.active.discard(request)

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
