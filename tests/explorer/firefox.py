"""A stock Firefox, driven by WebDriver BiDi. Playwright's driver needs commands that the ESR does not have."""

import asyncio
import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import count

import aiohttp

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
LISTENING = "WebDriver BiDi listening on "


class Tab:
    """`errors` collects uncaught exceptions and logged errors."""

    def __init__(self, run, socket):
        self._run, self._socket, self._ids, self.errors = run, socket, count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self._context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self._run(self._socket.send_json({"id": next(self._ids), "method": method, "params": params}))
        while (message := self._run(self._socket.receive_json(timeout=120)))["type"] == "event":
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def goto(self, url):
        self.send("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def evaluate(self, expression):
        """The expression's value, after the next frame."""
        script = f"new Promise(requestAnimationFrame).then(() => ({expression})).then(v => JSON.stringify(v ?? null))"
        found = self.send("script.evaluate", expression=script, target={"context": self._context}, awaitPromise=True)
        assert found["type"] == "success", found
        return json.loads(found["result"]["value"])

    def click(self, selector):
        """Click with the mouse in the middle of the first such element."""
        box = self.evaluate(f"document.querySelector({json.dumps(selector)}).getBoundingClientRect()")
        move = {"type": "pointerMove", "x": int(box["x"] + box["width"] / 2), "y": int(box["y"] + box["height"] / 2)}
        actions = [move, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        mouse = {"type": "pointer", "id": "mouse", "actions": actions}
        self.send("input.performActions", context=self._context, actions=[mouse])


@contextmanager
def firefox(folder):
    """A tab of a new profile in `folder`, which also takes the downloads."""
    preferences = {
        "network.dns.disabled": True,
        "network.proxy.type": 0,
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder),
        "browser.download.alwaysOpenPanel": False,
    }
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items())
    (folder / "user.js").write_text("".join(lines))
    command = [FIREFOX, "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", "0", "about:blank"]

    async def new_session():
        return aiohttp.ClientSession()

    # Playwright may have a loop running in this thread, so ours runs in another.
    with (
        subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process,
        ThreadPoolExecutor(1) as thread,
        closing(asyncio.new_event_loop()) as loop,
    ):

        def run(awaitable):
            return thread.submit(loop.run_until_complete, awaitable).result()

        session = run(new_session())
        try:
            address = next(line for line in process.stderr if LISTENING in line).partition(LISTENING)[2].strip()
            yield Tab(run, run(session.ws_connect(f"{address}/session", max_msg_size=0)))
        finally:
            run(session.close())
            process.terminate()
