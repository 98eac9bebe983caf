"""A cheap pickle for `Content`, which crosses from a parser process to the crawl for every page.

A named tuple runs Python code both to be pickled and to be loaded. As columns, anchors need none.
"""

import dataclasses
from collections.abc import Callable
from itertools import repeat
from operator import attrgetter
from typing import Any

from pipelines.items import Anchor, Content

_OTHERS = [field.name for field in dataclasses.fields(Content) if field.name != "anchors"]
_others_of = attrgetter(*_OTHERS)


def reduce_content(content: Content) -> tuple[Callable[..., Content], tuple[Any, ...]]:
    return _rebuilt, (_others_of(content), list(zip(*content.anchors, strict=True)))


def _rebuilt(others: tuple[Any, ...], columns: list[tuple[str, ...]]) -> Content:
    anchors = list(map(tuple.__new__, repeat(Anchor), zip(*columns, strict=True)))
    return Content(anchors=anchors, **dict(zip(_OTHERS, others, strict=True)))
