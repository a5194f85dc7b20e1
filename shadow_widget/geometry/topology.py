"""How triangles join up."""

import numpy as np

from ..matrices import Array
from .blocks import blocks, by_blocks, corners, cross

_ODD = np.uint64(0x9E3779B97F4A7C15)


def _hashes(vertices: Array) -> Array:
    """64 well-mixed bits for each vertex, equal for equal vertices."""
    key = np.zeros(len(vertices), np.uint64)
    for column in (vertices + 0.0).view(f"u{vertices.itemsize}").T:  # Adding zero turns -0.0 into 0.0.
        key = _mixed(key ^ column)
    return key


def _mixed(key: Array) -> Array:
    key = (key ^ (key >> np.uint64(32))) * _ODD
    return key ^ (key >> np.uint64(29))


def weld(vertices: Array) -> tuple[Array, Array]:
    """Merge vertices that are exactly equal. Returns the first of each kind, and each vertex's kind."""
    # Sorting one hash is several times faster than sorting rows.
    order = np.argsort(by_blocks(_hashes, vertices))

    def differ(these: Array, those: Array) -> Array:
        x, y, z = (vertices.take(these, axis=0) != vertices.take(those, axis=0)).T
        return x | y | z

    starts = np.append(True, by_blocks(differ, order[1:], order[:-1]))
    firsts = np.minimum.reduceat(order, np.flatnonzero(starts))
    # Keep the file's order, in which neighbours are close: the GPU's vertex cache depends on it.
    is_first = np.zeros(len(vertices), bool)
    is_first[firsts] = True
    kinds = np.empty(len(vertices), np.int32)
    kinds[order] = (np.cumsum(is_first, dtype=np.int32) - 1)[firsts][np.cumsum(starts, dtype=np.int32) - 1]
    return np.flatnonzero(is_first), kinds


def closed_runs(vertices: Array, faces: Array) -> Array | None:
    """Where each run of faces that is closed and consistently wound starts, or None if the whole is not.

    Such a surface travels each edge as often one way as the other. So wherever its vertices are thrown on a plane,
    its signed areas sum to zero. With hashes for coordinates, any other does so about once in 2^60 times.
    """
    x = by_blocks(_hashes, vertices)
    y = _mixed(x)

    def areas(block: Array) -> Array:
        (xa, xb, xc), (ya, yb, yc) = x.take(indices := block.T.astype(np.intp)), y.take(indices)
        return (xb - xa) * (yc - ya) - (xc - xa) * (yb - ya)

    ends = np.flatnonzero(np.cumsum(by_blocks(areas, faces)) == 0) + 1
    return np.append(0, ends[:-1]) if len(ends) and ends[-1] == len(faces) else None


def cone_volumes(vertices: Array, faces: Array) -> Array:
    """Six times the signed volume between each face and the origin. Over a closed shell, they sum to its own."""

    def volumes(block: Array) -> Array:
        a, b, c = corners(vertices, block)
        return (a * cross(b - a, c - a)).sum(0)

    return by_blocks(volumes, faces)


def common_sign(values: Array) -> int:
    """1 or -1 if all the values but zeros have that sign, and otherwise 0."""
    return int(values.max() > 0) - int(values.min() < 0)


def shells(faces: Array, count: int) -> Array:
    """For each of the welded faces, the lowest vertex that it is joined to, by hooking and pointer jumping."""
    labels = np.arange(count, dtype=np.int32)
    apart = faces
    while len(apart):
        for rows in blocks(len(apart)):
            a, b, c = apart[rows].T
            lowest = np.minimum(np.minimum(a, b), c)
            for corner in (a, b, c):
                np.minimum.at(labels, corner, lowest)
        while not np.array_equal(jumped := labels[labels], labels):
            labels = jumped
        apart = by_blocks(lambda block, labels=labels: _unequal(labels.take(block)), apart)
    return labels[faces[:, 0]]


def _unequal(faces: Array) -> Array:
    a, b, c = faces.T
    return faces[(a != b) | (b != c)]
