import gzip
from contextlib import nullcontext

import pytest

from pipelines.extraction import parser_pool
from pipelines.extraction.parser_process import parse
from tests.command import run_command
from tests.web import Reply, link, page, redirect, text

SHOP = "http://shop.test"


def product(name, price):
    story = f"<p>The {name} is made in our own workshop, and comes with a guarantee of ten years.</p>"
    return page(name, f"<h1>{name}</h1><b class=price>{price}</b>{story}{link('/', 'Home')}")


class _ParserInProcess:
    async def parse(self, job):
        return parse(job)

    def close(self):
        pass


@pytest.fixture(autouse=True)
def parser_in_process(monkeypatch):
    """The real parser without its processes, whose start is most of the time of a crawl of five pages."""
    monkeypatch.setattr("pipelines.text.ParserPool", _ParserInProcess)
    monkeypatch.setattr(parser_pool, "started_early", lambda large: nullcontext())


@pytest.fixture
def shop(web):
    links = "".join(f"<li>{link(f'/{name}', name)}</li>" for name in ("kettle", "old-lamp", "gone", "private"))
    latin = gzip.compress(product("Lämp", 30).encode("latin-1"))
    web.pages = {
        f"{SHOP}/robots.txt": text("User-agent: *\nDisallow: /private"),
        f"{SHOP}/": page("Shop", f"<h1>Shop</h1><ul>{links}</ul>{link('/about', 'About us')}"),
        f"{SHOP}/about": page("About", f"<h1>About</h1><p>We have sold kettles since 1950.</p>{link('/kettle')}"),
        f"{SHOP}/kettle": product("Kettle", 12),
        f"{SHOP}/old-lamp": redirect("/lamp", 301),
        f"{SHOP}/lamp": Reply(
            latin, headers={"Content-Type": "text/html; charset=latin-1", "Content-Encoding": "gzip"}
        ),
        f"{SHOP}/private": product("Secret", 1),
    }
    return web


@pytest.fixture
def scrapy(project):
    """Runs the real `scrapy` command in a project of the user's, with these settings and this spider module."""

    def run(settings, module, *arguments, status=0):
        (project.folder / "mine").mkdir(exist_ok=True)
        project.file("scrapy.cfg", "[settings]\ndefault = mine.settings\n")
        project.file("mine/__init__.py", "")
        common = 'SPIDER_MODULES = ["mine.shop"]\nTELNETCONSOLE_ENABLED = REMOTE_CONTROL_ENABLED = False\n'
        project.file("mine/settings.py", f'{common}LOG_LEVEL = "WARNING"\n{settings}')
        project.file("mine/shop.py", module)
        result = run_command(arguments, project.folder, "scrapy")
        assert result.returncode == status and "Traceback" not in result.stderr, result.stderr
        return result

    return run
