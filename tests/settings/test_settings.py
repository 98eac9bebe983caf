"""Scrapy's stock settings act, or are refused by name."""

import logging
from base64 import b64encode
from itertools import pairwise

import pytest
from scrapy import signals
from scrapy.exceptions import IgnoreRequest
from scrapy.settings import default_settings

import sitescape
from crawler.runner import run_spider
from crawler.spiders.focused import FocusedSpider
from crawler.stock.given import matches
from crawler.stock.refusals import OF_THE_PROCESS, REFUSED
from tests.crawl.test_interfaces import CHECKOUT
from tests.web import Reply, in_turn, link, page, star, text

HOME = "http://a.test/"


class Recorder:
    """An extension that keeps the last crawler, and counts signals."""

    @classmethod
    def from_crawler(cls, crawler):
        cls.crawler, cls.downloaded, recorder = crawler, [], cls()
        crawler.signals.connect(recorder.response_downloaded, signals.response_downloaded)
        crawler.signals.connect(recorder.request_scheduled, signals.request_scheduled)
        return recorder

    def request_scheduled(self, request):
        if request.url.endswith("p2"):
            raise IgnoreRequest

    def response_downloaded(self, response):
        self.downloaded.append(response.url)


def gaps(requests):
    return [after.at - before.at for before, after in pairwise(requests)]


def test_headers_and_a_login_are_sent_and_never_kept(project, web):
    web.pages = {HOME: page("A", link("http://b.test/")), "http://b.test/": page("B")}
    settings = (
        "USER_AGENT=Acme/2",
        'DEFAULT_REQUEST_HEADERS={"X-Key": "header-secret"}',
        *("HTTPAUTH_USER=ann", "HTTPAUTH_PASS=pw!5", "HTTPAUTH_DOMAIN=a.test", "ACME_TOKEN=token-secret"),
        *("LOG_FILE=crawl.log", "LOG_LEVEL=DEBUG", "HTTPCACHE_ENABLED=1"),
    )
    result = project.crawl([HOME], "--strategy=breadth-first", *(f"--set={setting}" for setting in settings))
    login = b64encode(b"ann:pw!5").decode()
    assert len(web.asked()) == 2
    for request in web.requests:
        assert (request.headers["User-Agent"], request.headers["X-Key"]) == ("Acme/2", "header-secret")
        assert request.headers.get("Authorization") == (f"Basic {login}" if "a.test" in request.url else None)
    assert "'item_scraped_count': 2" in (project.folder / "crawl.log").read_text()
    assert result.stderr == ""
    files = [file for file in project.folder.rglob("*") if file.is_file()]
    assert any("httpcache" in file.parts for file in files)
    kept = b"".join(file.read_bytes() for file in files).decode("latin-1") + result.stdout
    assert [secret for secret in ("pw!5", login, "header-secret", "token-secret") if secret in kept] == []


def test_a_login_reopens_what_its_domain_had_refused(web, crawl, stored):
    web.fallback = lambda request: page("In") if "Authorization" in request.headers else Reply(status=401)
    crawl("http://docs.a.test/", "http://b.test/")
    crawl(set={"HTTPAUTH_USER": "ann", "HTTPAUTH_DOMAIN": "a.test"})
    assert stored() == ["http://docs.a.test/"] and len(web.asked("http://b.test")) == 1


def test_the_rules_for_the_users_agent_hold_beside_ours(web, crawl, stored):
    rules = "User-agent: acme\nDisallow: /p0\n\nUser-agent: sitescape\nDisallow: /p1"
    web.pages = star("a.test", 3) | {f"{HOME}robots.txt": text(rules)}
    crawl(HOME, set={"USER_AGENT": "Acme/2"})
    assert stored() == [HOME, f"{HOME}p2"]


