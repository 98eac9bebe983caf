"""The browser's process. It can open no connection, and it ends when its pipe to this process closes."""

import asyncio
import os
from contextlib import AsyncExitStack, suppress
from weakref import WeakSet

import psutil
from playwright.async_api import CDPSession, Error, Playwright, async_playwright

from crawler.downloader.rendering.devtools import HiddenPage
from crawler.downloader.rendering.errors import RenderError, TabLost
from crawler.downloader.rendering.installation import find_chromium
from crawler.downloader.rendering.tab import Tab
from storage import limits
from storage.system import system

# Whatever interception misses goes to a proxy whose name, like every other name and address, does not resolve.
NO_NETWORK = (
    "--proxy-server=http://proxy.invalid:1",
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",  # the headless shell's name for it
    "--disable-quic",
)
# This list replaces Playwright's.
_DISABLED_FEATURES = (
    *("HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "MediaRouter", "OptimizationHints", "Translate"),
    *("NetworkTimeServiceQuerying", "PreconnectToSearch", "Prerender2", "WebRtcHideLocalIpsWithMdns"),
    # These cost time: a new frame for each page, spare processes, and a window's own interface.
    *("RenderDocument", "PaintHolding", "SpareRendererForSitePerProcess", "LensOverlay", "AimEnabled"),
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "InitialWebUI", "WebUIReloadButton"),
)
_FLAGS = (
    *NO_NETWORK,
    f"--disable-features={','.join(_DISABLED_FEATURES)}",
    "--blink-settings=imagesEnabled=false,dnsPrefetchingEnabled=false",
    "--disable-gpu",
    "--disable-software-rasterizer",
)
_WATCH_SECONDS = 0.25


class Chromium:
    """Starts with the first tab, and again if it has died."""

    def __init__(self, user_agent: str) -> None:
        self._user_agent = user_agent
        self._starting = asyncio.Lock()
        self._resources = AsyncExitStack()
        self._playwright: Playwright | None = None
        self._browser: CDPSession | None = None  # while it runs
        self._pages: WeakSet[HiddenPage] = WeakSet()
        self._watchdog: asyncio.Task[None] | None = None
        self._start_error: str | None = None

    async def new_tab(self) -> Tab:
        browser = await asyncio.shield(self._running())  # a start that is cut short could not be closed
        try:
            async with asyncio.timeout(limits.RENDER_SECONDS):
                self._pages.add(page := await HiddenPage.open(browser))
                return await Tab.open(page, self._user_agent)
        except (Error, TimeoutError):
            raise TabLost("the browser opened no tab") from None

    async def close(self) -> None:
        async with self._starting:
            if self._watchdog:
                self._watchdog.cancel()
            await self._resources.aclose()  # Playwright's driver ends the browser and deletes its profile

    async def _running(self) -> CDPSession:
        async with self._starting:
            if not self._start_error and not self._browser:
                try:
                    self._browser = await self._launch()
                except Error as error:
                    self._start_error = _start_advice(error)
            if self._start_error or not self._browser:
                raise RenderError(self._start_error)
            return self._browser

    async def _launch(self) -> CDPSession:
        self._playwright = self._playwright or await self._resources.enter_async_context(async_playwright())
        browser = await self._playwright.chromium.launch(
            executable_path=find_chromium(),
            args=[*_FLAGS, f"--user-agent={self._user_agent}"],
            ignore_default_args=["--disable-popup-blocking", "--disable-ipc-flooding-protection"],
            chromium_sandbox=not system.is_root(),  # Chromium has none for root
            env={name: value for name, value in os.environ.items() if not _may_be_secret(name)},
            handle_sigint=False,  # Ctrl-C is for the crawl, which then closes the browser
        )
        await browser.new_page()  # Chromium opens hidden pages only beside an ordinary one
        session = await browser.new_browser_cdp_session()
        browser.on("disconnected", self._ended)
        self._watchdog = asyncio.create_task(_limit_memory(session))
        return session

    def _ended(self, browser: object) -> None:
        self._browser = None
        for page in self._pages:
            page.lose()


def _may_be_secret(variable: str) -> bool:
    return variable.startswith("SITESCAPE_") or variable.lower().endswith("_proxy")


def _start_advice(error: Error) -> str:
    if "sandboxing failed" in error.message or "No usable sandbox" in error.message:
        return "Chromium's sandbox does not start; install chromium-sandbox, or allow user namespaces"
    return f"{find_chromium()} does not start; name a working Chromium in SITESCAPE_CHROMIUM"


async def _limit_memory(session: CDPSession) -> None:
    """Kill a tab's process when it grows past the limit. V8's own limit leaves out buffers and the DOM."""
    with suppress(Error):  # the browser has ended
        while True:
            for described in (await session.send("SystemInfo.getProcessInfo"))["processInfo"]:
                with suppress(psutil.Error):
                    if described["type"] == "renderer" and described["id"]:
                        process = psutil.Process(described["id"])
                        if process.memory_info().rss > limits.RENDER_MEMORY_BYTES:
                            process.kill()
            await asyncio.sleep(_WATCH_SECONDS)
