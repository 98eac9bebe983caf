"""What an origin's robots.txt allows, by RFC 9309."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from time import time

from protego import Protego
from scrapy.http import Response

from crawler.downloader.errors import FetchError, MiddlewareError
from crawler.downloader.headers import location, text_header
from crawler.downloader.http import OVER_LIMIT
from storage import limits
from storage.content_encoding import Undecodable, decode_checked
from storage.crawl.frontier import DEAD, DEFERRED

AGENT = "sitescape"
_REDIRECTS = 5
_CACHE_SECONDS = 24 * 3600
_MAX_DELAY = 86_400.0
_GROUP = re.compile(r"^[ \t]*user[- ]?agent[ \t]*:[ \t]*(\*(?![\w-])|[a-z_-]*).*", re.IGNORECASE | re.MULTILINE)


@dataclass
class RobotsRules:
    text: str = ""
    state: str | None = None  # set when nothing may be fetched from the origin for now
    reason: str | None = None
    transient: bool = False  # robots.txt may be retried once in this run
    retry_after: str = ""
    penalty: int = 0  # penalty for page failures since the last successful response
    token: str = AGENT  # that of the user's own User-Agent, whose rules hold beside ours
    expires: float = field(default_factory=lambda: time() + _CACHE_SECONDS)

    def allows(self, url: str) -> bool:
        return not self.text or all(_parsed(self.text, agent).can_fetch(url, agent) for agent in self._agents)

    @property
    def _agents(self) -> tuple[str, ...]:
        return (AGENT,) if self.token in (AGENT, "") else (AGENT, self.token)

    @cached_property
    def crawl_delay(self) -> float:
        delays = [_parsed(self.text, agent).crawl_delay(agent) for agent in self._agents] if self.text else []
        return min(max((delay for delay in delays if delay and delay > 0), default=0.0), _MAX_DELAY)

    @property
    def sitemaps(self) -> list[str]:
        return list(_parsed(self.text, AGENT).sitemaps) if self.text else []


@lru_cache(maxsize=1000)  # parsed rules are many times the size of their text
def _parsed(text: str, agent: str) -> Protego:
    # Protego matches a group whose name is merely part of ours; the RFC requires the whole product token.
    def normalise_agent(group: re.Match[str]) -> str:
        return f"user-agent: {group[1] if group[1].lower() in ('*', agent) else '0'}"

    return Protego.parse(_GROUP.sub(normalise_agent, re.sub("\r\n?", "\n", text)))


async def fetch_rules(origin: str, get: Callable[[str], Awaitable[Response]], token: str = AGENT) -> RobotsRules:
    url = f"{origin}/robots.txt"
    try:
        for _ in range(_REDIRECTS + 1):
            response = await get(url)
            if not (target := location(response)):
                return replace(rules_from(response), token=token)
            url = target
    except FetchError as error:
        return RobotsRules(state=DEAD, reason=str(error), transient=error.transient)
    except MiddlewareError as error:
        return RobotsRules(state=DEFERRED, reason=f"robots.txt cannot be read: {error}")
    return RobotsRules()


def rules_from(response: Response) -> RobotsRules:
    if response.status >= 500 or response.status == 429:
        reason = f"robots.txt answers HTTP {response.status}"
        return RobotsRules(
            state=DEFERRED, reason=reason, transient=True, retry_after=text_header(response, "Retry-After")
        )
    if 300 <= response.status < 400:
        return RobotsRules()
    refused = response.status >= 400  # yet some servers send their rules with a 418 or a 403
    try:
        body, truncated = decode_checked(response.body, text_header(response, "Content-Encoding"))
    except Undecodable as error:
        return RobotsRules() if refused else RobotsRules(state=DEFERRED, reason=f"robots.txt cannot be read: {error}")
    if truncated and not refused and OVER_LIMIT not in response.flags:
        return RobotsRules(state=DEFERRED, reason="robots.txt was cut off", transient=True)
    if len(body) >= limits.ROBOTS_BYTES:  # drop the truncated line, which could match other paths
        body = body[: limits.ROBOTS_BYTES].rpartition(b"\n")[0]
    text = body.decode(errors="replace").lstrip("\ufeff\ufffd")
    return (
        RobotsRules() if refused and (text.lstrip().startswith("<") or not _GROUP.search(text)) else RobotsRules(text)
    )
