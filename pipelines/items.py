"""The item that passes through the pipelines, and its parts."""

import pickle
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from itertools import repeat
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from pipelines.spider_output import SpiderOutput
from storage.content_encoding import decode
from storage.crawl import bodies, verdicts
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

    def __reduce__(self) -> tuple[Any, ...]:
        """A named tuple runs Python code both to be pickled and to be loaded. As columns, anchors need none."""
        return _content_from_columns, (_all_but_anchors(self), list(zip(*self.anchors, strict=True)))


_NOT_ANCHORS = [part.name for part in fields(Content) if part.name != "anchors"]
_all_but_anchors = attrgetter(*_NOT_ANCHORS)


def _content_from_columns(others: tuple[Any, ...], columns: list[tuple[str, ...]]) -> Content:
    anchors = list(map(tuple.__new__, repeat(Anchor), zip(*columns, strict=True)))
    return Content(anchors=anchors, **dict(zip(_NOT_ANCHORS, others, strict=True)))


class Packed(NamedTuple):
    pickled: bytes  # a `Content`
    verdict: str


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
    dictionary: str | None = ""  # the text that `payload` was compressed with; None while that is in `packed`
    packed: Packed | None = None  # the content as a parser process sent it; see `set_packed`

    def set_packed(self, packed: Packed) -> None:
        """Unpacking costs the event loop more than a download, so it waits until `content` is first read.

        Unless a user's code does that, the later stages leave their work to the writer.
        """
        self.packed, self.dictionary = packed, None
        del self.content

    @property
    def is_still_packed(self) -> bool:
        try:
            object.__getattribute__(self, "content")
        except AttributeError:
            return True
        return False

    @property
    def verdict(self) -> str:
        return self.packed.verdict if self.packed and self.is_still_packed else self.content.verdict

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name != "content" or not self.packed:
                raise AttributeError(f"a PageItem has no attribute {name!r}")
            self.content = pickle.loads(self.packed.pickled)
            self.dictionary = self.content.text
            return self.content

    def __getstate__(self) -> list[Any]:
        """One of `content` and `packed` is enough."""
        left_out = "content" if self.is_still_packed else "packed"
        if not self.is_still_packed:
            self._read_dictionary()
        return [(name, getattr(self, name)) for name in self.__slots__ if name != left_out]

    def __setstate__(self, state: list[Any]) -> None:
        self.packed = None
        for name, value in state:
            setattr(self, name, value)

    @property
    def body(self) -> bytes:
        if self.content_encoding == "zstd" and (dictionary := self._read_dictionary()):
            return bodies.decompress(self.payload, dictionary)
        return decode(self.payload, self.content_encoding)

    def compressed_with(self, text: str) -> bytes:
        """The body as it is stored beside this text, which a user's stage may have changed."""
        return self.payload if self._read_dictionary() == text else bodies.compress(self.body, text)

    def _read_dictionary(self) -> str | None:
        """`content` may have been replaced without ever being unpacked."""
        if self.dictionary is None and self.packed:
            self.dictionary = (self.content if self.is_still_packed else pickle.loads(self.packed.pickled)).text
        return self.dictionary

    def header(self, name: str) -> str:
        return first_header(self.headers, name)

    def __repr__(self) -> str:
        return f"<PageItem {self.status} {self.url}>"


def first_header(headers: Iterable[tuple[str, str]], name: str) -> str:
    """The first value of a header, by its name in lower case."""
    return next((value for key, value in headers if key.lower() == name), "")
