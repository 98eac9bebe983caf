"""Keeps a crawl that went through the proxies of a user's code from being resumed, by oversight, without that code."""

import asyncio
from functools import partial
from typing import TYPE_CHECKING

from scrapy import Request, signals

from storage import options as stored
from storage.errors import UserError

if TYPE_CHECKING:
    from crawler.spiders.focused import FocusedSpider

_RECORD = "proxy"  # it says which kind of code chose one, and never the address
_SPIDER, _MIDDLEWARE = "spider", "downloader middleware"


class ProxyGuard:
    def __init__(self, spider: "FocusedSpider", *, is_users: bool) -> None:
        """Raises `UserError` if the code is missing. An empty DOWNLOADER_MIDDLEWARES says that this is meant."""
        self._spider, settings = spider, spider.settings
        has_middlewares = bool(settings.getdict("DOWNLOADER_MIDDLEWARES"))
        self._chooser = _MIDDLEWARE if has_middlewares else _SPIDER if is_users else None
        before = stored.read(spider.db, _RECORD).get("chooser")
        is_missing = (before == _SPIDER and not is_users) or (before == _MIDDLEWARE and not has_middlewares)
        is_waived = not has_middlewares and settings.getpriority("DOWNLOADER_MIDDLEWARES")
        if is_missing and not is_waived:
            raise UserError(
                f"this crawl went through the proxies of your {before}, which this run lacks; "
                "name it again, or add --set DOWNLOADER_MIDDLEWARES={} to go on without"
            )
        if is_missing:
            spider.crawler.signals.connect(self._forget, signals.spider_opened)
        if self._chooser:
            spider.crawler.signals.connect(self._sending, signals.request_reached_downloader)

    def _sending(self, request: Request) -> None:
        if request.meta.get("proxy") and hasattr(self._spider, "session"):
            self._spider.crawler.signals.disconnect(self._sending, signals.request_reached_downloader)
            self._saving = asyncio.ensure_future(self._save(self._chooser))

    async def _forget(self) -> None:
        if not self._spider.error:
            await self._save(None)

    async def _save(self, chooser: str | None) -> None:
        save = partial(stored.save, command=_RECORD, values={"chooser": chooser}, defaults={"chooser": None})
        await self._spider.session.write(save)
