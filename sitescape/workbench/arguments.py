"""Checks a request's JSON against the signature of the function that it calls."""

from collections.abc import Callable
from inspect import signature
from types import UnionType
from typing import Any, Literal, get_args, get_origin

from sitescape import UserError

_MAX_INTEGER = 2**63 - 1  # SQLite's


def checked(function: Callable[..., object], given: Any) -> dict[str, Any]:
    """The function's keyword-only parameters are the allow-list: any other name, or a wrong type, is refused."""
    allowed = {name: p for name, p in signature(function).parameters.items() if p.kind is p.KEYWORD_ONLY}
    if not isinstance(given, dict):
        raise UserError("the arguments must be a JSON object")
    for name, value in given.items():
        if name not in allowed:
            raise UserError(f"the workbench has no option {name[:80]!r}")
        if not _has_type(value, allowed[name].annotation):
            raise UserError(f"{name}: {ascii(value)[:80]} is not a valid value")
    if missing := [name for name, p in allowed.items() if p.default is p.empty and name not in given]:
        raise UserError(f"{missing[0]} is missing")
    return given


def _has_type(value: object, expected: Any) -> bool:
    origin, parts = get_origin(expected), get_args(expected)
    if origin is UnionType:
        return any(_has_type(value, part) for part in parts)
    if origin is Literal:
        return value in parts
    if origin is list:
        return isinstance(value, list) and all(_has_type(item, parts[0]) for item in value)
    if type(value) is int:
        return expected in (int, float) and abs(value) <= _MAX_INTEGER
    if type(value) is str:  # JSON can hold lone surrogates, which the store cannot
        return expected is str and value.encode(errors="replace").decode() == value
    return type(value) is expected
