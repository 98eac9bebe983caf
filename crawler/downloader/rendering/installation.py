"""Whether this machine can render."""

import os
import shutil
from importlib.util import find_spec

from storage.extras import how_to_add
from storage.system import system


def find_chromium() -> str | None:
    named = os.environ.get("SITESCAPE_CHROMIUM")
    return next(filter(None, map(shutil.which, [named] if named else system.BROWSERS)), None)


def what_to_install() -> str | None:
    """The steps that are missing before pages can be rendered, or None."""
    steps = []
    if not (find_spec("playwright") and find_spec("psutil")):
        steps.append(how_to_add("render"))
    if not find_chromium():
        named = os.environ.get("SITESCAPE_CHROMIUM")
        steps.append(
            "correct SITESCAPE_CHROMIUM, which names no program"
            if named
            else f"{system.INSTALL_BROWSER}, or name it in SITESCAPE_CHROMIUM"
        )
    return "; and ".join(steps) or None
