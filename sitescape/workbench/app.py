"""The routes: GET gives the page and its data, and everything else is POST /api/NAME with JSON."""

import asyncio
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from aiohttp import web

from sitescape import SitescapeError, UserError
from sitescape.api import live
from sitescape.workbench import calls, jobs, launch
from sitescape.workbench.arguments import checked
from sitescape.workbench.guard import add_response_headers, guard
from sitescape.workbench.task import Task
from sitescape.workbench.worker import Worker, WorkerEnded

_MAX_REQUEST_BYTES = live.UPLOAD_BYTES * 3 // 2  # Base64 adds a third


class Workbench:
    def __init__(self, db: Path) -> None:
        live.version(db)  # refuses a file that is no store
        self._db = db
        self._task: Task | None = None
        self._redirect_file: Path | None = None
        self._page: live.Page | None = None
        self._build_seconds = 0.0
        self._building, self._deciding = asyncio.Lock(), asyncio.Lock()

    def application(self, port: int, token: str) -> web.Application:
        app = web.Application(middlewares=[guard(port, token)], client_max_size=_MAX_REQUEST_BYTES)
        app.on_response_prepare.append(add_response_headers)
        app.router.add_get("/", self._get_page, allow_head=False)
        app.router.add_get("/data", self._get_data, allow_head=False)
        app.router.add_post("/api/{name}", self._post)
        return app

    def start(self) -> None:
        """The first data is collected while the browser starts."""
        self._page_worker = Worker(self._db)  # it stays, so that its libraries are loaded once
        self._first_build = asyncio.ensure_future(self.refresh())

    def open_in_browser(self, address: str) -> None:
        self._redirect_file = launch.open_in_browser(address)

    async def refresh(self) -> None:
        """Collect the page's data again, if the store has changed."""
        async with self._building:
            if self._page and self._page.version == await asyncio.to_thread(live.version, self._db):
                return
            start = time.monotonic()
            try:
                self._page = await asyncio.to_thread(self._page_worker.run, jobs.page, {})
            except WorkerEnded:
                self._page_worker.close()
                self._page_worker = Worker(self._db)
                raise
            self._build_seconds = time.monotonic() - start

    async def close(self) -> None:
        self._delete_redirect_file()
        if self._task:
            self._task.stop()
            await self._task.finished
        self._page_worker.interrupt()
        with suppress(SitescapeError):
            await self._first_build
        async with self._building:
            await asyncio.to_thread(self._page_worker.close)

    def _delete_redirect_file(self) -> None:
        if self._redirect_file:
            with suppress(OSError):  # it is gone, or on Windows still open in the browser
                self._redirect_file.unlink()

    async def _get_page(self, request: web.Request) -> web.Response:
        self._delete_redirect_file()
        html = await asyncio.to_thread(live.explorer_html, self._db, __package__)
        return web.Response(text=html, content_type="text/html")

    async def _get_data(self, request: web.Request) -> web.Response:
        await asyncio.wait([self._first_build])
        if not self._page:
            raise web.HTTPConflict(text=live.safe_message(str(self._first_build.exception())))
        return web.Response(body=self._page.data, content_type="application/json")

    async def _post(self, request: web.Request) -> web.Response:
        try:
            given = await request.json()
        except (ValueError, LookupError, RecursionError):
            raise web.HTTPBadRequest(text="the request is not JSON") from None
        try:
            result = await self._answer(request.match_info["name"], given)
        except UserError as error:
            raise web.HTTPBadRequest(text=str(error)) from None
        except (SitescapeError, OSError, sqlite3.DatabaseError) as error:
            raise web.HTTPConflict(text=live.safe_message(str(error))) from None
        if isinstance(result, bytes):
            return web.Response(body=result, headers={"Content-Disposition": "attachment"})
        return web.json_response(result)

    async def _answer(self, name: str, given: Any) -> object:
        if call := calls.READS.get(name):
            return await asyncio.to_thread(call, self._db, **checked(call, given))
        if call := calls.DECISIONS.get(name):
            return await self._decide(call, checked(call, given))
        if job := jobs.DOWNLOADS.get(name):
            return await asyncio.to_thread(self._download, job, checked(job, given))
        if job := jobs.TASKS.get(name):
            self._start(job, checked(job, given))
        elif name == "stop":
            if self._task:
                self._task.stop()
        elif name == "refresh":
            await self.refresh()
        elif name != "state":
            raise web.HTTPNotFound()
        return await self._state()

    async def _state(self) -> object:
        task = self._task and self._task.describe()  # first, so that a finished task's changes are in the version
        version = await asyncio.to_thread(live.version, self._db)
        return {"task": task, "version": version, "build_seconds": self._build_seconds}

    def _start(self, job: jobs.Job, arguments: dict[str, Any]) -> None:
        if self._task and not self._task.finished.done():
            raise UserError("other work is running; wait for it, or stop it")
        self._task = Task(self._db, job, arguments)

    async def _decide(self, call: jobs.Job, arguments: dict[str, Any]) -> object:
        """Decisions are made in the order of their arrival, and are answered once they are committed."""

        def decide() -> object:
            return {"result": call(self._db, **arguments), "decisions": live.decisions(self._db)}

        async with self._deciding:
            try:
                return await asyncio.to_thread(decide)
            except live.StoreBusy:  # a crawl follows decisions, but a map reads the sites only once
                if not self._task or self._task.finished.done():
                    raise
                await asyncio.wait([self._task.finished])
                return await asyncio.to_thread(decide)

    def _download(self, job: jobs.Job, arguments: dict[str, Any]) -> object:
        with closing(Worker(self._db)) as worker:
            return worker.run(job, arguments)
