"""The anywidget that carries frames to the browser. It knows nothing of what they show."""

from functools import cache
from pathlib import Path
from typing import Any

from anywidget import AnyWidget
from traitlets import Dict, Unicode, default

from ..matrices import Array
from ..threads import DESCRIBING
from .kernels import check_reachable, let_awaiting_cells_end, likely_headless
from .patch import difference
from .readback import Request
from .throttle import THROTTLE

Message = dict[str, Any]

#: Seconds for a browser to show that it is there, where one is likely and where not; and the slowest link allowed for.
_PATIENCE, _HEADLESS_PATIENCE = 8.0, 2.0
_BYTES_PER_SECOND = 2e6


@cache
def static(name: str) -> str:
    return (Path(__file__).parents[1] / "static" / name).read_text("utf-8")


class Connection(AnyWidget):
    # Traits rather than paths, which anywidget would watch, keeping every closed widget alive.
    _esm = Unicode().tag(sync=True)
    _css = Unicode().tag(sync=True)
    #: What the browser has been told. Patches change it in place, so that a reloaded page gets all of it.
    _frame = Dict().tag(sync=True)

    def __init__(self, **settings: Any) -> None:
        self._requests: dict[str, Request] = {}
        super().__init__(**settings)
        self.on_msg(self._receive)
        let_awaiting_cells_end()

    @default("_esm")
    def _default_esm(self) -> str:
        return static("widget.js")

    @default("_css")
    def _default_css(self) -> str:
        return static("widget.css")

    @default("_frame")
    def _first_frame(self) -> Message:
        return {**self._describe(), "version": 0}

    def _describe(self) -> Message:
        """The frame as it should be now."""
        raise NotImplementedError

    def _handle(self, message: Message, buffers: list[Any]) -> None:
        """Take in a message that is not about the connection itself."""
        raise NotImplementedError

    def close(self) -> None:
        if self.comm is not None:
            for request in list(self._requests.values()):
                request.fail("The widget was closed before the browser answered.")
            self.layout.close()
        super().close()

    def _is_held(self) -> bool:
        """Whether a block of changes is open. Its end must call ``_changed``."""
        raise NotImplementedError

    def _changed(self, change: Any = None) -> None:
        if self.comm is not None:
            THROTTLE.call(self._sync_unless_held)

    def _sync_unless_held(self) -> bool:
        with DESCRIBING:
            if self._is_held():
                return False
            self._sync()
            return True

    def _sync(self) -> None:
        with DESCRIBING:
            if self.comm is None:
                return
            version = self._frame["version"]
            frame = {**self._describe(), "version": version}
            if patch := difference(self._frame, frame):
                added = {name: array for name, array in patch.get("arrays", {}).items() if array is not None}
                for name in added:
                    del patch["arrays"][name]
                self._frame.update(frame, version=version + 1)
                self._send_patch(version, patch, added)

    def _send_patch(self, base: int, patch: Message, arrays: dict[str, memoryview]) -> None:
        patch = {**patch, "version": self._frame["version"]}
        self.send({"type": "patch", "base": base, "patch": patch, "arrays": list(arrays)}, list(arrays.values()))

    def _receive(self, _: object, message: Message, buffers: list[Any]) -> None:
        if "id" in message:
            if request := self._requests.get(message["id"]):
                request.receive(message, buffers)
        elif message["type"] == "hello":
            with DESCRIBING:  # A page that has missed a patch learns so from an empty one.
                self._send_patch(self._frame["version"], {}, {})
                for request in list(self._requests.values()):
                    self.send(request.message)
        elif message["type"] == "resend":
            with DESCRIBING:
                self.send_state("_frame")
        else:
            self._handle(message, buffers)

    def _ask(self, request: Request) -> None:
        """Send a request behind the frame that it is about."""
        name = request.message["id"]
        with DESCRIBING:
            self._requests[name] = request
            request.pixels.add_done_callback(lambda _: self._requests.pop(name, None))
            self.send(request.message)

    async def _read_pixels(self, texture: str | None, channels: int, timeout: float, **options: Any) -> Array:
        check_reachable(self.comm)
        request = Request(texture, channels, **options)
        self._sync()
        self._ask(request)
        on_the_way = sum(array.nbytes for array in self._frame["arrays"].values()) / _BYTES_PER_SECOND
        try:
            return await request.wait(_HEADLESS_PATIENCE if likely_headless() else _PATIENCE + on_the_way, timeout)
        finally:
            request.pixels.cancel()
