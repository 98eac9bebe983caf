"""The setting SITESCAPE_DB."""

from pathlib import Path

from scrapy.settings import BaseSettings

from storage.store import DEFAULT_PATH


def store_path(settings: BaseSettings, spider: str) -> Path:
    """As in a feed's URI, `%(name)s` stands for the spider's name."""
    return Path(str(settings.get("SITESCAPE_DB") or DEFAULT_PATH).replace("%(name)s", spider)).expanduser()
