"""Widgets in this process, drawn by a real browser, with a websocket in place of Jupyter.

Pixel tests need no kernel, and start in milliseconds this way. tests/jupyter covers the real hosts.
"""

import asyncio
import io
import json
import threading
import time
import uuid
from base64 import b64decode
from pathlib import Path

import comm
import numpy as np
from PIL import Image
from tornado import httpserver, netutil, web, websocket

PAGE = """<!doctype html><link rel="icon" href="data:,"><style></style>
<body><script type="module" src="bridge.js"></script>"""


class Bridge:
    def __init__(self, page):
        """With no ``page``, open ``url`` in a browser yourself."""
        self.comms, self.sent, self.received, self._socket = {}, [], [], None
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self.url = self.run(self._serve())
        self.page = page
        if page:
            page.problems.clear()
            page.goto(self.url)
            page.wait_for_function("window.connected")
        self._create_comm, comm.create_comm = comm.create_comm, self._new_comm

    @property
    def connected(self):
        return self._socket is not None

    def close(self):
        comm.create_comm = self._create_comm
        if self.page:
            self.page.goto("about:blank")
        self._loop.call_soon_threadsafe(self._server.stop)
        self._loop.call_soon_threadsafe(self._loop.stop)

    def run(self, awaitable):
        """Wait for ``w.read()`` and the like."""

        async def wait():
            return await awaitable

        return asyncio.run_coroutine_threadsafe(wait(), self._loop).result()

    def read(self, widget, *args, **options):
        return self.run(widget.read(*args, **options))

    def show(self, widget):
        """Display a widget, and return a locator for it once it has been drawn."""
        name = f"w{uuid.uuid4().hex}"
        self._send(widget.model_id, "display", {"name": name})
        self.page.wait_for_selector(f"#{name} canvas[width], #{name} .sw-problem:not(:empty)", timeout=120_000)
        return self.page.locator(f"#{name}")

    def until(self, condition, seconds=20):
        return until(self.page, condition, seconds)

    def _send(self, name, kind, data, buffers=()):
        text = json.dumps({"id": name, "kind": kind, "data": data}, allow_nan=False)
        self.sent.append((name, data, len(text) + sum(memoryview(buffer).nbytes for buffer in buffers)))

        def write():
            if self._socket:
                for buffer in buffers:
                    self._socket.write_message(bytes(buffer), binary=True)
                self._socket.write_message(text)

        self._loop.call_soon_threadsafe(write)

    def _new_comm(self, **options):
        bridge = self

        class Comm(comm.base_comm.BaseComm):
            def publish_msg(self, msg_type, data=None, metadata=None, buffers=None, **keys):
                bridge.comms[self.comm_id] = self
                if msg_type == "comm_close":
                    del bridge.comms[self.comm_id]
                bridge._send(self.comm_id, msg_type, data or {}, buffers or ())

        return Comm(**options)

    async def _serve(self):
        bridge = self

        class Page(web.RequestHandler):
            def get(self):
                self.write(PAGE)

        class Socket(websocket.WebSocketHandler):
            def open(self):
                self.set_nodelay(True)
                bridge._socket, self.buffers = self, []

            def on_close(self):
                if bridge._socket is self:
                    bridge._socket = None

            def on_message(self, message):
                if isinstance(message, bytes):
                    self.buffers.append(memoryview(message))
                    return
                message, buffers, self.buffers = json.loads(message), self.buffers, []
                bridge.received.append(message["content"])
                if target := bridge.comms.get(message["id"]):
                    data = {"method": "custom", "content": message["content"]}
                    target.handle_msg({"content": {"data": data}, "buffers": buffers})

        files = (r"/(bridge\.js)", web.StaticFileHandler, {"path": Path(__file__).parent})
        self._server = httpserver.HTTPServer(web.Application([("/", Page), ("/socket", Socket), files]))
        sockets = netutil.bind_sockets(0, "127.0.0.1")
        self._server.add_sockets(sockets)
        return f"http://127.0.0.1:{sockets[0].getsockname()[1]}/"


def until(page, condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "The condition never held"
        page.wait_for_timeout(20)
    return result


def canvas_pixels(figure):
    """What a figure's canvas holds, as RGBA."""
    url = figure.locator("canvas").first.evaluate("canvas => canvas.toDataURL()")
    return np.array(Image.open(io.BytesIO(b64decode(url.partition(",")[2]))).convert("RGBA"))
