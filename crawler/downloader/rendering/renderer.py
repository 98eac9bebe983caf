"""Decides which pages go to the browser, and replaces their items' bodies with what it shows."""

import asyncio
import logging
import re
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from scrapy.exceptions import DropItem

from crawler.downloader.rendering.errors import RenderError
from crawler.downloader.rendering.installation import what_to_install
from crawler.downloader.user_agent import robots_token
from crawler.session.protocol import Session
from pipelines.items import Content, PageItem
from pipelines.stage import Extract
from storage.crawl import verdicts
from storage.crawl.rendering import FAILED, NO_CONTENT, NOT_RENDERED
from storage.web.urls import host_of, key_of

if TYPE_CHECKING:
    from crawler.downloader.rendering.browser import Browser
    from crawler.spiders.base import SessionSpider

log = logging.getLogger(__name__)

# They describe the body as it was served. Its validators say nothing about what the scripts load.
_SERVED_HEADERS = frozenset({"etag", "last-modified", "content-type"})
_RENDERED_HEADERS = [("Content-Type", "text/html; charset=utf-8"), ("Sitescape-Rendered", "true")]
_QUEUE_SECONDS = 240  # with the wait for a tab; a cluster gives up on a worker after 300
_SCRIPT = re.compile(rb"<script", re.IGNORECASE)


class RenderingStopped(DropItem):
    """The crawl is being stopped, or the browser is too busy, so the page stays in the frontier."""


class PageRenderer:
    def __init__(self, spider: "SessionSpider[Session]") -> None:
        self._spider = spider
        self._browser: Browser | None = None
        self._tasks: set[asyncio.Task[PageItem]] = set()
        self._stopped = False

    def wants(self, item: PageItem) -> bool:
        if item.verdict != verdicts.SCRIPT_SHELL and not self._is_presumed_to_need_it(item):
            return False
        fetched_page = item.entry and not item.entry.listing and item.status == 200
        return bool(fetched_page) and not (item.content.redirect or item.content.truncated)

    async def render(self, item: PageItem, headers: list[tuple[str, str]], extract: Extract) -> PageItem:
        if self._spider.options.render == "never":
            return _without_content(item, f"{NOT_RENDERED}, crawl with --render auto")
        if self._missing:
            return _without_content(item, f"{NOT_RENDERED}, {self._missing}")
        if self._stopped:
            raise RenderingStopped(item.url)
        task = asyncio.create_task(self._render(item, headers, extract))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        await asyncio.wait([task], timeout=_QUEUE_SECONDS)
        if task.cancel() or task.cancelled():
            raise RenderingStopped(item.url)
        return task.result()

    def stop(self) -> None:
        self._stopped = True
        for task in self._tasks:
            task.cancel()

    async def close(self) -> None:
        self.stop()
        if self._browser:
            await self._browser.close()

    @cached_property
    def _hosts(self) -> set[str]:
        """Those that have proved to need the browser."""
        return set(self._spider.session.script_hosts)

    @cached_property
    def _missing(self) -> str | None:
        if steps := what_to_install():
            log.warning("Some pages need JavaScript. To read them, %s. Then repeat the command.", steps)
        return steps

    def _is_presumed_to_need_it(self, item: PageItem) -> bool:
        always = self._spider.options.render == "always"
        if not always and not (
            self._hosts and self._spider.options.render == "auto" and host_of(item.url) in self._hosts
        ):
            return False
        is_html = "html" in item.header("content-type").lower()
        return is_html and item.content.verdict == verdicts.PAGE and bool(_SCRIPT.search(item.body))

    async def _render(self, item: PageItem, headers: list[tuple[str, str]], extract: Extract) -> PageItem:
        from crawler.downloader.rendering.policy import document
        from crawler.downloader.rendering.subrequests import Visit

        assert item.entry
        visit = Visit(
            item.url,
            document(headers, item.body),
            item.entry.domain,
            self._spider.session.politeness(item.entry.domain),
        )
        shown = item

        async def accept(html: str) -> bool:
            nonlocal shown
            shown = await extract(_with_dom(item, html))
            return shown.content.verdict != verdicts.SCRIPT_SHELL

        try:
            target = await self._started().show(visit, self._spider.session.boundaries.site_of(item.url), accept)
        except RenderError as error:
            return _failed(item, f"{FAILED}: {error}")
        if target and key_of(target) != key_of(item.url):
            item.content.redirect, item.content.redirect_kind = target, "script"
            return item
        if target:  # as a bot check does once it has set its cookie
            return _without_content(item, f"{NO_CONTENT}: it only reloads itself")
        content = shown.content
        if content.redirect_kind == "script":  # the browser has run it, and stayed
            content.redirect = content.redirect_kind = None
        if content.verdict == verdicts.SCRIPT_SHELL and not content.redirect:
            if visit.failure:
                return _failed(item, f"{FAILED}: {visit.failure}")
            return _without_content(item, f"{NO_CONTENT} ({visit.refusal})" if visit.refusal else NO_CONTENT)
        if visit.failure:
            content.truncated, content.error = True, f"rendering was incomplete: {visit.failure}"
        elif item.content.verdict == verdicts.SCRIPT_SHELL and content.verdict == verdicts.PAGE:
            shown.was_shell = True
            self._hosts.add(host_of(item.url))
        return shown

    def _started(self) -> "Browser":
        if not self._browser:
            from crawler.downloader.rendering.browser import Browser
            from crawler.downloader.rendering.subrequests import Subrequests

            download = self._spider.crawler.engine.downloader.chain.download  # type: ignore[attr-defined]
            token = robots_token(self._spider.settings)
            subrequests = Subrequests(download, self._spider.options, self._spider.session, token)
            self._browser = Browser(
                subrequests, self._spider.browser_user_agent(), self._spider.options.site_concurrency
            )
        return self._browser


def _with_dom(item: PageItem, html: str) -> PageItem:
    headers = [header for header in item.headers if header[0].lower() not in _SERVED_HEADERS] + _RENDERED_HEADERS
    return replace(item, headers=headers, payload=html.encode(), content_encoding="", digest=None, content=Content())


def _without_content(item: PageItem, reason: str) -> PageItem:
    """The page as it was served."""
    if item.content.verdict == verdicts.SCRIPT_SHELL:
        item.content.verdict_reason = reason
    return item


def _failed(item: PageItem, reason: str) -> PageItem:
    """A page that was served with content is marked as incomplete, so that it replaces no rendered version."""
    if item.content.verdict != verdicts.SCRIPT_SHELL:
        item.content.truncated, item.content.error = True, reason
    return _without_content(item, reason)
