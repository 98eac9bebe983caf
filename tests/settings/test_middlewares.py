"""Users' middlewares act, and nothing that they do costs a page or a rule of politeness."""

import socket
from itertools import cycle

import pytest
from scrapy import Request
from scrapy.exceptions import CloseSpider, IgnoreRequest
from scrapy.http import HtmlResponse

import sitescape
from tests.rendering.apps import script
from tests.rendering.conftest import last_lines, shell
from tests.settings.test_settings import HOME, gaps
from tests.web import Reply, Web, in_turn, page, star, text


def middleware(setting="DOWNLOADER_MIDDLEWARES", **methods):
    """Settings with one middleware, at the outermost place."""
    methods = {name: staticmethod(method) for name, method in methods.items()}
    return {setting: {type("Middleware", (), methods): 1}}


@pytest.fixture
def proxy():
    proxy = Web()
    proxy.pages = star("a.test", 4)
    yield proxy
    proxy.close()


def test_all_traffic_takes_the_rotating_proxies_and_a_dead_one_costs_no_page(project, web, proxy, crawl, stored):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        proxies = cycle([f"http://127.0.0.1:{unused.getsockname()[1]}", proxy.address.replace("//", "//ann:pw@")])
        crawl(
            HOME,
            concurrency=1,
            set=middleware(process_request=lambda request: request.meta.update(proxy=next(proxies))),
        )
    assert stored() == sorted(proxy.pages) and web.requests == []
    assert proxy.requests[0].url == f"{HOME}robots.txt"
    assert {request.headers["Proxy-Authorization"] for request in proxy.requests} == {"Basic YW5uOnB3"}


def test_a_proxied_crawl_is_resumed_without_its_middleware_only_on_purpose(web, proxy, crawl):
    crawl(HOME, max_pages=1, set=middleware(process_request=lambda request: request.meta.update(proxy=proxy.address)))
    with pytest.raises(sitescape.UserError, match="proxies of your downloader middleware"):
        crawl(max_pages=2)
    assert web.requests == []
    web.pages = proxy.pages
    assert crawl(max_pages=2, set="DOWNLOADER_MIDDLEWARES={}").pages == 2
    assert crawl(max_pages=3).pages == 3


def test_scrapys_proxy_middleware_keeps_the_login(web, proxy, crawl):
    settings = middleware(
        process_request=lambda request: request.meta.update(proxy=f"http://ann:pw@{proxy.address[7:]}")
    )
    settings["DOWNLOADER_MIDDLEWARES"]["scrapy.downloadermiddlewares.httpproxy.HttpProxyMiddleware"] = 750
    assert crawl(HOME, set=settings).pages == 5
    assert {request.headers["Proxy-Authorization"] for request in proxy.requests} == {"Basic YW5uOnB3"}


def test_a_proxy_that_cannot_be_used_sends_nothing(project, web, crawl):
    crawl(HOME, set=middleware(process_request=lambda request: request.meta.update(proxy=f"socks5{web.address[4:]}")))
    assert web.requests == []
    assert "must be an http or https address" in project.column("select reason from fetches")[0]


def test_each_answer_of_a_middleware_has_an_outcome(project, web, proxy, crawl, stored):
    def process_request(request):
        match request.url.removeprefix(HOME):
            case "p0" | "p1":
                return HtmlResponse(request.url, body=page("Made up").encode(), headers={"Content-Type": "text/html"})
            case "p2":
                raise IgnoreRequest
            case "p3":
                raise KeyError("hunter2")
            case "p4":
                return request.replace(url=f"{HOME}denied")
            case "p5":
                return request.replace(url=proxy.address)  # private, and no seed
            case "p6":
                return request.copy()
            case "p7" if "X-Again" not in request.headers:
                return Request(request.url, headers={"X-Again": "1"})
            case "p8":
                return request.replace(url=f"{HOME}other", headers={"X-Again": "1"})

    rules = text("User-agent: *\nDisallow: /p1\nDisallow: /denied")
    web.pages = star("a.test", 9) | {f"{HOME}robots.txt": rules, f"{HOME}other": page("Other")}
    crawl(HOME, set=middleware(process_request=process_request))
    assert stored() == [HOME + path for path in ("", "other", "p0", "p7")]
    asked = {request.url.removeprefix(HOME): request.headers.get("X-Again") for request in web.asked()}
    assert asked == {"": None, "p7": "1", "other": "1"}
    assert proxy.requests == []
    reasons = dict(project.rows("select url, reason from fetches"))
    assert [reasons[f"{HOME}p{n}"].removeprefix("a downloader middleware ") for n in (2, 3, 6)] == [
        "ignored it",
        "failed: KeyError",
        "replaced its request 10 times",
    ]


