"""The settings that cannot act in a crawl of the frontier, each with what to use in its place."""

from collections.abc import Callable, Mapping
from difflib import get_close_matches
from fnmatch import fnmatchcase
from math import isfinite
from typing import Any

from scrapy.settings import BaseSettings, Settings, default_settings

from crawler.stock.given import matches
from storage.errors import UserError

_PATTERNS = {
    "SCHEDULER* DUPEFILTER_* DEPTH_PRIORITY": "the frontier orders and deduplicates URLs; use --strategy or --refresh",
    "JOBDIR*": "the store holds the crawl's state; repeat the command to resume",
    "DEPTH_STATS_VERBOSE": "the view `pages` has each page's depth",
    "ROBOTSTXT_OBEY ROBOTSTXT_PARSER": "robots.txt is always obeyed, by RFC 9309",
    "RETRY_*": "the frontier retries, with back-off and Retry-After; use --patience",
    "REDIRECT_* METAREFRESH_*": "redirects always go through the frontier; use --scope, --include or --exclude",
    "COOKIES_*": "there is no cookie jar; use --cookie",
    "REFERER_* REFERRER_*": "no Referer is sent; use --header or DEFAULT_REQUEST_HEADERS",
    "COMPRESSION_*": "bodies are always decompressed; set Accept-Encoding in DEFAULT_REQUEST_HEADERS",
    "DOWNLOAD_DELAY_JITTER RANDOMIZE_DOWNLOAD_DELAY": "the delay is a minimum, and is not varied; use --delay",
    "DOWNLOAD_SLOTS CONCURRENT_REQUESTS_PER_IP": "politeness goes by domain; use --delay and --site-concurrency",
    "CONCURRENT_CONNECTIONS_PER_HANDLER": "use --concurrency",
    "DOWNLOAD_MAXSIZE DOWNLOAD_WARNSIZE DOWNLOAD_FAIL_ON_DATALOSS URLLENGTH_LIMIT": (
        "the limits are fixed, as docs/limits.md lists them; use --exclude"
    ),
    "UPLOAD_TIMEOUT DNS_TIMEOUT": "use DOWNLOAD_TIMEOUT",
    "SCRAPER_SLOT_MAX_ACTIVE_SIZE": "use RESPONSE_MAX_ACTIVE_SIZE",
    "RESPONSE_ROUGH_SIZE": "use RESPONSE_MAX_ACTIVE_SIZE or --concurrency",
    "DOWNLOAD_VERIFY_CERTIFICATES": "certificates are always checked; name your own authority in SSL_CERT_FILE",
    "DOWNLOADER DOWNLOAD_HANDLERS* DOWNLOADER_CLIENT* DOWNLOAD_TLS_* DOWNLOAD_BIND_ADDRESS CONNECTION_KEEPALIVE_TIMEOUT"
    " DNSCACHE_* DNS_RESOLVER TWISTED_DNS_RESOLVER HTTP2_* HTTPX_*": (
        "Sitescape's own HTTP client enforces the address guard; use a proxy, --render or DOWNLOADER_MIDDLEWARES"
    ),
    "HTTPPROXY_*": 'use the variables http_proxy, https_proxy and no_proxy, or meta["proxy"]',
    "DOWNLOADER_MIDDLEWARES_BASE SPIDER_MIDDLEWARES_BASE EXTENSIONS_BASE ITEM_PIPELINES_BASE": (
        "use the setting without _BASE"
    ),
    "JSONVALIDATION_*": "check the response in your callback",
    "STICKY_META_KEYS": "pass meta on in your callback",
    "CRAWLSPIDER_FOLLOW_LINKS": "use --depth",
    "TELNETCONSOLE_* REMOTE_CONTROL_*": "a crawl opens no port; use `sitescape status`",
}
REFUSED = {pattern: advice for patterns, advice in _PATTERNS.items() for pattern in patterns.split()}

