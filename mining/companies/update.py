"""Keeps the stored facts in step with the stored pages."""

import logging
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from threading import Event

from storage import runs, state, store
from storage.formatting import pluralize
from storage.miners import companies

log = logging.getLogger(__name__)

_RULES_VERSION = 1  # raise it in a release whose rules give other facts, so that stores are read again
_CHECKED = "facts"  # in `state`
_BUSY_MILLISECONDS = 2_000
_VIEWS_WITH_FACTS = re.compile(r"\b(?:companies|company_facts|profiles)\b", re.I)


def update_facts(db: sqlite3.Connection, *, with_home_page: bool = False, stop: Event | None = None) -> int:
    """Read the facts of the sites whose pages changed, and return the number of those sites.

    `with_home_page` leaves out the sites that are no seed and of which only inner pages are stored.
    Setting `stop` ends the reading early.
    """
    companies.forget_emptied_sites(db)
    if changed := companies.changed_sites(db, _RULES_VERSION, with_home_page=with_home_page):
        from mining.companies.reading import read_sites  # slow to import, and most calls find nothing changed

        read_sites(db, changed, stop or Event())
    return len(changed)


@contextmanager
def updating_facts(path: store.StorePath) -> Iterator[None]:
    """Update the facts beside the block, which must not need them or keep a long write transaction."""
    from concurrent.futures import ThreadPoolExecutor  # `sql` imports this module

    stop = Event()
    with closing(store.connect(path)) as db, ThreadPoolExecutor(1) as pool:
        update = pool.submit(update_facts, db, stop=stop)
        try:
            yield
            update.result()
        finally:
            stop.set()


def update_before_reading(path: store.StorePath, query: str | None = None, *, while_busy: bool = True) -> None:
    """For commands that otherwise only read. With `query`, only if it names a view that shows facts.

    It takes no lock, so it works during a crawl, unless `while_busy` is false. A store that cannot be written to
    is left as it is, with a warning.
    """
    if query is not None and not _VIEWS_WITH_FACTS.search(query):
        return
    if not store.is_writable(path):
        _warn_if_outdated(path, "read-only")
    elif not _try_update(path, while_busy):
        _warn_if_outdated(path, "being written to")


def _try_update(path: store.StorePath, while_busy: bool) -> bool:
    """False if another command is in the way, or another program keeps a write transaction open."""
    with store.writing(path, create=False, exclusive=False) as db:
        if not while_busy and store.has_writer(path):
            return False
        db.execute(f"pragma busy_timeout = {_BUSY_MILLISECONDS}")
        try:
            # Finding changed sites reads every page's row, and only a run changes them. A decision is a run too.
            checked = [_RULES_VERSION, latest := runs.latest_if_idle(db)]
            if latest is None or state.load(db, _CHECKED) != checked:
                update_facts(db)
                if latest:
                    state.save(db, _CHECKED, checked)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            return False
    return True


def _warn_if_outdated(path: store.StorePath, condition: str) -> None:
    with store.reading(path) as db:
        if changed := companies.changed_sites(db, _RULES_VERSION):
            sites = pluralize(len(changed), "site")
            log.warning("The store is %s, so the names and facts of %s are missing or out of date.", condition, sites)
