"""Choosing a request's proxy: that of `meta["proxy"]`, or else that of the environment."""

from base64 import b64decode
from collections.abc import Callable
from contextvars import ContextVar
from functools import lru_cache
from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]

from scrapy import Request
from yarl import URL

from crawler.downloader.errors import Cause, FetchError

PAGE_PROXY: ContextVar[dict[str, str | None]] = ContextVar("page_proxy")  # `same_route` of the page being parsed


def environment_proxies() -> Callable[[str], URL | None]:
    """A function from an origin to its proxy."""
    settings = getproxies_environment()
    proxies = {scheme: _url(address) for scheme, address in settings.items() if scheme in ("http", "https")}

    @lru_cache(maxsize=10_000)
    def proxy_for(origin: str) -> URL | None:
        scheme, _, authority = origin.partition("://")
        return None if proxy_bypass_environment(authority, settings) else proxies.get(scheme)

    return proxy_for


def chosen_proxy(request: Request) -> URL | None:
    """That of `meta["proxy"]`, with the login of a Proxy-Authorization header. As in Scrapy, None means no proxy."""
    if not (address := request.meta["proxy"]):
        return None
    try:
        proxy = _url(str(address))
        if header := request.headers.get("Proxy-Authorization"):
            user, _, password = (
                b64decode(header.removeprefix(b"Basic "), validate=True).decode("latin-1").partition(":")
            )
            proxy = proxy if proxy.user else proxy.with_user(user).with_password(password)
        if proxy.scheme in ("http", "https") and proxy.host:
            return proxy
    except ValueError:
        pass
    raise FetchError('meta["proxy"] must be an http or https address, with at most a Basic login', Cause.INVALID)


def same_route(request: Request) -> dict[str, str | None]:
    """The meta that makes another request take the proxy that was chosen for this one, if one was."""
    if "proxy" not in request.meta:
        return {}
    try:
        proxy = chosen_proxy(request)
    except FetchError:  # the other request fails in the same way
        return {"proxy": "invalid://"}
    return {"proxy": str(proxy) if proxy else None}


def _url(address: str) -> URL:
    return URL(address if "://" in address else f"http://{address}")
