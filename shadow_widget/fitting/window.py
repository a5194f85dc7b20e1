"""Fits one map to what can cast onto something."""

import math

import numpy as np

from ..matrices import Array, transform_points
from .beam import Beam
from .frustum import Frustum
from .stage import Stage

_ROLLS = np.arange(0.0, 90.0, 3.0)
#: For each roll, the window's x axis; then for each, its y axis.
_AXES = np.column_stack([part(np.radians(np.append(_ROLLS, _ROLLS + 90))) for part in (np.cos, np.sin)])
_UNROLLED = _AXES[[0, len(_ROLLS)]]
#: In perspective, near is at least this share of the casters' distance, which leaves float32 enough depth steps.
_NEAREST = 1e-4


def fit_window(beam: Beam, stage: Stage, view: Array, focus: float, roll: bool = True) -> Frustum:
    """The frustum for one view. ``focus`` is the distance at which the samples of a wide light agree."""
    sets = [transform_points(view, points) for points in (stage.casters, stage.above_floor, stage.receivers)]
    extent = transform_points(view, stage.extent)
    half_width, half_height = _given_window(beam)
    free = half_width is None and half_height is None
    axes = _AXES if free and roll and not beam.all_round else _UNROLLED

    # Every shadow lies within each of the three sets, so the window need only cover what they share.
    spans = np.array([_span(points, axes, beam, focus) for points in sets])
    limit = math.inf
    if beam.perspective:
        limit = math.tan(math.radians(beam.field_of_view) / 2) + (0 if beam.all_round else beam.spread / focus)
        # A point light's faces overlap, so that the filter never has to read across a seam.
        limit /= 1 - 2 * beam.margin if beam.all_round else 1
    low, high = np.maximum(spans[:, 0].max(0), -limit), np.minimum(spans[:, 1].min(0), limit)
    empty = not len(sets[0]) or (beam.all_round and not beam.size and any(_outside(s, limit) for s in sets))
    if (low >= high).any():  # Nothing can cast onto anything: show what the light sees all the same.
        low, high = np.clip(_span(extent, axes, beam, focus), -limit, limit)
    least = 1e-6 * (limit if beam.perspective else stage.radius)
    sizes = np.maximum(high - low, least).reshape(2, -1)
    # The error follows the texels' edges, so the best roll has the shortest sides, with a nudge towards none.
    best = int(np.argmin(sizes.sum(0) * (1 + 1e-3 * (np.arange(sizes.shape[1]) > 0))))
    x, y = ((low + high) / 2).reshape(2, -1)[:, best]
    half_x, half_y = sizes[:, best] / 2 / (1 - 2 * beam.margin)
    window = (
        *((x - half_x, x + half_x) if half_width is None else (-half_width, half_width)),
        *((y - half_y, y + half_y) if half_height is None else (-half_height, half_height)),
    )
    left, right, bottom, top = map(float, window)
    near, far, cutting = _planes(beam, stage, sets, extent, math.hypot(max(-left, right), max(-bottom, top)))
    return Frustum(view, beam.perspective, (left, right, bottom, top), near, far, float(_ROLLS[best]), empty, cutting)


def _given_window(beam: Beam) -> tuple[float | None, float | None]:
    """Half the width and height, where the user has set them."""
    if not beam.perspective:
        return (beam.width and beam.width / 2), (beam.height and beam.height / 2)
    if beam.width is None and beam.height is None:
        return None, None
    half_height = math.tan(math.radians(beam.field_of_view) / 2)
    return half_height * (beam.width or 1) / (beam.height or 1), half_height


def _span(points: Array, axes: Array, beam: Beam, focus: float) -> Array:
    """The least and greatest coordinate, along each axis of the window, of points in the light's view space."""
    distances = -points[:, 2]
    if not len(points):
        return np.outer([math.inf, -math.inf], np.ones(len(axes)))
    if beam.perspective and distances.min() <= 0:
        return np.outer([-math.inf, math.inf], np.ones(len(axes)))
    along = axes @ (points[:, :2].T / distances if beam.perspective else points[:, :2].T)
    if not beam.size:
        return np.array([along.min(1), along.max(1)])
    # From the edge of a wide light, points away from the focus appear to the side.
    sway = np.abs(1 / distances - (0 if beam.all_round else 1 / focus) if beam.perspective else distances - focus)
    sway *= beam.spread * (3 if beam.all_round else 1)
    return np.array([(along - sway).min(1), (along + sway).max(1)])


def _outside(points: Array, limit: float) -> bool:
    """Whether all the points lie beyond one side of a pyramid."""
    reach = -points[:, 2:] * limit
    return bool((points[:, :2] > reach).all(0).any() or (points[:, :2] < -reach).all(0).any())


def _planes(beam: Beam, stage: Stage, sets: list[Array], extent: Array, corner: float) -> tuple[float, float, bool]:
    """Near from the casters, far from whatever they might shadow, and whether near may cut a caster all the same."""
    casters, above_floor, _ = (-points[:, 2] if len(points) else -extent[:, 2] for points in sets)
    near, far = float(casters.min()), float(-extent[:, 2].min())
    if not beam.perspective:
        slack = 0.01 * stage.radius
        near = near - slack if beam.near is None else beam.near
        far = max(far, near) + slack if beam.far is None else beam.far
        return (near if near < far else far - slack), far, beam.near is not None

    # Where casters reach round behind the light, the nearest of their boxes bounds how close they come in view.
    gaps = np.maximum(stage.caster_boxes[:, 0] - beam.position, beam.position - stage.caster_boxes[:, 1])
    if len(gaps):
        gap = float(np.linalg.norm(np.maximum(gaps, 0), axis=1).min()) - beam.spread
        near = max(near, gap / math.hypot(1, corner))
    wander = beam.spread if beam.all_round else 0
    least = _NEAREST * (float(min(np.abs(casters).max(), np.abs(above_floor).max())) or stage.radius)
    clear = 0.98 * near - wander
    near = max(clear, least) if beam.near is None else beam.near
    far = max(1.02 * far + wander, 2 * near) if beam.far is None else beam.far
    return (near if near < far else far / 100), far, near > clear
