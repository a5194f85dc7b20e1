"""Groups a solid's triangles by the way they face, so that the browser can skip those that face away in bulk.

A GPU drops a back face only after it has processed it, which on a software GPU is most of what drawing it costs.
"""

from typing import NamedTuple

import numpy as np

from ..matrices import Array, dot, unit_vectors

#: Normals are sorted into this many cells across each side of a cube.
_CELLS = 8


class Clusters(NamedTuple):
    #: The faces, cluster by cluster.
    order: Array
    #: For each: its number of faces; the axis and half-angle of a cone that holds their outward normals;
    #: and the least height of their planes above the origin.
    table: list[list[float]]


def cluster(vertices: Array, faces: Array, winding: int) -> Clusters:
    a, b, c = (vertices.take(corner, axis=0) for corner in faces.T)
    normals = winding * unit_vectors(np.cross(b - a, c - a))
    sizes = np.abs(normals)
    longest = np.maximum(np.maximum(sizes[:, 0], sizes[:, 1]), np.maximum(sizes[:, 2], np.float32(1e-9)))
    x, y, z = (((column / longest + 1) * (_CELLS / 2 - 1e-3)).astype(np.int16) for column in normals.T)
    keys = (x * _CELLS + y) * _CELLS + z
    order = np.argsort(keys, kind="stable").astype(np.int32)  # Stable, so that neighbours stay together.
    counts = np.bincount(keys)
    counts = counts[counts > 0]
    starts = np.cumsum(counts) - counts
    heights, normals = dot(normals, a)[order], normals.take(order, axis=0)
    axes = unit_vectors(np.add.reduceat(normals, starts))
    cosines = np.minimum.reduceat(dot(normals, np.repeat(axes, counts, axis=0)), starts)
    angles = np.arccos(np.clip(cosines, -1, 1)) + 0.01  # Room for rounding.
    table = np.column_stack([counts, axes, angles, np.minimum.reduceat(heights, starts)])
    return Clusters(order, table.round(5).tolist())
