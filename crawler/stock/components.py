"""Puts the frontier, our downloader and our pipelines into a crawl's settings, with what the user has switched on."""

from typing import Any

from scrapy import Spider
from scrapy.settings import Settings
from scrapy.utils.misc import load_object

from crawler.plugins import load_class
from storage.errors import UserError

USERS_COMPONENTS = ("DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES", "EXTENSIONS", "ITEM_PIPELINES", "ADDONS")

_STACK = {
    "SCHEDULER": "crawler.scheduler.FrontierScheduler",
    "DOWNLOADER": "crawler.downloader.downloader.PageDownloader",
    "DOWNLOAD_HANDLERS_BASE": {},
    "RESPONSE_ROUGH_SIZE": 0,
    # A user's stages go between the text and the anchors.
    "ITEM_PIPELINES_BASE": {
        "pipelines.text.TextPipeline": 0,
        "pipelines.anchors.AnchorPipeline": 1001,
        "pipelines.link_graph.LinkGraphPipeline": 1002,
        "pipelines.store.StorePipeline": 1003,
    },
}
_DEFAULTS = {
    "RESPONSE_MAX_ACTIVE_SIZE": 32_000_000,
    "LOG_FORMATTER": "crawler.log.QuietFormatter",
    "DEFAULT_DROPITEM_LOG_LEVEL": "DEBUG",
    "WARN_ON_GENERATOR_RETURN_VALUE": False,
}

# Each with its order, and the prefix of the settings that switch it on.
_MIDDLEWARES = {
    "scrapy.downloadermiddlewares.downloadtimeout.DownloadTimeoutMiddleware": (350, "DOWNLOAD_TIMEOUT"),
    "scrapy.downloadermiddlewares.defaultheaders.DefaultHeadersMiddleware": (400, "DEFAULT_REQUEST_HEADERS"),
    "scrapy.downloadermiddlewares.useragent.UserAgentMiddleware": (500, "USER_AGENT"),
    "crawler.stock.cache.CacheMiddleware": (900, "HTTPCACHE_ENABLED"),
    "crawler.stock.throttle.AutoThrottleMiddleware": (950, "AUTOTHROTTLE_ENABLED"),
}
_EXTENSIONS = {
    "scrapy.extensions.closespider.CloseSpider": "CLOSESPIDER_",
    "scrapy.extensions.feedexport.FeedExporter": "FEED",
    "scrapy.extensions.memusage.MemoryUsage": "MEMUSAGE_",
    "scrapy.extensions.memdebug.MemoryDebugger": "MEMDEBUG_",
    "scrapy.extensions.periodic_log.PeriodicLog": "PERIODIC_LOG_",
    "scrapy.extensions.event_loop_lag.EventLoopLagMonitor": "EVENT_LOOP_LAG_",
    "scrapy.extensions.statsmailer.StatsMailer": "STATSMAILER_",
}
_PAGE_GUARD = {"crawler.stock.page_guard.PageGuard": -1_000_000}
_HTTP_AUTH = "scrapy.downloadermiddlewares.httpauth.HttpAuthMiddleware"
_DOWNLOADER_STATS = "scrapy.downloadermiddlewares.stats.DownloaderStats"
_STATS_EXTENSIONS = (
    "scrapy.extensions.corestats.CoreStats",
    "scrapy.extensions.logcount.LogCount",
    "scrapy.extensions.logstats.LogStats",
)


def install(settings: Settings, spider: Spider, changed: list[str], *, observed: bool) -> None:
    """Each base list is replaced whole, so that nothing stock (file: URLs, consoles, cookies) is on by oversight.

    `observed` adds the stats and the signals, and `meta["http_user"]`, for a user's code or log.
    """

    def is_on(prefix: str) -> bool:
        return any(name.startswith(prefix) for name in changed)

    middlewares = {path: order for path, (order, prefix) in _MIDDLEWARES.items() if is_on(prefix)}
    extensions = [path for path, prefix in _EXTENSIONS.items() if is_on(prefix)]
    if observed:
        middlewares |= {_HTTP_AUTH: 300, _DOWNLOADER_STATS: 850}
        extensions += _STATS_EXTENSIONS
    handler = getattr(spider, "download_handler", "crawler.downloader.http.HttpHandler")
    own = _STACK | {
        "DOWNLOAD_HANDLERS": dict.fromkeys(("http", "https"), handler) | {"ftp": None, "ftps": None},
        "DOWNLOADER_MIDDLEWARES_BASE": middlewares,
        "SPIDER_MIDDLEWARES_BASE": _PAGE_GUARD if settings.getdict("SPIDER_MIDDLEWARES") else {},
        "EXTENSIONS_BASE": dict.fromkeys(extensions, 0),
        "SITESCAPE_OBSERVED": observed,
        "SITESCAPE_CHANGED": changed,
    }
    settings.setdict(own, "cmdline")
    settings.setdict(_DEFAULTS, "default")


def load_users_components(settings: Settings) -> None:
    """Load those named as FILE.py:CLASS, and check that the others can be loaded."""
    for name in USERS_COMPONENTS:
        loaded: dict[Any, Any] = {}
        for key, order in settings.getdict(name).items():
            if not isinstance(order, int | float | None):
                raise UserError(f"the setting {name} takes a number or null for each class")
            component = load_class(name, key) if isinstance(key, str) else load_object(key)
            if not callable(component):
                raise UserError(f"{name}: {key} is not a class")
            loaded[component if ":" in str(key) else key] = order
        if loaded:
            settings.set(name, loaded, settings.getpriority(name) or 0)