def test_the_usual_stats_and_signals(web, crawl):
    web.pages = star("a.test", 3) | {f"{HOME}p1": Reply(status=404)}
    crawl(HOME, set={"EXTENSIONS": {Recorder: 1}})
    stats = Recorder.crawler.stats.get_stats()
    assert stats["finish_reason"] == "finished"
    assert stats["item_scraped_count"] == 3 <= stats["response_received_count"]
    assert stats["downloader/request_count"] == stats["downloader/response_count"] == len(web.requests)
    assert stats["downloader/response_status_count/200"] == 2
    assert stats["scheduler/dequeued"] == len(web.requests) - 1 and not web.asked(f"{HOME}p2")  # less robots.txt
    assert sorted(Recorder.downloaded) == sorted(request.url for request in web.requests)


def test_without_settings_no_component_is_added(project, web):
    web.pages = star("a.test", 0)
    crawler = run_spider(FocusedSpider, seeds=[HOME], db=project.db, delay=0, strategy="breadth-first").crawler
    assert not crawler.extensions.middlewares and not crawler.engine.downloader.middleware.middlewares


def test_custom_settings_act_and_an_option_overrides_them(project, web):
    class Mine(FocusedSpider):
        custom_settings = {"USER_AGENT": "Mine", "DOWNLOAD_DELAY": 30, "DEPTH_LIMIT": 1}  # noqa: RUF012
        http_user, http_pass, http_auth_domain = "ann", "pw", "a.test"

    web.pages = star("a.test", 0)
    options = run_spider(Mine, seeds=[HOME], db=project.db, delay=0, strategy="breadth-first").options
    assert (options.delay, options.depth) == (0, 1)
    assert web.asked()[0].headers.items() >= {"User-Agent": "Mine", "Authorization": "Basic YW5uOnB3"}.items()


@pytest.mark.parametrize(
    "settings",
    [
        {"DOWNLOAD_DELAY": 0.2},
        {"AUTOTHROTTLE_ENABLED": True, "AUTOTHROTTLE_START_DELAY": 0.2, "AUTOTHROTTLE_TARGET_CONCURRENCY": 0.1},
    ],
)
def test_delays(settings, web, crawl):
    web.pages = {url: Reply(body, delay=0.02) for url, body in star("a.test", 2).items()}
    crawl(HOME, set=settings)
    assert len(web.asked()) == 3 and min(gaps(web.asked())) > 0.1


def test_a_timeout(project, web, crawl, stored):
    web.pages = star("a.test", 1) | {f"{HOME}p0": Reply(page("Slow"), delay=3)}
    crawl(HOME, set="DOWNLOAD_TIMEOUT=0.5")
    assert stored() == [HOME]
    assert "too long" in project.column("select reason from fetches where url like '%p0'")[0]


def test_closespider_ends_a_run_that_can_be_resumed(web, crawl):
    web.pages = star("a.test", 12)
    first = crawl(HOME, concurrency=1, set={"CLOSESPIDER_PAGECOUNT": 3})
    assert first.pages < 6 and first.status == "done" and "closespider_pagecount" in first.stop_reason
    assert crawl().pages == 13 == len(web.asked())


