"""Places a camera and a sun for a scene that came without them."""

import math

import numpy as np

from ..matrices import Array, look_at, spare_up
from .stage import Stage


def _bearing(stage: Stage, azimuth: float, elevation: float) -> Array:
    """A direction, by degrees to the right of the front and above the horizon."""
    front = -spare_up(stage.up)
    across, above = math.radians(azimuth), math.radians(elevation)
    level = math.cos(across) * front + math.sin(across) * np.cross(stage.up, front)
    return math.cos(above) * level + math.sin(above) * stage.up


def place_sun(stage: Stage) -> tuple[Array, Array]:
    """A position and a target that light the front from the left, and throw the shadow into view on the right."""
    return stage.centre + 2 * stage.radius * _bearing(stage, -38, 48), stage.centre


def place_camera(stage: Stage, field_of_view: float, aspect: float, back: Array | None = None) -> tuple[Array, Array]:
    """A position and a target that frame the meshes and most of the default sun's shadow."""
    points = (stage.points(stage.props) if stage.props else stage.extent[:8]) - stage.centre
    heights = points @ stage.up - (points @ stage.up).min()
    if back is None:  # Flat things are best seen from higher up.
        back = _bearing(stage, 30, 42 - 20 * min(heights.max() / stage.radius, 1))
    if stage.ground:
        sun = _bearing(stage, -38, 48)
        points = np.vstack([points, points - np.outer(0.8 * heights / (sun @ stage.up), sun)])
    axes = look_at(back, (0, 0, 0), stage.up)[:3, :3]
    seen = points @ axes.T
    slopes = 0.88 * math.tan(math.radians(field_of_view) / 2) * np.array([aspect, 1])
    # Push each side of the view's pyramid in until it touches: opposite sides then meet at the eye.
    high, low = (seen[:, :2] + seen[:, 2:] * slopes).max(0), (seen[:, :2] - seen[:, 2:] * slopes).min(0)
    distance = max(((high - low) / (2 * slopes)).max(), seen[:, 2].max() + 0.2 * stage.radius)
    target = stage.centre + (high + low) / 2 @ axes[:2]
    return target + distance * axes[2], target
