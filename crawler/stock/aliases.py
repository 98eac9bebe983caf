"""The settings that are other names for crawl options."""

from collections.abc import Mapping
from typing import Any

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from crawler.options import CrawlOptions
from storage.errors import UserError

# With the function that picks the stricter of two values.
ALIASES = {
    "DOWNLOAD_DELAY": ("delay", max),
    "CONCURRENT_REQUESTS": ("concurrency", min),
    "CONCURRENT_REQUESTS_PER_DOMAIN": ("site_concurrency", min),
    "DEPTH_LIMIT": ("depth", min),
}


def with_aliases(given: Mapping[str, Any], settings: BaseSettings) -> dict[str, Any]:
    """An option overrides a project's or a spider's setting. Of two on the command line, the stricter holds."""
    options = CrawlOptions.validate(given)
    for name, (option, stricter) in ALIASES.items():
        priority = settings.getpriority(name)
        if not priority or (name == "DEPTH_LIMIT" and not settings.getint(name)):
            continue
        try:
            value = CrawlOptions.validate({option: settings[name]})[option]
        except UserError as error:
            raise UserError(f"the setting {name} is the option {error}") from None
        # `search` and `backlinks` pass the default concurrency even if it was not given.
        if option not in options or (option == "concurrency" and options[option] == CrawlOptions.concurrency):
            options[option] = value
        elif priority >= SETTINGS_PRIORITIES["cmdline"]:
            options[option] = stricter(options[option], value)
    return options
