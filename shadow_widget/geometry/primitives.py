"""Simple shapes, wound counter-clockwise. Equal calls share their arrays, and so their GPU buffers."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..matrices import Array


class Primitive(NamedTuple):
    vertices: Array
    faces: Array
    normals: Array
    uv: Array


def _frozen(vertices: Array, faces: Array, normals: Array, uv: Array) -> Primitive:
    arrays: list[Array] = [
        np.array(vertices.reshape(-1, 3), dtype=np.float64),
        np.array(faces.reshape(-1, 3), dtype=np.int32),
        np.array(normals.reshape(-1, 3), dtype=np.float32),
        np.array(uv.reshape(-1, 2), dtype=np.float32),
    ]
    for array in arrays:
        array.flags.writeable = False
    return Primitive(*arrays)


def _grid(columns: int, rows: int) -> tuple[Array, Array, Array]:
    """The coordinates, from 0 to 1, and the triangles of a grid that is numbered row by row."""
    u, v = np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1))
    first = (np.arange(rows)[:, None] * (columns + 1) + np.arange(columns)).ravel()
    return u, v, first[:, None] + [0, 1, columns + 1, columns + 1, 1, columns + 2]


def _circle(turns: Array) -> tuple[Array, Array]:
    # Rounding makes the two sides of a seam equal, so that the shape is seen to be closed.
    return np.round(np.cos(2 * np.pi * turns), 15), np.round(np.sin(2 * np.pi * turns), 15)


@lru_cache(maxsize=8)
def sphere(radius: float, around: int, down: int) -> Primitive:
    u, v, faces = _grid(around, down)
    (cos_a, sin_a), (cos_b, sin_b) = _circle(u), _circle(v / 2)
    normals = np.stack([cos_a * sin_b, cos_b, sin_a * sin_b], -1)
    return _frozen(radius * normals, faces, normals, np.stack([1 - u, v], -1))


@lru_cache(maxsize=8)
def torus(radius: float, tube: float, around: int, across: int) -> Primitive:
    u, v, faces = _grid(around, across)
    (cos_a, sin_a), (cos_b, sin_b) = _circle(u), _circle(v)
    normals = np.stack([cos_b * cos_a, cos_b * sin_a, sin_b], -1)
    ring = np.stack([cos_a, sin_a, 0 * u], -1)
    return _frozen(radius * ring + tube * normals, faces, normals, np.stack([u, v], -1))


@lru_cache(maxsize=8)
def plane(width: float, depth: float) -> Primitive:
    u, v, faces = _grid(1, 1)
    vertices = np.stack([(u - 0.5) * width, 0 * u, (v - 0.5) * depth], -1)
    return _frozen(vertices, faces[:, ::-1], np.tile([0, 1, 0], 4), np.stack([u, v], -1))


@lru_cache(maxsize=8)
def cube(size: float) -> Primitive:
    x, y, z = np.eye(3)
    # Each side's normal, then the directions in which u and v grow.
    sides = np.array([(x, -z, -y), (-x, z, -y), (y, -x, -z), (-y, -x, z), (z, x, -y), (-z, -x, -y)])
    u, v, faces = _grid(1, 1)
    uv = np.stack([u, v], -1).reshape(4, 2)
    vertices = np.column_stack([np.ones(4), 2 * uv - 1]) @ sides * size / 2
    faces = faces[:, ::-1] + 4 * np.arange(6)[:, None]
    return _frozen(vertices, faces, np.repeat(sides[:, 0], 4, axis=0), np.tile(uv, (6, 1)))


def checker(squares: int = 8) -> Array:
    """A white and light grey chequerboard for ``Mesh.texture``, white at the bottom left."""
    row, column = np.indices((squares, squares))
    return np.where((row + column) % 2, 204, 255).astype(np.uint8)[::-1]
