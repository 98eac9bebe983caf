"""Loading a user's own classes, named as FILE.py:CLASS or by an importable dotted path."""

import runpy
from collections.abc import Sequence
from pathlib import Path

from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from pipelines.stage import USERS_PAGE_STAGES
from storage.errors import UserError

_ORDER = 500  # after the text stage, before anchors and the link graph


def add_user_stages(settings: BaseSettings, names: Sequence[str]) -> None:
    stages = {}
    for order, name in enumerate(names, _ORDER):
        if not hasattr(stage := load_class("--pipeline", name), "process_item"):
            raise UserError(f"--pipeline {name} is not a class with a process_item method")
        settings["ITEM_PIPELINES"][stage] = stages[stage] = order
    settings.set(USERS_PAGE_STAGES, stages, "cmdline")


def load_class(option: str, name: str) -> object:
    """A file is run by its path, so it may well be called pipelines.py, like our own package."""
    file, colon, attribute = name.rpartition(":")
    if colon and not Path(file).is_file():
        raise UserError(f"{option}: there is no file {file}")
    try:
        return runpy.run_path(file).get(attribute) if colon else load_object(name)
    except Exception as error:
        raise UserError(f"{option} {name} cannot be loaded: {error!r}; the form is FILE.py:CLASS") from None
