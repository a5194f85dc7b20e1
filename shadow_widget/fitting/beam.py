"""What fitting needs to know of a light."""

import math
from typing import NamedTuple

from ..matrices import Vector


class Beam(NamedTuple):
    position: Vector
    target: Vector
    perspective: bool
    field_of_view: float
    #: None means "work it out".
    width: float | None
    height: float | None
    near: float | None
    far: float | None
    bias: float | None
    map_size: int
    #: The light's diameter: a length in perspective, and otherwise degrees.
    size: float = 0.0
    #: How many texels away the filter reads.
    reach: float = 2.0
    #: A point light, which needs six maps.
    all_round: bool = False
    cascades: int = 1

    @property
    def spread(self) -> float:
        """The light's radius: a length in perspective, and otherwise a slope."""
        return self.size / 2 if self.perspective else math.tan(math.radians(self.size) / 2)

    @property
    def margin(self) -> float:
        """The share of the map, on each side, that the filter needs beyond the casters."""
        return min((self.reach + 1) / self.map_size, 0.2)
