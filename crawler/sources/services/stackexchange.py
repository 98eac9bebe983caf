"""Stack Exchange: the questions and answers of one of its sites that link to a site."""

import re
from collections.abc import AsyncIterator
from itertools import count
from typing import Any

from crawler.sources.base import Backlink, Source
from crawler.sources.client import Rate, Reply, Throttled

_PAGE_SIZE = 100  # the most that the API allows, also of ids in one request
_OWN_DOMAINS = {
    "stackoverflow": "com",
    "superuser": "com",
    "serverfault": "com",
    "askubuntu": "com",
    "stackapps": "com",
    "stackexchange": "com",
    "mathoverflow": "net",
}


class StackExchange(Source):
    """SITESCAPE_STACKEXCHANGE_SITE picks another forum, by its short name or its domain: math, superuser.com."""

    name = "stackexchange"
    address = "https://api.stackexchange.com"
    rates = (Rate(1, 0.2),)

    async def backlinks(self, site: str) -> AsyncIterator[Backlink]:
        """The forums' pages refuse crawlers, so each result comes with its post."""
        search = {"url": f"*{site}*", "sort": "votes", "pagesize": min(self.limit, _PAGE_SIZE)}
        for page in count(1):
            data = await self._api("search/excerpts", search | {"page": page})
            bodies = await self._bodies(data["items"])
            for post in data["items"]:  # an answer is shown on its question's page
                url = f"https://{_host(self._forum)}/questions/{post['question_id']}"
                yield Backlink(url, html=bodies.get(_post_id(post)) or "")
            if not (data["items"] and data.get("has_more")):
                return

    def check(self, reply: Reply) -> None:
        match reply.data:
            case {"error_name": "throttle_violation"}:
                wait = re.search(r"(\d+) seconds", reply.error_message)
                raise Throttled(reply.error_message, float(wait[1]) if wait else None)
            case {"backoff": int(seconds)}:
                self.service_client.pause(seconds)

    @property
    def _forum(self) -> str:
        """The API's `site` parameter. The user may have pasted the forum's address."""
        return (self.env_value("SITE") or "stackoverflow").lower().rpartition("://")[2].partition("/")[0]

    async def _api(self, method: str, parameters: dict[str, object]) -> Any:
        return await self.get(
            f"/2.3/{method}", parameters | {"site": self._forum, "filter": "withbody", "key": self.key}
        )

    async def _bodies(self, posts: list[Any]) -> dict[int, str]:
        """HTML by post id. Bodies that the search returned without their markup are asked for in one request."""
        bodies = {_post_id(post): post.get("body") or "" for post in posts}
        if plain := [str(id) for id, body in bodies.items() if not body.startswith("<")]:
            data = await self._api(f"posts/{';'.join(plain)}", {"pagesize": _PAGE_SIZE})
            bodies |= {post["post_id"]: post.get("body") for post in data["items"]}
        return bodies


def _post_id(post: Any) -> int:
    return int(post.get("answer_id") or post["question_id"])


def _host(forum: str) -> str:
    last_label = forum.rpartition(".")[2]
    if last_label in _OWN_DOMAINS.values():
        return forum
    return f"{forum}.{_OWN_DOMAINS.get(last_label, 'stackexchange.com')}"
