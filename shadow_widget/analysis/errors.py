"""Which pixels a shadow map gets wrong, and why."""

from functools import cached_property

import numpy as np

from ..matrices import Array
from ..scene.lights import Light
from .shadow_test import ShadowTest
from .snapshot import Snapshot
from .truth import judged, rays_from, sees_light

#: Each cause's label, and one of Okabe and Ito's colours, which stay apart for colour-blind readers.
CAUSES = {
    "acne": ("Acne", "#d55e00"),
    "detached": ("Detached or leaking shadow", "#0072b2"),
    "outside": ("Outside the frustum", "#009e73"),
    "texels": ("Too few texels", "#cc79a7"),
}


class Errors:
    """One light's unrefined shadow against a ray to its centre, on the pixels where the difference would show."""

    def __init__(self, snapshot: Snapshot, light: Light) -> None:
        self.snapshot, self.light = snapshot, light
        self.rows = np.flatnonzero(judged(snapshot, light, snapshot.surfaces))
        self.surfaces = snapshot.surfaces[self.rows]
        self.truth = sees_light(snapshot, light, self.surfaces)
        self.test = ShadowTest(snapshot, light)
        self.wrong = self.wrong_under(self.test)

    def wrong_under(self, test: ShadowTest, rows: Array | slice = slice(None)) -> Array:
        return (test.visibility(self.surfaces[rows]) >= 0.5) != self.truth[rows]

    def share(self, pixels: Array) -> float:
        """Of the judged pixels."""
        return float(np.count_nonzero(pixels) / max(len(self.rows), 1))

    @cached_property
    def causes(self) -> dict[str, Array]:
        """For each cause, which of the judged pixels it spoils."""
        rows = np.flatnonzero(self.wrong)
        surfaces, lit = self.surfaces[rows], self.truth[rows]
        # A shadow is missing because of the frustum if no map holds what casts it.
        origins, directions, _ = rays_from(self.snapshot, self.light, surfaces.hits)
        blockers = self.snapshot.blockers(origins, directions)
        held = np.zeros(len(rows), bool)
        for map in range(len(self.test.matrices)):
            depths = self.test.project(map, blockers.points)[0][:, 2]
            held[blockers.rays] |= (self.test.coverage(map, blockers.points) > 0) & (depths >= 0) & (depths <= 1)
        outside = ~lit & ~held
        # It is the bias if a bias that follows the surface gets the pixel right. What is left is the grid.
        self.test.bias = None
        biased = ((self.test.visibility(surfaces) >= 0.5) == lit) & ~outside
        self.test.bias = self.light.bias
        found = {"acne": biased & lit, "detached": biased & ~lit, "outside": outside, "texels": ~biased & ~outside}
        return {cause: np.isin(np.arange(len(self.rows)), rows[chosen]) for cause, chosen in found.items()}

    def marks(self) -> Array:
        """RGBA bytes: each wrong pixel in the colour of its cause."""
        colors = np.zeros((len(self.snapshot.surfaces.normals), 4), np.uint8)
        for cause, pixels in self.causes.items():
            colors[self.rows[pixels]] = [*bytes.fromhex(CAUSES[cause][1][1:]), 255]
        return self.snapshot.image(colors, 0)
