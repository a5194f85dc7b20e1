"""A few points that stand in for a whole mesh when a light's frustum is fitted."""

from typing import NamedTuple

import numpy as np

from ..matrices import Array, dot, unit_vectors

_FEW_POINTS = 1000
_CELLS = 48
#: Distances under this share of a mesh's size count as lying in a plane.
FLATNESS = 1e-6


def bounds(points: Array) -> Array:
    """The (2, 3) low and high corners. Column by column is several times faster than numpy's axis=0."""
    return np.array([[column.min() for column in points.T], [column.max() for column in points.T]], dtype=float)


def outline(points: Array) -> Array:
    """At most a few thousand points whose convex hull holds ``points``, and is at most 1/48 wider on any side."""
    if len(points) <= _FEW_POINTS:
        return points.astype(float)
    low, high = bounds(points)
    cell = (high - low) / _CELLS
    index = np.zeros(len(points), np.int32)
    for column, start, size in zip(points.T, low.tolist(), cell.tolist(), strict=True):
        index = index * (_CELLS + 1) + np.clip(((column - start) / (size or 1)).astype(np.int32), 0, _CELLS - 1)
    grid = np.zeros((_CELLS + 1,) * 3, bool)
    grid.ravel()[index] = True
    for axis in range(3):  # From cells to their corners.
        grid |= np.roll(grid, 1, axis)
    # A corner between two others in a row cannot be on the hull.
    extreme = grid.copy()
    for axis in range(3):
        count = np.cumsum(grid, axis, dtype=np.int8)
        extreme &= (count == 1) | (count == count.take([-1], axis))
    return low + np.argwhere(extreme) * cell


class Floor(NamedTuple):
    """The part of a mesh that cannot shadow itself: its largest plane, or the whole of a simple convex solid."""

    points: Array
    #: The outline of the rest of the mesh.
    rest: Array
    solid: bool


def find_floor(vertices: Array, faces: Array) -> Floor | None:
    """Look in the plane of the largest triangle. ``vertices`` are centred, and about 1 across."""
    # A ground that was merged into a large mesh is usually at one end of it.
    sample = faces if len(faces) < 20_000 else np.vstack([faces[:: len(faces) // 5000], faces[:200], faces[-200:]])
    a, b, c = (vertices.take(corner, axis=0).astype(float) for corner in sample.T)
    crosses = np.cross(b - a, c - a)
    areas = np.sqrt(dot(crosses, crosses))
    largest = np.argmax(areas)
    normals = unit_vectors(crosses)
    if sample is not faces:  # A large mesh is searched only if the sample shows a plane that is worth it.
        level = np.abs(np.stack([a, b, c]) @ normals[largest] - a[largest] @ normals[largest]).max(0) < FLATNESS
        if areas[level].sum() < 0.01 * areas.sum():
            return None
    heights = vertices @ normals[largest].astype(vertices.dtype) - float(a[largest] @ normals[largest])
    in_plane = np.abs(heights) < FLATNESS
    if not normals[largest].any() or not in_plane.any() or np.ptp(bounds(vertices[in_plane]), axis=0).max() < 0.25:
        return None
    nothing = np.empty((0, 3))
    if in_plane.all():
        return Floor(outline(vertices), nothing, solid=False)
    if len(faces) <= 500 and len(vertices) <= 1500:
        sides = vertices @ normals.T - dot(a, normals)
        convex = ((sides.max(0) < FLATNESS) | (sides.min(0) > -FLATNESS)).all()
        if convex and np.abs(np.sum(crosses * np.sign(sides.sum(0))[:, None], 0)).max() < FLATNESS:  # And closed.
            return Floor(outline(vertices), nothing, solid=True)
    flat = in_plane[faces[:, 0]] & in_plane[faces[:, 1]] & in_plane[faces[:, 2]]
    return Floor(outline(used(vertices, faces[flat])), outline(used(vertices, faces[~flat])), solid=False)


def used(vertices: Array, faces: Array) -> Array:
    """The vertices that some face refers to."""
    mask = np.zeros(len(vertices), bool)
    mask[faces.ravel()] = True
    return vertices if mask.all() else vertices[mask]
