"""Arithmetic on every triangle, a block at a time.

A block's temporaries stay in the processor's cache, so time grows with the mesh and memory hardly does.
"""

from collections.abc import Callable

import numpy as np

from ..matrices import Array

_ROWS = 2**13


def blocks(count: int, rows: int = _ROWS) -> list[slice]:
    return [slice(start, min(start + rows, count)) for start in range(0, count, rows)]


def by_blocks(function: Callable[..., Array], *arrays: Array) -> Array:
    """The same as ``function(*arrays)``, for one that treats each row alone."""
    if len(arrays[0]) <= _ROWS:
        return function(*arrays)
    return np.concatenate([function(*(array[rows] for array in arrays)) for rows in blocks(len(arrays[0]))])


def corners(vertices: Array, faces: Array) -> Array:
    """Indexed by corner, axis and face, so that sums over axes run along whole rows."""
    return np.ascontiguousarray(vertices.take(faces, axis=0).transpose(1, 2, 0))


def cross(a: Array, b: Array) -> Array:
    """Cross products along the first axis."""
    return np.array([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])
