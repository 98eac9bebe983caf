"""Text of the HTML fragments in services' JSON replies."""

from bs4 import BeautifulSoup


def text_of(html: str | None) -> str:
    return BeautifulSoup(f"<div>{html or ''}</div>", "html.parser").get_text()
