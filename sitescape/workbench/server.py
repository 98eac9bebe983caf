"""Runs the workbench on loopback, in a thread of its own."""

import asyncio
import secrets
import socket
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Self

from aiohttp import web

from sitescape import UserError
from sitescape.workbench.app import Workbench
from sitescape.workbench.guard import HOST

_THREADS = 32  # most only wait, for a worker or for the store
_WAKE_SECONDS = 0.25  # on Windows, Ctrl-C does not interrupt an endless wait


class Server:
    """A running workbench. `address` includes the token. Leaving a `with` block closes it."""

    def __init__(self, db: Path, port: int, *, open_browser: bool) -> None:
        workbench = Workbench(db)
        try:
            listener = socket.create_server((HOST, port))
        except OSError as error:
            raise UserError(f"cannot listen on port {port} ({error.strerror}); choose another with --port") from None
        port, token = listener.getsockname()[1], secrets.token_urlsafe()
        self.address = f"http://{HOST}:{port}/?token={token}"
        self._closing, self._closed, ready = Future[None](), threading.Event(), Future[None]()

        def run() -> None:
            try:
                # Windows' default loop stops listening when a client resets its connection before it is accepted.
                with listener, asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
                    runner.run(self._serve(workbench, listener, token, ready))
            except BaseException as error:
                if ready.done():
                    raise
                ready.set_exception(error)
            finally:
                self._closed.set()

        threading.Thread(target=run, name="workbench", daemon=True).start()
        ready.result()
        if open_browser:
            workbench.open_in_browser(self.address)

    def wait(self) -> None:
        """Block until the server is closed, or Ctrl-C is pressed."""
        while not self._closed.wait(_WAKE_SECONDS):
            pass

    def close(self) -> None:
        """Stop any crawl cleanly, so that it can be resumed, and then the server."""
        if not self._closing.done():
            self._closing.set_result(None)
        self.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def _serve(self, workbench: Workbench, listener: socket.socket, token: str, ready: Future[None]) -> None:
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_THREADS))
        application = workbench.application(listener.getsockname()[1], token)
        runner = web.AppRunner(application, access_log=None, shutdown_timeout=1)  # the log would hold the token
        await runner.setup()
        try:
            workbench.start()
            await web.SockSite(runner, listener).start()
            ready.set_result(None)
            await asyncio.wrap_future(self._closing)
        finally:
            await runner.cleanup()
            await workbench.close()
