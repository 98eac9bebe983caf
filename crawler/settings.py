"""The Scrapy project's settings. Our spiders add their scheduler, downloader and pipelines: see `crawler.stock`."""

from crawler.downloader.user_agent import user_agent
from storage.system import system

BOT_NAME = "sitescape"
SPIDER_MODULES = ["crawler.spiders"]

TWISTED_REACTOR_ENABLED = False
ASYNCIO_EVENT_LOOP = system.EVENT_LOOP

TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

# So that plain spiders and `scrapy fetch`, `shell` and `parse` behave as our spiders do.
USER_AGENT = user_agent()
ROBOTSTXT_OBEY = True
DOWNLOAD_VERIFY_CERTIFICATES = True

LOG_LEVEL = "INFO"
LOG_ROOT_FORMATTER = "crawler.log.SafeRootFormatter"
LOG_VERSIONS: list[str] = []
