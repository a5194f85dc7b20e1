"""The widget that users make."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ..loading import gather
from ..loading.errors import tell
from ..scene import example
from ..scene.camera import Camera
from ..scene.lights import DirectionalLight, Light, SpotLight
from ..scene.mesh import Mesh
from .paths import SettingPath
from .saving import Saving

if TYPE_CHECKING:
    from ipywidgets import Box

    from .controls import Range


class ShadowWidget(Saving):
    """Meshes with shadows, drawn by the browser.

    ``meshes`` is one of, or a list of: a ``Mesh``, a file's path, a trimesh mesh or scene, a pythreejs object,
    or ``(vertices, faces)``. Without ``lights`` or ``camera``, a sun and a camera are placed to suit them.
    Without any meshes, it shows a sphere, a cube and a floor. Every other keyword sets a trait.
    """

    def __init__(self, meshes: Any = None, **settings: Any) -> None:
        self._check_keywords(settings)
        if meshes is None:
            brought = {
                "meshes": example.meshes(96, 64),
                "lights": [SpotLight(**example.LIGHT)],
                "camera": Camera(**example.CAMERA),
                "ground": False,
            }
        else:
            brought = gather(meshes)
        given = {name: v for name, v in settings.items() if v is not None or name not in ("lights", "camera")}
        super().__init__(**(brought | given))

    def add(self, *things: Any) -> None:
        """Add lights, and the meshes and lights of anything that the constructor takes."""
        if (
            len(things) == 1
            and isinstance(things[0], list | tuple)
            and any(isinstance(item, Light) for item in things[0])
        ):
            things = tuple(things[0])
        brought = gather([thing for thing in things if not isinstance(thing, Light)])
        lights = [thing for thing in things if isinstance(thing, Light)] + brought.get("lights", [])
        meshes = brought["meshes"]
        if brought.get("ground") and not self.ground:
            tell(f"add leaves out the pythreejs scene's ground. For one like it, set ground = {brought['ground']!r}.")
        with self.hold_sync(), self.hold_trait_notifications():
            self.lights, self.meshes = self.lights + lights, self.meshes + meshes

    def remove(self, *things: Mesh | Light | Sequence[Mesh | Light]) -> None:
        """Take meshes and lights, or lists of them, out of the scene. The chosen light stays chosen."""
        gone = [item for thing in things for item in (thing if isinstance(thing, list | tuple) else [thing])]
        present = {*self.meshes, *self.lights}
        for thing in gone:
            if not isinstance(thing, Mesh | Light) or thing not in present:
                raise ValueError(f"{thing!r} is not in this scene")
        present.difference_update(gone)
        with self.hold_sync():
            self.chosen_light = sum(light in present for light in self.lights[: self.chosen_light])
            self.meshes = [mesh for mesh in self.meshes if mesh in present]
            self.lights = [light for light in self.lights if light in present]

    def controls(self, *names: str, ranges: Mapping[str, Range] | None = None) -> Box:
        """The picture beside sliders, checkboxes and menus that are bound to it both ways.

        Names are paths such as ``"view"``, ``"light.bias"``, ``"light.position"``, ``"camera.position.x"``,
        ``"meshes[1].rotation"`` or ``"uniforms.u_gain"``. With none, a good set is chosen.
        ``ranges`` gives a name its own ``(least, most)`` or ``(least, most, step)``.
        """
        from .controls import build

        for name in ranges or ():
            SettingPath(self, name)  # Raises if it is misspelt.
        return build(self, names or self._usual_controls(), {**self._ranges(), **(ranges or {})})

    def to_pythreejs(self) -> Any:
        """A pythreejs ``Renderer`` of the same scene, with its shadow cameras fitted and its shadow flags set."""
        from ..export.to_pythreejs import to_pythreejs

        return to_pythreejs(self)

    def _usual_controls(self) -> tuple[str, ...]:
        settings = (
            "position",
            "target",
            "perspective",
            "field_of_view",
            "width",
            "height",
            "bias",
            "map_size",
            "filter",
            "size",
        )
        light = [f"light.{name}" for name in settings if self.lights and self.light.has_trait(name)]
        if self.lights and isinstance(self.light, DirectionalLight):  # A sun has no cone, and its rays are parallel.
            light = [name for name in light if name not in ("light.perspective", "light.field_of_view")]
        return "view", "show_frustum", *light, "camera.position"

    def _ranges(self) -> dict[str, Range]:
        return {}
