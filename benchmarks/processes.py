"""CPU time by process, and the store's size: `python benchmarks/processes.py SHARED [WEB...] [STRATEGY...]`.

SHARED is the folder of the acceptance checks, whose three webs of `speed` are crawled: deep, many and heavy.
"""

import subprocess
import sys
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(sys.argv[1]) / "acceptance"))

import harness
import webs

WEBS, STRATEGIES = ("deep", "many", "heavy"), ("breadth-first", "learned")
ROLES = {"parser_process": "parsers", "writer_process": "writer"}


def web(name: str) -> tuple[list[webs.Page], list[str], int]:
    """The pages, the seeds and the depth."""
    if name == "deep":
        return webs.docs(), [f"http://{n}.test/index.html" for n in ("python", "postgresql", "sqlite", "git")], 99
    if name == "many":
        pages = webs.wiki()
    else:
        modern = webs.modern()
        pages = [webs.Page(p.url.replace("//", f"//c{n}"), p.body + b" " * n) for n in range(3) for p in modern]
    return pages, [page.url for page in pages], 0


def seconds_by_role(crawl: subprocess.Popen[bytes]) -> dict[str, list[float]]:
    """Sampled, since a process's time cannot be read once it has ended."""
    main, seen = psutil.Process(crawl.pid), {}
    while crawl.poll() is None:
        with suppress(psutil.Error):
            for process in (main, *main.children()):
                command = " ".join(process.cmdline())
                role = next((role for module, role in ROLES.items() if module in command), "event loop")
                if command:
                    seen[process.pid] = role, sum(process.cpu_times()[:2])
        time.sleep(0.05)
    roles = defaultdict(list)
    for role, seconds in seen.values():
        roles[role].append(seconds)
    return roles


def measure(name: str, strategies: list[str]) -> None:
    pages, seeds, depth = web(name)
    with harness.serving(pages):
        for strategy in strategies:
            project = harness.Project()
            options = "--scope", "seeds", "--depth", depth, "--strategy", strategy
            arguments = project.lines("seeds.txt", seeds), *options, *harness.UNTHROTTLED, *harness.UNLIMITED
            start = time.perf_counter()
            command = [harness.COMMAND, "crawl", *map(str, arguments)]
            quiet = subprocess.DEVNULL
            roles = seconds_by_role(subprocess.Popen(command, cwd=project.folder, stdout=quiet, stderr=quiet))
            seconds = time.perf_counter() - start
            ((count,),) = project.rows("select count(*) from pages where status = 200")
            costs = ", ".join(f"{role} {1000 * sum(each) / count:.2f}" for role, each in sorted(roles.items()))
            total = 1000 * sum(map(sum, roles.values())) / count
            size = project.db.stat().st_size / sum(len(page.body) for page in pages)
            print(f"{name}, {strategy}: {count / seconds:.0f} pages/s; CPU ms a page: {costs}, in all {total:.2f};")
            print(f"  the store is {size:.2f} times the web's {count:,} pages", flush=True)


if __name__ == "__main__":
    harness.isolate()
    for name in [name for name in WEBS if name in sys.argv] or WEBS:
        measure(name, [name for name in STRATEGIES if name in sys.argv] or list(STRATEGIES))
