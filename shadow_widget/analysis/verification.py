"""The GPU's numbers against Python's."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..frame.constants import GRAZING
from ..frame.lights import on_gpu
from ..matrices import Array, dot, scale
from .shadow_test import ShadowTest
from .snapshot import Snapshot
from .tables import BAD, GOOD, report, table, text_table
from .truth import judged

_HEADING = ("Check", "Measure", "Found", "Allowed", "")
#: Shares count at least this many values, so that one stray texel of a tiny caster is no failure.
_FEWEST = 1000
#: Offsets in pixels or texels. The coarsest grid that a GPU may round vertices to is a sixteenth.
_BESIDE = [(right / 16, down / 16) for right in (-1, 1) for down in (-1, 1)]


@dataclass(frozen=True)
class Check:
    name: str
    measure: str
    #: None where Python cannot follow the GPU. ``measure`` then says why.
    found: float | None
    allowed: float | None = None

    @property
    def ok(self) -> bool:
        return self.found is None or self.allowed is None or self.found <= self.allowed


@dataclass(frozen=True, repr=False)
class Report:
    checks: list[Check]

    @property
    def ok(self) -> bool:
        return all(check.ok for check in self.checks)

    def __bool__(self) -> bool:
        return self.ok

    def _rows(self) -> list[tuple[object, ...]]:
        return [
            (c.name, c.measure, "", "", "not checked")
            if c.found is None
            else (c.name, c.measure, f"{c.found:.2g}", f"{c.allowed:g}", "ok" if c.ok else "FAILED")
            for c in self.checks
        ]

    def _verdict(self) -> str:
        failed = [check.name for check in self.checks if not check.ok]
        if failed:
            return f"The GPU and Python disagree on: {', '.join(failed)}."
        skipped = ", ".join(check.name for check in self.checks if check.found is None)
        return "The GPU and Python agree." + f" Not checked: {skipped}." * bool(skipped)

    def __repr__(self) -> str:
        return f"{self._verdict()}\n{text_table(_HEADING, self._rows())}"

    def _repr_html_(self) -> str:
        return report(
            f'<b style="color:{GOOD if self.ok else BAD}">{self._verdict()}</b>', table(_HEADING, self._rows())
        )


def _percent(flags: Array) -> float:
    return 100 * float(np.mean(flags)) if flags.size else 0.0


def check_matrices(test: ShadowTest, gpu: Array) -> list[Check]:
    """``gpu`` is what matrices.frag wrote, top row first."""
    stage, camera, fit = test.snapshot.stage, test.snapshot.scene.camera, test.fit
    view, projection, *maps = gpu[::-1].transpose(0, 2, 1)
    python = [
        test.light.texture_matrix if frustum is test.light.fit.main else frustum.texture_matrix for frustum in fit.maps
    ]
    pairs = {
        "camera view matrix": (view, scale(1 / stage.unit) @ camera.view_matrix @ stage.world_from_gpu),
        "camera projection matrix": (
            projection,
            camera._projection(stage, test.snapshot.width / test.snapshot.height) @ scale(stage.unit) / stage.unit,
        ),
        "light texture matrix": (
            np.array(maps),
            np.array([on_gpu(m, f, stage) for m, f in zip(python, fit.maps, strict=True)]),
        ),
    }
    return [
        Check(name, "largest difference, relative", float(np.abs(theirs - ours).max() / np.abs(ours).max()), 1e-5)
        for name, (theirs, ours) in pairs.items()
    ]


def check_camera_depth(snapshot: Snapshot, gpu: Array) -> tuple[Check, Array]:
    """Also, the pixels at which the GPU and Python see the same surface."""

    def depths_at(x: Array, y: Array) -> Array:
        surfaces, depths = snapshot.look(x, y), np.ones(len(x))
        depths[surfaces.hits.rays] = snapshot.depths(surfaces)
        return depths

    surfaces = snapshot.surfaces
    python = snapshot.image(snapshot.depths(surfaces), 1)
    # The GPU leaves a surface that is seen nearly edge on where its rounding puts it, which can be a pixel away.
    grazed = snapshot.image(np.abs(dot(surfaces.normals, surfaces.hits.directions)) < GRAZING, False)
    check, agreed = _check_depths("camera depth", np.where(grazed, python, gpu), python, depths_at)
    return check, agreed & ~grazed


def check_shadow_map(test: ShadowTest, gpu: Array) -> Check:
    if test.light.filter == "variance":
        return Check("shadow map", "'variance' adds the ground to it", None)
    return _check_depths("shadow map", gpu, test.whole_map(), test.map_at)[0]


def _check_depths(name: str, gpu: Array, python: Array, at: Callable[[Array, Array], Array]) -> tuple[Check, Array]:
    # The GPU rounds vertices to a grid, which is worth a small share of the step to the next texel.
    steps = np.zeros_like(python)
    for axis in (0, 1):
        before, after = (np.abs(np.roll(python, shift, axis) - python) for shift in (1, -1))
        steps += np.maximum(before, after)
    close = np.abs(gpu - python) <= 0.25 * steps + 2e-6
    # It also moves outlines across some centres. There, a ray that passes just beside the centre finds the same depth.
    y, x = np.nonzero(~close)
    beside = np.array([at(x + right, y + down) for right, down in _BESIDE])
    off = ~(np.abs(beside - gpu[y, x]).min(0) <= 0.25 * steps[y, x] + 2e-6)
    filled = max(np.count_nonzero((gpu != 1) | (python != 1)), _FEWEST)
    return Check(name, "% of filled values that differ", float(100 * off.sum() / filled), 0.5), close


def check_visibility(test: ShadowTest, gpu: Array, gpu_map: Array, gpu_points: Array, agreed: Array) -> Check:
    """The test alone: it is repeated with the GPU's own map and points, at the pixels whose surface is ``agreed``."""
    snapshot, hits, test = test.snapshot, test.snapshot.surfaces.hits, ShadowTest(test.snapshot, test.light)
    test.adopt(gpu_map)
    kept = gpu_points.reshape(-1, 4)[hits.rays].astype(float)
    chosen = (
        judged(snapshot, test.light, snapshot.surfaces) & agreed.ravel()[hits.rays] & (kept[:, 3] == hits.bodies + 1)
    )
    surfaces = replace(snapshot.surfaces, hits=replace(hits, points=kept[:, :3]))[chosen]
    drawn = gpu.ravel()[surfaces.hits.rays]
    # Acne is decided by the last bits of a depth, so both answers are allowed where those would turn it.
    darkest, brightest = test.visibility(surfaces, doubt=1), test.visibility(surfaces, doubt=-1)
    # Along a triangle's edge, the GPU may take its neighbour's slope, which can turn a tap or two.
    wrong = ~((drawn >= darkest - 0.3) & (drawn <= brightest + 0.3))
    # That touches under one in a thousand of the pixels that are plainly lit or shadowed. More is a fault.
    slightly = ((brightest < 1e-6) & (drawn > 0.02)) | ((darkest > 1 - 1e-6) & (drawn < 0.98))
    if np.count_nonzero(slightly) > 0.005 * max(len(drawn), 2 * _FEWEST):
        wrong |= slightly
    return Check("visibility", "% of judged pixels that differ", _percent(wrong), 0.1)


def check_colors(snapshot: Snapshot, gpu: Array, python: Array, steady: Array) -> Check:
    """Only where shadows are ``steady`` and there is no texture, whose mipmaps Python does not follow."""
    textured = [index for index, mesh in enumerate(snapshot.meshes) if mesh.texture is not None]
    chosen = snapshot.image(~np.isin(snapshot.surfaces.hits.bodies, textured), False) & steady
    if not chosen.any():
        return Check("colour", "no untextured surface is left to compare", None)
    differs = np.abs(gpu[chosen].astype(int) - python[chosen]).max(1) > 4
    return Check("colour", "% of untextured pixels that differ", _percent(differs), 2)
