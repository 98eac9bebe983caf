"""The options of a crawl, declared once for the command, `scrapy crawl -a` and the Python API."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

import click

from crawler.stock.given import parse_settings
from storage.errors import UserError

STRATEGIES = ("learned", "best-first", "breadth-first")
POLITENESS = ("delay", "site_concurrency")


def _option(default: Any, type_: click.ParamType[Any], metavar: str | None, help_: str) -> Any:
    """An option of one run."""
    return field(default=default, metadata={"type": type_, "metavar": metavar, "help": help_})


def _setting(default: Any, type_: click.ParamType[Any], metavar: str | None, help_: str) -> Any:
    """An option that the store remembers. It must not run code, delete data or hold a secret."""
    return field(default=default, metadata={"type": type_, "metavar": metavar, "help": help_, "remembered": True})


def _secret(metavar: str, help_: str) -> Any:
    """A repeatable option that reaches neither the store nor a log."""
    return field(default=(), repr=False, metadata={"type": _TEXT, "metavar": metavar, "help": help_, "secret": True})


def _choice(*names: str) -> click.ParamType[Any]:
    return click.Choice(names, case_sensitive=False)


class _WebAddress(click.ParamType[str]):
    name = "url"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        from crawler.seeds import typed_seed

        try:
            return typed_seed(str(value)).url
        except UserError as error:
            self.fail(str(error), param, ctx)


class _Strategy(click.ParamType[str]):
    name = "strategy"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        if ":" in value or "." in value:
            return str(value)
        if value.lower() not in STRATEGIES:
            self.fail(f"{value!r} is not one of {', '.join(STRATEGIES)}, or FILE.py:CLASS", param, ctx)
        return str(value.lower())


class _Languages(click.ParamType[str]):
    name = "language"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        codes = [re.fullmatch(r"\s*([a-z]{2}|fil)([-_]\w+)?\s*", tag) for tag in value.lower().split(",")]
        if not all(codes):
            self.fail(f"{value!r} is not a two-letter language code, such as en or de", param, ctx)
        return ",".join(code[1] for code in codes if code)


class _Duration(click.ParamType[float]):
    """In seconds."""

    name = "duration"
    _PART = r"(\d+(?:\.\d+)?) ?(s|sec|m|min|h|d|$) ?"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        text, units = str(value).strip().lower(), {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86_400}
        parts = re.findall(self._PART, text) if re.fullmatch(f"({self._PART})+", text) else []
        seconds = sum(float(number) * units[unit[:1]] for number, unit in parts)
        if not 0 < seconds < 10**8 or (len(parts) > 1 and not parts[-1][1]):
            self.fail(f"{value!r} is not a duration, such as 45s, 90m or 1h30m", param, ctx)
        return seconds


_TEXT, _COUNT, _SECONDS = click.STRING, click.IntRange(1), click.FloatRange(0, 86_400)


@dataclass(frozen=True)
class CrawlOptions:
    topic: str | None = _setting(
        None, _TEXT, "TEXT", "Words that describe the topic.  [default: learned from the seeds]"
    )
    not_topic: str | None = _setting(None, _TEXT, "TEXT", "Words that describe off-topic pages.")
    like: tuple[str, ...] = _setting((), _WebAddress(), "URL", "A page that is on topic. Repeatable.")
    unlike: tuple[str, ...] = _setting((), _WebAddress(), "URL", "A page that is off topic. Repeatable.")
    strategy: str = _setting(
        "learned", _Strategy(), "NAME", f"The order of fetching: {', '.join(STRATEGIES)} or FILE.py:CLASS."
    )
    scope: str = _setting("web", _choice("web", "seeds"), None, "Follow links anywhere, or within the seeds' sites.")
    include: tuple[str, ...] = _setting((), _TEXT, "PATTERN", "Fetch only URLs or sites that match. Repeatable.")
    exclude: tuple[str, ...] = _setting((), _TEXT, "PATTERN", "Leave out URLs or sites that match. Repeatable.")
    language: tuple[str, ...] = _setting((), _Languages(), "CODE", "Keep to pages in this language. Repeatable.")
    max_time: float | None = _option(None, _Duration(), "DURATION", "Stop this run after, say, 90m.")
    max_pages: int = _setting(2000, _COUNT, "N", "Page budget, counted across resumed runs.")
    max_site_pages: int = _setting(50, _COUNT, "N", "Page limit for each site.")
    depth: int | None = _setting(None, click.IntRange(0), "N", "Maximum link depth from a seed.  [default: no limit]")
    delay: float = _setting(1.0, _SECONDS, "SECONDS", "Delay between requests to one site.")
    concurrency: int = _setting(64, click.IntRange(1, 2000), "N", "Concurrent requests.")
    site_concurrency: int = _setting(2, _COUNT, "N", "Concurrent requests to one site.")
    patience: float = _setting(30.0, _SECONDS, "SECONDS", "How long to wait for slow sites at the end of the run.")
    render: str = _setting(
        "auto", _choice("auto", "never", "always"), None, "Run pages' scripts in a browser; auto: where they need it."
    )
    refresh: bool = _option(False, click.BOOL, None, "Fetch stored pages again.")
    keep_versions: int | None = _option(None, _COUNT, "N", "Versions of a page that a refresh keeps.  [default: all]")
    field: tuple[str, ...] = _option((), _TEXT, "NAME=css:SELECTOR", "A column of the view `fields`. Repeatable.")
    pipeline: tuple[str, ...] = _option((), _TEXT, "FILE.py:CLASS", "A Scrapy item pipeline of your own. Repeatable.")
    spider: str | None = _option(None, _TEXT, "FILE.py:CLASS", "A subclass of sitescape.FocusedSpider of your own.")
    header: tuple[str, ...] = _secret("HOST=NAME:VALUE", "Send this header to this host alone. Repeatable.")
    cookie: tuple[str, ...] = _secret("HOST=NAME=VALUE", "Send this cookie to this host alone. Repeatable.")
    login: tuple[str, ...] = _secret("HOST=USER:PASSWORD", "Log in to this host by HTTP Basic. Repeatable.")
    set: tuple[tuple[str, Any], ...] = _secret("NAME=VALUE", "A Scrapy setting, for this run. Repeatable.")
    cluster: str | None = _option(None, _TEXT, "ADDRESS", "Fetch on the Dask cluster with this scheduler.")
    remembered: tuple[str, ...] = _option((), _TEXT, None, "")  # no option: the names of those that the store supplied
    spider_name: str | None = _option(None, _TEXT, None, "")  # no option: the user's spider, whose output is stored
    login_domain: str | None = _option(None, _TEXT, None, "")  # no option: that of HTTPAUTH_*
    external: bool = _option(False, click.BOOL, None, "")  # no option: that spider's own scheduler does the fetching

    @property
    def languages(self) -> frozenset[str]:
        return frozenset(code for codes in self.language for code in codes.split(","))

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        return cls(**cls.validate(given))

    @classmethod
    def validate(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        """Check values, or parse them from strings. None means not given.

        A repeatable option's string has one value per line.
        """
        declared, values = {option.name: option for option in fields(cls)}, dict[str, Any]()
        for name, value in given.items():
            option = declared.get(name.replace("-", "_"))
            if option is None:
                raise UserError(f"there is no option {name!r}; the options are {', '.join(OPTIONS)}")
            if value is None:
                continue
            convert = option.metadata["type"]
            try:
                if option.name == "set":
                    values["set"] = tuple(parse_settings(value).items())
                elif option.default == ():
                    values[option.name] = tuple(map(convert, value.splitlines() if isinstance(value, str) else value))
                else:
                    values[option.name] = convert(value)
            except click.BadParameter as error:
                raise UserError(f"{name}: {error.message}") from None
            except (TypeError, AttributeError, OverflowError):
                shown = "its value" if option.name in SECRETS else repr(value)
                raise UserError(f"{name}: {shown} is not a valid {convert.name}") from None
            if isinstance(number := values[option.name], float) and math.isnan(number):
                raise UserError(f"{name}: {value!r} is not a number")
        return values


OPTIONS = [option.name for option in fields(CrawlOptions) if option.metadata["help"]]
# With their forms.
SECRETS = {option.name: option.metadata["metavar"] for option in fields(CrawlOptions) if "secret" in option.metadata}
CREDENTIALS = {name: form for name, form in SECRETS.items() if name != "set"}
# With their defaults.
REMEMBERED = {option.name: option.default for option in fields(CrawlOptions) if "remembered" in option.metadata}
