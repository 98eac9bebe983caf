"""The headers, cookies and logins that the user gave for named hosts. They stay in memory."""

import os
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence

from crawler.options import CREDENTIALS, CrawlOptions
from storage.errors import UserError
from storage.web.urls import from_typed, has_scheme, host_of, origin_of

_HOST = re.compile(r"(https?://)?([^\s/@:=?#]+|\[[0-9a-f:.]+\])(:\d+)?/?", re.IGNORECASE)
_TOKEN = r"[!#$%&'*+.^_`|~0-9A-Za-z-]+"
_VALUES = {"header": rf"{_TOKEN} *:.*", "cookie": rf"{_TOKEN}=.*", "login": "[^:]*:.*"}
# These say which client this is, or belong to the connection.
_RESERVED = re.compile(
    "user-agent|sec-.*|host|connection|upgrade|te|expect|range|proxy-.*|content-length|(transfer|accept)-encoding"
)


class Credentials:
    """By origin, so that no redirect takes them to another host, port or scheme."""

    def __init__(self) -> None:
        self._headers: dict[str, dict[str, str]] = {}

    @property
    def origins(self) -> list[str]:
        return list(self._headers)

    def headers_for(self, url: str) -> dict[str, str]:
        return self._headers.get(origin_of(url), {}) if self._headers else {}

    def add(self, kind: str, host: str, value: str, seeds: Iterable[str] = ()) -> None:
        """A host without a scheme means https, and also the schemes and ports that `seeds` spell out for it."""
        url = from_typed(host) or from_typed(f"https://{host}") or ""
        origins = {origin_of(url)}
        if not has_scheme(host):
            named = [origin_of(seed) for seed in seeds if host_of(seed) == host_of(url)]
            port = re.search(r":\d+$", host.rstrip("/"))
            origins.update(origin for origin in named if not port or origin.endswith(port[0]))
        name, value = _header(kind, value)
        for origin in origins:
            headers = self._headers.setdefault(origin, {})
            headers[name] = f"{headers[name]}; {value}" if name == "Cookie" and name in headers else value


def given_credentials(options: CrawlOptions) -> Iterator[tuple[str, str, str]]:
    """The kind, host and value of each, from the environment and then the options. No message quotes a value."""
    for kind, form in CREDENTIALS.items():
        variable = f"SITESCAPE_{kind.upper()}"
        sources: dict[str, Sequence[str]] = {
            variable: os.environ.get(variable, "").splitlines(),
            f"--{kind}": getattr(options, kind),
        }
        for source, texts in sources.items():
            for text in filter(str.strip, texts):
                host, _, value = text.strip().partition("=")
                is_host = _HOST.fullmatch(host) and (from_typed(host) or from_typed(f"https://{host}"))
                if not (is_host and value.isprintable() and re.fullmatch(_VALUES[kind], value)):
                    raise UserError(f"{source} takes {form}, on one line; HOST is such as example.com")
                if _RESERVED.fullmatch((name := _header(kind, value)[0]).lower()):
                    raise UserError(f"{source} cannot set {name}: Sitescape sets it, and never poses as another client")
                yield kind, host, value


def _header(kind: str, value: str) -> tuple[str, str]:
    if kind == "login":
        return "Authorization", f"Basic {b64encode(value.encode()).decode()}"
    if kind == "cookie":
        return "Cookie", value
    name, _, value = value.partition(":")
    return name.strip().title(), value.strip()
