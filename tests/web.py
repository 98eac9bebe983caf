"""A made-up web for tests, served through a proxy on loopback that forwards nothing."""

import html
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    body: bytes | str = b""
    status: int = 200
    headers: dict = field(default_factory=lambda: {"Content-Type": "text/html; charset=utf-8"})
    delay: float = 0


@dataclass
class Request:
    url: str
    headers: dict
    at: float
    method: str = "GET"
    body: bytes = b""


def page(title, body=""):
    return f"<!doctype html><html><head><title>{html.escape(title)}</title></head><body>{body}</body></html>"


def link(url, text="link"):
    return f'<a href="{html.escape(url)}">{html.escape(text)}</a>'


def redirect(url, status=302, **headers):
    return Reply(status=status, headers={"Location": url, **headers})


class Web:
    """`pages` maps a URL to HTML, a Reply, or a function of the Request; `fallback` answers the rest.

    It also answers as an ordinary server at `address`.
    """

    def __init__(self, tls=None):
        self.pages = {}
        self.fallback = Reply(status=404)
        self.requests = []
        self.server = _Server(("127.0.0.1", 0), _Handler)
        self.server.web = self
        if tls:
            self.server.socket = tls.wrap_socket(self.server.socket, server_side=True)
        self.address = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def answer(self, request):
        self.requests.append(request)
        reply = self.pages.get(request.url, self.fallback)
        reply = reply(request) if callable(reply) else reply
        return reply if isinstance(reply, Reply) else Reply(reply)

    def asked(self, prefix=""):
        """The requests for pages, leaving out robots.txt and sitemap.xml."""
        chores = ("/robots.txt", "/sitemap.xml")
        return [r for r in self.requests if r.url.startswith(prefix) and not r.url.endswith(chores)]

    def close(self):
        self.server.shutdown()
        self.server.server_close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 512

    def handle_error(self, request, client_address):
        """Crawlers under test are killed, and hang up on large bodies."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        url = self.path if "://" in self.path.partition("?")[0][:8] else f"http://{self.headers['Host']}{self.path}"
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.web.answer(Request(url, dict(self.headers), time.monotonic(), self.command, sent))
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        time.sleep(reply.delay)
        self.send_response(reply.status)
        for name, value in ({"Content-Length": str(len(body))} | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def do_CONNECT(self):
        self.send_error(502)

    def log_message(self, *arguments):
        pass


def star(site, size):
    """A home page that links to `size` leaves."""
    leaves = {f"http://{site}/p{n}": page(f"Page {n}", f"<p>word{n} of {site}</p>") for n in range(size)}
    return {f"http://{site}/": page(site, " ".join(map(link, leaves))), **leaves}


def in_turn(*replies):
    """Answers with each reply once, and then always with the last."""
    left = list(replies)
    return lambda request: left.pop(0) if len(left) > 1 else left[0]


def text(body, status=200):
    return Reply(body, status, {"Content-Type": "text/plain"})
