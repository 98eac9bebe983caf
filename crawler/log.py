"""Scrapy's log, without secrets, control characters, or a line for each page."""

import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, redirect_stdout
from typing import Any, TextIO, cast

from scrapy.logformatter import LogFormatter
from scrapy.settings import BaseSettings, Settings
from scrapy.utils import log as scrapy_log
from scrapy.utils.misc import load_object

from crawler.stock.given import is_secret
from storage.errors import UserError
from storage.logs import safe_message

_SAFE, _STOCK = "crawler.log.SafeRootFormatter", "scrapy.LogRootFormatter"
_LISTED_SETTING = re.compile(r"(?<=[{ ]')(\w+)': .*?(?=,\n '|}$)", re.DOTALL)
_MIN_SECRET = 6  # a shorter text is also part of ordinary words
_HIDDEN = "***"


class SafeRootFormatter(logging.Formatter):
    """Wraps Scrapy's root formatter, or the user's."""

    def __init__(self, settings: BaseSettings) -> None:
        super().__init__()
        self._formatter = load_object(settings.get("SITESCAPE_ROOT_FORMATTER", _STOCK))(settings)
        self._secrets = sorted(_secrets_in(settings), key=len, reverse=True)

    def format(self, record: logging.LogRecord) -> str:
        text: str = self._formatter.format(record)
        if record.name.startswith("scrapy") and str(record.msg).startswith("Overridden settings"):
            text = _LISTED_SETTING.sub(lambda one: f"{one[1]}': '{_HIDDEN}'" if is_secret(one[1]) else one[0], text)
        for secret in self._secrets:
            text = text.replace(secret, _HIDDEN)
        return safe_message(text)


class QuietFormatter(LogFormatter):
    """The store records each page, and formatting those lines costs time."""

    def crawled(self, *arguments: Any) -> Any:
        return None

    def scraped(self, *arguments: Any) -> Any:
        return None


def hide_secrets(settings: Settings) -> None:
    """Both in Scrapy's present handler, and in the one that replaces it when the spider has been made."""
    if settings["LOG_ROOT_FORMATTER"] != _SAFE:
        settings.setdict({"SITESCAPE_ROOT_FORMATTER": settings["LOG_ROOT_FORMATTER"]}, "default")
        settings.set("LOG_ROOT_FORMATTER", _SAFE, "cmdline")
    if handler := scrapy_log.get_scrapy_root_handler():
        handler.setFormatter(SafeRootFormatter(settings))


@contextmanager
def scrapy_logging(settings: Settings) -> Iterator[None]:
    """Log by the LOG_* settings, as the `scrapy` command does, and then restore the caller's logging.

    Beside a LOG_FILE, the caller's handlers go on getting what they got before.
    """
    root = logging.root
    levels = {logger: logger.level for logger in _loggers()}
    handlers = {handler: handler.level for handler in root.handlers}
    with ExitStack() as restore:
        restore.callback(scrapy_log._uninstall_scrapy_root_handler)
        restore.callback(_restore_levels, levels)
        for handler, level in handlers.items():
            restore.callback(handler.setLevel, level)
            handler.setLevel(max(level, root.level) if settings["LOG_FILE"] else logging.CRITICAL + 1)
        try:
            scrapy_log._configure_logger_levels(settings)
            scrapy_log.install_scrapy_root_handler(settings)
            if settings.getbool("LOG_STDOUT"):
                restore.enter_context(
                    redirect_stdout(cast(TextIO, scrapy_log.StreamLogger(logging.getLogger("stdout"))))
                )
        except (ValueError, TypeError, LookupError, OSError) as error:
            raise UserError(f"the LOG_ settings cannot be used: {error}") from None
        yield


def _restore_levels(levels: dict[logging.Logger, int]) -> None:
    for logger in _loggers():
        logger.setLevel(levels.get(logger, logging.NOTSET))


def _loggers() -> list[logging.Logger]:
    named = list(logging.root.manager.loggerDict.values())
    return [logging.root, *(logger for logger in named if isinstance(logger, logging.Logger))]


def _secrets_in(settings: BaseSettings) -> set[str]:
    texts = set[str]()
    for name, value in settings.items():
        if settings.getpriority(name) and is_secret(name):
            values = value.values() if isinstance(value, Mapping) else [value]
            texts.update(one for one in values if isinstance(one, str) and len(one) >= _MIN_SECRET)
    return texts
