import asyncio
import datetime
import json
import threading
from collections import Counter
from contextlib import closing

import pytest
from scrapy import FormRequest, Request, Spider
from scrapy.exceptions import CloseSpider, DropItem

import sitescape
from crawler.spiders.callbacks.requests import decode_request, encode_request
from pipelines.item_json import item_json
from tests.spiders.conftest import SHOP, product
from tests.web import Reply, Web, link, page, redirect, text


class Priced:
    def process_item(self, item):
        if item.get("price") == "":
            raise DropItem("no price")
        return item | {"checked": True}


class Marking:
    async def process_spider_output(self, response, result):
        async for output in result:
            yield output | {"title": response.css("title::text").get()} if isinstance(output, dict) else output


class Shop(sitescape.FocusedSpider):
    name = "shop"
    start_urls = (f"{SHOP}/",)
    crawl_options = {"delay": 0, "strategy": "breadth-first"}  # noqa: RUF012

    def parse(self, response):
        for anchor in response.css("li a") * 2:
            listed = {"listed": (anchor.css("::text").get(),)}
            yield response.follow(anchor, self.parse_page, errback=self.failed, cb_kwargs=listed, meta=response.meta)

    async def parse_page(self, response, listed):
        await asyncio.sleep(0)
        yield {"name": response.css("h1::text").get(), "price": response.xpath("//b/text()").get(), "as": listed[0]}
        yield {"price": ""}

    def failed(self, failure):
        return {"failed": failure.request.cb_kwargs["listed"][0]}


class PipedShop(Shop):
    custom_settings = {"ITEM_PIPELINES": {Priced: 1}, "SPIDER_MIDDLEWARES": {Marking: 1}}  # noqa: RUF012


def items(project):
    return [(url.removeprefix(SHOP), json.loads(data)) for url, data in project.rows("select url, data from items")]


def prices(project):
    return sorted((path, item["price"]) for path, item in items(project) if item.get("price"))


def asked(web):
    return Counter(request.url.removeprefix(SHOP) for request in web.asked())


def test_items_are_stored_and_requests_obey_robots_and_are_deduplicated(project, shop):
    sitescape.crawl(db=project.db, spider=PipedShop)
    assert dict(items(project)) == {
        "/kettle": {"name": "Kettle", "price": "12", "as": "kettle", "title": "Kettle", "checked": True},
        "/lamp": {"name": "Lämp", "price": "30", "as": "old-lamp", "title": "Lämp", "checked": True},
        "/gone": {"failed": "gone", "checked": True},
        "/private": {"failed": "private", "checked": True},
    }
    assert asked(shop) == dict.fromkeys(["/", "/about", "/kettle", "/old-lamp", "/lamp", "/gone"], 1)


def test_a_resume_and_a_refresh_replace_items_and_a_failed_attempt_keeps_them(project, shop):
    sitescape.crawl(db=project.db, spider=PipedShop, max_pages=2)
    for refresh in (False, True):
        sitescape.crawl(db=project.db, spider=PipedShop, max_pages=100, refresh=refresh)
        assert len(items(project)) == 4
    shop.pages |= {f"{SHOP}/kettle": product("Kettle", 15), f"{SHOP}/lamp": Reply("No", 403)}
    sitescape.crawl(db=project.db, spider=PipedShop, refresh=True)
    assert prices(project) == [("/kettle", "15"), ("/lamp", "30")]


def test_a_page_that_the_crawl_fetched_first_still_gets_its_callback(project, shop):
    shop.pages[f"{SHOP}/"] = page("Shop", link("/kettle") + link("/list"))
    shop.pages[f"{SHOP}/list"] = Reply(page("List", f"<li>{link('/kettle')}"), delay=0.4)
    sitescape.crawl(db=project.db, spider=Shop)
    assert prices(project) == [("/kettle", "12")]


def test_pages_that_were_stored_without_the_spider_are_parsed(project, shop):
    sitescape.crawl(f"{SHOP}/", project.db, delay=0, strategy="breadth-first")
    sitescape.crawl(db=project.db, spider=Shop)
    assert prices(project) == [("/kettle", "12"), ("/lamp", "30")]


def test_a_callback_that_raises_costs_its_page_until_it_is_mended(project, shop):
    class Broken(Shop):
        def parse_page(self, response, listed):
            yield {"price": "1"}
            if listed == ("kettle",):
                raise KeyError("oops")

    sitescape.crawl(db=project.db, spider=Broken)
    assert prices(project) == [("/lamp", "1")]
    assert project.rows("select url, reason from fetches where outcome = 'dropped'") == [
        (f"{SHOP}/kettle", "the spider failed: KeyError('oops')")
    ]
    sitescape.crawl(db=project.db, spider=Shop)
    assert prices(project) == [("/kettle", "12"), ("/lamp", "1")]


