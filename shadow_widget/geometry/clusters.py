"""Groups triangles by where they are and which way they face, so that the browser can skip them in bulk.

A GPU drops a triangle that is out of view, or turned away, only after it has processed it. On a software GPU that
is half of what drawing it costs.
"""

from typing import NamedTuple

import numpy as np

from ..matrices import Array, unit_vectors
from .blocks import blocks, corners, cross

#: Normals are sorted into a grid of this many cells a side.
_WAYS = 8
#: Space is halved along each axis up to this many times.
_LEVELS = 4
#: The fewest faces that the mean cluster may have. Below this, draw calls cost what skipping saves.
_FACES = 1000
#: A cell's number along one axis, with its bits three apart, as they are when its binary digits are read as octal.
_SPREAD = np.array([int(f"{cell:b}", 8) for cell in range(2**_LEVELS)])


class Clusters(NamedTuple):
    #: The faces, cluster by cluster.
    order: Array
    #: For each: its number of faces; the low and high corners of its box; the axis and half-angle of a cone that
    #: holds its outward normals; and the least height of its planes above the origin.
    table: list[tuple[object, ...]]


def cluster(vertices: Array, faces: Array, winding: int) -> Clusters:
    """``vertices`` lie within half a unit of the origin. With no ``winding``, only their place counts."""

    def triangles(rows: slice) -> tuple[Array, Array]:
        a, b, c = points = corners(vertices, faces[rows])
        return points, winding * unit_vectors(cross(b - a, c - a).T).T

    keys, sums = np.empty(len(faces), np.int32), np.zeros((3, _WAYS**3))
    for rows in blocks(len(faces)):
        points, normals = triangles(rows)
        x, y, z = _cells(normals / (2 * np.abs(normals).max(0, initial=1e-9)), _WAYS)
        ways = (x * _WAYS + y) * _WAYS + z
        sums += [np.bincount(ways, axis, _WAYS**3) for axis in normals]
        x, y, z = _SPREAD[_cells(points.mean(0), 2**_LEVELS)]
        keys[rows] = ways << 3 * _LEVELS | x << 2 | y << 1 | z

    labels, firsts = _labels(keys)
    axes = unit_vectors(sums.T[firsts >> 3 * _LEVELS]).astype(np.float32)
    least = np.full((8, len(firsts)), np.inf, np.float32)
    for rows in blocks(len(faces)):
        (points, normals), label = triangles(rows), labels[rows].astype(np.intp)
        cosines, heights = (normals * axes.take(label, axis=0).T).sum(0), (normals * points[0]).sum(0)
        for so_far, values in zip(least, [*points.min(0), *-points.max(0), cosines, heights], strict=True):
            np.minimum.at(so_far, label, values)
    lows, highs, (cosines, heights) = np.split(least.astype(float) - 2e-5, [3, 6])  # With room for rounding.
    angles = np.arccos(np.clip(cosines, -1, 1)) + 0.01
    columns = (np.bincount(labels), lows.T, -highs.T, axes.astype(float), angles, heights)
    order = np.argsort(labels, kind="stable").astype(np.int32)  # Stable, so that neighbours stay together.
    return Clusters(order, list(zip(*(column.round(5).tolist() for column in columns), strict=True)))


def _cells(values: Array, count: int) -> Array:
    return ((values + 0.5) * (count - 1e-3)).astype(np.intp)


def _labels(keys: Array) -> tuple[Array, Array]:
    """Each face's cluster and each cluster's first key, with space cut as finely as the number of faces allows."""
    found = np.zeros(_WAYS**3 << 3 * _LEVELS, bool)
    found[keys] = True
    distinct = np.flatnonzero(found)
    for shift in range(0, 3 * _LEVELS + 1, 3):
        starts = np.diff(distinct >> shift, prepend=-1) > 0
        if starts.sum() * _FACES <= len(keys):
            break
    label_of = np.zeros(len(found), np.int16)
    label_of[distinct] = np.cumsum(starts) - 1
    return label_of[keys], distinct[starts]
