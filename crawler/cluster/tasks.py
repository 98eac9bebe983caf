"""The functions that Dask runs on a worker. Each takes the crawl's id first."""

import pickle
import time
from importlib.metadata import version

from distributed import get_worker, secede
from distributed.utils import sync

from crawler.cluster.batches import SENDING_SECONDS, Batch, Loan, assume_request, shifted
from crawler.cluster.resident import Resident, ResidentGone
from storage.errors import UserError

_residents: dict[str, Resident] = {}


def join(crawl: str, wanted_version: str, briefing: bytes) -> bool:
    if (own := version("sitescape")) != wanted_version:
        raise UserError(f"it has Sitescape {own}, and this machine has {wanted_version}; install the same on all")
    for ended in [name for name, resident in list(_residents.items()) if not resident.alive]:
        _residents.pop(ended, None)
    if crawl not in _residents:
        _residents[crawl] = Resident(pickle.loads(briefing), get_worker().local_directory)
    return stay(crawl)


def stay(crawl: str) -> bool:
    """A sign that the crawl goes on. False asks for the briefing again."""
    resident = _residents.get(crawl)
    return resident is not None and resident.stay()


def leave(crawl: str) -> None:
    if resident := _residents.pop(crawl, None):
        resident.close()


def fetch(crawl: str, batch: bytes) -> bytes | None:
    """A `Batch` in, an `Outcome` out. None gives the batch up.

    The task holds its Dask thread only until the spider has room for it. So a busy worker looks busy to the
    scheduler, and a slow page does not keep the next batch waiting, whatever the number of threads.
    """
    if not (resident := _residents.get(crawl)):
        return None
    received_at = time.time()
    loans = _by_this_clock(pickle.loads(batch), received_at)
    try:
        with resident.turn():
            if not (expires := _claim(loans)):
                return None
            fetching = resident.begin(loans, received_at, expires)
        secede()
        return pickle.dumps(outcome, pickle.HIGHEST_PROTOCOL) if (outcome := resident.wait(fetching)) else None
    except ResidentGone:
        return None


def _by_this_clock(batch: Batch, now: float) -> dict[str, Loan]:
    lead = now - batch.sent_at
    return {domain: Loan(entries, shifted(manners, lead, lead)) for domain, (entries, manners) in batch.loans.items()}


def _claim(loans: dict[str, Loan]) -> float | None:
    """Until when this run of the task may send, or None if the scheduler no longer wants it from us.

    The time counts from before the question, so a worker that freezes at any point wakes to find it over.
    """
    worker = get_worker()
    key, scheduler = worker.get_current_task(), worker.scheduler

    async def run_before() -> bool:
        marked = await scheduler.get_metadata(keys=[key], default=False)
        await scheduler.set_metadata(keys=[key], value=True)  # forgotten with the task
        return bool(marked)

    if rerun := sync(worker.loop, run_before):
        time.sleep(SENDING_SECONDS)
    now = time.time()
    for loan in loans.values() if rerun else ():
        assume_request(loan.manners, now)
    ours = sync(worker.loop, scheduler.processing, workers=[worker.address])[worker.address]
    return now + SENDING_SECONDS if key in ours else None
