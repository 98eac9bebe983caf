"""Child processes that serve their parent over their standard input and output."""

import gc
import io
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from storage.system import system

GC_THRESHOLD = 200_000, 20, 20  # a page is many live tuples, and few cycles
PIPE_BYTES = 1 << 20  # several pages, so that a child rarely waits for its parent's next turn

# Otherwise glibc returns each page's memory to the system, which must zero it again for the next page.
_KEEP_HEAP = {"MALLOC_TRIM_THRESHOLD_": "64000000", "MALLOC_MMAP_THRESHOLD_": "16000000"}


def python_command(code: str, *arguments: str) -> list[str]:
    """A command that runs the code, in which `sys` is imported and our packages can be."""
    # They may come from an egg or a checkout that only this process knows of.
    root = str(Path(__file__).parents[1])
    return [sys.executable, "-P", "-c", f"import sys; sys.path.insert(0, {root!r})\n{code}", *arguments]


def start(module: str, *arguments: str, buffered: bool, **variables: str) -> subprocess.Popen[bytes]:
    """Run the module's `serve(*arguments)` in a new interpreter, with these environment variables as defaults."""
    process = subprocess.Popen(
        python_command(f"import gc; gc.disable(); from {module} import serve; serve(*sys.argv[1:])", *arguments),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=-1 if buffered else 0,
        env=_KEEP_HEAP | variables | os.environ,
        **system.NEW_PROCESS_GROUP,  # Ctrl-C is for the parent; a child ends when its input does
    )
    assert process.stdin and process.stdout
    for pipe in (process.stdin, process.stdout):
        system.enlarge_pipe(pipe.fileno(), PIPE_BYTES)
    return process


def stop(process: subprocess.Popen[bytes]) -> None:
    """Kill the child, wait for its end, and close its pipes."""
    process.kill()
    with suppress(OSError):  # from input that it will never read
        process.__exit__(None, None, None)


def connect_to_parent() -> tuple[BinaryIO, BinaryIO]:
    """In a child, once its imports are done: the streams from and to its parent."""
    gc.freeze()
    gc.set_threshold(*GC_THRESHOLD)
    gc.enable()
    replies = io.BufferedWriter(_PipeToParent(os.dup(1), "w"))
    os.dup2(2, 1)  # so that a library's stray print cannot corrupt the replies
    return sys.stdin.buffer, replies


class _PipeToParent(io.FileIO):
    """Ends this process quietly if its parent is gone."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError:
            os._exit(0)
