"""Reading `--set NAME=VALUE`, and telling which settings are secret. No message quotes a value."""

import os
import re
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from typing import Any

from storage.errors import UserError

GivenSettings = Mapping[str, Any] | str | Iterable[str | tuple[str, Any]]

# These act on a run as a whole, and not on each request or item.
OF_THE_RUN = "LOGSTATS_* STATS* PERIODIC_LOG_* EXTENSIONS FEED* CLOSESPIDER_* MEMUSAGE_* MEMDEBUG_*"

_NAME = re.compile(r"[A-Za-z_]\w*")
_SECRET_NAME = re.compile(
    r"(?:^|_)(?:PASS(?:WORD|WD|PHRASE)?|PWD|SECRET|TOKEN|(?:API)?KEY|AUTH(?:ORIZATION)?|COOKIES?|HEADERS?|LOGIN"
    r"|CREDENTIALS?|DSN|WEBHOOK)(?:_URL|_ID|_VALUE)?$",
    re.IGNORECASE,
)


def parse_settings(given: GivenSettings, source: str = "--set") -> dict[str, Any]:
    """From a mapping, its pairs, or NAME=VALUE texts. A single string has one on each line."""
    if isinstance(given, str):
        given = [line for line in given.splitlines() if line.strip()]
    settings = {}
    for one in given.items() if isinstance(given, Mapping) else given:
        name, *value = one.split("=", 1) if isinstance(one, str) else one
        if len(value) != 1 or not _NAME.fullmatch(name.strip()):
            raise UserError(f"{source} takes NAME=VALUE, such as DOWNLOAD_TIMEOUT=60")
        settings[name.strip()] = value[0]
    return settings


def with_environment(given: GivenSettings) -> dict[str, Any]:
    return parse_settings(os.environ.get("SITESCAPE_SET", ""), "SITESCAPE_SET") | parse_settings(given)


def of_requests(given: GivenSettings) -> dict[str, Any]:
    """Those for a spider that only prepares a crawl, as the search of `--query` does."""
    return {name: value for name, value in parse_settings(given).items() if not matches(name, OF_THE_RUN)}


def matches(name: str, patterns: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns.split())


def is_secret(name: str) -> bool:
    return bool(_SECRET_NAME.search(name))
