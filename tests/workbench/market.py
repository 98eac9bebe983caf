"""A small made-up market, and a client for the workbench's requests."""

import json
import time
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import urlsplit

from tests.strategies.market import prose
from tests.web import link, page

SEEDS = ["http://solar0.test/", "http://wind0.test/", "http://dental0.test/"]
MARKUP = '<img src=x onerror="window.injected=1"></script><script>window.injected=1</script>'


def market():
    """Five sites on each of three subjects. solar1.test has markup in all its texts."""
    pages = {}
    for subject in ("solar", "wind", "dental"):
        urls = [f"http://{subject}{n}.test/" for n in range(5)]
        for n, url in enumerate(urls):
            extra = MARKUP if url == "http://solar1.test/" else ""
            text = f"{prose(subject, url)}. {extra}".replace("<", "&lt;")
            partners = " and ".join(link(other, f"{subject} firm") for other in urls if other != url)
            body = f"<main><p>{text}</p><h2>Our partners</h2><p>Our partners are {partners}.</p></main>"
            pages[url] = page(f"{subject.title()}{n} {extra}", body)
    pages["http://solar0.test/"] = pages["http://solar0.test/"].replace("</main>", f"{link('/shop/', 'solar')}</main>")
    pages["http://solar0.test/shop/"] = page("Shop", f"<p>{prose('solar', 'shop')}</p>")
    return pages


class Answer(NamedTuple):
    status: int
    headers: object
    body: bytes


class Client:
    def __init__(self, address):
        parts = urlsplit(address)
        self.port, self.token = parts.port, parts.query.removeprefix("token=")

    def request(self, method, path, body=None, **headers):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())
        finally:
            connection.close()

    def post(self, name, given=None, **headers):
        headers = {"Authorization": f"Bearer {self.token}"} | headers
        return self.request("POST", f"/api/{name}", json.dumps(given or {}), **headers)

    def call(self, name, /, **given):
        answer = self.post(name, given)
        assert answer.status == 200, answer.body
        return json.loads(answer.body)


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.05)
