import json

import pytest

import sitescape
from storage import store
from tests.spiders.conftest import SHOP, product
from tests.web import Reply, page, text

SETTINGS = """
ADDONS = {"sitescape.Addon": 500}
SITESCAPE_DB = "sitescape.db"
SITESCAPE_FIELDS = {"headline": "css:h1"}
ITEM_PIPELINES = {"mine.shop.Priced": 300}
ROBOTSTXT_OBEY = True
RETRY_ENABLED = False
DOWNLOAD_DELAY = 0
"""
PLAIN = """
import scrapy
from scrapy.exceptions import DropItem

class Priced:
    def process_item(self, item):
        if not item["price"]:
            raise DropItem("no price")
        return item | {"price": int(item["price"])}

class Shop(scrapy.Spider):
    name = "shop"
    start_urls = ["http://shop.test/?api_key=s3cr3t-value"]

    async def start(self):
        yield scrapy.Request(self.start_urls[0])
        yield scrapy.Request("http://shop.test/search", method="POST", body="q=pot")

    def parse(self, response):
        yield {"name": response.css("h1::text").get(), "price": response.css(".price::text").get()}
        yield from response.follow_all(css="li a")
"""
ITEMS = "select url, spider, json_extract(data, '$.name'), json_extract(data, '$.price') from items order by 1"


@pytest.fixture(autouse=True)
def _with_key_and_form(shop):
    shop.pages[f"{SHOP}/?api_key=s3cr3t-value"] = shop.pages[f"{SHOP}/"]
    shop.pages[f"{SHOP}/search"] = page("Found", "<h1>Pot</h1><b class=price>5</b>")


def test_a_plain_project_fills_a_store_keeps_its_feed_and_refreshes_on_its_second_run(project, shop, scrapy):
    reactor = 'TWISTED_REACTOR = "twisted.internet.selectreactor.SelectReactor"'
    scrapy(SETTINGS + reactor, PLAIN, "crawl", "shop", "-O", "feed.json")
    assert project.rows(ITEMS) == [
        (f"{SHOP}/kettle", "shop", "Kettle", 12),
        (f"{SHOP}/lamp", "shop", "Lämp", 30),
        (f"{SHOP}/search", "shop", "Pot", 5),
    ]
    feed = json.loads((project.folder / "feed.json").read_text(encoding="utf-8"))
    assert sorted(item["price"] for item in feed) == [5, 12, 30]
    assert project.column("select headline from fields order by 1") == ["Kettle", "Lämp", "Shop"]
    assert project.rows("select url, outcome from fetches where outcome != 'fine' order by 1") == [
        (f"{SHOP}/gone", "dead"),
        (f"{SHOP}/old-lamp", "redirected"),
    ]
    assert project.rows("select url, outcome from seeds") == [(f"{SHOP}/", "fine")]
    assert project.column("select status from runs") == ["done"]
    assert b"s3cr3t" not in project.db.read_bytes()
    assert not shop.asked(f"{SHOP}/about") and "Scrapy" in shop.requests[0].headers["User-Agent"]

    shop.pages |= {f"{SHOP}/kettle": product("Kettle", 15), f"{SHOP}/lamp": Reply(status=503)}
    scrapy(SETTINGS + "TWISTED_REACTOR_ENABLED = False", PLAIN, "crawl", "shop")
    assert [price for *_, price in project.rows(ITEMS)] == [15, 30, 5]
    assert project.rows("select url, kind from changes") == [(f"{SHOP}/kettle", "changed")]
    assert project.column("select url from pages where stale_since is not null") == [f"{SHOP}/lamp"]
    assert len(sitescape.find("guarantee", project.db)) == 2
    sitescape.map(project.db)
    assert project.column("select site from companies") == ["shop.test"]
    assert sitescape.report(project.folder / "report.html", project.db).path.exists()


def test_a_store_that_cannot_be_opened_stops_the_crawl_with_one_message(project, shop, scrapy):
    with store.writing(project.db):
        result = scrapy(SETTINGS, PLAIN, "crawl", "shop", status=1)
    assert "Sitescape cannot open its store" in result.stderr and not shop.requests


STOCK_SPIDERS = """
from scrapy import Field, Item
from scrapy.linkextractors import LinkExtractor
from scrapy.loader import ItemLoader
from scrapy.spiders import CrawlSpider, Rule, SitemapSpider

class Product(Item):
    name = Field()

class Rules(CrawlSpider):
    name = "rules"
    start_urls = ["http://shop.test/"]
    rules = [Rule(LinkExtractor(), "product", follow=True)]

    def product(self, response):
        loader = ItemLoader(Product(), response=response)
        loader.add_css("name", "h1::text")
        return loader.load_item()

class Mapped(SitemapSpider):
    name = "mapped"
    sitemap_urls = ["http://shop.test/robots.txt"]

    def parse(self, response):
        yield {}
"""
ADDON = 'ADDONS = {"sitescape.Addon": 500}\nDOWNLOAD_DELAY = 0'


def test_a_crawl_spider_that_returns_to_its_start_page_leaves_it_at_depth_0(project, scrapy):
    scrapy(ADDON, STOCK_SPIDERS, "crawl", "rules")
    assert project.column("select url from pages where depth = 0") == [f"{SHOP}/"]
    assert (f"{SHOP}/lamp", '{"name": ["Lämp"]}') in project.rows("select url, data from items")


def test_a_sitemap_spiders_robots_txt_and_sitemaps_are_no_pages(project, shop, scrapy):
    shop.pages[f"{SHOP}/robots.txt"] = text(f"Sitemap: {SHOP}/map.xml")
    shop.pages[f"{SHOP}/map.xml"] = text(f"<urlset><url><loc>{SHOP}/kettle</loc></url></urlset>")
    scrapy(ADDON, STOCK_SPIDERS, "crawl", "mapped")
    assert project.column("select url from pages") == [f"{SHOP}/kettle"]
    assert project.column("select site from profiles") == ["shop.test"]
