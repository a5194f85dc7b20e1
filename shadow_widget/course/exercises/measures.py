"""What several exercises ask of the GPU, and the hints that they share."""

import numpy as np

from ...matrices import Array
from ...widget.shadow_widget import ShadowWidget

NO_DIVIDE = "It never divides by w. After a projection, x, y and z must each be divided by the fourth component."
DEGREES = "The angle is in degrees, and numpy's functions take radians."


async def gpu_matrices(w: ShadowWidget) -> Array:
    """The camera's view and projection, then each map's texture matrix, as the shaders hold them."""
    return (await w._read("read light 0 matrices", 4))[::-1].transpose(0, 2, 1).astype(float)


async def seen(w: ShadowWidget) -> tuple[Array, Array]:
    """Which pixels show a surface, and the points that they show."""
    points = await w.read("position")
    shown = ~np.isnan(points[..., 0])
    return shown, points[shown]


def undivided(matrix: Array, points: Array) -> Array:
    return points @ matrix[:3, :3].T + matrix[:3, 3]
