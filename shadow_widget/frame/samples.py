"""What differs from one sample of refinement to the next. A uniform that is a list of lists has a row for each.

Each sequence spreads evenly however early it is cut short, and none keeps step with another. They are tables, and
not GLSL, because the browser has to know where triangles land, and no vertex or pixel then works them out again.
"""

import math
from functools import cache

import numpy as np

from ..matrices import Array
from .constants import GOLDEN_ANGLE
from .parts import Entry

#: Refinement's samples, and their number when a light has a size.
SAMPLES, SOFT_SAMPLES = 32, 64
#: One over the plastic number and its square, which spread points over a square as the golden ratio does over a line.
PLASTIC = (0.7548776662466927, 0.5698402909980532)


def _wandering(count: int, *strides: float) -> Array:
    return (0.5 + np.outer(np.arange(count), strides)) % 1


def shifts(count: int) -> Entry:
    """Of the camera within a pixel, for antialiasing, and of the maps within a texel."""
    strides = {"u_pixel_shift": (math.sqrt(2), math.sqrt(3)), "u_texel_shift": PLASTIC}
    return {name: (_wandering(count, *pair) - 0.5).round(3).tolist() for name, pair in strides.items()}


@cache
def light_points(ball: bool) -> Array:
    """In the unit ball, or in the unit disc of x and y: a sunflower whose rings are visited in bit-reversed order."""
    steps = np.arange(SOFT_SAMPLES)
    area = np.unpackbits(steps.astype(np.uint8)[:, None], 1, bitorder="little") @ 0.5 ** np.arange(1, 9)
    area += 0.5 / SOFT_SAMPLES
    across, height = (np.sqrt(1 - (1 - 2 * area) ** 2), 1 - 2 * area) if ball else (np.sqrt(area), 0 * area)
    points = np.column_stack([across * np.cos(GOLDEN_ANGLE * steps), across * np.sin(GOLDEN_ANGLE * steps), height])
    return points * np.cbrt(_wandering(SOFT_SAMPLES, math.sqrt(13) / 2 - 1.5)) if ball else points
