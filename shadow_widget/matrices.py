"""The matrices of shadow mapping, as pure functions.

Each is a (4, 4) float64 array in textbook order, so a point goes on the right: ``m @ (x, y, z, 1)``.
Axes are right-handed, an eye looks down its own -z, and angles are in degrees.
"""

from __future__ import annotations

import itertools
import math
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Array = np.ndarray[Any, np.dtype[Any]]
Vector = tuple[float, float, float]

#: The corners of clip space. The near four come first.
CLIP_CORNERS = np.array([(x, y, z) for z, y, x in itertools.product((-1.0, 1.0), repeat=3)])


def _vector(name: str, value: ArrayLike) -> Array:
    vector = np.asarray(value, dtype=float)
    if vector.shape != (3,) or not np.isfinite(vector).all():
        raise ValueError(f"{name} must be three finite numbers, not {value!r}")
    return vector


def _direction(name: str, value: ArrayLike) -> Array:
    vector = _vector(name, value)
    if not vector.any():
        raise ValueError(f"{name} must not be zero")
    return vector / math.hypot(*vector)


def _cross(a: Array, b: Array) -> Array:
    # np.cross takes ten times as long on one pair, and this runs at each step of a slider.
    return np.array([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])


def translate(offset: ArrayLike) -> Array:
    """Move by ``offset``."""
    matrix = np.eye(4)
    matrix[:3, 3] = _vector("offset", offset)
    return matrix


def scale(factors: ArrayLike) -> Array:
    """Stretch by one factor, or by one for each axis."""
    return np.diag([*_vector("factors", np.full(3, factors) if np.ndim(factors) == 0 else factors), 1.0])


def rotate(angle: float, axis: ArrayLike) -> Array:
    """Turn by ``angle`` degrees about ``axis``: counter-clockwise when the axis points at you."""
    if not math.isfinite(angle):
        raise ValueError(f"angle must be finite, not {angle}")
    x, y, z = _direction("axis", axis)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    radians = math.radians(angle)
    matrix = np.eye(4)
    matrix[:3, :3] += math.sin(radians) * cross + (1 - math.cos(radians)) * cross @ cross
    return matrix


def spare_up(up: ArrayLike) -> Array:
    """The top of the picture for an eye that looks along ``up``: -z when y is up, +y when z is."""
    vector = _direction("up", up)
    spare = _cross(vector, np.eye(3)[0 if abs(vector[0]) < 0.9 else 1])
    return spare / math.hypot(*spare)


def look_at(position: ArrayLike, target: ArrayLike, up: ArrayLike = (0, 1, 0)) -> Array:
    """The view matrix, from the world to an eye at ``position``. Looking along ``up`` is allowed."""
    eye = _vector("position", position)
    back = _direction("the distance from position to target", eye - _vector("target", target))
    right = _cross(_direction("up", up), back)
    if math.hypot(*right) < 1e-9:
        right = _cross(spare_up(up), back)
    right /= math.hypot(*right)
    matrix = np.eye(4)
    matrix[:3, :3] = right, _cross(back, right), back
    matrix[:3, 3] = -matrix[:3, :3] @ eye
    return matrix


def _check_box(**sides: float) -> None:
    for low, high in (("left", "right"), ("bottom", "top"), ("near", "far")):
        if not -math.inf < sides[low] < sides[high] < math.inf:
            raise ValueError(f"{low} ({sides[low]}) must be less than {high} ({sides[high]}), and both finite")


def orthographic(left: float, right: float, bottom: float, top: float, near: float, far: float) -> Array:
    """Parallel projection of a box onto the cube from -1 to 1. ``near`` and ``far`` count along -z."""
    _check_box(left=left, right=right, bottom=bottom, top=top, near=near, far=far)
    return np.array(
        [
            [2 / (right - left), 0, 0, (right + left) / (left - right)],
            [0, 2 / (top - bottom), 0, (top + bottom) / (bottom - top)],
            [0, 0, 2 / (near - far), (far + near) / (near - far)],
            [0, 0, 0, 1],
        ]
    )


def frustum(left: float, right: float, bottom: float, top: float, near: float, far: float) -> Array:
    """Perspective projection through a window on the near plane, which may be off centre."""
    _check_box(left=left, right=right, bottom=bottom, top=top, near=near, far=far)
    if near <= 0:
        raise ValueError(f"near must be above 0 in perspective, not {near}")
    return np.array(
        [
            [2 * near / (right - left), 0, (right + left) / (right - left), 0],
            [0, 2 * near / (top - bottom), (top + bottom) / (top - bottom), 0],
            [0, 0, (far + near) / (near - far), 2 * far * near / (near - far)],
            [0, 0, -1, 0],
        ]
    )


def perspective(field_of_view: float, aspect: float, near: float, far: float) -> Array:
    """Perspective projection. ``field_of_view`` is vertical, and ``aspect`` is width over height."""
    if not 0 < field_of_view < 180:
        raise ValueError(f"field_of_view must be between 0 and 180 degrees, not {field_of_view}")
    if not (0 < aspect < math.inf and near > 0):
        raise ValueError(f"aspect and near must be above 0, not {aspect} and {near}")
    top = near * math.tan(math.radians(field_of_view) / 2)
    return frustum(-top * aspect, top * aspect, -top, top, near, far)


def normal_matrix(model: ArrayLike) -> Array:
    """The inverse transpose of ``model``, which keeps normals square to a stretched surface."""
    matrix = np.eye(4)
    matrix[:3, :3] = np.linalg.inv(np.asarray(model, dtype=float)[:3, :3]).T
    return matrix


_TEXTURE_FROM_CLIP = translate((0.5, 0.5, 0.5)) @ scale(0.5)


def texture_matrix(projection: ArrayLike, view: ArrayLike) -> Array:
    """From the world to a map's (u, v, depth). After the divide by w, each runs from 0 to 1."""
    return _TEXTURE_FROM_CLIP @ np.asarray(projection, dtype=float) @ np.asarray(view, dtype=float)


def transform_points(matrix: ArrayLike, points: ArrayLike) -> Array:
    """Apply ``matrix`` to points of shape (..., 3), and divide by w."""
    matrix, points = np.asarray(matrix, dtype=float), np.asarray(points, dtype=float)
    moved: Array = points @ matrix[:3, :3].T + matrix[:3, 3]
    if matrix[3].tolist() != [0, 0, 0, 1]:
        moved /= (points @ matrix[3, :3] + matrix[3, 3])[..., None]
    return moved


def frustum_corners(projection: ArrayLike, view: ArrayLike) -> Array:
    """The (8, 3) world corners of what an eye sees: x varies fastest, then y, then near to far."""
    in_view = transform_points(np.linalg.inv(np.asarray(projection, dtype=float)), CLIP_CORNERS)
    return transform_points(np.linalg.inv(np.asarray(view, dtype=float)), in_view)


def unit_vectors(vectors: Array) -> Array:
    """Scale each vector along the last axis to length 1. Zero stays zero."""
    lengths = np.sqrt(dot(vectors, vectors))[..., None]
    return vectors / np.where(lengths > 0, lengths, 1)


def dot(a: Array, b: Array) -> Array:
    """Dot products along the last axis."""
    return np.einsum("...i,...i->...", a, b)
