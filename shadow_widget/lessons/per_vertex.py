"""Directional light, worked out for each vertex."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from traitlets import Enum, observe, validate

from ..fitting.stage import Stage
from ..frame.describe import background
from ..frame.lines import Lines
from ..frame.meshes import vertex_data
from ..frame.parts import Part
from ..frame.plan import Plan
from ..frame.samples import SAMPLES
from ..matrices import normal_matrix, transform_points, unit_vectors
from ..scene.camera import Camera
from ..scene.lights import DirectionalLight
from ..scene.mesh import Mesh
from ..scene.settings import Settings
from ..scene.traits import Switch, Triple, refusal
from .base import UnshadowedLesson

if TYPE_CHECKING:
    from ..widget.controls import Range


def _shape(name: str) -> Mesh:
    if name == "cube":
        mesh = Mesh.cube(2, rotation=(0, 0, 90), position=(0, 0.4, 0))
    elif name == "sphere":
        mesh = Mesh.sphere(1.7, around=8, down=5)
    else:
        mesh = Mesh.sphere(around=16, down=10, scale=(1.7, 0.5, 1))
    mesh.vertex_colors = np.tile([1.0, 0, 0], (len(mesh.vertices), 1))
    return mesh


class PerVertexLesson(UnshadowedLesson):
    """Diffuse plus ambient light, with no shadows.

    ``light.color`` and ``ambient`` are the two colours, and ``mesh`` holds the vertex colours and the transform.
    """

    shape = Enum(["cube", "sphere", "stretched"], "cube", help="Which mesh is shown. Changing it replaces the mesh.")
    shading = Enum(["per_vertex", "per_fragment"], "per_vertex", help="Which shader works out the light.")
    normal_transform = Enum(["inverse_transpose", "model"], "inverse_transpose", help="'model' is the wrong one.")
    show_normals = Switch(False, help="Draw each vertex's normal, as the shader sees it.")
    light_direction = Triple((0, 2, 5), "From the scene towards the light: light.position - light.target.")

    _mesh_options: ClassVar[dict[str, bool]] = {"always_normals": True}

    def __init__(self, **settings: Any) -> None:
        usual = {
            "meshes": [_shape(settings.get("shape", "cube"))],
            "lights": [DirectionalLight(position=(0, 2, 5))],
            "camera": Camera(position=(3, 3, 7), field_of_view=30, near=1, far=100),
            "ambient": 0.2,
            "width": 500,
            "height": 500,
        }
        super().__init__(**(usual | settings))
        self._follow_light()
        self.observe(self._follow_light, "lights")

    @property
    def mesh(self) -> Mesh:
        """The first mesh."""
        return self.meshes[0]

    @observe("shape")
    def _swap_shape(self, change: Any) -> None:
        if self.comm is not None:  # The constructor has chosen already.
            self.meshes = [_shape(change.new)]

    @validate("light_direction")
    def _check_direction(self, proposal: Any) -> Any:
        if not any(proposal.value):
            raise refusal(self, "light_direction", "must not be zero")
        return proposal.value

    @observe("light_direction")
    def _turn_light(self, change: Any) -> None:
        if not np.allclose(change.new, self._to_light()):
            self.light.position = np.add(getattr(self.light, "target", 0), change.new)

    def _to_light(self) -> Any:
        return np.subtract(self.light.position, getattr(self.light, "target", 0))

    def _follow_light(self, change: Any = None) -> None:
        if self.lights and (direction := self._to_light()).any():  # A point light may stand at the origin.
            self.light_direction = direction

    def _member_changed(self, member: Settings) -> None:
        if self.lights and member is self.light and not member._holds:
            self._follow_light()
        super()._member_changed(member)

    def _passes(self, stage: Stage) -> Part:
        switches = (self.shading == "per_vertex", self.normal_transform == "model")
        return _plan(*switches, background(self), self.antialias, self.refine)

    def _lines(self, stage: Stage) -> Iterable[Lines]:
        for mesh in self._visible if self.show_normals else ():
            attributes = vertex_data(mesh)[1]
            model = mesh._placed.matrix
            turn = (model if self.normal_transform == "model" else normal_matrix(model))[:3, :3]
            roots = transform_points(model, np.asarray(attributes["a_position"]))
            tips = roots + 0.15 * stage.radius * unit_vectors(np.asarray(attributes["a_normal"]) @ turn.T)
            yield Lines(np.stack([roots, tips], 1), (0.55, 0.9, 1.0))

    def _usual_controls(self) -> tuple[str, ...]:
        lighting = ("shape", "shading", "normal_transform", "show_normals", "ambient")
        return *lighting, "light.color", "light_direction"

    def _ranges(self) -> dict[str, Range]:
        return {"light_direction": (-5, 5, 0.1), "mesh.position": (-2, 2), "mesh.scale": (0.1, 3)}


@lru_cache(maxsize=16)
def _plan(per_vertex: bool, wrong: bool, clear: tuple[float, ...], antialias: bool, refine: bool) -> Plan:
    plan = Plan()

    def picture(name: str, jitter: bool) -> str:
        defines = {"LIGHTS": 1, "PER_VERTEX": per_vertex, "WRONG_NORMALS": wrong, "JITTER": jitter}
        steps = plan.mesh_steps("lambert.vert", "lambert.frag", defines)
        steps += [
            plan.step("lines.vert", "lines.frag", defines={"JITTER": jitter, "KEPT": 0}, list="lines", depth="LESS")
        ]
        plan.add_pass(
            name, steps, [plan.texture(name, "RGBA8")], plan.texture(f"{name} depth", "DEPTH_COMPONENT32F"), clear
        )
        return name

    samples = picture("jittered", True) if antialias and refine else None
    textures = plan.finish("picture", picture("picture", False), antialias, samples, SAMPLES)
    plan["views"]["shaded"] = {"label": "Shaded", **textures}
    plan.copy_pass("read depth", "picture depth", "R32F")
    return plan
