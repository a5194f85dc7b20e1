"""The volume that one shadow map covers."""

import math
from dataclasses import dataclass
from functools import cached_property

from .. import matrices
from ..matrices import Array


@dataclass(frozen=True, eq=False)
class Frustum:
    view_matrix: Array
    perspective: bool
    #: (left, right, bottom, top): lengths or, in perspective, lengths at a distance of 1.
    window: tuple[float, float, float, float]
    near: float
    far: float
    #: Degrees that the window is turned about the light's axis, to hug the casters.
    roll: float = 0.0
    #: The map need not be drawn: no caster is inside, or it is a cascade that would repeat the last one.
    empty: bool = False
    #: The near plane may cut through a caster.
    cutting: bool = True

    @property
    def width(self) -> float:
        return self.window[1] - self.window[0]

    @property
    def height(self) -> float:
        return self.window[3] - self.window[2]

    @cached_property
    def _unroll(self) -> Array:
        return matrices.rotate(-self.roll, (0, 0, 1))

    @property
    def axes(self) -> Array:
        """The window's right, up and back, as rows."""
        return self._unroll[:3, :3] @ self.view_matrix[:3, :3]

    @cached_property
    def projection_matrix(self) -> Array:
        left, right, bottom, top = (side * (self.near if self.perspective else 1) for side in self.window)
        project = matrices.frustum if self.perspective else matrices.orthographic
        return project(left, right, bottom, top, self.near, self.far) @ self._unroll

    @cached_property
    def texture_matrix(self) -> Array:
        return matrices.texture_matrix(self.projection_matrix, self.view_matrix)

    def depth_per_length[Length: (float, Array)](self, distance: Length) -> Length:
        """How much depth one unit along the light's axis is worth, at ``distance`` from the light."""
        return (self.near * self.far / distance**2 if self.perspective else distance**0) / (self.far - self.near)

    def texel_size(self, map_size: int, distance: float) -> float:
        return math.hypot(self.width, self.height) / math.sqrt(2) / map_size * (distance if self.perspective else 1)
