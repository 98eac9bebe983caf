"""Loading a user's own classes, named as FILE.py:CLASS or by an importable dotted path."""

import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from pipelines.stage import USERS_PAGE_STAGES
from storage.errors import UserError

_ORDER = 500  # after the text stage, before anchors and the link graph
_loaded: dict[Path, tuple[bytes, ModuleType]] = {}


def add_user_stages(settings: BaseSettings, names: Sequence[str]) -> None:
    stages = {}
    for order, name in enumerate(names, _ORDER):
        if not hasattr(stage := load_class("--pipeline", name), "process_item"):
            raise UserError(f"--pipeline {name} is not a class with a process_item method")
        settings["ITEM_PIPELINES"][stage] = stages[stage] = order
    settings.set(USERS_PAGE_STAGES, stages, "cmdline")


def load_class(option: str, name: str) -> object:
    file, colon, attribute = name.rpartition(":")
    if colon and not Path(file).is_file():
        raise UserError(f"{option}: there is no file {file}")
    try:
        return getattr(_load_file(Path(file).resolve()), attribute, None) if colon else load_object(name)
    except Exception as error:
        raise UserError(f"{option} {name} cannot be loaded: {error!r}; the form is FILE.py:CLASS") from None


def _load_file(path: Path) -> ModuleType:
    """Once while it is unchanged, so that its classes are the same by whichever option or import they are named.

    As under `scrapy runspider`, it can import the files beside it. They hide no installed package, and the file itself
    may well be called pipelines.py, like ours.
    """
    source = path.read_bytes()
    if path in _loaded and _loaded[path][0] == source:
        return _loaded[path][1]
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    known = sys.modules.get(path.stem)
    if path not in _loaded and known and getattr(known, "__file__", None) == str(path):  # another file has imported it
        module = known
    else:
        found = path.stem.isidentifier() and not known and find_spec(path.stem)
        is_its_name = (found and found.origin == str(path)) or getattr(known, "__file__", None) == str(path)
        module = ModuleType(path.stem if is_its_name else f"<{path}>")
        module.__file__ = str(path)
        sys.modules[module.__name__] = module
        try:
            exec(compile(source, path, "exec"), vars(module))
        except BaseException:
            del sys.modules[module.__name__]
            raise
    _loaded[path] = source, module
    return module
