"""Everything that was chosen for one light."""

import math
from dataclasses import dataclass

import numpy as np

from ..matrices import Array, look_at, transform_points, translate
from . import bias
from .beam import Beam
from .cascades import BLEND, Sight, fit_cascades
from .frustum import Frustum
from .stage import Stage
from .window import fit_window

_CUBE_FACES = np.array([(0, -1, 0), (0, 1, 0), (1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1)])


@dataclass(frozen=True, eq=False, repr=False)
class ShadowFit:
    """A light's maps and bias, in depth units and world units. Lengths are given at ``distance`` from the light."""

    beam: Beam
    #: One frustum; or the cascades, finest first; or a point light's six faces.
    maps: tuple[Frustum, ...]
    #: How far the casters are, along the light's axis.
    distance: float
    #: The map of the whole scene or, for a point light, the face that looks most nearly at the casters.
    main: Frustum

    @property
    def near(self) -> float:
        return self.main.near

    @property
    def far(self) -> float:
        return self.main.far

    @property
    def width(self) -> float:
        return self.main.width * (self.distance if self.beam.perspective else 1)

    @property
    def height(self) -> float:
        return self.main.height * (self.distance if self.beam.perspective else 1)

    @property
    def texel_size(self) -> float:
        return self.main.texel_size(self.beam.map_size, self.distance)

    @property
    def bias(self) -> float:
        """In depth units. An automatic bias is given for a surface that faces the light: slopes get more."""
        if self.beam.bias is not None:
            return self.beam.bias
        return -bias.TEXELS * self.texel_size * self.main.depth_per_length(self.distance)

    @property
    def world_bias(self) -> float:
        """The bias as a length along the light's axis."""
        return self.bias / self.main.depth_per_length(self.distance)

    @property
    def grid(self) -> tuple[int, int]:
        """The columns and rows in which the maps share one texture."""
        columns = math.ceil(math.sqrt(len(self.maps)))
        return columns, math.ceil(len(self.maps) / columns)

    @property
    def borders(self) -> list[tuple[float, float]]:
        """For each map, the distances from its edge at which it starts to be used, and takes over fully."""
        margin = self.beam.margin
        if self.beam.all_round:
            return [(margin, margin)] * 6
        never = (1.0, 2.0)  # No point is that far from every edge.
        return [never if cascade.empty else (margin, margin + BLEND) for cascade in self.maps[:-1]] + [(0.0, 0.0)]

    @property
    def sway(self) -> Array:
        """A plane that gives, for any point, how far it seems to move when the light's sample moves by 1."""
        if self.beam.all_round:
            return np.array([0.0, 0, 0, 1])
        along = -self.main.view_matrix[2]
        plane: Array = (
            (0, 0, 0, 1) - along / self.distance if self.beam.perspective else (0, 0, 0, self.distance) - along
        )
        return plane

    def __repr__(self) -> str:
        names = ("near", "far", "width", "height", "texel_size", "bias", "world_bias", "distance")
        return f"ShadowFit({', '.join(f'{name}={getattr(self, name):.4g}' for name in names)})"


def fit_light(beam: Beam, stage: Stage, sight: Sight | None = None) -> ShadowFit:
    points = stage.above_floor if len(stage.above_floor) > 0 and stage.floors else stage.casters
    middle = (points.min(0) + points.max(0)) / 2 if len(points) else stage.centre
    distance = max(math.dist(middle, beam.position), 0.05 * stage.radius)
    if beam.all_round:
        views = [look_at((0, 0, 0), face, stage.up) @ translate(np.negative(beam.position)) for face in _CUBE_FACES]
        faces = tuple(fit_window(beam, stage, view, distance) for view in views)
        main = min(faces, key=lambda face: (face.empty, transform_points(face.view_matrix, middle)[2]))
        return ShadowFit(beam, faces, distance, main)
    view = look_at(beam.position, beam.target, stage.up)
    ahead = -float(transform_points(view, middle)[2])
    distance = max(ahead, distance / 2) if beam.perspective else ahead
    whole = fit_window(beam, stage, view, distance)
    if beam.cascades > 1 and sight and not beam.perspective:
        return ShadowFit(beam, fit_cascades(beam, stage, whole, sight), distance, whole)
    return ShadowFit(beam, (whole,), distance, whole)
