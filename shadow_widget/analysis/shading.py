"""The twins of shaded.frag and of the shadow lessons' fragment shaders."""

import numpy as np

from ..fitting.stage import GROUND_FADE
from ..frame import constants
from ..frame.describe import background
from ..frame.meshes import tint
from ..matrices import Array, dot, unit_vectors
from ..scene.lights import DirectionalLight, Light
from ..scene.traits import rgb
from .materials import normals_at, paint_at, sample
from .shadow_test import ShadowTest
from .snapshot import Snapshot
from .truth import in_cone, shading_directions


def _smoothstep(start: float, end: float, values: Array) -> Array:
    shares = np.clip((values - start) / (end - start), 0, 1)
    return shares * shares * (3 - 2 * shares)


class Shading:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.scene, self.surfaces = snapshot, snapshot.scene, snapshot.surfaces
        self.points, self.normals = self.surfaces.hits.points, self.surfaces.normals.copy()
        self._visible: dict[Light, Array] = {}
        self.to_eye = -self.surfaces.hits.directions
        self.albedo = np.tile(rgb(self.scene.ground_color), (len(self.points), 1))
        for mesh, rows, faces, weights in snapshot.by_mesh(self.surfaces.hits):
            self.albedo[rows] = tint(mesh) * paint_at(mesh, faces, weights)[:, :3]
            if (normals := normals_at(mesh, faces, weights)) is not None:
                self.normals[rows] = normals * np.where(dot(normals, self.normals[rows]) < 0, -1, 1)[:, None]

    def visibility(self, light: Light) -> Array:
        if light not in self._visible:
            self._visible[light] = ShadowTest(self.snapshot, light).visibility(self.surfaces)
        return self._visible[light]

    def _arrival(self, light: Light) -> tuple[Array, Array, Array, Array]:
        """As columns: the light within its cone, n.l, n.h, and the visibility."""
        directions = shading_directions(self.snapshot, light, self.points)
        lambert = np.maximum(dot(self.normals, directions), 0)
        cosine = np.maximum(dot(self.normals, unit_vectors(directions + self.to_eye)), 0)
        arriving = np.outer(light.intensity * in_cone(light, directions), rgb(light.color))
        return arriving, lambert[:, None], cosine[:, None], self.visibility(light)[:, None]

    def _finish(self, colors: Array, alpha: Array | float = 1.0) -> Array:
        """RGBA bytes over the background, multiplied by alpha as the GPU's are."""
        behind = np.array(background(self.scene))
        pixels = np.column_stack([colors.clip(0, 1), np.ones(len(colors))]) * np.reshape(alpha, (-1, 1))
        pixels += (1 - pixels[:, 3:]) * behind
        return self.snapshot.image(np.round(255 * pixels).astype(np.uint8), np.round(255 * behind))

    def built_in(self) -> Array:
        stage, ground = self.snapshot.stage, self.surfaces.hits.bodies >= len(self.snapshot.meshes)
        direct, unshadowed, gloss = np.zeros((3, *self.points.shape))
        for light in self.scene.lights:
            arriving, lambert, cosine, visible = self._arrival(light)
            shine = cosine / (constants.SHININESS - (constants.SHININESS - 1) * cosine)
            arriving *= constants.DIRECT_LIGHT * _smoothstep(0, 0.2, lambert)
            unshadowed += arriving * lambert
            direct += arriving * (lambert * visible)
            gloss += arriving * (visible * constants.GLOSS * shine**2 * ~ground[:, None])
        even, above, headlight = constants.SKY
        sky = even + above * self.normals @ stage.up + headlight * dot(self.normals, self.to_eye) * ~ground
        ambient = np.outer(sky, rgb(self.scene.ambient))
        colors, alpha = np.sqrt(self.albedo**2 * (ambient + direct) + gloss), np.ones(len(self.points))
        if stage.ground:
            away = np.linalg.norm(self.snapshot.to_world(self.points[ground]) - stage.ground.matrix[:3, 3], axis=1)
            alpha[ground] = 1 - _smoothstep(*GROUND_FADE, away / stage.radius)
        if self.scene.ground == "catcher":
            kept = (ambient + direct).sum(1) / np.maximum((ambient + unshadowed).sum(1), 1e-6)
            colors[ground] = 0
            alpha[ground] *= 1 - np.sqrt(kept[ground])
        return self._finish(colors, alpha)

    def lesson(self, fragment: str, shininess: float, slide: Array | None) -> Array:
        light, ambient = self.scene.light, np.array(rgb(self.scene.ambient))
        if fragment in ("unlit.frag", "lit.frag"):
            arriving, lambert, cosine, visible = self._arrival(light)
            if fragment == "unlit.frag":
                return self._finish(self.albedo * (ambient + (1 - ambient) * visible))
            gloss = 0 if isinstance(light, DirectionalLight) else cosine**shininess * (lambert > 0)
            return self._finish(self.albedo * ambient + arriving * visible * (self.albedo * lambert + gloss))
        test = ShadowTest(self.snapshot, light)
        inside = test.coverage(0, self.points) > 0
        uv, colors = test.project(0, self.points[inside])[0][:, :2], self.albedo.copy()
        if slide is None:
            colors[inside] = test.stored(0, uv * test.size)[:, None]
        else:
            thrown = sample(slide, uv, repeat=False)
            colors[inside] += (thrown[:, :3] - colors[inside]) * thrown[:, 3:]
        return self._finish(colors)
