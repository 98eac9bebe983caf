"""The workbench."""

from pathlib import Path

from sitescape.workbench.server import Server
from storage import store
from storage.errors import UserError
from storage.store import DEFAULT_PATH, StorePath


def serve(db: StorePath = DEFAULT_PATH, *, port: int = 0, no_open: bool = False) -> Server:
    """Start the workbench in the background, and open it in a browser. The store is created if there is none.

    Port 0 is any free one. The result has the `address`, with its token; `wait()` blocks, and `close()` stops it.

    >>> with sitescape.serve(no_open=True) as workbench:
    ...     workbench.address
    'http://127.0.0.1:.../?token=...'
    """
    if not 0 <= port <= 65_535:
        raise UserError(f"port must be between 0 and 65535, not {port}")
    if not Path(db).is_file() or not Path(db).stat().st_size:
        with store.writing(db):
            pass
    return Server(Path(db).absolute(), port, open_browser=not no_open)
