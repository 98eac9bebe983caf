"""Opens the workbench in a browser without putting its token on a command line, which other users can read."""

import logging
import threading
import webbrowser
from pathlib import Path
from tempfile import NamedTemporaryFile

log = logging.getLogger(__name__)


def open_in_browser(address: str) -> Path | None:
    """Open a file that only this user can read, and that redirects to the address. The caller deletes it.

    It is in the home folder, and not hidden, because a Snap or Flatpak browser has a temporary folder of its own.
    """
    try:
        with NamedTemporaryFile("w", prefix="sitescape-", suffix=".html", dir=Path.home(), delete=False) as file:
            file.write(f'<meta http-equiv="refresh" content="0; url={address}"><a href="{address}">The workbench</a>')
    except (OSError, RuntimeError) as error:
        log.warning("No browser was opened (%s). Open the workbench's address yourself.", error)
        return None
    redirect = Path(file.name)
    # In a thread, since some browsers are waited for.
    threading.Thread(target=webbrowser.open, args=(redirect.as_uri(),), daemon=True).start()
    return redirect
