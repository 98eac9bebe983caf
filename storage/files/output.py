"""Writes an output file atomically, and never over a database."""

import os
import re
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from storage.errors import SitescapeError, UserError
from storage.system import system

_SQLITE = b"SQLite format 3\0"
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def file_extension(out: Path, allowed: Collection[str]) -> str:
    """The allowed file extension that the name ends with."""
    for candidate in allowed:
        if out.name.lower().endswith(candidate):
            return candidate
    raise UserError(f"the name {out.name} must end in {' or '.join(allowed)}, which picks the format")


def check_writable(out: Path) -> None:
    if not out.parent.is_dir():
        raise UserError(f"cannot write {out}: there is no folder {out.parent}")
    if not out.exists():
        return
    if not out.is_file():
        raise UserError(f"{out} is not a file; name a file to write")
    _check_not_in_use(out)
    with out.open("rb") as file:
        if file.read(len(_SQLITE)) == _SQLITE:
            raise UserError(f"{out} is a database; name another file to write")


def _check_not_in_use(out: Path) -> None:
    if system.is_in_use(out):
        raise UserError(f"cannot write {out}: it is open in Excel or another program; close it and try again")


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A temporary folder, for files that will be moved into `parent`."""
    folder = parent / f".sitescape-{os.urandom(6).hex()}"
    folder.mkdir(system.SCRATCH_FOLDER_MODE)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def atomic_write(out: Path) -> Iterator[Path]:
    """A temporary path that replaces `out` if the block succeeds. Its folder may be used for scratch files."""
    check_writable(out)
    target = out.resolve()
    try:
        with scratch_folder(target.parent) as folder:
            temporary = folder / out.name
            yield temporary
            _check_not_in_use(out)
            system.replace_file(temporary, target)
    except OSError as error:
        raise SitescapeError(f"cannot write {out}: {error.strerror or error}") from error


@contextmanager
def atomic_folder(out: Path) -> Iterator[Path]:
    """A temporary folder that becomes `out` if the block succeeds. No file is ever replaced or deleted."""
    target = out.resolve()
    if not target.parent.is_dir():
        raise UserError(f"cannot write {out}: there is no folder {out.parent}")
    try:
        exists = target.exists()
        if exists and (not target.is_dir() or any(target.iterdir())):
            raise UserError(f"{out} exists; name a new or empty folder")
        # An existing folder is filled and not replaced, since it may be a mount point or the current folder.
        with scratch_folder(target if exists else target.parent) as scratch:
            temporary = scratch / "folder"
            temporary.mkdir()
            yield temporary
            if exists:
                for child in list(temporary.iterdir()):
                    child.rename(target / child.name)
            else:
                temporary.rename(target)
    except OSError as error:
        raise SitescapeError(f"cannot write {out}: {error.strerror or error}") from error


def xml_text(text: str) -> str:
    """The text with the characters that XML forbids replaced by U+FFFD."""
    return _NOT_XML.sub("\ufffd", text)
