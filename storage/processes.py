"""Child processes that serve their parent over their standard input and output."""

import gc
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

PIPE_BYTES = 1 << 20  # several pages, so that a child rarely waits for its parent's next turn

# Otherwise glibc returns each page's memory to the system, which must zero it again for the next page.
_KEEP_HEAP = {"MALLOC_TRIM_THRESHOLD_": "64000000", "MALLOC_MMAP_THRESHOLD_": "16000000"}


def start(module: str, *arguments: str, buffered: bool, **variables: str) -> subprocess.Popen[bytes]:
    """Run the module's `serve(*arguments)` in a new interpreter, with these environment variables as defaults."""
    # The package may come from an egg or a checkout that only this process knows of.
    root = str(Path(__file__).parents[1])
    code = f"import sys; sys.path.insert(0, {root!r}); from {module} import serve; serve(*sys.argv[1:])"
    process = subprocess.Popen(
        [sys.executable, "-P", "-c", f"import gc; gc.disable(); {code}", *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=-1 if buffered else 0,
        env=_KEEP_HEAP | variables | os.environ,
        process_group=0,  # Ctrl-C is for the parent; a child ends when its input does
    )
    assert process.stdin and process.stdout
    for pipe in (process.stdin, process.stdout):
        _enlarge(pipe.fileno())
    return process


def connect_to_parent() -> tuple[BinaryIO, BinaryIO]:
    """In a child, once its imports are done: the streams from and to its parent."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    gc.freeze()
    gc.set_threshold(200_000, 20, 20)  # a page is many live tuples, and few cycles
    gc.enable()
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that a library's stray print cannot corrupt the replies
    return sys.stdin.buffer, replies


def _enlarge(pipe: int) -> None:
    if sys.platform == "linux":
        import fcntl

        with suppress(PermissionError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