def test_the_cache_replays_pages_but_no_errors_and_no_old_rules(project, web):
    def crawl(db, **more):
        web.requests.clear()
        settings = {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": str(project.folder / "cache")} | more
        sitescape.crawl([HOME], project.folder / db, delay=0, strategy="breadth-first", set=settings)
        return len(sitescape.query("select url from pages where status = 200", db=project.folder / db))

    web.pages = star("a.test", 3) | {f"{HOME}p0": in_turn(Reply(status=500), page("Back"))}
    assert crawl("1.db") == 4
    assert (crawl("2.db", HTTPCACHE_IGNORE_MISSING=True), web.requests) == (4, [])
    web.pages[f"{HOME}robots.txt"] = text("User-agent: *\nDisallow: /p1")
    assert (crawl("3.db"), web.asked()) == (3, [])


def test_the_callers_logging_is_restored(project, web, crawl):
    web.pages = star("a.test", 0)
    loggers = logging.root, logging.getLogger("scrapy")
    before = [(logger.level, [(handler, handler.level) for handler in logger.handlers]) for logger in loggers]
    crawl(HOME, set={"LOG_FILE": str(project.folder / "log"), "LOG_FORMAT": "> %(message)s"})
    assert "> Spider closed (finished)" in (project.folder / "log").read_text()
    assert before == [(logger.level, [(handler, handler.level) for handler in logger.handlers]) for logger in loggers]


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("ROBOTSTXT_OBEY=False", "ROBOTSTXT_OBEY cannot act"),
        ("JOBDIR=jobs", "JOBDIR cannot act.*resume"),
        ("COOKIES_ENABLED=1", "COOKIES_ENABLED cannot act.*--cookie"),
        ("SCHEDULER=scrapy.core.scheduler.Scheduler", "SCHEDULER cannot act"),
        ("DOWNLOAD_HANDLERS={}", "DOWNLOAD_HANDLERS cannot act"),
        ("CONCURRENT_REQUESTS_PER_IP=1", "CONCURRENT_REQUESTS_PER_IP cannot act"),
        ("TWISTED_REACTOR_ENABLED=1", "TWISTED_REACTOR_ENABLED belongs"),
        ("CONCURRENT_REQUESTS=many", "CONCURRENT_REQUESTS takes a whole number"),
        ("CONCURRENT_REQUESTS=0", "CONCURRENT_REQUESTS is the option concurrency"),
        ("DOWNLOAD_TIMEOUT=nan", "DOWNLOAD_TIMEOUT takes a number"),
        ("DEFAULT_REQUEST_HEADERS=X-Key: hunter2", "DEFAULT_REQUEST_HEADERS takes a JSON object"),
        ("HTTPAUTH_PASS=hunter2", "need HTTPAUTH_DOMAIN"),
        ("hunter2", "takes NAME=VALUE"),
        ("download_delay=2", "did you mean DOWNLOAD_DELAY"),
        ('EXTENSIONS={"no.Such": 1}', "EXTENSIONS no.Such cannot be loaded"),
        ("LOG_LEVEL=LOUD", "LOG_ settings"),
    ],
)
def test_refusals(setting, message, project, web, crawl):
    with pytest.raises(sitescape.UserError, match=message) as refusal:
        crawl(HOME, set=[setting])
    assert "hunter2" not in str(refusal.value)
    assert not project.db.exists() and not web.requests


def test_settings_that_ask_for_what_the_crawl_does_pass(web, crawl):
    web.pages = star("a.test", 0)
    assert crawl(HOME, set=["ROBOTSTXT_OBEY=1", "COOKIES_ENABLED=False", "MY_OWN=1"]).pages == 1


def test_every_stock_setting_is_refused_or_in_the_manual():
    acting = (CHECKOUT / "docs/settings.md").read_text().partition("## Settings that act")[2].partition("\n## ")[0]
    patterns = " ".join([*acting.split("`")[1::2], *REFUSED, OF_THE_PROCESS])
    assert [name for name in vars(default_settings) if name.isupper() and not matches(name, patterns)] == []


def test_a_job_takes_settings_but_no_secret_ones(project, web, crawl, monkeypatch):
    sitescape.schedule_add("fine", "@daily", "crawl --set USER_AGENT=Acme", project.db)
    for secret in ("--set HTTPAUTH_PASS=x", "--set=DEFAULT_REQUEST_HEADERS={}", "--set PROXY=http://ann:pw@p.test"):
        with pytest.raises(sitescape.UserError, match="cannot hold a password"):
            sitescape.schedule_add("secret", "@daily", f"crawl {secret}", project.db)
    monkeypatch.setenv("SITESCAPE_SET", "USER_AGENT=From the environment\n")
    crawl(HOME)
    assert web.requests[0].headers["User-Agent"] == "From the environment"
