"""Settings reach the workers, or are refused."""

import pytest

import sitescape
from tests.web import star

PROXY_MIDDLEWARE = "scrapy.downloadermiddlewares.httpproxy.HttpProxyMiddleware"


def test_settings_reach_the_workers(project, cluster, web):
    web.pages = star("a.test", 2)
    settings = {
        "USER_AGENT": "Acme/2",
        "DEFAULT_REQUEST_HEADERS": {"X-Team": "7"},
        "DOWNLOADER_MIDDLEWARES": {PROXY_MIDDLEWARE: 750},
        "LOG_FILE": str(project.folder / "log"),
    }
    options = {"delay": 0, "strategy": "breadth-first", "cluster": cluster.address}
    assert sitescape.crawl(["http://a.test/"], project.db, set=settings, **options).pages == 3
    assert {(request.headers["User-Agent"], request.headers["X-Team"]) for request in web.requests} == {("Acme/2", "7")}
    assert "'item_scraped_count': 3" in (project.folder / "log").read_text()


@pytest.mark.parametrize(
    "setting", ["CLOSESPIDER_PAGECOUNT=5", "DOWNLOAD_TIMEOUT=2", 'DOWNLOADER_MIDDLEWARES={"mine.py:Mine": 1}']
)
def test_what_cannot_act_there_is_refused(setting, project, cluster):
    with pytest.raises(sitescape.UserError, match=f"(?=.*cluster).*{setting.partition('=')[0]}"):
        sitescape.crawl(["http://a.test/"], project.db, cluster=cluster.address, set=setting)
