"""Calls the writer of a large crawl, which runs in a process of its own. It imports little, so it can start early."""

import json
import logging
import os
import pickle
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

from crawler.options import SECRETS, STRATEGIES, CrawlOptions
from storage import processes
from storage.errors import SitescapeError
from storage.store import StorePath

if TYPE_CHECKING:
    from crawler.results import CommitResult, Pause, Submission
    from crawler.seeds import Seed

# The strategy's matrices are small, and further threads would only take cores from the parsers.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}


class WriterClient:
    """Each call blocks until the process has answered. The methods are those of `CrawlWriter`."""

    def __init__(self, strategy: str) -> None:
        self._process = processes.start("crawler.recording.writer_process", strategy, buffered=True, **_ONE_THREAD)

    @classmethod
    def for_crawl(cls, options: CrawlOptions) -> Self | None:
        return cls(options.strategy) if cls.suits(options) else None

    @staticmethod
    def suits(options: CrawlOptions) -> bool:
        """A small crawl gains nothing over a thread, and a user's strategy lives in this process."""
        return options.max_pages > CrawlOptions.max_pages and options.strategy in STRATEGIES

    def open(self, path: StorePath, run_id: int, options: CrawlOptions, seeds: "Sequence[Seed]") -> "CommitResult":
        opening: CommitResult = self._call("open", os.path.abspath(path), run_id, _as_data(options), seeds)  # noqa: PTH100
        return opening

    def commit(
        self, batch: "Sequence[Submission]", fetch_only: Sequence[str], pauses: "Sequence[Pause]"
    ) -> "CommitResult":
        result: CommitResult = self._call("commit", list(map(_with_plain_fields, batch)), fetch_only, pauses)
        return result

    def finish(self, deferred: dict[str, str], stop_reason: str | None) -> str | None:
        reason: str | None = self._call("finish", deferred, stop_reason)
        return reason

    def close(self) -> None:
        processes.stop(self._process)

    def _call(self, method: str, *arguments: object) -> Any:
        calls, replies = self._process.stdin, self._process.stdout
        assert calls and replies
        try:
            pickle.dump((method, arguments), calls, pickle.HIGHEST_PROTOCOL)
            calls.flush()
            while (reply := pickle.load(replies))[0] == "log":
                name, level, message = reply[1]
                logging.getLogger(name).log(level, "%s", message)
        except (OSError, EOFError, pickle.UnpicklingError):
            advice = "nothing stored is lost: run the same command again"
            raise SitescapeError(f"the process that writes the store has died; {advice}") from None
        if reply[0] == "error":
            raise reply[1]
        return reply[1]


def _with_plain_fields(result: "Submission") -> "Submission":
    """A user's pipeline may have set values of its own classes, which the writer cannot load. It stores JSON anyway."""
    item: Any = result
    if getattr(item, "is_still_packed", True) or not item.content.fields:
        return result
    fields = json.loads(json.dumps(item.content.fields, default=str))
    plain: Submission = replace(item, content=replace(item.content, fields=fields))
    return plain


def _as_data(options: CrawlOptions) -> CrawlOptions:
    """Without secrets and the user's code, for which the writer has no use."""
    unused: dict[str, Any] = {name: getattr(CrawlOptions, name) for name in (*SECRETS, "pipeline")}
    return replace(options, **unused)
