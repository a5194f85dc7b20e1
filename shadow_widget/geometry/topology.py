"""How triangles join up."""

import numpy as np

from ..matrices import Array, dot


def weld(vertices: Array) -> tuple[Array, Array]:
    """Merge vertices that are exactly equal. Returns the first of each kind, and each vertex's kind."""
    bits = (vertices + 0.0).view(np.uint64)  # Adding zero turns -0.0 into 0.0.
    # Sorting one hash is several times faster than sorting rows.
    key = np.zeros(len(bits), np.uint64)
    for column in bits.T:
        key = (key ^ column ^ (column >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15)
        key ^= key >> np.uint64(29)
    order = np.argsort(key)
    ordered = bits.take(order, axis=0)
    starts = np.ones(len(bits), bool)
    starts[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    firsts = np.minimum.reduceat(order, np.flatnonzero(starts))
    # Keep the file's order, in which neighbours are close: the GPU's vertex cache depends on it.
    is_first = np.zeros(len(bits), bool)
    is_first[firsts] = True
    kinds = np.empty(len(bits), np.int32)
    kinds[order] = (np.cumsum(is_first, dtype=np.int32) - 1)[firsts][np.cumsum(starts, dtype=np.int32) - 1]
    return np.flatnonzero(is_first), kinds


def winding(vertices: Array, faces: Array) -> int:
    """1 if welded ``faces`` are solids wound counter-clockwise from outside, -1 if clockwise, and otherwise 0.

    Only then is one side of every triangle hidden, and safe to cull.
    """
    a, b, c = faces.T
    faces = faces[(a != b) & (b != c) & (c != a)]
    tails, heads = faces.ravel().astype(np.int64), faces[:, [1, 2, 0]].ravel().astype(np.int64)
    # Closed and consistent means that each edge is travelled as often one way as the other.
    if not len(faces) or not np.array_equal(np.sort(tails << 32 | heads), np.sort(heads << 32 | tails)):
        return 0
    shells = _components(tails, heads, len(vertices))[faces[:, 0]]
    origins = vertices.take(shells, axis=0)
    p, q, r = (vertices.take(corner, axis=0) - origins for corner in faces.T)
    volumes = np.bincount(shells, dot(p, np.cross(q, r)))[np.unique(shells)]
    return 1 if (volumes > 0).all() else -1 if (volumes < 0).all() else 0


def _components(tails: Array, heads: Array, count: int) -> Array:
    """For each vertex, the lowest vertex that it is joined to, by hooking and pointer jumping."""
    labels = np.arange(count)
    while (apart := tails > heads).any():
        tails, heads = tails[apart], heads[apart]
        labels[tails] = heads
        while not np.array_equal(jumped := labels[labels], labels):
            labels = jumped
        tails, heads = labels[tails], labels[heads]
        tails, heads = np.maximum(tails, heads), np.minimum(tails, heads)
    return labels
