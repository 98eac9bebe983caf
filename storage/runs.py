"""The record of each command that wrote to the store."""

import json
import os
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from storage import demo, store
from storage.errors import SitescapeError
from storage.redaction import redact

_FOLLOW_DECISIONS = ("crawl", "search", "backlinks")  # the other commands read the store once


@dataclass
class Run:
    id: int
    status: str = "done"
    stop_reason: str | None = None


@contextmanager
def recording(db: sqlite3.Connection, command: str, settings: Mapping[str, object] | None = None) -> Iterator[Run]:
    """Record a run and how it ended. Call it as the store's exclusive writer, outside any transaction."""
    if command == "search" or command.startswith("import "):
        demo.refuse_if_demo(db)
    # The lock is held, so any run still marked as running has died.
    db.execute("update run set status = 'interrupted', stop_reason = 'the process was killed' where status = 'running'")
    run = _start(db, command, settings or {})
    try:
        yield run
    except KeyboardInterrupt:
        run.status, run.stop_reason = "interrupted", "stopped by the user"
        raise
    except Exception as error:
        run.status, run.stop_reason = "failed", str(error)
        raise
    finally:
        with suppress(sqlite3.OperationalError):  # a full disk must not hide the error that it caused
            _finish(db, run)


def latest_if_idle(db: sqlite3.Connection) -> int | None:
    """The id of the latest run, or None while any is marked as running."""
    query = "select iif(max(status = 'running'), null, max(id)) from run"
    latest: int | None = db.execute(query).fetchone()[0]
    return latest


@contextmanager
def beside_crawl(path: store.StorePath) -> Iterator[sqlite3.Connection]:
    """One transaction for a user's decision. It needs no lock, as no other command can start or end within it."""
    with store.writing(path, create=False, exclusive=False) as db, store.transaction(db):
        command = running_command(db)
        if command and command not in _FOLLOW_DECISIONS and store.has_writer(path):
            raise store.StoreBusy(f"`{command}` is writing to {path}; decide when it has finished")
        yield db


def record_done(db: sqlite3.Connection, command: str, settings: Mapping[str, object]) -> None:
    """Record a run that is one transaction, which may take place beside another run."""
    _finish(db, _start(db, command, settings))


def check_not_superseded(db: sqlite3.Connection, run_id: int) -> None:
    """A killed command's writer process may outlive it by a batch, and must not write beside the next command."""
    if db.execute("select 1 from run where id = ? and status = 'interrupted'", (run_id,)).fetchone():
        raise SitescapeError("another command has taken over the store")


def running_command(db: sqlite3.Connection) -> str | None:
    """It has died, unless the store's lock is held."""
    return next((command for (command,) in db.execute("select command from run where status = 'running'")), None)


def record_model(db: sqlite3.Connection, name: str) -> None:
    """Note a sentence encoder that the current run uses."""
    db.execute(
        """update run set model = coalesce(model || ', ', '') || ?1
        where status = 'running' and not instr(coalesce(model, ''), ?1)""",
        (name,),
    )


def models(db: sqlite3.Connection, run_id: int) -> str | None:
    """The sentence encoders that the run has used so far."""
    names: str | None = db.execute("select model from run where id = ?", (run_id,)).fetchone()[0]
    return names


def previous_settings(db: sqlite3.Connection, command: str, run_id: int) -> dict[str, object]:
    """The settings of the command's last run before this one."""
    query = "select settings from run where command = ? and id < ? and settings != '{}' order by id desc limit 1"
    row = db.execute(query, (command, run_id)).fetchone()
    return dict(json.loads(row[0])) if row else {}


def _start(db: sqlite3.Connection, command: str, settings: Mapping[str, object]) -> Run:
    values = (command, os.environ.get("SITESCAPE_JOB"), json.dumps(_redacted(settings)))
    return Run(db.execute("insert into run (command, job, settings) values (?, ?, ?)", values).lastrowid or 0)


def _finish(db: sqlite3.Connection, run: Run) -> None:
    db.execute(
        "update run set status = ?, stop_reason = ?, finished_at = strftime('%Y-%m-%dT%H:%M:%SZ') where id = ?",
        (run.status, _redacted(run.stop_reason), run.id),
    )


def _redacted(value: object) -> object:
    """The value as JSON can hold it, without passwords and keys."""
    if isinstance(value, Mapping):
        return {name: _redacted(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_redacted, value))
    return value if isinstance(value, int | float | None) else redact(str(value))
