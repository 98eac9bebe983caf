"""What a user's spider made of one response, as plain data for the writer."""

from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

PLAIN_REQUEST = "{}"  # the data of a request that names only a URL


class SpiderRequest(NamedTuple):
    url: str
    priority: int  # Scrapy's
    callback: str
    data: str  # all else that it needs, as a Python literal


@dataclass(slots=True)
class SpiderOutput:
    """It travels on its `PageItem`, or alone if there is no page to store."""

    url: str | None = None
    items: list[str] = field(default_factory=list)  # JSON
    requests: list[SpiderRequest] = field(default_factory=list)
    link_scores: dict[str, float] = field(default_factory=dict)  # by URL as the page spells it; 0 refuses the link
    parsed_with: str = ""  # the data of the request; empty if the page was not for the spider
    errback: bool = False

    entry: ClassVar[None] = None  # alone, it ends no lease of the frontier
