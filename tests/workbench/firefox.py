"""An ordinary Firefox, driven through WebDriver BiDi. Playwright needs a build of its own."""

import json
import re
import shutil
import subprocess
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pytest
from websockets.sync.client import connect

from support import PATIENCE, wait_until

FIREFOX = shutil.which("firefox-esr")
needs_firefox = pytest.mark.skipif(not FIREFOX, reason="Firefox ESR is not installed")
ENTER, DOWN = "\ue007", "\ue015"


class Firefox:
    def __init__(self, socket):
        self._socket, self._numbers, self.errors = socket, count(), []
        self.ask("session.new", capabilities={})
        self.ask("session.subscribe", events=["log.entryAdded"])
        self.tab = self.ask("browsingContext.getTree")["contexts"][0]["context"]
        self.ask("browsingContext.setViewport", context=self.tab, viewport={"width": 1280, "height": 800})

    def ask(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._numbers), "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(PATIENCE)))["type"] == "event":
            if message["params"]["type"] == "javascript" and message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def goto(self, address):
        self.ask("browsingContext.navigate", context=self.tab, url=address, wait="complete")

    def find(self, selector, text=""):
        """The first element in sight that has this text, once there is one."""
        test = f"each => each.checkVisibility() && each.textContent.includes({json.dumps(text)})"
        script, found = f"[...document.querySelectorAll({json.dumps(selector)})].find({test})", {}

        def is_there():
            answer = self.ask("script.evaluate", expression=script, target={"context": self.tab}, awaitPromise=False)
            found.update(answer["result"])
            return "sharedId" in found

        wait_until(is_there)
        return {"sharedId": found["sharedId"]}

    def click(self, selector, text=""):
        move = {
            "type": "pointerMove",
            "x": 0,
            "y": 0,
            "origin": {"type": "element", "element": self.find(selector, text)},
        }
        self._act("pointer", [move, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}])

    def type(self, keys):
        self._act("key", [{"type": way, "value": key} for key in keys for way in ("keyDown", "keyUp")])

    def _act(self, kind, actions):
        self.ask("input.performActions", context=self.tab, actions=[{"type": kind, "id": kind, "actions": actions}])


@contextmanager
def new_firefox():
    """A script's error fails the test."""
    Path("profile").mkdir()
    command = [FIREFOX, "--headless", "--no-remote", "--profile", "profile", "--remote-debugging-port", "0"]
    with Path("firefox.log").open("w") as log, subprocess.Popen(command, stdout=log, stderr=log) as process:
        try:
            wait_until(lambda: re.search(r"ws://127\.0\.0\.1:\d+\n", Path(log.name).read_text()))
            address = re.search(r"ws://127\.0\.0\.1:\d+", Path(log.name).read_text())[0]
            with connect(f"{address}/session", proxy=None, max_size=None, ping_interval=None) as socket:
                yield (firefox := Firefox(socket))
        finally:
            process.terminate()
    assert not firefox.errors
