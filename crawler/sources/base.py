"""The base class of sources. A source implements any of three jobs: `search`, `count` and `backlinks`."""

import json
import os
import re
from base64 import b64encode
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple
from urllib.parse import quote, unquote, urlencode

from scrapy import Request

from crawler.sources.client import Rate, RateLimitedClient, Reply, TimedOut
from crawler.sources.query import Query
from crawler.sources.redaction import redact_message
from storage import limits
from storage.web.urls import from_typed, has_scheme

_LOGIN = re.compile(r"\s*https?://([^/]*)@", re.IGNORECASE)


class Hit(NamedTuple):
    url: str | None
    title: str | None = ""
    snippet: str | None = ""
    official_url: str | None = None  # the website of the page's subject; it gets the page's rank


class Count(NamedTuple):
    hits: int
    exact: bool = True


class Backlink(NamedTuple):
    url: str | None  # of the linking page
    target_url: str | None = None  # if the service reports it
    html: str | None = None  # the post itself, if the service returns it; the link is verified there, with no fetch


@dataclass(frozen=True)
class SourceOptions:
    """User options that apply to every source in a run."""

    max_results: int | None = None
    delay: float = 1.0
    graph: Path | None = None


class Source:
    """Subclasses set `name` and `address`, and implement the jobs that the service supports.

    `search` and `backlinks` yield the best items first and paginate lazily: the caller stops at `limit` items.
    """

    name: ClassVar[str]
    address: str = ""  # SITESCAPE_<NAME>_URL overrides it
    key: str = ""  # SITESCAPE_<NAME>_KEY overrides it
    needs_key: ClassVar[bool] = False
    unfetched_host: ClassVar[str] = ""  # search results on this host are listed, but not fetched
    rates: Sequence[Rate] = (Rate(1, 1.0),)
    limit: int = 100

    def __init__(self, service_client: RateLimitedClient, run_options: SourceOptions) -> None:
        self.service_client, self.run_options = service_client, run_options
        self.limit = run_options.max_results or self.limit
        self.notes: list[str] = []  # shown in the run summary
        self.key = self.env_value("KEY") or self.key
        address = self.env_value("URL") or self.address
        self._login = unquote(login[1]) if (login := _LOGIN.match(address)) else ""
        self.address = ((has_scheme(address) and from_typed(address)) or "").partition("?")[0].rstrip("/")

    def search(self, query: Query) -> AsyncIterator[Hit]:
        raise NotImplementedError

    async def count(self, query: Query) -> Count | None:
        """The number of matching pages, or None if the reply has no count."""
        raise NotImplementedError

    def backlinks(self, site: str) -> AsyncIterator[Backlink]:
        """`site` is a domain, or a domain and a path on a platform such as github.com/acme."""
        raise NotImplementedError

    async def prepare(self, subjects: Sequence[str]) -> None:
        """Called once before the jobs, with all the queries or sites of the run."""

    def headers(self) -> dict[str, str]:
        """Headers sent with every request."""
        return {}

    def check(self, reply: Reply) -> None:
        """Raise `SourceError` or `Throttled` for a failure that neither the status nor an `error` member shows."""

    def opt_in_reason(self, job: str) -> str:
        """Why the source does this job only when named with --source, or "" if it does so by default."""
        return ""

    def missing_setup(self) -> str | None:
        """What the user must configure before the source can be used, or None if it is ready."""
        if not self.address:
            return f"set {self.env_name('URL')} to its address, beginning with http:// or https://"
        if self.needs_key and not self.key:
            return f"set {self.env_name('KEY')}"
        return None

    async def get(self, path: str, parameters: Mapping[str, object]) -> Any:
        """GET a path under the address and return its JSON. Parameters that are None or "" are omitted."""
        given = {name: value for name, value in parameters.items() if value not in (None, "")}
        return await self._call(f"{path}?{urlencode(given, quote_via=quote)}", "GET", b"", {})

    async def post(self, path: str, body: object) -> Any:
        return await self._call(path, "POST", json.dumps(body).encode(), {"Content-Type": "application/json"})

    def env_name(self, suffix: str) -> str:
        return f"SITESCAPE_{self.name.upper().replace('-', '_')}_{suffix}"

    def env_value(self, suffix: str) -> str:
        return os.environ.get(self.env_name(suffix), "").strip()

    def redact_secrets(self, message: str) -> str:
        return redact_message(message, (self.key, self._login))

    async def _call(self, path: str, method: str, body: bytes, headers: dict[str, str]) -> Any:
        headers |= {"Accept": "application/json"} | (basic_auth(self._login) if self._login else {}) | self.headers()
        # The address is built in or set by the user, never taken from a reply, so it may be private.
        meta = {"service": True, "trusted": True, "verbatim_url": True, "seconds": limits.SOURCE_SECONDS}
        url = f"{self.address}/{path.removeprefix('/')}"
        try:
            return await self.service_client.call(
                Request(url, None, method, headers, body, meta=meta), self.rates, self.check
            )
        except TimedOut as error:
            if self.key:
                raise TimedOut(f"{error}; the request may have been billed", final=True) from None
            raise


def basic_auth(login: str) -> dict[str, str]:
    """The HTTP Basic Authorization header for `name:password`."""
    return {"Authorization": f"Basic {b64encode(login.encode()).decode()}"}
