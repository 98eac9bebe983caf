"""Requests that a spider awaits, or that a media pipeline makes."""

import _thread
from contextlib import closing

import pytest
from scrapy import Request
from scrapy.exceptions import IgnoreRequest

import sitescape
from tests.settings.test_settings import gaps
from tests.spiders.conftest import SHOP
from tests.spiders.test_focused_subclass import Shop, items
from tests.web import Reply, Web, redirect, text

PHOTO = Reply(b"GIF89a", headers={"Content-Type": "image/gif"})


def test_awaited_requests_keep_the_rules_and_get_ordinary_responses(project, shop):
    async def heading(request):
        try:
            return (await request).css("h1::text").get()
        except IgnoreRequest as refusal:
            return str(refusal).rpartition(": ")[2]

    class Awaiting(Shop):
        follow_links = False

        async def start(self):
            yield Request(f"{SHOP}/", cb_kwargs={"first": await heading(Request(f"{SHOP}/about"))})

        async def parse(self, response, first):
            paths = "/old-lamp", "/private", "/away", "/slow-down", "/kettle"
            follow = {"meta": response.meta, "headers": {"X-Key": "k"}}
            yield {"found": [first] + [await heading(response.follow(path, **follow)) for path in paths]}

    shop.pages |= {
        f"{SHOP}/robots.txt": text("User-agent: *\nDisallow: /private\nCrawl-delay: 0.1"),
        f"{SHOP}/away": redirect("http://other.test/"),
        f"{SHOP}/slow-down": Reply("<h1>Wait</h1>", 429, {"Content-Type": "text/html", "Retry-After": "600"}),
        "http://other.test/": "<h1>Other</h1>",
    }
    sitescape.crawl(db=project.db, spider=Awaiting, cookie="http://shop.test=id=1")
    ((_, item),) = items(project)
    assert item["found"][:5] == ["About", "Lämp", "robots.txt denies it", "Other", "Wait"]
    assert item["found"][5].startswith("HTTP 429")
    own = [request for request in shop.requests if request.url.startswith(SHOP)]
    paths = [request.url.removeprefix(SHOP) for request in own]
    assert paths == ["/robots.txt", "/about", "/", "/old-lamp", "/lamp", "/away", "/slow-down"]
    assert min(gaps(own)) >= 0.1 and own[-1].headers["Cookie"] == "id=1"
    assert not {"Cookie", "X-Key"} & shop.asked("http://other.test")[0].headers.keys()


def test_a_files_pipeline_gets_images_by_its_pages_proxy_and_ctrl_c_loses_none(project, web):
    class Photos(Shop):
        follow_links = False
        custom_settings = {  # noqa: RUF012
            "ITEM_PIPELINES": {"scrapy.pipelines.files.FilesPipeline": 1},
            "FILES_STORE": str(project.folder / "files"),
        }

        async def start(self):
            yield Request(f"{SHOP}/", meta={"proxy": proxy.address})

        def parse(self, response):
            yield {"file_urls": ["http://cdn.test/a.gif", "http://cdn.test/private.gif"]}

    with closing(Web()) as proxy:
        proxy.pages = {
            f"{SHOP}/": "<title>Shop</title>",
            "http://cdn.test/robots.txt": text("User-agent: *\nDisallow: /private"),
            "http://cdn.test/a.gif": lambda request: _thread.interrupt_main() or Reply(delay=30),
        }
        with pytest.raises(KeyboardInterrupt):
            sitescape.crawl(db=project.db, spider=Photos)
        assert items(project) == []
        proxy.pages["http://cdn.test/a.gif"] = PHOTO
        sitescape.crawl(db=project.db, spider=Photos)
    ((_, item),) = items(project)
    assert [(project.folder / "files" / file["path"]).read_bytes() for file in item["files"]] == [PHOTO.body]
    assert web.requests == []


def test_a_middleware_may_await_a_token_that_robots_txt_needs_too(project, shop):
    class Token:
        async def process_request(self, request):
            if "token" not in request.url:
                request.headers["X-Token"] = (await Request("http://auth.test/token")).body

    shop.pages["http://auth.test/token"] = "t"
    sitescape.crawl(db=project.db, spider=Shop, max_pages=1, set={"DOWNLOADER_MIDDLEWARES": {Token: 1}})
    assert shop.asked(SHOP)[0].headers["X-Token"] == "t"
