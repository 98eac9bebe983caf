"""The workbench at scale: time to start, time to open the map, and time until a decision shows.

python -m benchmarks.workbench [PROFILES | STORE]...      (default: 10000, generated; a store is copied)
"""

import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

import sitescape
from benchmarks.explorer import TWO_FRAMES, renderer_cpu
from sitescape.workbench import jobs
from tests.explorer.browser import chromium
from tests.explorer.stores import large_store
from tests.workbench.market import Client

OPENINGS, DECISIONS = 5, 20
MAP_DRAWN = (
    "async () => { while (!document.querySelector('#view-map canvas')) await new Promise(requestAnimationFrame) }"
)
# From the click, through the commit, to the first frame that shows the pressed button and the redrawn map.
DECIDE = """async (result) => {
  const pressed = () => document.querySelector(`#panel .button.${result}`).ariaPressed;
  const [before, start] = [pressed(), performance.now()];
  document.querySelector(`#panel .button.${result}`).click();
  while (pressed() === before) await new Promise(requestAnimationFrame);
  document.querySelector("#view-map canvas").getContext("2d").getImageData(0, 0, 1, 1);
  return performance.now() - start;
}"""


def summary(milliseconds: list[float]) -> str:
    return f"{statistics.median(milliseconds):.0f} ms (worst {max(milliseconds):.0f})"


def measure(db: Path) -> None:
    jobs.page(db, print)  # loads the libraries
    cpu_before = time.process_time()
    jobs.page(db, print)
    print(f"reading the store takes {time.process_time() - cpu_before:.1f} s of CPU")
    start = time.perf_counter()
    with sitescape.serve(db, no_open=True) as server:
        print(f"address printed after {time.perf_counter() - start:.1f} s")
        Client(server.address).call("refresh")
        print(f"data ready after {time.perf_counter() - start:.1f} s")
        with chromium() as browser:
            window = browser.new_context(viewport={"width": 1400, "height": 900}, reduced_motion="reduce")
            window.new_page()  # keeps the window open
            openings, cpu = [], []
            for _ in range(OPENINGS):
                for page in window.pages[1:]:
                    page.close()
                page = window.new_page()
                page.wait_for_timeout(1000)  # the empty tab is still starting
                start, cpu_before = time.perf_counter(), renderer_cpu(browser)
                page.goto(server.address)
                page.evaluate(MAP_DRAWN)
                page.evaluate(TWO_FRAMES)
                openings.append(1000 * (time.perf_counter() - start))
                cpu.append(1000 * (renderer_cpu(browser) - cpu_before))
            print(f"{page.inner_text('#subtitle')}: opens in {summary(openings)}; browser's CPU {summary(cpu)}")
            page.locator("#panel section:has(h3:text-matches('^Most')) .pick").first.click()
            page.evaluate(TWO_FRAMES)
            for result in ("accepted", "rejected"):  # every second click clears the decision
                cpu_before = renderer_cpu(browser) + time.process_time()
                times = [page.evaluate(DECIDE, result) for _ in range(DECISIONS)]
                spent = 1000 * (renderer_cpu(browser) + time.process_time() - cpu_before) / DECISIONS
                print(f"{result} shows in {summary(times)}; CPU of browser and server {spent:.0f} ms")


if __name__ == "__main__":
    for subject in sys.argv[1:] or ["10000"]:
        with tempfile.TemporaryDirectory() as folder:
            db = Path(folder, "a.db")
            measure(large_store(db, int(subject)) if subject.isdigit() else shutil.copyfile(subject, db))