def test_score_link_refuses_and_orders_links_also_in_sitemaps_and_when_options_change(project, shop):
    class Choosy(sitescape.FocusedSpider):
        def score_link(self, link, response):
            return {"About us": 0.9, "gone": 0.01}.get(link.text, 0 if "kettle" in link.url else None)

    shop.pages[f"{SHOP}/sitemap.xml"] = text(f"<urlset><url><loc>{SHOP}/kettle</loc></url></urlset>")
    sitescape.crawl(f"{SHOP}/", project.db, spider=Choosy, delay=0, site_concurrency=1, max_pages=1)
    sitescape.crawl(db=project.db, spider=Choosy, strategy="breadth-first", max_pages=100)
    assert [path for path in asked(shop) if path != "/lamp"] == ["/", "/about", "/old-lamp", "/gone"]


def test_start_yields_requests_and_items_and_close_spider_keeps_the_page(project, shop):
    class Direct(Shop):
        follow_links = False

        async def start(self):
            yield {"started": True}
            yield Request(f"{SHOP}/old-lamp", self.last, meta={"limit": 1})

        def last(self, response):
            yield {"name": response.css("h1::text").get(), "limit": response.meta["limit"]}
            raise CloseSpider("enough")

    for _ in range(2):
        sitescape.crawl(db=project.db, spider=Direct)
    assert project.rows("select * from items order by 1") == [
        (None, "shop", '{"started": true}'),
        (f"{SHOP}/lamp", "shop", '{"name": "Lämp", "limit": 1}'),
    ]
    assert list(asked(shop)) == ["/old-lamp", "/lamp"]


OWN = """
import sitescape

class Shop(sitescape.FocusedSpider):
    name = "shop"
    start_urls = ["http://shop.test/"]
    follow_links = False
    crawl_options = {"delay": 0, "strategy": "breadth-first", "max_pages": 3000}  # the writer gets a process
    currency = "USD"

    def parse(self, response):
        return response.follow_all(css="li a", callback=self.product, meta={"n": 1}, cb_kwargs={"unit": self.currency})

    def product(self, response, unit):
        return {"price": f"{response.css('.price::text').get()} {unit} {response.meta['n']}"}
"""


def test_requests_survive_a_kill(project, shop):
    reached, kettle = threading.Event(), shop.pages[f"{SHOP}/kettle"]
    shop.pages[f"{SHOP}/kettle"] = lambda request: reached.set() or Reply(kettle, delay=30)
    project.file("own.py", OWN)
    with project.start("crawl", "--spider", "own.py:Shop") as crawl:
        assert reached.wait(120)
        crawl.kill()
    shop.pages[f"{SHOP}/kettle"] = kettle
    project.run("crawl", "--spider", "own.py:Shop")
    assert prices(project) == [("/kettle", "12 USD 1"), ("/lamp", "30 USD 1")]
    assert asked(shop)["/"] == 1
    assert "The last crawl had --spider own.py:Shop" in project.run("crawl").stderr


def test_scrapy_crawl_runs_it_in_the_users_project_and_feeds_get_its_items(project, shop, scrapy):
    settings = 'ADDONS = {"sitescape.Addon": 500}\nSITESCAPE_DB = "%(name)s.db"'
    scrapy(settings, OWN, "crawl", "shop", "-a", "currency=EUR", "-O", "feed.jsonl")
    feed = sorted((project.folder / "feed.jsonl").read_text().splitlines())
    assert feed == ['{"price": "12 EUR 1"}', '{"price": "30 EUR 1"}']
    assert [
        row["data"] for row in sitescape.query("select data from items order by 1", db=project.folder / "shop.db")
    ] == feed


def test_a_requested_sitemap_is_parsed_through_its_proxy_and_a_form_is_refused(project, shop, caplog):
    class Mapped(Shop):
        follow_links = False

        def parse(self, response):
            yield response.follow("/sitemap.xml", self.listed, meta={"proxy": proxy.address})
            yield response.follow("/about", self.form)

        def listed(self, response):
            yield {"price": response.xpath("//loc/text()").get()}

        def form(self, response):
            yield FormRequest(response.url, formdata={"q": "pot"})

    with closing(Web()) as proxy:
        xml = Reply(f"<urlset><url><loc>{SHOP}/kettle</loc></url></urlset>", headers={"Content-Type": "text/xml"})
        proxy.pages = {f"{SHOP}/sitemap.xml": xml, f"{SHOP}/about": page("About")}
        sitescape.crawl(db=project.db, spider=Mapped)
    assert prices(project) == [("/sitemap.xml", f"{SHOP}/kettle")]
    assert f"{SHOP}/about is not stored: the request for {SHOP}/about is refused" in caplog.text


def test_a_plain_spider_is_pointed_to_the_addon(project):
    with pytest.raises(sitescape.UserError, match=r"sitescape\.Addon"):
        sitescape.crawl(db=project.db, spider=Spider)


