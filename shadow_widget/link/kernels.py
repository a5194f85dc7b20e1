"""Whether the kernel can hear the browser while a cell runs, and what goes wrong when it does."""

import sys
import threading
from functools import cache
from typing import Any

from .readback import USE_COMPUTE, BrowserError


def check_reachable(comm: Any) -> None:
    """Raise at once where no reply could ever arrive."""
    if comm is None:
        raise BrowserError("This widget is closed, so no browser can be read.")
    if type(comm).__name__ == "DummyComm" or getattr(comm, "kernel", True) is None:
        raise BrowserError(f"There is no browser to read from outside a notebook. {USE_COMPUTE}")
    if sys.platform == "emscripten":
        raise BrowserError("JupyterLite holds the browser's reply back until the cell ends, so it cannot be read.")
    if _ipykernel() and not _takes_messages_during_cells():
        raise BrowserError(
            f"ipykernel {sys.modules['ipykernel'].__version__} holds the browser's reply back until the cell ends. "
            f"Install ipykernel>=7.4 to read from the GPU. {USE_COMPUTE}"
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
