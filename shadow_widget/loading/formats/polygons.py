"""Cuts concave polygons into triangles. trimesh cuts every polygon into a fan, which is right only for convex ones."""

from collections.abc import Iterator

import numpy as np
from trimesh.geometry import triangulate_quads

from ...matrices import Array, dot


def _recut(vertices: Array, rings: Array) -> Iterator[tuple[int, Array]]:
    """For each row of ``rings`` that a fan gets wrong: its number, and triangles as positions in the row."""
    from mapbox_earcut import triangulate_float64

    corners = vertices[rings] - vertices[rings[:, :1]]
    fans = np.cross(corners[:, 1:-1], corners[:, 2:])
    normals = fans.sum(1)
    for row in np.flatnonzero((dot(fans, normals[:, None]) < 0).any(1)):
        flat = np.delete(corners[row], np.argmax(np.abs(normals[row])), axis=1).astype(float)
        triangles = triangulate_float64(flat, np.array([len(flat)], np.uint32)).reshape(-1, 3).astype(int)
        a, b, c = corners[row][triangles.T]
        # earcut drops corners that are in line. In a warped polygon they only look so, and would leave a crack.
        warped = np.abs(corners[row] @ normals[row]).max() > 1e-6 * np.linalg.norm(normals[row]) ** 1.5
        if len(triangles) >= (len(flat) - 2 if warped else 1):
            yield int(row), triangles if np.cross(b - a, c - a).sum(0) @ normals[row] > 0 else triangles[:, ::-1]


def owners(lengths: Array) -> Array:
    """For each triangle that trimesh makes of polygons with these numbers of corners, the number of its polygon."""
    triangles, quads, longer = map(np.flatnonzero, (lengths == 3, lengths == 4, lengths > 4))
    return np.concatenate([triangles, quads, quads, longer.repeat(lengths[longer] - 2)])


def triangulate(vertices: Array, corners: Array, lengths: Array) -> Array:
    """Triangles, as places in ``corners``, which lists each polygon's vertices in turn."""
    starts = np.cumsum(lengths) - lengths
    triangles, quads = (starts[lengths == length, None] + np.arange(length) for length in (3, 4))
    if len(triangles) == len(lengths):
        return triangles
    longer = list(map(range, starts[lengths > 4], (starts + lengths)[lengths > 4], strict=True))
    fans = [triangulate_quads(rings).reshape(-1, 3) for rings in (triangles, quads, longer)]
    return mend_fans(vertices.take(corners, axis=0), np.vstack(fans), lengths)


def mend_fans(vertices: Array, faces: Array, lengths: Array) -> Array:
    """Mend the ``faces`` that trimesh made of polygons with these numbers of corners. Each keeps its place."""
    if lengths.max(initial=0) <= 3:
        return faces
    polygons = owners(lengths)
    order, faces = np.argsort(polygons, kind="stable"), faces.copy()
    for length in np.unique(lengths[lengths > 3]):
        slots = order[lengths[polygons[order]] == length].reshape(-1, length - 2)
        # A quad becomes (0, 1, 2) and (2, 3, 0), and a longer polygon (0, 1, 2), (0, 2, 3), ...
        rings = np.hstack([faces[slots[:, 0]], faces[slots[:, 1:], 1 if length == 4 else 2]])
        for row, triangles in _recut(vertices, rings):
            faces[slots[row]] = rings[row, 0]  # Corners in a line leave fewer triangles than slots.
            faces[slots[row, : len(triangles)]] = rings[row][triangles]
    return faces
