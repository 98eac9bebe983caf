"""Model-labelled short pages: stand-ins for a site, and honest pages that look like them."""

from collections.abc import Iterator
from pathlib import Path

from pipelines.extraction.body import extract
from pipelines.items import Content

_HOST = "brightlane.example"
_PARTS = {
    "{host}": _HOST,
    "{menu}": "<nav>" + "".join(f"<a href=/p{number}>Page {number}</a>" for number in range(9)) + "</nav>",
    "{footer}": "<footer>© Brightlane. <a href=/legal>Legal</a></footer>",
}


def short_pages(name: str) -> Iterator[tuple[str, Content]]:
    """The verdict that each line of the file should get, and what is extracted from it as a front page."""
    for line in Path(__file__).with_name(f"short_pages_{name}.txt").read_text(encoding="utf-8").splitlines():
        verdict, title, body = map(str.strip, line.split("|", 2))
        html = f"<!doctype html><title>{title}</title><body>{body}"
        for placeholder, part in _PARTS.items():
            html = html.replace(placeholder, part)
        yield verdict, extract(f"https://{_HOST}/", html.encode(), "text/html; charset=utf-8")
