import sqlite3
from contextlib import closing

import pytest

from storage import store


@pytest.fixture
def stored(project):
    """Puts these texts in the store as pages 1, 2, ..., and gives a connection to it."""

    def fill(texts, language="en"):
        with store.writing(project.db) as writer:
            for n, text in enumerate(texts, 1):
                writer.execute(
                    "insert into page_version (id, url_id, run_id, fetched_at, status, language, text)"
                    " values (?1, ?1, 1, '', 200, ?2, ?3)",
                    (n, language, text),
                )
                writer.execute(
                    "insert into page (url_id, version_id, run_id, fetch_order, fetched_at, depth)"
                    " values (?1, ?1, 1, ?1, '', 0)",
                    (n,),
                )
            writer.execute("insert into page_search (page_search) values ('rebuild')")
        return db

    with closing(sqlite3.connect(project.db, isolation_level=None)) as db:
        yield fill
