"""A display that can check itself: Python's own version of the picture, the truth, and the difference."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import analysis
from ..analysis import CannotCompute
from ..matrices import Array, unit_vectors
from ..memo import Memo
from ..scene.lights import Light
from ..scene.mesh import Mesh
from .display import Display, check_array_name, straight_alpha

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class Inspection(Display):
    def __init__(self, **settings: Any) -> None:
        self._snapshots: Memo[analysis.snapshot.Snapshot] = Memo()
        super().__init__(**settings)

    def _snapshot(self) -> analysis.snapshot.Snapshot:
        inputs = (self._visible, self._staged, self.camera._revision, self.width, self.height)
        return self._snapshots.get(inputs, lambda: analysis.snapshot.Snapshot(self, textbook=bool(self._lesson)))

    def _edited(self) -> str:
        """Why Python cannot follow this widget's shaders, if it cannot."""
        edited = ", ".join(self.shaders.edited)
        return edited and f"Python cannot follow edited GLSL ({edited}). Use read, or shaders.reset()."

    def _followed(self) -> analysis.snapshot.Snapshot:
        if self._edited() or self._split_light():
            raise CannotCompute(self._edited() or "Python cannot follow a split picture. Set split = {}.")
        return self._snapshot()

    def compute(self, name: str = "color", *, light: int | Light = 0) -> Array:
        """The arrays of ``read``, from Python alone: the shaded view, without refinement, antialiasing or lines.

        It follows the filters "smooth" and "hard". For others, and for edited GLSL, it raises ``CannotCompute``.
        """
        check_array_name(name)
        snapshot = self._followed()
        if name == "depth":
            return snapshot.image(snapshot.depths(snapshot.surfaces), 1)
        if name == "position":
            return snapshot.image(snapshot.to_world(snapshot.surfaces.hits.points), np.nan)
        if name == "shadow_map":
            return _whole_map(analysis.shadow_test.ShadowTest(snapshot, self._light(light)))
        if name == "color" and self.view != "shaded":
            raise CannotCompute(f"Python computes the colours of the view 'shaded', not of {self.view!r}.")
        if self.refine and any(each.size for each in self.lights):
            warnings.warn(
                "compute gives hard shadows from the light's centre. trace gives the soft ones.", stacklevel=2
            )
        if name == "color":
            return straight_alpha(self._shade(analysis.shading.Shading(snapshot)))
        visible = analysis.shadow_test.ShadowTest(snapshot, self._light(light)).visibility(snapshot.surfaces)
        return snapshot.image(visible.astype(np.float32), np.nan)

    def _shade(self, shading: analysis.shading.Shading) -> Array:
        return shading.built_in()

    def trace(self, *, light: int | Light = 0, samples: int = 256) -> Array:
        """True visibility by ray tracing, shaped like ``"visibility"``. A light with a size gets ``samples`` rays."""
        return analysis.truth.trace(self._snapshot(), self._light(light), _count("samples", samples))

    async def verify(self, *, light: int | Light = 0) -> analysis.verification.Report:
        """The GPU's matrices, depths, visibility and colours against what Python makes of the built-in shaders."""
        chosen = self._light(light)
        name = f"light {self.lights.index(chosen)}"
        verification, followed = analysis.verification, analysis.shadow_test.FOLLOWED_FILTERS
        matrices = await self._read(f"read {name} matrices", 4)
        test = analysis.shadow_test.ShadowTest(snapshot := self._snapshot(), chosen)
        depth, agreed = verification.check_camera_depth(snapshot, await self.read("depth"))
        shadow_map = await self.read("shadow_map", light=chosen)
        checks = [*verification.check_matrices(test, matrices), depth, verification.check_shadow_map(test, shadow_map)]
        if chosen.filter not in followed:
            checks.append(verification.Check("visibility", f"Python does not follow {chosen.filter!r}", None))
            return verification.Report(checks)
        visible, points = (await self._read(f"{name} visibility", 1))[..., 0], await self._read("read points", 4)
        checks.append(verification.check_visibility(test, visible, shadow_map, points, agreed))
        if not self._split_light() and all(each.filter in followed for each in self.lights):
            shading = analysis.shading.Shading(snapshot)
            steady = np.abs(visible - snapshot.image(shading.visibility(chosen), -1)) < 0.02
            colors = await self._read("picture", 4), self._shade(shading)
            checks.append(verification.check_colors(snapshot, *colors, agreed & steady))
        return verification.Report(checks)

    def diagnose(self, *, light: int | Light = 0) -> analysis.diagnosis.Diagnosis:
        """What is wrong with a light's shadow, on how much of the picture, and the settings that mend it."""
        return analysis.diagnosis.diagnose(analysis.errors.Errors(self._followed(), self._light(light)))

    def bias_sweep(self, biases: ArrayLike | None = None, *, light: int | Light = 0) -> analysis.sweep.BiasSweep:
        """Acne and detachment at each of many constant biases. It displays as a plot."""
        return analysis.sweep.sweep(analysis.errors.Errors(self._followed(), self._light(light)), biases)

    def is_lit(self, points: ArrayLike, *, light: int | Light = 0) -> Array:
        """For each of the (n, 3) points, whether a ray from the light's centre reaches it, within a spot's cone."""
        snapshot = self._snapshot()
        return analysis.exposure.reached(
            snapshot, self._light(light), snapshot.to_gpu(analysis.exposure.triples("points", points))
        )

    def lit_area(self, mesh: Mesh | int = 0, *, light: int | Light = 0, samples: int = 100_000) -> Array:
        """The area of each of a mesh's faces that the light reaches, from about ``samples`` rays in all."""
        faces = self._face_samples(mesh, samples)
        lit: Array = faces.areas * faces.per_face(
            analysis.exposure.reached(faces.snapshot, self._light(light), faces.hits.points, faces.hits)
        )
        return lit

    def exposure(
        self,
        directions: ArrayLike,
        weights: ArrayLike = 1.0,
        *,
        mesh: Mesh | int = 0,
        cosine: bool = False,
        samples: int = 20_000,
        show: bool = True,
    ) -> Array:
        """For each of a mesh's faces, the sum of ``weights`` over those ``directions`` in which it sees the sky.

        Directions point towards the light. With hours as weights, this gives hours of sun. ``cosine`` scales each by
        the angle at which it arrives. ``show`` colours the mesh by the result, through its ``face_values``.
        """
        ways = unit_vectors(analysis.exposure.triples("directions", directions))
        amounts = np.asarray(weights, dtype=float)
        if not ways.any(axis=1).all():
            raise ValueError("directions must not be zero")
        if amounts.shape not in ((), (len(ways),)) or not np.isfinite(amounts).all():
            raise ValueError(f"weights must be one finite number, or one for each of the {len(ways)} directions")
        values = self._face_samples(mesh, samples).exposure(ways, np.broadcast_to(amounts, len(ways)), cosine)
        if show:
            self._mesh(mesh).face_values = values
        return values

    def _mesh(self, mesh: Mesh | int) -> Mesh:
        if not isinstance(mesh, int | np.integer):
            return mesh
        if not -len(self.meshes) <= mesh < len(self.meshes):
            raise ValueError(f"mesh must be one of this widget's {len(self.meshes)} meshes, or its index, not {mesh}")
        return self.meshes[mesh]

    def _face_samples(self, mesh: Mesh | int, samples: int) -> analysis.exposure.FaceSamples:
        return analysis.exposure.FaceSamples(self._snapshot(), self._mesh(mesh), _count("samples", samples))


def _whole_map(test: analysis.shadow_test.ShadowTest) -> Array:
    if test.light.filter == "variance":
        raise CannotCompute("Python does not follow the filter 'variance', which adds the ground to the map.")
    return test.whole_map()


def _count(name: str, value: int) -> int:
    if not isinstance(value, int | np.integer) or value < 1:
        raise ValueError(f"{name} must be a whole number of at least 1, not {value!r}")
    return int(value)
