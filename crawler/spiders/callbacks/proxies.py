"""The proxies that a spider has named in its requests. They also carry what the crawl finds from there by itself."""

import sqlite3
from ast import literal_eval

from scrapy import Request

from storage.crawl import spiders
from storage.crawl.frontier import Entry
from storage.web.boundaries import domain_of
from storage.web.urls import host_of


class SpiderProxies:
    def __init__(self) -> None:
        self._by_domain: dict[str, str] = {}

    def load(self, db: sqlite3.Connection, spider: str) -> None:
        """Add those of earlier runs. This run's `start` overrides them."""
        for url, data in spiders.requests_with_proxy(db, spider):
            if proxy := literal_eval(data).get("meta", {}).get("proxy"):
                self._by_domain.setdefault(domain_of(host_of(url)), proxy)

    def note(self, request: Request) -> None:
        if proxy := request.meta.get("proxy"):
            self._by_domain[domain_of(host_of(request.url))] = proxy

    def meta_for_domain(self, domain: str) -> dict[str, str]:
        return {"proxy": self._by_domain[domain]} if domain in self._by_domain else {}

    def meta_for(self, db: sqlite3.Connection, entry: Entry) -> dict[str, str]:
        """Its domain's proxy, or else that of the nearest domain by way of which the crawl reached it."""
        if not self._by_domain or entry.domain in self._by_domain:
            return self.meta_for_domain(entry.domain)
        return next(filter(None, map(self.meta_for_domain, spiders.domains_leading_to(db, entry.id))), {})
