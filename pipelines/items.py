"""The item that passes through the pipelines, and its parts."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pipelines.spider_output import SpiderOutput
from storage.content_encoding import decode
from storage.crawl import verdicts
from storage.crawl.frontier import Entry
from storage.crawl.url_index import Address
from storage.timestamps import timestamp


class Anchor(NamedTuple):
    url: str  # absolute http(s), without its fragment
    text: str
    context: str  # the words around it, its own included
    heading: str  # the nearest one before it
    region: str  # "main", "navigation" or "footer"
    rel: str


@dataclass(slots=True)
class Content:
    """Everything extracted from one response body."""

    title: str = ""
    description: str = ""
    headings: list[str] = field(default_factory=list)
    alt_text: list[str] = field(default_factory=list)
    language: str | None = None
    canonical: str | None = None
    alternates: dict[str, str] = field(default_factory=dict)  # its translations: hreflang in lower case, by URL
    organization: dict[str, Any] | None = None
    text: str = ""  # one block a line
    main_text: str = ""
    anchors: list[Anchor] = field(default_factory=list)
    fields: dict[str, Any] = field(default_factory=dict)
    verdict: str = verdicts.PAGE
    verdict_reason: str | None = None  # the evidence for any other verdict, for the user
    truncated: bool = False  # the body was cut off on the way, so another fetch may give more
    noindex: bool = False  # the page asks not to be indexed or archived
    nofollow: bool = False  # its robots meta tag or header asks that its links not be followed
    redirect: str | None = None  # where a meta refresh, a script or a full-window frame leads
    redirect_kind: str | None = None  # "meta", "script" or "frame"
    listed_pages: list[str] = field(default_factory=list)  # named by a sitemap or feed
    listings: list[str] = field(default_factory=list)  # the sitemaps and feeds that it points to
    text_hash: int | None = None  # signed 64 bits, equal for exact duplicates; None without text
    sketch: bytes | None = None  # MinHash sketch for near duplicates; None with too little text
    error: str | None = None  # why extraction failed or is incomplete

    @property
    def needs_javascript(self) -> bool:
        return self.verdict == verdicts.SCRIPT_SHELL


@dataclass(slots=True, repr=False)
class PageItem:
    """One response. The spider fills the first part, and each pipeline stage adds its own."""

    url: str
    status: int
    headers: list[tuple[str, str]]
    payload: bytes  # the body as it was sent; the text stage leaves it in zstd, as it is stored
    content_encoding: str = ""
    fetched_at: str = field(default_factory=timestamp)
    entry: Entry | None = None  # its frontier entry; None for a page from an archive or the store
    digest: int | None = None  # of the body as it was sent
    follow: bool = False  # whether the crawl may follow this page's links
    sitemaps: list[str] = field(default_factory=list)  # those named in its robots.txt
    was_shell: bool = False  # it was served as a script shell, and rendering gave its content

    content: Content = field(default_factory=Content)  # from the text stage
    leads: dict[str, list[Anchor]] = field(default_factory=dict)  # from the anchor stage: outlinks to follow
    addresses: dict[str, Address] = field(default_factory=dict)  # from the link graph stage: itself and its targets
    output: SpiderOutput | None = None  # from a user's spider, after the stages

    @property
    def body(self) -> bytes:
        return decode(self.payload, self.content_encoding)

    def header(self, name: str) -> str:
        """The first value of a header, by its name in lower case."""
        return next((value for key, value in self.headers if key.lower() == name), "")

    def __repr__(self) -> str:
        return f"<PageItem {self.status} {self.url}>"
