"""Assigns a URL to a site: its registrable domain, unless a platform rule or a user's split applies."""

import tomllib
from collections.abc import Iterable
from functools import lru_cache
from importlib.resources import files

from storage.crawl.url_index import Address
from storage.web.suffixes import rules, suffix_labels
from storage.web.urls import host_of, key_of

_PLATFORMS = tomllib.loads(files("storage.web").joinpath("platforms.toml").read_text(encoding="utf-8"))
_BY_SUBDOMAIN = frozenset(_PLATFORMS["by_subdomain"])
_BY_PATH: dict[str, list[str]] = _PLATFORMS["by_path"]


@lru_cache(maxsize=50_000)
def domain_of(host: str) -> str:
    """The registrable domain. Under an unlisted suffix the last label is the suffix; an IP address is its own."""
    host = host.rstrip(".")
    if host.startswith("[") or host[-1:].isdigit():
        return host
    if host.count(".") < 2:
        return host
    return ".".join(host.split(".")[-suffix_labels(host) - 1 :])


def brand_of(site: str) -> str:
    """A site's name without its suffix: "acme" for acme.co.uk. An account or an IP address is kept whole."""
    return site if "/" in site or site[-1] in "0123456789]" else site.partition(".")[0]


def shared_domains() -> set[str]:
    """The domains under which many owners have sites: public suffixes such as github.io, and the platforms."""
    suffixes = {suffix.removeprefix("*.") for suffix in rules() if not suffix.startswith("!")}
    return {domain for domain in (*suffixes, *_BY_SUBDOMAIN, *_BY_PATH) if "." in domain}


class Boundaries:
    """Maps URLs to sites. `prefixes` are the hosts, or hosts and paths, that the user split off."""

    def __init__(self, prefixes: Iterable[str] = ()) -> None:
        self._splits: dict[str, list[str]] = {}
        for prefix in sorted(prefixes, key=len, reverse=True):
            self._splits.setdefault(domain_of(prefix.partition("/")[0]), []).append(prefix)
        self._subdivided = {*self._splits, *_BY_SUBDOMAIN, *(".".join(name.split(".")[-2:]) for name in _BY_PATH)}
        self.address_of = lru_cache(maxsize=20_000)(self._address_of)

    def site_of(self, url: str) -> str:
        return self.address_of(url).site

    def _address_of(self, url: str) -> Address:
        host = host_of(url)
        domain = domain_of(host)
        site = self._site(url, host, domain) if domain in self._subdivided else domain
        if domain in _BY_SUBDOMAIN and site.endswith(f".{domain}"):
            domain = site  # each has its own robots.txt, as under a suffix of the list
        return tuple.__new__(Address, (key_of(url), url, site, domain))  # half the cost of the named constructor

    def _site(self, url: str, host: str, domain: str) -> str:
        for prefix in self._splits.get(domain, ()):
            if _covers(prefix, host.removeprefix("www."), url):
                return prefix
        if domain in _BY_SUBDOMAIN and host.removeprefix("www.") != domain:
            return ".".join(host.split(".")[-domain.count(".") - 2 :])
        platform = host if host in _BY_PATH else domain
        return _account_site(platform, url) if platform in _BY_PATH else domain


def _covers(prefix: str, host: str, url: str) -> bool:
    prefix_host, _, prefix_path = prefix.partition("/")
    if not prefix_path:
        return f".{host}".endswith(f".{prefix_host}")
    return host == prefix_host and f"{_path(url)}/".startswith(f"{prefix_path}/")


def _account_site(platform: str, url: str) -> str:
    path, _, query = url.split("/", 3)[3].lower().partition("?")
    parts = [part for part in path.split("/") if part]
    if parts == ["profile.php"] and query.startswith("id="):
        return f"{platform}/profile.php?{query.partition('&')[0]}"
    return "/".join([platform, *parts[: 2 if parts and parts[0] in _BY_PATH[platform] else 1]])


def _path(url: str) -> str:
    return url.split("/", 3)[3].partition("?")[0]
