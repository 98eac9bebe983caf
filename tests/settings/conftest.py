from tests.crawl.conftest import crawl, stored  # noqa: F401
