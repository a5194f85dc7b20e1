"""Asking the browser for pixels."""

import uuid
from contextlib import suppress
from typing import Any

import numpy as np

from ..matrices import Array

USE_COMPUTE = "compute() gives the same arrays from Python, with no browser."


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
        raise BrowserError(f"No browser answered: is this notebook open in one? {USE_COMPUTE}")
