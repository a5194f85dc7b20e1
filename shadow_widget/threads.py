"""Background work, where there are threads to do it on."""

import sys
import threading
from collections.abc import Callable

#: JupyterLite's Python runs in the browser, and has none.
AVAILABLE = sys.platform != "emscripten"
#: Held while a frame is described and sent. A block of changes takes it to open, so that no frame sees half of one.
DESCRIBING = threading.RLock()


def start(function: Callable[[], None], delay: float = 0) -> threading.Thread:
    thread = threading.Timer(delay, function)
    thread.daemon = True
    thread.start()
    return thread
