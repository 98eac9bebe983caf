"""A spider's requests as plain data, and back. What a store cannot hold, or must not, is refused."""

import re
from ast import literal_eval
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from scrapy import Request, Spider

from pipelines.spider_output import PLAIN_REQUEST, SpiderRequest
from storage.errors import UserError
from storage.redaction import redact
from storage.web.urls import resolve

_SECRET_HEADER = re.compile(r"auth|cookie|key|token|secret|password", re.IGNORECASE)
_NOT_KEPT = ("depth", "is_start_request")  # the frontier knows these
_USE_OPTIONS = "give it with --header, --cookie or --login, or set it in a downloader middleware"


def encode_request(
    request: Request, spider: Spider, *, inherited: Mapping[str, Any], source: bytes = b""
) -> SpiderRequest | None:
    """None if its URL is no web address.

    `inherited` is what the download added to the parent's meta, which `meta=response.meta` would pass on.
    `source` is the parent's body.
    """
    if not (url := resolve(request.url, "")):
        return None
    meta = {
        key: value
        for key, value in request.meta.items()
        if key not in _NOT_KEPT and not (key in inherited and inherited[key] is value)
    }
    headers = {name.decode(): values for name, values in request.headers.items()}
    if refusal := _refusal(request, meta, headers, source):
        raise _refused(request, refusal)
    callback = _name_of(request, "callback", spider)
    parts = {
        "callback": "" if callback == "parse" else callback,
        "errback": _name_of(request, "errback", spider),
        "cb_kwargs": _checked(request, "cb_kwargs", request.cb_kwargs),
        "meta": _checked(request, "meta", meta),
        "headers": headers,
        "dont_filter": request.dont_filter,
    }
    return SpiderRequest(url, request.priority, callback or "parse", repr({k: v for k, v in parts.items() if v}))


def decode_request(url: str, data: str | None, spider: Spider, base: type[Spider]) -> Request:
    """A store may come from someone else, so it can name no method of `base`."""
    parts = literal_eval(data or PLAIN_REQUEST)
    methods = {}
    for role in ("callback", "errback"):
        if name := parts.get(role):
            if getattr(type(spider), name, None) is getattr(base, name, None):
                raise UserError(f"its {role} was {name}, which the spider no longer has")
            methods[role] = getattr(spider, name)
    plain = {name: parts[name] for name in ("headers", "meta", "cb_kwargs", "dont_filter") if name in parts}
    return Request(url, **plain, **methods)


def _refusal(request: Request, meta: Mapping[str, Any], headers: Mapping[str, object], source: bytes) -> str | None:
    if request.method != "GET" or request.body:
        return "the frontier holds only GET requests without a body; for forms, use a plain spider with sitescape.Addon"
    secret = next((f"its header {name}" for name in headers if _SECRET_HEADER.search(name)), None)
    if request.cookies:
        secret = "its cookies"
    elif "http_pass" in meta or redact(proxy := str(meta.get("proxy"))) != proxy:
        secret = "the password in its meta"
    elif _has_own_key(request.url, source):
        secret = "the key in its address"
    return secret and f"{secret} would be written to the store; {_USE_OPTIONS}"


def _has_own_key(url: str, source: bytes) -> bool:
    """A token that the page itself shows, as for paging, is no secret of the user's."""
    if (kept := redact(url)) == url:
        return False
    dropped = set(parse_qsl(urlsplit(url).query)) - set(parse_qsl(urlsplit(kept).query))
    return any(re.split(r"[^\w-]", value)[0].encode() not in source for _, value in dropped)


def _name_of(request: Request, role: str, spider: Spider) -> str:
    if not (method := getattr(request, role)):
        return ""
    name = getattr(method, "__name__", "")
    if getattr(spider, name, None) != method:
        raise _refused(request, f"its {role} is stored by name, so it must be a method of the spider")
    return name


def _checked(request: Request, part: str, values: dict[str, Any]) -> dict[str, Any]:
    for key, value in values.items():
        try:
            survives = literal_eval(repr(value)) == value
        except (ValueError, SyntaxError):
            survives = False
        if not survives:
            advice = "use text, bytes, numbers, None, and lists, tuples, sets and dicts of these"
            raise _refused(request, f"{part}[{key!r}], a {type(value).__name__}, cannot be stored; {advice}")
    return values


def _refused(request: Request, reason: str) -> UserError:
    return UserError(f"the request for {redact(request.url)} is refused: {reason}")
