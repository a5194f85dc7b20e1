"""A scene in the browser: it assembles the frame, takes in the user's input, and reads pixels back."""

import threading
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

import numpy as np
from traitlets import Enum, Instance, TraitError

from .. import threads
from ..fitting.stage import Stage
from ..frame import sources
from ..frame.describe import describe_setting, describe_shadows
from ..frame.legend import describe_values
from ..frame.lines import Lines, describe_lines
from ..frame.meshes import MeshParts
from ..frame.parts import Entry, Part
from ..geometry.shape import Shape
from ..link.connection import Connection, Message
from ..link.readback import BrowserError
from ..matrices import Array, Vector, transform_points
from ..memo import Memo
from ..scene.lights import Light
from ..scene.mesh import Mesh
from ..scene.scene import Scene
from ..scene.settings import Settings
from ..scene.traits import Switch
from .followers import Followers
from .shaders import ShaderError, Shaders, Uniforms

VIEWS = ("shaded", "visibility", "shadow_map", "projected_depth", "light", "texel_density", "cascades", "error")
ARRAYS = ("color", "visibility", "depth", "shadow_map", "position")


class Display(Connection, Scene):  # In this order the scene is whole before the connection opens.
    view = Enum(VIEWS, "shaded", help="What the picture shows.")
    show_frustum = Switch(False, help="Draw what each shadow map covers.")
    shader_error = Instance(ShaderError, allow_none=True, read_only=True, help="Why edited GLSL was turned down.")

    #: A lesson's fragment shader, which replaces the cached passes with the articles' plain program.
    _lesson: str | None = None
    _frustum_color: Vector = (1.0, 0.62, 0.0)
    _mesh_options: ClassVar[dict[str, bool]] = {}

    def __init__(self, **settings: Any) -> None:
        self._mesh_parts = MeshParts(**self._mesh_options)
        self._sources: Memo[dict[str, str]] = Memo()
        self._painted: Memo[bool] = Memo()
        self._legend: Memo[Part] = Memo()
        self._shaders = Shaders(lambda: self._sources_of(self._passes(self._staged)), self._changed)
        self._uniforms = Uniforms()
        self._uniforms.observe(self._changed)
        self._studying = threading.Lock()
        self._heard: str | None = None
        self._followers = Followers(self._changed)
        super().__init__(**settings)
        self.observe(self._changed, [name for name in self._setting_names() if not self.traits()[name].read_only])

    @property
    def shaders(self) -> Shaders:
        """The GLSL by name: read it, assign to it, or ``reset`` it."""
        return self._shaders

    @property
    def uniforms(self) -> Uniforms:
        """Values for uniforms that your own GLSL declares."""
        return self._uniforms

    def _setting_names(self) -> list[str]:
        return [name for name in super()._setting_names() if name not in Connection.class_trait_names()]

    def __repr__(self) -> str:
        triangles = sum(len(mesh.faces) for mesh in self.meshes)
        return f"<{type(self).__name__}: {triangles:,} triangles, {self.width} x {self.height}>"

    def close(self) -> None:
        """Remove the widget from the page and let go of its meshes, lights and camera."""
        if self.comm is not None:
            self._release(self._members)
        super().close()

    @contextmanager
    def hold_sync(self) -> Iterator[None]:
        """Send all the changes made inside this block as one."""
        with self._held(), super().hold_sync():
            yield

    def _is_held(self) -> bool:
        return self._holds > 0 or any(member._holds for member in self._members)

    def _released(self) -> None:
        self._changed()

    def _member_changed(self, member: Settings) -> None:
        self._changed()

    def _sync(self) -> None:
        super()._sync()
        self._followers.tell()

    # The frame. Lessons override the pieces.

    def _describe(self, with_hidden: bool = True) -> Message:
        meshes = self._visible
        stage = self._stage_for(meshes)
        passes = self._passes(stage)
        frame = Part(describe_setting(self, stage), self._mesh_parts.describe(meshes, stage, self.ground_color), passes)
        frame.add(describe_lines(self._lines(stage), stage), self._overlays(meshes, stage))
        if with_hidden:
            frame.add(self._mesh_parts.hidden(self.meshes, meshes))
        frame["sources"] = self._sources_of(passes)
        frame["edits"] = self._shaders._edits
        frame["uniforms"]["user"] = self._uniforms._describe()
        views = frame["views"]
        tiled = bool(self.lights) and len(self._fit(self._chosen, stage).maps) > 1
        frame["picture"].setdefault("notes", [])
        frame["picture"].update(
            view=self.view if self.view in views else "shaded",
            menu=[name for name in views if name != "cascades" or tiled or self.view == name],
            provisional=self._mesh_parts.unstudied > 0,
            **({"heard": self._heard} if self._heard else {}),
        )
        return frame.whole()

    def _passes(self, stage: Stage) -> Part:
        meshes = self._visible
        painted = self._painted.get((meshes,), lambda: not all(mesh._painted.plain for mesh in meshes))
        return describe_shadows(self, stage, painted, self._lesson, self._shaders._edits)

    def _lines(self, stage: Stage) -> Iterable[Lines]:
        lights = self.lights if self.show_frustum else ()
        return [Lines(frustum, self._frustum_color) for light in lights for frustum in self._fit(light, stage).maps]

    def _overlays(self, meshes: tuple[Mesh, ...], stage: Stage) -> Part:
        """Legends, notes and panels."""
        part = Part(self._legend.get((meshes,), lambda: describe_values(self.meshes)))
        if self.split and self.lights and not self._split_light():
            part["picture"]["notes"] = [f"The split is not shown, because this light refuses {dict(self.split)}."]
        return part

    def _sources_of(self, passes: Part) -> dict[str, str]:
        programs, edits = passes["programs"].values(), self._shaders._edits
        return self._sources.get((edits, *programs), lambda: sources.needed(programs, edits))

    # From the browser.

    def _handle(self, message: Message, buffers: list[Any]) -> None:
        if message["type"] == "input":
            with self.hold_sync():
                self._heard = message["token"]
                try:
                    self._take_input(message)
                except TraitError:  # Dragged onto its own target, say. The picture goes back to the last good state.
                    return
        elif message["type"] == "report":
            self._take_report(message)
        elif message["type"] == "undecoded":  # Pillow reads some damaged files that browsers refuse.
            self._mesh_parts = MeshParts(**self._mesh_options, image_files=False)
            self._changed()
        elif message["type"] == "shown":
            if threads.AVAILABLE and self._unstudied():
                threads.start(self._study)
            else:
                self._study()

    def _take_input(self, message: Message) -> None:
        def in_world(point: list[float]) -> Array:
            return transform_points(self._staged.world_from_gpu, point)

        if pose := message.get("camera"):
            with self.camera.hold_trait_notifications():
                self.camera.position, self.camera.target = in_world(pose["position"]), in_world(pose["target"])
        if (handle := message.get("handle")) and handle["index"] < len(self.lights):
            self.lights[handle["index"]].position = in_world(handle["position"])
        for name in message.keys() & {"view", "divider"}:
            setattr(self, name, message[name])

    def _take_report(self, message: Message) -> None:
        self.set_trait("shader_error", message["shader"] and ShaderError(**message["shader"]))

    def _unstudied(self) -> dict[Shape, bool]:
        """The large shapes that are still drawn flat and culled by a guess, and whether each needs normals."""
        return {mesh._placed.shape: mesh.normals is None for mesh in self._visible if not mesh._placed.shape.studied}

    def _study(self) -> None:
        with self._studying:
            for shape, with_normals in self._unstudied().items():
                shape.study(with_normals)
        if self._mesh_parts.unstudied:  # Also if another widget has done the work.
            self._changed()

    async def read(self, name: str = "color", *, light: int | Light = 0, timeout: float = 300) -> Array:
        """An array from the GPU, top row first, once the picture has settled. Use it as ``await w.read(...)``.

        - ``"color"``: the current view, (height, width, 4) uint8.
        - ``"visibility"``: the share of ``light`` that passes the shadow test, float32, NaN on the background.
        - ``"depth"``: the camera's depth buffer, float32 from 0 to 1.
        - ``"shadow_map"``: the depths of ``light``. Cascades and a point light's faces lie side by side.
        - ``"position"``: the point that each pixel shows, (height, width, 3) float64, NaN on the background.
        """
        check_array_name(name)
        if name == "color":
            return straight_alpha(await self._read(None, 4, timeout))
        if name == "position":
            kept = await self._read("read points", 4, timeout)
            return np.where(kept[..., 3:] > 0, transform_points(self._staged.world_from_gpu, kept[..., :3]), np.nan)
        texture = "read depth" if name == "depth" else f"read light {self.lights.index(self._light(light))} {name}"
        values = (await self._read(texture, 1, timeout))[..., 0]
        if name == "visibility":
            values[values < 0] = np.nan
        return values

    async def _read(
        self, texture: str | None, channels: int, timeout: float = 300, **options: Entry | list[int]
    ) -> Array:
        if texture and texture not in self._passes(self._staged)["textures"]:
            raise ValueError(f"This picture has no {texture.split()[-1]} to read")
        self._study()
        mesh_parts = self._mesh_parts
        try:
            pixels = await self._read_pixels(texture, channels, timeout, **options)
        except BrowserError:
            if self._mesh_parts is mesh_parts:
                raise
            pixels = await self._read_pixels(texture, channels, timeout, **options)  # Now without the image files.
        if self.shader_error:
            warnings.warn(f"The last shaders that compiled are still in use.\n{self.shader_error}", stacklevel=3)
        return pixels


def check_array_name(name: str) -> None:
    if name not in ARRAYS:
        raise ValueError(f"name must be one of {', '.join(map(repr, ARRAYS))}, not {name!r}")


def straight_alpha(pixels: Array) -> Array:
    """The GPU's colours are multiplied by their alpha; image files and plots expect them not to be."""
    partial = (pixels[..., 3] > 0) & (pixels[..., 3] < 255)
    faded = pixels[partial]
    pixels[partial, :3] = np.minimum(np.round(faded[:, :3] * (255 / faded[:, 3:])), 255)
    return pixels
