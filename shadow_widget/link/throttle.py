"""Keeps a flood of changes under Jupyter's message rate limit, past which it drops the cell's output too."""

import threading
import time
from collections.abc import Callable
from contextlib import ExitStack

from .. import threads

#: Seconds of work that may be done at once, before calls start to be merged.
_BURST = 0.5
#: What each call costs at least: 200 a second, a fifth of the limit.
_LEAST_COST = 0.005

#: It returns whether it did anything.
Job = Callable[[], bool]


class Throttle:
    """Runs calls at once while they are few. Otherwise it runs each distinct one once, a little later."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._paid_until = 0.0
        self._waiting: dict[Job, None] = {}

    def call(self, function: Job) -> None:
        with self._lock:
            delay = self._paid_until - _BURST - time.monotonic()
            if self._waiting or (delay > 0 and threads.AVAILABLE):
                if not self._waiting:
                    # A thread, because a cell that loops or sleeps blocks the kernel's event loop.
                    threads.start(self._catch_up, delay)
                self._waiting[function] = None
                return
        self._run(function)

    def _catch_up(self) -> None:
        with self._lock:
            waiting, self._waiting = self._waiting, {}
        with ExitStack() as calls:  # So that one that raises does not cost the others their turn.
            for function in reversed(waiting):
                calls.callback(self._run, function)

    def _run(self, function: Job) -> None:
        start = time.monotonic()
        if not function():
            return
        # At twice its time, slow work leaves half of the kernel to the user's loop.
        cost = min(max(2 * (time.monotonic() - start), _LEAST_COST), _BURST)
        with self._lock:
            self._paid_until = max(self._paid_until, start) + cost


#: The limit is on the kernel, so all widgets share one.
THROTTLE = Throttle()