def test_a_site_is_not_crawled_if_a_middleware_withholds_its_rules(web, crawl):
    def process_request(request):
        if request.url.endswith("robots.txt"):
            raise IgnoreRequest

    web.pages = star("a.test", 0)
    assert crawl(HOME, set=middleware(process_request=process_request)).pages == 0
    assert web.requests == []


def test_a_middlewares_retries_keep_crawl_delay_and_retry_after(web, crawl, stored):
    def process_response(request, response):
        return request.copy() if response.status in (403, 429) else response

    replies = in_turn(Reply(status=403), Reply(status=429, headers={"Retry-After": "1"}), page("Home"))
    web.pages = {HOME: replies, f"{HOME}robots.txt": text("User-agent: *\nCrawl-delay: 0.2")}
    crawl(HOME, set=middleware(process_response=process_response))
    first, second = gaps(web.asked())
    assert stored() == [HOME] and first >= 0.2 and second >= 1


def test_a_spider_middleware_may_drop_repeat_or_fail_on_a_page(project, web, crawl, stored):
    def process_spider_input(response):
        if response.url.endswith("p0"):
            raise KeyError

    async def process_spider_output(response, result):
        async for item in result:
            if item.url.endswith("p1"):
                raise KeyError
            if not item.url.endswith("p2"):
                yield item
                yield item
        yield Request(f"{HOME}unchecked")

    web.pages = star("a.test", 4)
    methods = {"process_spider_input": process_spider_input, "process_spider_output": process_spider_output}
    assert crawl(HOME, set=middleware("SPIDER_MIDDLEWARES", **methods)).status == "done"
    assert stored() == [HOME, f"{HOME}p3"] and not web.asked(f"{HOME}unchecked")
    assert project.column("select reason from fetches where url glob '*p[12]' order by url") == [
        "a spider middleware failed: KeyError",
        "a spider middleware dropped it",
    ]


def test_a_rendered_pages_requests_take_its_proxy(project, web, proxy, crawl):
    def process_request(request):
        if "entry" in request.meta or request.url == f"{HOME}robots.txt":  # the subrequests must inherit it
            request.meta["proxy"] = proxy.address

    proxy.pages = shell(HOME, 'await import("http://cdn.test/more.js").catch(() => 0); show(navigator.userAgent)')
    proxy.pages["http://cdn.test/more.js"] = script("")
    login = {"HTTPAUTH_USER": "ann", "HTTPAUTH_DOMAIN": "cdn.test"}
    crawl(HOME, set=middleware(process_request=process_request) | login | {"USER_AGENT": "Acme/2"})
    assert last_lines(project) == {HOME: "Acme/2"} and web.requests == []
    assert {(r.headers["User-Agent"], r.headers.get("Authorization")) for r in proxy.requests} == {("Acme/2", None)}


def test_a_spiders_own_proxy_also_carries_robots_txt_and_the_domains_later_requests(project, web, proxy, crawl):
    source = f"""
import scrapy, sitescape

class Rewrite:
    def process_request(self, request):
        if request.url.endswith("/old"):
            return request.replace(url="{HOME}p1")

class Shop(sitescape.FocusedSpider):
    name = "shop"
    custom_settings = {{"DOWNLOADER_MIDDLEWARES": {{Rewrite: 1}}, "LOG_FILE": {str(project.folder / "log")!r}}}

    async def start(self):
        yield scrapy.Request("{HOME}old", meta={{"proxy": "{proxy.address}"}})

    def parse(self, response):
        yield {{"title": response.css("title::text").get()}}
        yield response.follow("/p2")
"""
    crawl(spider=f"{project.file('shop.py', source)}:Shop")
    assert project.column("select data ->> 'title' from items order by 1") == ["Page 1", "Page 2"]
    assert proxy.requests[0].url == f"{HOME}robots.txt" and web.requests == []
    assert "'item_scraped_count': 2" in (project.folder / "log").read_text()


def test_a_middleware_can_close_the_spider_and_its_page_waits(web, crawl):
    def process_request(request):
        if request.url.endswith("p1"):
            raise CloseSpider("enough")

    web.pages = star("a.test", 2)
    assert crawl(HOME, set=middleware(process_request=process_request)).stop_reason.startswith("enough")
    assert crawl().pages == 3
