"""The parts of a frame that come straight from a scene's settings."""

from __future__ import annotations

import math
from collections.abc import Collection
from typing import TYPE_CHECKING

from ..fitting.stage import GROUND_FADE, Stage
from ..matrices import spare_up, transform_points
from ..scene.lights import DirectionalLight
from ..scene.scene import Scene
from ..scene.traits import rgb
from . import lights
from .parts import Entry, Part
from .shadow_passes import FORWARD, Layout, LightLayout
from .views import shadow_plan

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_FEW_MESHES, _FEW_TRIANGLES = 32, 15_000
#: A vertex this many times as far away as the target can move its triangle's near end by about half a pixel.
_CLOSE_UP = 20


def background(scene: Scene) -> tuple[float, ...]:
    return (0.0, 0.0, 0.0, 0.0) if scene.background is None else (*rgb(scene.background), 1.0)


def describe_setting(scene: Scene, stage: Stage) -> Part:
    """The camera, the picture's size, the lights' handles, and the uniforms that shading needs."""

    def placed(point: ArrayLike) -> list[float]:
        return transform_points(stage.gpu_from_world, point).tolist()

    part, camera = Part(), scene.camera
    part["camera"] = {
        "position": placed(camera.position),
        "target": placed(camera.target),
        "up": stage.up.tolist(),
        "spareUp": spare_up(stage.up).tolist(),
        "fieldOfView": camera.field_of_view,
        "centre": placed(stage.centre),
        "radius": stage.reach / stage.unit,
        **{name: plane / stage.unit for name, plane in (("near", camera.near), ("far", camera.far)) if plane},
    }
    handles = [{"label": "Drag to move the light", "position": placed(light.position)} for light in scene.lights]
    part["picture"] = {"size": [scene.width, scene.height], "handles": handles}
    uniforms: Entry = {
        "u_ambient": list(rgb(scene.ambient)),
        "u_background": list(background(scene)),
        **lights.shading_uniforms(scene.lights, stage),
    }
    if stage.ground:
        uniforms["u_ground_id"] = len(stage.bodies)
        uniforms["u_ground_middle"] = placed(stage.ground.matrix[:3, 3])
        uniforms["u_ground_fade"] = [radii * stage.radius / stage.unit for radii in GROUND_FADE]
    part["uniforms"]["scene"] = uniforms
    return part


def _is_simple(layouts: list[LightLayout], stage: Stage) -> bool:
    """Whether shading the triangles costs less than keeping their surfaces: they cover each pixel about once."""
    shapes = [body.shape for body in stage.props]
    return (
        sum(len(light.drawn) for light in layouts) == 1
        and layouts[0].filter in ("smooth", "hard")
        and len(shapes) <= _FEW_MESHES
        and sum(len(shape.faces) for shape in shapes) <= _FEW_TRIANGLES
        and all(shape.winding or (shape.floor and not len(shape.floor.rest)) for shape in shapes)
    )


def describe_shadows(scene: Scene, stage: Stage, painted: bool, lesson: str | None, edited: Collection[str]) -> Part:
    """The passes, and each light's uniforms."""
    part = Part()
    named = {f"light {index}": light for index, light in enumerate(scene.lights)}
    if other := scene._split_light():
        named["split"] = other
        labels = [
            ", ".join(f"{name} = {getattr(light, name)}" for name in scene.split) for light in (scene._chosen, other)
        ]
        part["picture"]["divider"] = {"at": scene.divider, "labels": labels}
    layouts = {}
    for name, light in named.items():
        fit = scene._fit(light, stage)
        layouts[name] = lights.layout(name, light, fit)
        part["uniforms"].update(lights.shadow_uniforms(name, light, fit, stage))
    chosen = 0
    if scene.lights:
        chosen = scene.lights.index(scene._chosen)
        fit = scene._fit(scene._chosen, stage)
        part["uniforms"]["light's eye"] = lights.eye_uniforms(fit, stage, scene.width / scene.height)
    # An edit may be to a step that the plain program lacks.
    direct = not lesson and (not edited or FORWARD in edited) and _is_simple(list(layouts.values()), stage)
    split = layouts.pop("split", None)
    clear = background(scene) if lesson or direct else (0.0, 0.0, 0.0, 0.0)
    part.add(
        shadow_plan(
            Layout(
                tuple(layouts.values()),
                chosen,
                split,
                scene.antialias,
                scene.refine,
                painted,
                scene.ground,
                int(stage.up.argmax()),
                all(isinstance(light, DirectionalLight) for light in scene.lights),
                direct,
                stage.reach > _CLOSE_UP * math.dist(scene.camera.position, scene.camera.target),
                lesson,
                clear,
            )
        )
    )
    return part
