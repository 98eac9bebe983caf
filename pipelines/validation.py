"""Checks an item after a user's stage, so that a mistake fails this page and not the store's whole batch."""

import json
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from pipelines.items import PageItem
from storage.crawl import verdicts
from storage.web.urls import resolve

_Test = Callable[[Any], bool]

_SET_LATER = ("leads", "addresses", "packed", "output")
_PLAIN: dict[type, _Test] = {
    str: lambda value: isinstance(value, str) and (value.isascii() or _is_utf8(value)),
    int: lambda value: isinstance(value, int) and -(2**63) <= value < 2**63,
    bool: lambda value: value in (True, False),
    float: lambda value: isinstance(value, int | float),
}


def validate(item: object) -> None:
    """Raise TypeError, naming the part, unless the item can be stored."""
    if not isinstance(item, PageItem):
        raise TypeError("process_item must return the item")
    _validate_parts(item, PageItem, "item")
    content = item.content
    if content.verdict not in verdicts.ALL:
        raise TypeError(f"item.content.verdict must be one of: {', '.join(verdicts.ALL)}")
    if content.sketch and len(content.sketch) % 4:
        raise TypeError("item.content.sketch is damaged")
    if content.redirect and not resolve(item.url, content.redirect):
        raise TypeError("item.content.redirect must be a web address")


def _validate_parts(value: object, kind: type, path: str) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"{path} must be a {kind.__name__}")
    for name, hint in _hints(kind).items():
        part = getattr(value, name)
        if isinstance(hint, type) and is_dataclass(hint):
            _validate_parts(part, hint, f"{path}.{name}")
        elif name not in _SET_LATER and not _test_for(hint)(part):
            expected = hint.__name__ if isinstance(hint, type) else hint
            raise TypeError(f"{path}.{name} must be {expected}, and fit for UTF-8 and JSON")


@cache
def _hints(kind: type) -> dict[str, Any]:
    return get_type_hints(kind)


@cache
def _test_for(hint: Any) -> _Test:
    origin = get_origin(hint)
    if origin is dict:
        return _is_json_object
    if hint in _PLAIN:
        return _PLAIN[hint]
    tests = [_test_for(part) for part in (get_args(hint) if origin else _hints(hint).values())]
    if origin is UnionType:
        return lambda value: any(test(value) for test in tests)
    if origin is list:
        return lambda value: isinstance(value, list | tuple) and all(map(tests[0], value))
    if origin is tuple or issubclass(hint, tuple):
        return lambda value: (
            isinstance(value, origin or hint)
            and len(value) == len(tests)
            and all(test(part) for test, part in zip(tests, value, strict=True))
        )
    return lambda value: isinstance(value, hint)


def _is_utf8(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


def _is_json_object(value: object) -> bool:
    """Dates and other values that JSON lacks are stored as text."""
    try:
        return isinstance(value, dict) and _is_utf8(json.dumps(value, default=str, ensure_ascii=False, allow_nan=False))
    except (TypeError, ValueError, RecursionError):
        return False
