"""A job that writes to the store, such as a crawl, running in the background."""

import asyncio
from contextlib import closing
from pathlib import Path
from typing import Any

from sitescape import SitescapeError
from sitescape.workbench.jobs import Job
from sitescape.workbench.worker import Worker

_MAX_WARNINGS = 50


class Task:
    def __init__(self, db: Path, job: Job, arguments: dict[str, Any]) -> None:
        self.step, self.done, self.total = "Starting", 0, 0
        self.status = "running"  # then "done" or "failed"; or "stopping", then "stopped"
        self.error: str | None = None
        self.warnings: list[str] = []
        self._worker = Worker(db)
        self.finished = asyncio.ensure_future(self._run(job, arguments))

    def stop(self) -> None:
        if self.status == "running":
            self.status = "stopping"
            self._worker.interrupt()

    def describe(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in ("step", "done", "total", "status", "error", "warnings")}

    async def _run(self, job: Job, arguments: dict[str, Any]) -> None:
        def work() -> None:
            with closing(self._worker):
                self._worker.run(job, arguments, self._listen)

        try:
            await asyncio.to_thread(work)
        except SitescapeError as error:
            self.status, self.error = ("stopped", None) if self.status == "stopping" else ("failed", str(error))
        else:
            self.status = "done"

    def _listen(self, kind: str, value: Any) -> None:
        if kind == "progress":
            vars(self).update(value)
        elif len(self.warnings) < _MAX_WARNINGS:
            self.warnings.append(value)
