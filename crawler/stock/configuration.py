"""Makes a spider's options and its crawler's settings agree, before Scrapy builds the components."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings, Settings, default_settings
from scrapy.utils.log import get_scrapy_root_handler

from crawler import settings as project
from crawler.downloader.connections import max_concurrency
from crawler.log import hide_secrets
from crawler.options import CrawlOptions
from crawler.stock import components, refusals
from crawler.stock.aliases import with_aliases
from crawler.stock.cluster import worker_settings
from crawler.stock.given import matches, with_environment

_SPIDER_ATTRIBUTES = {
    "user_agent": "USER_AGENT",
    "download_delay": "DOWNLOAD_DELAY",
    "download_timeout": "DOWNLOAD_TIMEOUT",
    "max_concurrent_requests": "CONCURRENT_REQUESTS_PER_DOMAIN",
    "http_user": "HTTPAUTH_USER",
    "http_pass": "HTTPAUTH_PASS",
    "http_auth_domain": "HTTPAUTH_DOMAIN",
}


def is_inspected(crawler: Crawler) -> bool:
    """Whether `scrapy shell`, `fetch` or `parse` runs the spider. They use Scrapy's own components, and no store.

    The shell makes its spider after the settings are frozen, and the other two replace the spider's `start`.
    """
    return crawler.settings.frozen or crawler.spidercls.start.__module__.startswith("scrapy.commands.")


def configure(
    spider: Spider, given: Mapping[str, Any], read_options: Callable[[dict[str, Any]], CrawlOptions]
) -> CrawlOptions:
    """The spider's options. On a cluster, their `set` holds the settings for the workers."""
    settings = spider.crawler.settings
    try:
        typed = with_environment(CrawlOptions.validate(given).get("set", ()))
        refusals.check_given(typed)
        refusals.apply(settings, typed)
        for attribute, name in _SPIDER_ATTRIBUTES.items():
            if hasattr(spider, attribute):
                settings.set(name, getattr(spider, attribute), "spider")
        changed = changed_settings(settings)
        refusals.check(settings, changed)
        options = read_options(with_aliases(given, settings))
        sent = worker_settings(settings, changed) if options.cluster else {}
        components.load_users_components(settings)
    except Exception:
        _discard(settings)  # the spider still opens, to report the error
        components.install(settings, spider, [], observed=False)
        raise
    finally:
        hide_secrets(settings)
    if options.cluster:  # they run on the workers
        settings.setdict({"DOWNLOADER_MIDDLEWARES": {}, "SPIDER_MIDDLEWARES": {}}, "cmdline")
    is_users = not type(spider).__module__.startswith("crawler.")
    components.install(settings, spider, changed, observed=bool(changed or is_users or get_scrapy_root_handler()))
    settings.set("CONCURRENT_REQUESTS", min(options.concurrency, max_concurrency()), "cmdline")
    return replace(options, set=tuple(sent.items()), login_domain=settings["HTTPAUTH_DOMAIN"])


def changed_settings(settings: BaseSettings) -> list[str]:
    """The names that the user has set, in a project, a spider or a command."""
    return [
        name
        for name, value in settings.items()
        if settings.getpriority(name) and not (name in vars(project) and value in (getattr(project, name), []))
    ]


def _discard(settings: Settings) -> None:
    for name in changed_settings(settings):
        if name in vars(default_settings) and not matches(name, "LOG_* TWISTED_* ASYNCIO_*"):
            settings.set(name, getattr(project, name, getattr(default_settings, name)), "cmdline")
    settings.set("CONCURRENT_REQUESTS_PER_IP", 0, "cmdline")
