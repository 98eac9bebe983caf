from tests.crawl.conftest import crawl, stored  # noqa: F401
from tests.spiders.conftest import parser_in_process  # noqa: F401
