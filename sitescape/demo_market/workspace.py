"""Runs the demo in a temporary folder, then moves its files into place without overwriting the user's files."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from sitescape.demo_market.inputs import input_files
from sitescape.demo_market.tour import TITLE, run_tour
from storage import demo as demo_marker
from storage import store
from storage.errors import SitescapeError, UserError
from storage.files.digests import sha256_of
from storage.files.output import scratch_folder
from storage.system import system


@dataclass(frozen=True)
class Demo:
    db: Path
    report: Path
    inputs: list[Path]


def demo(db: store.StorePath = store.DEFAULT_PATH, progress: Callable[[str], None] = lambda line: None) -> Demo:
    """Write the store, with the report and the input files beside it.

    Only unmodified files of an earlier demo are replaced. If any other file has the name, another name is used.
    """
    db = Path(db)
    if not db.parent.is_dir():
        raise UserError(f"cannot make {db}: there is no folder {db.parent}")
    with scratch_folder(db.parent.resolve()) as folder:
        inputs = input_files()
        for name, text in inputs.items():
            (folder / name).write_text(text, encoding="utf-8")
        run_tour(folder, progress)
        db_path = next(path for path in _candidate_paths(db) if not path.exists() or _demo_file_digests(path))
        replaceable = {*_demo_file_digests(db_path), *(sha256_of(folder / name) for name in inputs)}
        with store.writing(folder / store.DEFAULT_PATH) as connection:
            demo_marker.mark(connection, TITLE, [sha256_of(folder / name) for name in ("report.html", *inputs)])
        _copy_store(folder / store.DEFAULT_PATH, db_path)
        report, *input_paths = (
            _move_to_free_path(folder / name, db.parent, replaceable) for name in ("report.html", *inputs)
        )
    return Demo(db_path, report, input_paths)


def _candidate_paths(wanted: Path) -> Iterator[Path]:
    yield wanted
    stem = "sitescape-demo" if wanted.stem == "sitescape" else f"sitescape-demo-{wanted.stem}"
    yield wanted.with_stem(stem)
    yield from (wanted.with_stem(f"{stem}-{number}") for number in count(2))


def _move_to_free_path(file: Path, folder: Path, replaceable: set[str]) -> Path:
    free = (
        path
        for path in _candidate_paths(folder / file.name)
        if not path.exists() or (path.is_file() and not system.is_in_use(path) and sha256_of(path) in replaceable)
    )
    return file.replace(next(free))


def _copy_store(source_path: Path, target_path: Path) -> None:
    """Uses SQLite's backup, because an earlier demo's store may be open elsewhere or have a leftover WAL file."""
    with store.reading(source_path) as source, store.writing(target_path) as target:
        source.backup(target)


def _demo_file_digests(db: Path) -> list[str]:
    """The digests of the files written with `db` if it is an unmodified demo store; otherwise an empty list."""
    try:
        with store.reading(db) as connection:
            return demo_marker.files_if_unchanged(connection)
    except SitescapeError:
        return []
