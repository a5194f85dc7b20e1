"""Progress for work that turns out to be slow. Quick work shows nothing, and imports nothing."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from . import threads

_PATIENCE, _TICK = 1.0, 0.25


@contextmanager
def progress(label: str, total: int | None = None) -> Iterator[Callable[[], None]]:
    """Yields a function to call after each step. Without ``total``, the time alone ticks."""
    finished, start, steps = threading.Event(), time.time(), 0

    def step() -> None:
        nonlocal steps
        steps += 1

    def show() -> None:
        if finished.wait(_PATIENCE):
            return
        from tqdm import tqdm

        look = None if total else "{desc}: {elapsed}"
        with tqdm(desc=label, total=total, leave=False, file=sys.stdout, bar_format=look, smoothing=0) as bar:
            bar.start_t = start
            while not finished.wait(_TICK):
                if steps > bar.n or not total:
                    bar.n = steps
                    bar.refresh()

    # On a thread, because one library call can take all the time.
    ticker = threads.start(show) if threads.AVAILABLE else None
    try:
        yield step
    finally:
        finished.set()
        if ticker:
            ticker.join()
