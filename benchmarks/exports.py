"""CPU time and peak memory of each export, as a whole process.

python -m benchmarks.exports [PROFILES | STORE]...      (default: 10000 100000, generated)
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.explorer.stores import large_store

EXPORTS = [
    *(("similar", ending) for ending in ("csv", "xlsx", "jsonl")),
    *(("map", ending) for ending in ("csv", "gexf", "graphml", "json")),
    *(("taxonomy", ending) for ending in ("ttl", "owl")),
]


def measure(db: Path, what: str, out: Path) -> None:
    command = [sys.executable, "-P", "-m", "sitescape", "export", what, "--out", str(out), "--db", str(db)]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"export {what} failed")
    written = process.communicate()[0].removeprefix("Wrote ").partition(" to ")[0]
    seconds = usage.ru_utime + usage.ru_stime
    print(f"{what + out.suffix:14} {seconds:6.1f} s {usage.ru_maxrss / 1024:6.0f} MB   {written}", flush=True)


if __name__ == "__main__":
    for subject in sys.argv[1:] or ["10000", "100000"]:
        with tempfile.TemporaryDirectory() as folder:
            db = large_store(Path(folder, "a.db"), int(subject)) if subject.isdigit() else Path(subject)
            for what, ending in EXPORTS:
                measure(db, what, Path(folder, f"out.{ending}"))
