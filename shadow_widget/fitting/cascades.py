"""Finer maps for the parts of the scene near the camera."""

import math
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..matrices import Vector, rotate, transform_points
from .beam import Beam
from .frustum import Frustum
from .stage import Stage

#: The share of a cascade, on each side, over which it fades into the next.
BLEND = 0.05


class Sight(NamedTuple):
    """What cascades need to know of the camera."""

    position: Vector
    target: Vector
    field_of_view: float
    aspect: float


def fit_cascades(beam: Beam, stage: Stage, whole: Frustum, sight: Sight) -> tuple[Frustum, ...]:
    """Finest first. The last is ``whole``, so the picture stays right while the others are out of date."""
    distance = math.dist(sight.position, sight.target)
    around = math.dist(sight.target, stage.centre) + stage.radius
    # Steps keep the splits, and so the texels' size, the same from one move of the camera to the next.
    near, far = _step(max(distance - around, distance / 3)), _step(distance + around)
    splits = near * (far / near) ** (np.arange(beam.cascades) / beam.cascades)
    corner = math.tan(math.radians(sight.field_of_view) / 2) * math.hypot(1, sight.aspect)
    ahead = np.subtract(sight.target, sight.position) / distance
    to_window = rotate(-whole.roll, (0, 0, 1)) @ whole.view_matrix
    cascades = []
    for start, end in pairwise(splits):
        # A sphere round the slice of the view is the same size however the camera turns. This one leaves out
        # the slice's far corners, which the next cascade covers, for texels that are a third smaller.
        middle = (start + end) / 2
        radius = math.hypot((end - start) / 2, middle * corner * 0.7)
        x, y, _ = transform_points(to_window, sight.position + middle * ahead)
        left, right = _snap(x, radius, whole.window[:2], beam.map_size)
        bottom, top = _snap(y, radius, whole.window[2:], beam.map_size)
        window = (left, right, bottom, top)
        cascades.append(replace(whole, window=window, empty=whole.empty or window == whole.window))
    return (*cascades, whole)


def _step(length: float) -> float:
    return float(2 ** (round(3 * math.log2(length) + 0.37) / 3))


def _snap(middle: float, radius: float, whole: tuple[float, ...], map_size: int) -> tuple[float, float]:
    """A span that moves by whole texels, so that edges do not crawl, and stays within the whole map's."""
    if 2 * radius >= whole[1] - whole[0]:
        return whole[0], whole[1]
    texel = 2 * radius / map_size
    start = round(min(max(middle - radius, whole[0]), whole[1] - 2 * radius) / texel) * texel
    return start, start + 2 * radius
