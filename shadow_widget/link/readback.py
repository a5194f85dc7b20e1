"""Asking the browser for pixels."""

import sys
import threading
import uuid
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np

from ..matrices import Array

_USE_COMPUTE = "compute() gives the same arrays from Python, with no browser."


class BrowserError(RuntimeError):
    """The browser could not be reached, or could not draw."""


class Request:
    """One read. Its futures are thread-safe, because JupyterLab may deliver replies on another thread."""

    def __init__(self, texture: str | None, channels: int, **options: Any) -> None:
        from concurrent.futures import Future

        self.message = {"type": "read", "id": uuid.uuid4().hex, "texture": texture, "channels": channels, **options}
        self.heard: Future[None] = Future()
        self.pixels: Future[Array] = Future()
        self._bytes = bytearray()

    def receive(self, message: dict[str, Any], buffers: list[Any]) -> None:
        if not self.heard.done():
            self.heard.set_result(None)
        if message["type"] == "failed":
            self.fail(message["reason"])
        # With the notebook open twice, each piece may come twice.
        elif message["type"] == "pixels" and message["start"] == len(self._bytes) and not self.pixels.done():
            self._bytes += buffers[0]
            if len(self._bytes) == message["bytes"]:
                width, height = message["size"]
                rows = np.frombuffer(self._bytes, message["dtype"]).reshape(height, width, -1)
                self.pixels.set_result(rows[::-1].copy())

    def fail(self, reason: str) -> None:
        if not self.heard.done():
            self.heard.set_result(None)
        if not self.pixels.done():
            self.pixels.set_exception(BrowserError(reason))

    async def wait(self, patience: float, timeout: float) -> Array:
        """The browser has ``patience`` seconds to show that it is there, and ``timeout`` to draw."""
        import asyncio  # Slow to import, and outside a kernel seldom needed.

        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.wrap_future(self.heard), min(patience, timeout))
            try:
                return await asyncio.wait_for(asyncio.wrap_future(self.pixels), timeout)
            except TimeoutError:
                raise BrowserError(f"The browser did not finish within {timeout:g} s. Pass a longer timeout.") from None
        raise BrowserError(f"No browser answered: is this notebook open in one? {_USE_COMPUTE}")


def check_reachable(comm: Any) -> None:
    """Raise at once where no reply could ever arrive."""
    if comm is None:
        raise BrowserError("This widget is closed, so no browser can be read.")
    if type(comm).__name__ == "DummyComm" or getattr(comm, "kernel", True) is None:
        raise BrowserError(f"There is no browser to read from outside a notebook. {_USE_COMPUTE}")
    if sys.platform == "emscripten":
        raise BrowserError("JupyterLite holds the browser's reply back until the cell ends, so it cannot be read.")
    if _ipykernel() and not _takes_messages_during_cells():
        raise BrowserError(
            f"ipykernel {sys.modules['ipykernel'].__version__} holds the browser's reply back until the cell ends. "
            f"Install ipykernel>=7.4 to read from the GPU. {_USE_COMPUTE}"
        )


def likely_headless() -> bool:
    """nbconvert and papermill run cells with input() switched off, and notebooks in a browser with it on."""
    kernel = _ipykernel()
    return bool(kernel) and not kernel.get_parent().get("content", {}).get("allow_stdin", True)


@cache
def let_awaiting_cells_end() -> None:
    """Mends a race in ipykernel 7.4 that our messages set off.

    After a widget's message that comes between two cells, the kernel takes the earlier one to be running again. If
    the later one awaits anything, its end is then reported under the wrong name, and the notebook waits for ever.
    """
    if not (kernel := _ipykernel()) or not _takes_messages_during_cells():
        return
    running = threading.local()  # Each subshell has a thread.

    def remember(_: object) -> None:
        running.cell = kernel.get_parent("shell")

    def restore(_: object) -> None:
        if (cell := vars(running).pop("cell", None)) and cell is not kernel.get_parent("shell"):
            kernel.set_parent([], cell, "shell")

    kernel.shell.events.register("pre_run_cell", remember)
    kernel.shell.events.register("post_run_cell", restore)


def _takes_messages_during_cells() -> bool:
    return bool(sys.modules["ipykernel"].version_info[:2] >= (7, 4))


def _ipykernel() -> Any:
    kernelbase = sys.modules.get("ipykernel.kernelbase")
    return kernelbase.Kernel.instance() if kernelbase and kernelbase.Kernel.initialized() else None
