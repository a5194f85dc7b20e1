"""A Chromium tab that nothing watches.

Playwright has the browser copy out every websocket message of its pages. That costs about a second for a large
mesh, which no user pays, and flatters whichever library sends fewer bytes. It leaves this tab alone.
"""

import json
import time
from contextlib import closing, contextmanager

from playwright.sync_api import sync_playwright
from websocket import create_connection

from tests.support import chromium
from tests.support.jupyter import free_port


class Tab:
    def __init__(self, connection):
        self._connection = connection

    def send(self, method, **params):
        """One command of the DevTools protocol. No events are switched on, so the next message is its answer."""
        self._connection.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self._connection.recv())
        assert "error" not in answer and "exceptionDetails" not in answer["result"], answer
        return answer["result"]

    def evaluate(self, expression):
        answer = self.send("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        return answer["result"].get("value")

    def wait_for(self, expression):
        deadline = time.monotonic() + 90
        while not self.evaluate(f"!!({expression})"):
            assert time.monotonic() < deadline, f"Never true: {expression}"
            time.sleep(0.1)

    def mouse(self, event, x, y):
        self.send("Input.dispatchMouseEvent", type=event, x=x, y=y, button="left", buttons=1, clickCount=1)


@contextmanager
def fresh_tab():
    port = free_port()
    with (
        sync_playwright() as playwright,
        closing(chromium.launch(playwright, f"--remote-debugging-port={port}")) as browser,
    ):
        session = browser.new_browser_cdp_session()
        context = session.send("Target.createBrowserContext")
        target = session.send("Target.createTarget", {"url": "about:blank", **chromium.VIEWPORT, **context})
        address = f"ws://127.0.0.1:{port}/devtools/page/{target['targetId']}"
        with closing(create_connection(address, timeout=400, suppress_origin=True, http_no_proxy=["*"])) as connection:
            tab = Tab(connection)
            tab.send("Emulation.setDeviceMetricsOverride", **chromium.VIEWPORT, deviceScaleFactor=1, mobile=False)
            tab.send("Emulation.setFocusEmulationEnabled", enabled=True)
            yield tab
