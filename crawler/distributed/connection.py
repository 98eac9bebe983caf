"""The Dask client: it configures each worker that joins, submits batches, and cancels those of a silent worker."""

import asyncio
import logging
import operator
import pickle
from collections.abc import Callable, Coroutine
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pkgutil import resolve_name
from typing import Any
from uuid import uuid4

from crawler.distributed.batches import Batch, BatchResult
from crawler.distributed.worker_config import WorkerConfig
from storage.errors import SitescapeError, UserError
from storage.extras import how_to_add

try:
    from dask.task_spec import Task
    from distributed import Client, Future, KilledWorker
except ImportError:
    raise UserError(f"--cluster needs Dask: {how_to_add('cluster')}") from None

logger = logging.getLogger(__name__)

_CONNECT_SECONDS = 10
_SCHEDULER_SECONDS = 60  # of silence, before the crawl gives up
_POLL_SECONDS = 0.5
# Dask waits five minutes for a silent worker. This is under the shortest timeout of a request,
# so the false timeouts that a frozen worker sees when it resumes are never recorded.
_SILENT_POLLS = 14
_HEARTBEAT_SECONDS = 15
_LEAVE_SECONDS = 5
_RESUME = "nothing stored is lost, and the same command resumes"

Spawn = Callable[[Coroutine[Any, Any, None]], asyncio.Task[None]]

# Closing a client that is trying to reconnect cancels the attempt, which Dask logs as an error.
logging.getLogger("distributed.client").addFilter(
    lambda record: not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))
)


@dataclass
class _Worker:
    heartbeats: asyncio.Task[None]
    last_seen: float = 0
    silent_polls: int = 0
    configured: bool = False

    @property
    def silent(self) -> bool:
        return self.silent_polls >= _SILENT_POLLS