@pytest.mark.parametrize(
    ("request_", "reason"),
    [
        (FormRequest(SHOP, formdata={"q": "pot"}), "only GET"),
        (Request(SHOP, lambda response: None), "a method of the spider"),
        (Request(SHOP, cb_kwargs={"day": datetime.date.min}), "a date, cannot be stored"),
        (Request(SHOP, cookies={"id": "s3cr3t"}), "its cookies"),
        (Request(SHOP, headers={"X-Api-Key": "s3cr3t"}), "its header X-Api-Key"),
        (Request(SHOP, meta={"proxy": "http://me:s3cr3t@proxy.test"}), "password in its meta"),
        (Request(f"{SHOP}/?api_key=s3cr3t"), "key in its address"),
    ],
)
def test_a_request_that_the_store_cannot_hold_is_refused_by_its_cause(request_, reason):
    with pytest.raises(sitescape.UserError, match=reason) as refusal:
        encode_request(request_, Shop(), inherited={})
    assert "s3cr3t" not in str(refusal.value)


def test_a_pages_own_token_may_be_followed():
    url = f"{SHOP}/?page_token=abc123"
    assert encode_request(Request(url), Shop(), inherited={}, source=b'{"next": "abc123"}').url == url


@pytest.mark.parametrize("name", ["removed", "finish"])
def test_a_store_can_name_only_the_spiders_own_methods(name):
    with pytest.raises(sitescape.UserError, match="no longer has"):
        decode_request(SHOP, repr({"callback": name}), Shop(), sitescape.FocusedSpider)


def test_any_item_becomes_valid_json():
    item = {"n": float("nan"), "raw": b"\xff", "day": datetime.date(2027, 1, 2), "odd": "\ud800", "z": 1j}
    assert json.loads(item_json(item)) == {"n": None, "raw": "\ufffd", "day": "2027-01-02", "odd": "?", "z": "1j"}
    assert item_json({"prices": [{datetime.date(2027, 1, 2): 5}]}) == '{"prices": [{"2027-01-02": 5}]}'


def test_a_spiders_proxy_carries_what_is_found_from_there_in_later_runs_too(project, web):
    class Hidden(Shop):
        start_urls = ("http://open.test/",)

        def parse(self, response):
            if response.url == "http://open.test/":
                yield Request(f"{SHOP}/", meta={"proxy": proxy.address})

    web.pages = {"http://open.test/": page("Open")}
    with closing(Web()) as proxy:
        proxy.pages = {
            f"{SHOP}/": page("Shop", link("/a") + link("http://b.test/")),
            f"{SHOP}/a": page("A"),
            "http://b.test/": page("B", link("http://c.test/")),
            "http://c.test/": page("C"),
        }
        for max_pages in (2, 100):
            sitescape.crawl(db=project.db, spider=Hidden, max_pages=max_pages)
    with pytest.raises(sitescape.UserError, match="proxies of your spider"):
        sitescape.crawl(db=project.db, refresh=True)
    assert {request.url for request in proxy.asked()} == proxy.pages.keys()
    assert all(request.url.startswith("http://open.test/") for request in web.requests)


def test_allowed_domains_allowed_codes_and_the_users_own_meta(project, shop):
    class Strict(Shop):
        follow_links = False
        allowed_domains = ("shop.test",)
        custom_settings = {"HTTPERROR_ALLOWED_CODES": [404]}  # noqa: RUF012

        def parse(self, response):
            return response.follow_all(["/gone", "/away"], self.status, meta={"seconds": "ten"})

        def status(self, response):
            return {"status": response.status, "seconds": response.meta["seconds"]}

    shop.pages |= {f"{SHOP}/away": redirect("http://other.test/"), "http://other.test/": page("Other")}
    sitescape.crawl(db=project.db, spider=Strict)
    assert items(project) == [("/gone", {"status": 404, "seconds": "ten"})]
    assert not shop.asked("http://other.test")


@pytest.mark.parametrize(
    ("attributes", "advice"),
    [({"crawl_options": {"set": {"USER_AGENT": "A"}}}, "custom_settings"), ({"start_requests": list}, "def start")],
)
def test_what_would_be_ignored_is_refused(attributes, advice, project):
    with pytest.raises(sitescape.UserError, match=advice):
        sitescape.crawl(db=project.db, spider=type("Mine", (Shop,), attributes))


def test_a_pipeline_that_cannot_open_fails_the_run(project, shop):
    class Unready(Priced):
        def open_spider(self):
            raise KeyError

    with pytest.raises(KeyError):
        sitescape.crawl(db=project.db, spider=Shop, set={"ITEM_PIPELINES": {Unready: 1}})
    assert project.column("select status from runs") == ["failed"]


def test_undoing_a_rejection_beside_the_crawl_queues_the_requests_that_it_kept_out(project, web):
    class Requesting(Shop):
        follow_links = False

        def parse(self, response):
            if response.url == f"{SHOP}/":
                sitescape.review_reject("other.*", project.db)
                yield from response.follow_all(["http://other.test/", "/last"])
            elif response.url == f"{SHOP}/last":
                assert not web.asked("http://other.test")
                sitescape.review_undo(project.db)
            else:
                yield {"reached": True}

    web.pages = {url: page(url) for url in (f"{SHOP}/", f"{SHOP}/last", "http://other.test/")}
    sitescape.crawl(db=project.db, spider=Requesting)
    assert items(project) == [("http://other.test/", {"reached": True})]
