"""Groups a solid's triangles by the way they face, so that the browser can skip those that face away in bulk.

A GPU drops a back face only after it has processed it, which on a software GPU is most of what drawing it costs.
"""

from typing import NamedTuple

import numpy as np

from ..matrices import Array, unit_vectors
from .blocks import blocks, corners, cross

#: Normals are sorted into this many cells across each side of a cube.
_CELLS = 8


class Clusters(NamedTuple):
    #: The faces, cluster by cluster.
    order: Array
    #: For each: its number of faces; the axis and half-angle of a cone that holds their outward normals;
    #: and the least height of their planes above the origin.
    table: list[list[float]]


def cluster(vertices: Array, faces: Array, winding: int) -> Clusters:
    keys, normals = np.empty(len(faces), np.int16), np.empty((3, len(faces)), np.float32)
    sums = np.zeros((3, _CELLS**3))
    heights, cosines = np.full((2, _CELLS**3), np.inf, np.float32)
    for rows in blocks(len(faces)):
        a, b, c = corners(vertices, faces[rows])
        normal = normals[:, rows] = winding * unit_vectors(cross(b - a, c - a).T).T
        x, y, z = ((normal / np.abs(normal).max(0, initial=1e-9) + 1) * (_CELLS / 2 - 1e-3)).astype(np.intp)
        key = keys[rows] = (x * _CELLS + y) * _CELLS + z
        sums += [np.bincount(key, axis, _CELLS**3) for axis in normal]
        np.minimum.at(heights, key, (normal * a).sum(0))
    axes = unit_vectors(sums.T).astype(np.float32)
    for rows in blocks(len(faces)):
        np.minimum.at(cosines, keys[rows], (normals[:, rows] * axes.take(keys[rows], axis=0).T).sum(0))
    counts = np.bincount(keys, minlength=_CELLS**3)
    angles = np.arccos(np.clip(cosines, -1, 1)) + 0.01  # Room for rounding.
    table = np.column_stack([counts, axes, angles, heights])[counts > 0]
    order = np.argsort(keys, kind="stable").astype(np.int32)  # Stable, so that neighbours stay together.
    return Clusters(order, table.round(5).tolist())
