"""Work on many rays, a block at a time, on every core. numpy and Embree both let go of the GIL."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from .. import threads
from ..geometry.blocks import blocks
from ..matrices import Array

_ROWS = 2**14
_POOL = "shadow_widget rays"


def in_parallel(function: Callable[[slice], Array], count: int) -> Array:
    """The same as ``function(slice(0, count))``, for one that treats each row alone."""
    if count <= _ROWS or not threads.AVAILABLE or threading.current_thread().name.startswith(_POOL):
        return function(slice(0, count))
    with ThreadPoolExecutor(os.cpu_count(), _POOL) as pool:
        return np.concatenate(list(pool.map(function, blocks(count, _ROWS))))
