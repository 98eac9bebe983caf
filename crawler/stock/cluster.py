"""Which settings go to a cluster's workers, which act where the command runs, and which are refused."""

import pickle
from typing import Any

from scrapy.settings import BaseSettings

from crawler.stock.aliases import ALIASES
from crawler.stock.given import OF_THE_RUN, matches
from crawler.stock.refusals import OF_THE_PROCESS, REFUSED
from storage.errors import UserError

_ON_WORKERS = ("DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES", "ITEM_PIPELINES")
_NOT_SENT = " ".join(["LOG_*", OF_THE_RUN, OF_THE_PROCESS, *ALIASES, *REFUSED])
_TIMEOUTS = 10, 120  # a frozen worker must be noticed before a request times out, and a slow one not be given up


def worker_settings(settings: BaseSettings, changed: list[str]) -> dict[str, Any]:
    for name in changed:
        if matches(name, "CLOSESPIDER_PAGECOUNT* CLOSESPIDER_ERRORCOUNT"):
            raise UserError(f"the setting {name} cannot act on a cluster: use --max-pages or CLOSESPIDER_ITEMCOUNT")
    if "DOWNLOAD_TIMEOUT" in changed and not _TIMEOUTS[0] <= settings.getfloat("DOWNLOAD_TIMEOUT") <= _TIMEOUTS[1]:
        raise UserError("on a cluster, the setting DOWNLOAD_TIMEOUT takes {} to {} seconds".format(*_TIMEOUTS))
    if settings.getdict("ADDONS"):
        raise UserError("the setting ADDONS cannot act on a cluster: give the settings that the add-on makes")
    sent = {}
    for name in changed:
        if not matches(name, _NOT_SENT):
            value = sent[name] = settings.getdict(name) if isinstance(settings[name], BaseSettings) else settings[name]
            if not _can_be_sent(value) or (name in _ON_WORKERS and any(map(_is_local, value))):
                raise UserError(
                    f"the setting {name} cannot be sent to a cluster: "
                    "install the code on the workers, and name it by a dotted path"
                )
    return sent


def _is_local(component: object) -> bool:
    return ":" in component if isinstance(component, str) else component.__module__ == "__main__"


def _can_be_sent(value: object) -> bool:
    try:
        pickle.dumps(value)
    except (pickle.PicklingError, AttributeError, TypeError):
        return False
    return True
