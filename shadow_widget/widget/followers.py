"""Tells the controls that show numbers worked out from the whole scene when those may have changed."""

import time
from collections.abc import Callable

from .. import threads

#: Seconds. Each control sends messages of its own, which count against Jupyter's limit.
_INTERVAL = 0.25


class Followers(list[Callable[[], None]]):
    def __init__(self, try_again: Callable[[], None]) -> None:
        """``try_again`` must lead to ``tell``, at a moment when the scene is whole."""
        super().__init__()
        self._try_again = try_again
        self._next = 0.0
        self._put_off = False

    def tell(self) -> None:
        wait = self._next - time.monotonic()
        if self and (wait <= 0 or not threads.AVAILABLE):
            self._next, self._put_off = time.monotonic() + _INTERVAL, False
            for follower in self:
                follower()
        elif self and not self._put_off:
            self._put_off = True
            threads.start(self._try_again, wait + 0.02)  # Some clocks tick only that often.