class Connection:
    def __init__(self, address: str, config: WorkerConfig, spawn: Spawn, changed: Callable[[], None]) -> None:
        """`spawn` runs a coroutine whose failure ends the crawl. `changed` is called when there may be room."""
        self.address, self.connected = address, False
        self.workers: list[str] = []  # those that are configured and responsive
        self._spawn, self._changed = spawn, changed
        self._crawl, self._config = uuid4().hex, pickle.dumps(config)
        self._known: dict[str, _Worker] = {}
        self._batches: dict[str, asyncio.Task[Any]] = {}
        self._client: Any = None

    async def monitor(self) -> None:
        """Connect, and follow the workers as they come and go."""
        await self._connect()
        alone = False
        while True:
            try:
                await asyncio.wait_for(self._poll(), _SCHEDULER_SECONDS)
            except (OSError, RuntimeError):
                raise self._disconnected() from None
            if not alone and not self._known:
                logger.warning("The cluster has no workers. Waiting for one: dask worker %s", self.address)
            alone = not self._known
            await asyncio.sleep(_POLL_SECONDS)

    async def fetch(self, batch: Batch) -> BatchResult | None:
        """None if the batch is lost. If its worker dies, Dask runs it on another."""
        # With no list of workers, Dask keeps its own queue and shares the tasks out best.
        only = self.workers if len(self.workers) < len(self._known) else None
        future = self._submit("fetch", pickle.dumps(batch), workers=only, allow_other_workers=bool(only))
        reply = self._batches[future.key] = asyncio.create_task(self._result(future))
        try:
            await asyncio.wait([reply])
        finally:
            self._batches.pop(future.key).cancel()
            future.release()
        return None if reply.cancelled() or not reply.result() else pickle.loads(reply.result())

    async def close(self) -> None:
        """Let the workers close the user's pipelines. One that is not told does so after a while."""
        if self._client is None:
            return
        if self._client.status == "running":
            leaving = [self._call(worker, "leave") for worker in self.workers]
            with suppress(TimeoutError):
                await asyncio.wait_for(asyncio.gather(*leaving, return_exceptions=True), _LEAVE_SECONDS)
        with suppress(OSError):
            await asyncio.wait_for(self._client.close(), _LEAVE_SECONDS)

    async def _connect(self) -> None:
        try:
            self._client = Client(self.address, timeout=_CONNECT_SECONDS, asynchronous=True, set_as_default=False)
            await asyncio.wait_for(self._client, 2 * _CONNECT_SECONDS)
        except OSError:
            advice = "check the address, tcp:// or tls://, and that `dask scheduler` runs there"
            raise UserError(f"no Dask scheduler answers at {self.address}; {advice}") from None
        except Exception as error:
            advice = "the form is tcp://HOST:PORT, or tls://HOST:PORT with Dask's TLS settings"
            raise UserError(f"--cluster {self.address} cannot be used ({error}); {advice}") from None
        self.connected = True

    def _disconnected(self) -> SitescapeError:
        return SitescapeError(f"the Dask scheduler at {self.address} no longer answers; {_RESUME}")

    @property
    def _dask(self) -> Any:
        """The client closes itself when it cannot reconnect."""
        if self._client.status in ("closing", "closed"):
            raise self._disconnected()
        return self._client

    async def _poll(self) -> None:
        """Silence is counted in polls, so that a stall of the scheduler or of this machine blames no worker."""
        present = (await self._dask.scheduler.identity(n_workers=-1))["workers"]
        for address in self._known.keys() - present.keys():
            self._known.pop(address).heartbeats.cancel()
        for address, worker in present.items():
            if not (state := self._known.get(address)):
                state = self._known[address] = _Worker(self._spawn(self._keep_configured(address)))
            state.silent_polls = state.silent_polls + 1 if worker["last_seen"] == state.last_seen else 0
            state.last_seen = worker["last_seen"]
            if state.silent_polls == _SILENT_POLLS:
                logger.warning("The worker %s is silent, so its sites go to the others.", address)
        self._count_workers()
        if silent := [address for address, state in self._known.items() if state.silent]:
            await self._cancel_batches(silent)

    def _count_workers(self) -> None:
        self.workers = [address for address, state in self._known.items() if state.configured and not state.silent]
        self._changed()

    async def _cancel_batches(self, workers: list[str]) -> None:
        """Both the batches that they run, and those whose results they hold."""
        for keys in (await self._dask.processing(), await self._dask.has_what(workers)):
            for key in (key for worker in workers for key in keys.get(worker, ())):
                if reply := self._batches.get(key):
                    reply.cancel()

    async def _keep_configured(self, address: str) -> None:
        state = self._known[address]
        while True:
            state.configured = await self._call(address, "join", version("sitescape"), self._config)
            while state.configured:
                self._count_workers()
                await asyncio.sleep(_HEARTBEAT_SECONDS)
                state.configured = await self._call(address, "heartbeat")
            await asyncio.sleep(_POLL_SECONDS)

    async def _call(self, worker: str, name: str, *arguments: Any) -> bool:
        return bool(await self._result(self._submit(name, *arguments, workers=[worker]), f"the worker {worker}"))

    def _submit(self, name: str, *arguments: Any, **placing: Any) -> Any:
        """The function goes by name and our data as bytes, so the scheduler needs no Sitescape, and a worker
        with none or with another version fails in the task, which reports it."""
        function = Task(None, resolve_name, f"crawler.distributed.tasks:{name}")
        key = f"sitescape-{name}-{uuid4().hex}"
        return self._dask.submit(operator.call, function, self._crawl, *arguments, key=key, **placing)

    async def _result(self, future: Future[Any], who: str = "a worker") -> Any:
        """None if it was lost on the way."""
        try:
            error = await future.exception()
        except CancelledError:
            return None
        match error:
            case None:
                # Client.gather would bundle this with other results, and a frozen worker would hold up all of them.
                with suppress(OSError, RuntimeError):
                    return (await self._dask.scheduler.gather(keys=[future.key])).get("data", {}).get(future.key)
                return None
            case CancelledError():
                return None
            case SitescapeError():
                raise type(error)(f"{who}: {error}")
            case ImportError():
                raise UserError(f"{who} cannot run Sitescape ({error}); install version {version('sitescape')} there")
            case KilledWorker():
                raise SitescapeError(f"one worker after another has died on the same pages; see their logs; {_RESUME}")
        raise SitescapeError(f"{who} failed with {type(error).__name__}: {error}; {_RESUME}")
