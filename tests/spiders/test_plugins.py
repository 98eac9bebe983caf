import sys

import pytest

import sitescape
from storage import state, store
from tests.spiders.conftest import SHOP

PLUGINS = """
from itemadapter import ItemAdapter
from crawler.strategies.base import Strategy

class Price:
    def process_item(self, item):
        adapter = ItemAdapter(item)
        adapter["price"] = len(adapter["url"])
        adapter['Größe "netto"'] = adapter.get("missing", "XL")
        return item

class OnlyKettles(Strategy):
    def rank(self, visits):
        return {visit.nodes[url].id: 1 for visit in visits for url in visit.open if "kettle" in url}
"""


def test_own_fields_become_columns_and_an_own_strategy_is_used_but_not_remembered(project, shop):
    file = project.file("plugins.py", PLUGINS)
    options = {"pipeline": f"{file}:Price", "strategy": f"{file}:OnlyKettles", "field": "headline=css:h1"}
    status = sitescape.crawl(f"{SHOP}/", project.db, delay=0, **options)
    assert sitescape.query("select * from fields order by 1", db=project.db) == [
        {"url": f"{SHOP}/", "headline": "Shop", "price": 17, 'Größe "netto"': "XL"},
        {"url": f"{SHOP}/kettle", "headline": "Kettle", "price": 23, 'Größe "netto"': "XL"},
    ]
    assert status.options["crawl"] == {"delay": 0}
    with pytest.raises(sitescape.UserError, match="not a subclass"):
        sitescape.crawl(db=project.db, strategy=f"{file}:Price")


def test_a_store_cannot_make_a_crawl_run_code(project):
    with store.writing(project.db) as db:
        state.save(db, "crawl options", {"strategy": f"{project.file('plugins.py', PLUGINS)}:OnlyKettles"})
    with pytest.raises(sitescape.UserError, match="never names code"):
        sitescape.crawl(db=project.db)


SPLIT_SPIDER = """
import sitescape
from shop_items import Money

class Product(dict):
    pass

class Check:
    def process_item(self, item):
        return {"same class": isinstance(item, Product)}

class Stage:
    def process_item(self, item):
        item.content.fields["price"] = Money()
        return item

class Shop(sitescape.FocusedSpider):
    start_urls = ["http://shop.test/"]
    custom_settings = {"ITEM_PIPELINES": {"shop_spider.Check": 1}}

    def parse(self, response):
        yield Product()
"""


def test_a_file_imports_its_neighbours_and_its_classes_stay_out_of_the_writers_process(project, shop, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    project.file("shop_items.py", "class Money:\n    def __str__(self):\n        return '5 EUR'")
    file = project.file("shop_spider.py", SPLIT_SPIDER)
    settings = {"HTTPAUTH_USER": "ann", "HTTPAUTH_PASS": "hunter2", "HTTPAUTH_DOMAIN": "shop.test", "OWN": lambda: 0}
    options = {"max_pages": 100_000, "depth": 0, "strategy": "breadth-first", "set": settings}
    sitescape.crawl(db=project.db, spider=f"{file}:Shop", pipeline=f"{file}:Stage", delay=0, **options)
    assert project.column("select data from items") == ['{"same class": true}']
    assert project.column("select price from fields") == ["5 EUR"]
    assert b"hunter2" not in project.db.read_bytes()
