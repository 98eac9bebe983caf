"""What flows through the item pipelines."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Anchor(NamedTuple):
    url: str  # absolute http(s), without its fragment
    text: str
    context: str  # the words around it, its own included
    heading: str  # the nearest one before it
    region: str  # "main", "navigation" or "footer"
    rel: str


@dataclass(slots=True)
class Content:
    """All that one parse of a body yields."""

    title: str = ""
    description: str = ""
    headings: list[str] = field(default_factory=list)
    alt_text: list[str] = field(default_factory=list)
    language: str | None = None
    canonical: str | None = None
    organization: dict[str, Any] | None = None
    text: str = ""  # one block a line
    main_text: str = ""
    anchors: list[Anchor] = field(default_factory=list)
    fields: dict[str, Any] = field(default_factory=dict)
    needs_javascript: bool = False
    nofollow: bool = False  # the page's robots meta tag asks that its links not be followed
    redirect: str | None = None  # the target of a prompt meta refresh
    listed_pages: list[str] = field(default_factory=list)  # named by a sitemap or feed
    listings: list[str] = field(default_factory=list)  # the sitemaps and feeds that it points to
    text_hash: int | None = None  # signed 64 bits, equal for exact duplicates; None without text
    sketch: bytes | None = None  # alike for near duplicates; None with too little text
    error: str | None = None  # why the body gave less than it holds
