"""The shadows article, step by step."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from traitlets import validate

from ..fitting.stage import Stage
from ..frame.parts import Part
from ..matrices import Array
from ..memo import Memo
from ..scene import example
from ..scene.camera import Camera
from ..scene.lights import DirectionalLight, SpotLight
from ..scene.traits import Image, Number, refusal, rgb
from .base import Lesson

if TYPE_CHECKING:
    from ..analysis.shading import Shading
    from ..widget.controls import Range

_MAP = {"width": 1, "height": 1, "near": 0.5, "far": 10, "map_size": 512, "filter": "hard"}
_SUN = {"position": (2.5, 4.8, 7), "target": (3.5, 0, 3.5), "width": 10, "height": 10}

#: Each step's fragment shader, and how its light and camera differ from the example's.
STEPS: dict[str, tuple[str, dict[str, Any], dict[str, Any]]] = {
    "projection": (
        "projection.frag",
        {"bias": 0, "field_of_view": 45, "near": 0.1, "far": 200},
        {"position": (2.75, 5, 7)},
    ),
    "depth": ("projected_depth.frag", {"bias": 0}, {}),
    "basic": ("unlit.frag", {"bias": 0}, {}),
    "bias": ("unlit.frag", {"bias": -0.006}, {}),
    "spot": ("lit.frag", {"bias": -0.006}, {}),
    "directional": ("lit.frag", {"bias": -0.006, **_SUN}, {"position": (6, 12, 15)}),
}


class ShadowLesson(Lesson):
    """Two passes: the meshes from the light into a depth texture, then from the camera with a look-up into it."""

    shininess = Number(150.0, "How tight a spot light's highlight is.", above=0)

    def __init__(self, step: str, **settings: Any) -> None:
        self._step = step
        self._lesson, light, camera = STEPS[step]
        kind = DirectionalLight if step == "directional" else SpotLight
        usual = {
            "meshes": example.meshes(),
            "lights": [kind(**example.LIGHT | _MAP | light)],
            "camera": Camera(**example.CAMERA | camera, near=1, far=2000),
            "background": "black" if self._lesson == "lit.frag" else "white",
        }
        super().__init__(**(usual | settings))

    @validate("lights")
    def _check_one_light(self, proposal: Any) -> Any:
        if len(proposal.value) != 1:
            raise refusal(self, "lights", "must be exactly one light in a lesson. A ShadowWidget takes several")
        return proposal.value

    def _passes(self, stage: Stage) -> Part:
        dark = self.background is not None and sum(rgb(self.background)) < 1.5
        self._frustum_color = (1.0, 1.0, 1.0) if dark else (0.0, 0.0, 0.0)
        passes = super()._passes(stage)
        passes["uniforms"]["light 0"]["u_shininess"] = self.shininess
        return passes

    def _slide(self) -> Array | None:
        return None

    def _shade(self, shading: Shading) -> Array:
        return shading.lesson(str(self._lesson), self.shininess, self._slide())

    def _usual_controls(self) -> tuple[str, ...]:
        settings = ["position", "target", "perspective", "field_of_view", "width", "height"]
        settings += ["bias"] * (self._step not in ("projection", "depth"))
        light = [f"light.{name}" for name in settings if self.light.has_trait(name)]
        return "view", "show_frustum", *light, "camera.position"

    def _ranges(self) -> dict[str, Range]:
        size = (0, 100, 0.1) if self._step == "directional" else (0, 2, 0.01)
        across, high, deep = (-10, 10, 0.01), (1, 20, 0.01), (-10, 20, 0.01)
        spans = {"light.position": (across, high, deep), "light.target": (across, (0, 20, 0.01), deep)}
        spans["camera.position"] = spans["light.position"]
        axes = {
            f"{name}.{axis}": span for name, three in spans.items() for axis, span in zip("xyz", three, strict=True)
        }
        return {**axes, "light.width": size, "light.height": size, "light.bias": (-0.01, 0, 0.0001)}


def _letter() -> Array:
    """An F, which looks different under every flip and turn."""
    image = np.full((16, 16, 3), (255, 214, 92), np.uint8)
    for rows, columns in ((slice(3, 13), slice(5, 7)), (slice(3, 5), slice(5, 12)), (slice(7, 9), slice(5, 10))):
        image[rows, columns] = (24, 38, 110)
    return image.repeat(16, 0).repeat(16, 1)


class ProjectionLesson(ShadowLesson):
    """The light as a slide projector."""

    image = Image(None, "The slide: a file, a PIL image or an array. None: a letter F.")

    def __init__(self, step: str, **settings: Any) -> None:
        self._uploaded: Memo[tuple[Part, str]] = Memo()
        sphere, _, floor = example.meshes(12, 6)
        super().__init__(step, **{"meshes": [sphere, floor], **settings})

    def _slide(self) -> Array:
        return Image().convert(_letter()) if self.image is None else self.image

    def _passes(self, stage: Stage) -> Part:
        def upload() -> tuple[Part, str]:
            part = Part()
            return part, part.image(self._slide(), min="LINEAR_MIPMAP_LINEAR", mag="LINEAR")

        slide, name = self._uploaded.get((self.image,), upload)
        passes = Part(super()._passes(stage), slide)
        passes["uniforms"]["light 0"]["u_slide"] = name
        return passes