# Asking for what the crawl does anyway is no mistake.
_AS_IT_BEHAVES: dict[str, Any] = {
    "ROBOTSTXT_OBEY": True,
    "COOKIES_ENABLED": False,
    "REFERER_ENABLED": False,
    "RANDOMIZE_DOWNLOAD_DELAY": False,
    "DOWNLOAD_DELAY_JITTER": 0.0,
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "RETRY_ENABLED": True,
    "RETRY_TIMES": 2,
    "REDIRECT_ENABLED": True,
    "METAREFRESH_ENABLED": True,
    "COMPRESSION_ENABLED": True,
    "HTTPPROXY_ENABLED": True,
    "JSONVALIDATION_ENABLED": False,
}
# Scrapy reads these before it makes the spider.
OF_THE_PROCESS = (
    "TWISTED_REACTOR* ASYNCIO_EVENT_LOOP FORCE_CRAWLER_PROCESS REACTOR_THREADPOOL_MAXSIZE SPIDER_LOADER_*"
    " SPIDER_MODULES NEWSPIDER_MODULE COMMANDS_MODULE TEMPLATES_DIR EDITOR SPIDER_CONTRACTS* DEFAULT_ITEM_CLASS"
)
_FRACTIONAL = ("DOWNLOAD_DELAY", "DOWNLOAD_TIMEOUT")  # their defaults are integers
_STOCK = {name: value for name, value in vars(default_settings).items() if name.isupper()}


def check_given(given: Mapping[str, Any]) -> None:
    """For `--set`, which arrives when the process has started."""
    for name in given:
        if matches(name, OF_THE_PROCESS):
            raise UserError(f"the setting {name} belongs to the `scrapy` command; give it there, with -s")
        if name not in _STOCK and (meant := get_close_matches(name.upper(), _STOCK, 1, cutoff=0.96)):
            raise UserError(f"there is no setting {name}; did you mean {meant[0]}?")


def check(settings: BaseSettings, changed: list[str]) -> None:
    """Refuse those of the `changed` settings that cannot act, or whose values have the wrong type."""
    for name in changed:
        if name not in _STOCK and name != "CONCURRENT_REQUESTS_PER_IP":
            continue
        advice = next((advice for pattern, advice in REFUSED.items() if fnmatchcase(name, pattern)), None)
        value = _typed(settings, name, _AS_IT_BEHAVES.get(name, _STOCK.get(name)))
        if advice and (name not in _AS_IT_BEHAVES or value != _AS_IT_BEHAVES[name]):
            raise UserError(f"the setting {name} cannot act here: {advice}")
    if (settings["HTTPAUTH_USER"] or settings["HTTPAUTH_PASS"]) and not settings["HTTPAUTH_DOMAIN"]:
        raise UserError("HTTPAUTH_USER and HTTPAUTH_PASS need HTTPAUTH_DOMAIN, or every site would get the login")
    for name in ("DOWNLOAD_TIMEOUT", "AUTOTHROTTLE_TARGET_CONCURRENCY"):
        if not settings.getfloat(name):
            raise UserError(f"the setting {name} takes a number above 0")


def apply(settings: Settings, given: Mapping[str, Any]) -> None:
    for name, value in given.items():
        try:
            settings.set(name, value, "cmdline")
        except (ValueError, TypeError):
            raise UserError(f'the setting {name} takes a JSON object, such as {{"name": 1}}') from None


def _typed(settings: BaseSettings, name: str, like: object) -> object:
    read: Callable[[str], object]
    if isinstance(like, bool):
        read, kind = settings.getbool, "True or False"
    elif isinstance(like, float) or name in _FRACTIONAL:
        read, kind = settings.getfloat, "a number, 0 or more"
    elif isinstance(like, int) and like >= 0:
        read, kind = settings.getint, "a whole number, 0 or more"
    else:
        return settings[name]
    try:
        if isinstance(value := read(name), int | float) and isfinite(value) and value >= 0:
            return value
    except (ValueError, TypeError):
        pass
    raise UserError(f"the setting {name} takes {kind}")
