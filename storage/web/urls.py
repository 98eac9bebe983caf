"""Resolves URLs as browsers do, and computes one canonical key for all spellings of a page."""

import re
from contextlib import suppress

from ada_url import join_url, normalize_url

from storage.limits import URL_LENGTH

_WEB_SCHEMES = ("http://", "https://")
_TRACKING = re.compile(
    r"(utm_\w+|fbclid|gclid|gclsrc|dclid|gbraid|wbraid|msclkid|yclid|igshid|mc_[ce]id|_hs(enc|mi)|__hs\w+|_ga|_gl"
    r"|mkt_tok|srsltid|jsessionid|phpsessid|aspsessionid\w*|cfid|cftoken)(=|$)",
    re.IGNORECASE,
)
_SESSION = re.compile(r";jsessionid=[^/?]*", re.IGNORECASE)
_FRONT_PAGE = re.compile(
    r"/([a-z]{2}([-_][a-z]{2})?/?)?((index|default|home|main|start|welcome)(\.\w+)?/?)?(\?.*)?", re.IGNORECASE
)
_LOGIN_PAGE = re.compile(r"/(log[-_]?in|sign[-_]?in|authwall)(\.\w+|/)?$", re.IGNORECASE)
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_UNRESERVED = re.compile(r"[\w.~-]", re.ASCII)
_SCHEMELESS = re.compile(
    r"(localhost|\[[\da-f:.]+\]|\d+(\.\d+){3}|([^\s/:@.,;]+\.)+[^\W\d_][\w-]+\.?)(:\d+)?([/?#]\S*)?", re.I
)


def resolve(base: str, href: str) -> str | None:
    """The absolute http(s) URL that `href` names, without its fragment; None for anything else."""
    try:
        return _web_url(join_url(base, href))
    except ValueError:
        return None


def from_typed(text: str) -> str | None:
    """The URL for text that a user typed, or None if it is not a web address. A bare domain gets https."""
    text = text.strip().strip("<>\"'\u200b\ufeff")
    if not has_scheme(text):
        text = text.removeprefix("//")
        if not _SCHEMELESS.fullmatch(text):
            return None
        text = f"https://{text}"
    with suppress(ValueError):
        return _web_url(normalize_url(text))
    return None


def has_scheme(text: str) -> bool:
    return text.lower().startswith(_WEB_SCHEMES)


def origin_of(url: str) -> str:
    return url[: url.index("/", 8)]


def is_front_page(url: str) -> bool:
    return bool(_FRONT_PAGE.fullmatch(url, url.index("/", 8)))


def is_login_page(url: str) -> bool:
    return bool(_LOGIN_PAGE.search(url.partition("?")[0], url.index("/", 8)))


def host_of(url: str) -> str:
    """The host of a resolved URL, without its port. An IPv6 address keeps its brackets."""
    authority = url.split("/", 3)[2]
    return authority if authority[-1] == "]" or ":" not in authority else authority.rpartition(":")[0]


def key_of(url: str) -> str:
    """One key for the spellings of a resolved URL: no scheme, `www.`, session or tracking parameters.

    A trailing slash and letter case in the path are kept, since servers may distinguish them.
    """
    key = url[url.index("/") + 2 :]
    if key.startswith("www.") and "." in key[4 : key.index("/")].rstrip("."):
        key = key[4:]
    if "./" in key:
        authority, _, rest = key.partition("/")
        key = f"{authority.rstrip('.')}/{rest}"
    if "%" in key:
        key = _ESCAPE.sub(_normalize_escape, key)
    if ";" in key:
        key = _SESSION.sub("", key)
    if "?" in key:
        path, _, query = key.partition("?")
        kept = sorted((p for p in query.split("&") if p and not _TRACKING.match(p)), key=lambda p: p.partition("=")[0])
        key = f"{path}?{'&'.join(kept)}" if kept else path
    return key


def _normalize_escape(escape: re.Match[str]) -> str:
    character = chr(int(escape[0][1:], 16))
    return character if _UNRESERVED.match(character) else escape[0].upper()


def _web_url(absolute: str) -> str | None:
    url = absolute.partition("#")[0]
    return _without_credentials(url) if url.startswith(_WEB_SCHEMES) and len(url) <= URL_LENGTH else None


def _without_credentials(url: str) -> str:
    """Remove the user name and password, since credentials must not reach the store."""
    if "@" not in url:
        return url
    scheme, _, authority, rest = url.split("/", 3)
    return f"{scheme}//{authority.rpartition('@')[2]}/{rest}"
