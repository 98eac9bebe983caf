"""The explorer at scale: time to write, file size, time to open and to show a view, and frame times of the map.

python -m benchmarks.explorer [PROFILES | STORE]...      (default: 100 10000 100000, generated)
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from sitescape.explorer.report import write_report
from tests.explorer.browser import chromium
from tests.explorer.stores import large_store

TWO_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
# One notch of the wheel a frame, in and out again. Reading a pixel waits until the frame has really been drawn.
ZOOM = """async () => {
  const canvas = document.querySelector(".plane canvas"), times = [];
  for (let n = 0; n < 60; n++) {
    const start = performance.now();
    canvas.dispatchEvent(new WheelEvent("wheel", {deltaY: n < 30 ? -40 : 40, clientX: 500, clientY: 450}));
    await new Promise(requestAnimationFrame);
    canvas.getContext("2d").getImageData(0, 0, 1, 1);
    times.push(performance.now() - start);
  }
  return times;
}"""
SEARCH = """() => {
  const box = document.getElementById("search"), start = performance.now();
  box.value = "an";
  box.dispatchEvent(new Event("input"));
  return performance.now() - start;
}"""
SHOW_VIEW = """async (view) => {
  const start = performance.now();
  document.getElementById(`tab-${view}`).click();
  await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  return performance.now() - start;
}"""


def renderer_cpu(browser) -> float:
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return sum(process["cpuTime"] for process in processes if process["type"] == "renderer")


def measure(db: Path, out: Path) -> None:
    start = time.process_time()
    report = write_report(db, out)
    written = time.process_time() - start
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        start = time.perf_counter()
        page.goto(out.as_uri())
        page.evaluate(TWO_FRAMES)
        opened, opening_cpu = time.perf_counter() - start, renderer_cpu(browser)
        frames = page.evaluate(ZOOM)
        frame_cpu = (renderer_cpu(browser) - opening_cpu) / len(frames)
        views = [f"{view} {page.evaluate(SHOW_VIEW, view):.0f} ms" for view in ("tiles", "mountains", "list")]
        page.evaluate(SHOW_VIEW, "map")
        search = page.evaluate(SEARCH)
    print(
        f"{report.profiles:,} profiles: written in {written:.1f} s of CPU, {out.stat().st_size / 1e6:.2f} MB, "
        f"opens in {opened:.2f} s ({opening_cpu:.2f} of CPU), "
        f"frames {statistics.median(frames):.0f} ms (worst {max(frames):.0f}; {1000 * frame_cpu:.0f} of CPU), "
        f"{', '.join(views)}, first search {search:.0f} ms"
    )


if __name__ == "__main__":
    for subject in sys.argv[1:] or ["100", "10000", "100000"]:
        with tempfile.TemporaryDirectory() as folder:
            db = large_store(Path(folder, "a.db"), int(subject)) if subject.isdigit() else Path(subject)
            measure(db, Path(folder, "report.html"))
