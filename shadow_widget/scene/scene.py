"""Everything that decides the picture, with no knowledge of how it is drawn."""

import weakref
from collections.abc import Iterable
from itertools import chain
from typing import Any

import numpy as np
from traitlets import Enum, Instance, TraitError, observe, validate

from .. import limits
from ..fitting.cascades import Sight
from ..fitting.fit import ShadowFit, fit_light
from ..fitting.framing import place_camera, place_sun
from ..fitting.stage import Stage
from ..matrices import Array
from ..memo import Memo
from .camera import Camera
from .lights import DirectionalLight, Light
from .mesh import Mesh
from .settings import Settings
from .traits import Changes, Color, ColorValue, Members, Number, Switch, refusal


class Scene(Settings):
    meshes = Members(Mesh, "The meshes. Assign a new list, or use add and remove.")
    lights = Members(Light, "The lights. Assign a new list, or use add and remove.", most=limits.LIGHTS)
    camera = Instance(Camera, (), help="The eye that the picture is seen from.")
    up = Enum(["x", "y", "z"], "y", help="The axis that points up in your coordinates.")
    ground: Enum[Any] = Enum([True, False, "catcher"], True, help="A ground, none, or one that shows only its shadows.")
    ground_level: Number[float | None] = Number(None, "The ground's height. None: under the lowest point.")
    ground_color: Color[ColorValue] = Color((0.95, 0.945, 0.93), "The ground's colour.")
    ambient: Color[ColorValue] = Color((0.29, 0.31, 0.35), "The light that reaches everywhere, shadows too.")
    background: Color[ColorValue | None] = Color(None, "The colour behind the scene. None: transparent.")
    width = Number(640, "The picture's width in pixels.", least=1, most=limits.PICTURE_SIZE, whole=True)
    height = Number(480, "The picture's height in pixels.", least=1, most=limits.PICTURE_SIZE, whole=True)
    antialias = Switch(True, help="Smooth the edges of things.")
    refine = Switch(True, help="While nothing moves, add samples until the picture converges.")
    chosen_light = Number(0, "The light that the views, the split and a click inspect.", least=0, whole=True)
    split = Changes({}, "Settings that the chosen light has to the right of a divider, such as {'filter': 'pcf'}.")
    divider = Number(0.5, "Where the split is, from 0 at the left to 1 at the right.", least=0, most=1)

    def __init__(self, **settings: Any) -> None:
        self._shown: Memo[tuple[Mesh, ...]] = Memo()
        self._stage: Memo[Stage] = Memo()
        self._stage_of_meshes: Memo[Stage] = Memo()
        self._fits: dict[object, tuple[Stage, ShadowFit]] = {}
        about_lights = {name: settings.pop(name) for name in ("chosen_light", "split") if name in settings}
        super().__init__(**{"camera": Camera(field_of_view=35), **settings})
        if "lights" not in settings:
            position, target = place_sun(self._staged)
            self.lights = [DirectionalLight(position=position, target=target)]
        if "camera" not in settings:
            self._frame_meshes(None)
        for name, value in about_lights.items():
            setattr(self, name, value)

    @property
    def light(self) -> Light:
        """The first light."""
        return self._light(0)

    @light.setter
    def light(self, light: Light) -> None:
        self.lights = [light, *self.lights[1:]]

    def _light(self, which: int | Light) -> Light:
        """One of the lights, by its index or as itself."""
        if not self.lights:
            raise ValueError("This scene has no lights")
        if isinstance(which, Light) and which in self.lights:
            return which
        if isinstance(which, int | np.integer) and -len(self.lights) <= which < len(self.lights):
            return self.lights[which]
        raise ValueError(f"light must be one of this scene's {len(self.lights)} lights, or its index, not {which!r}")

    @property
    def _chosen(self) -> Light:
        """The last light stands in while ``chosen_light`` has yet to follow a shorter list."""
        return self._light(min(self.chosen_light, len(self.lights) - 1))

    def _split_light(self) -> Light | None:
        """The chosen light as it is to the right of the divider."""
        if not (self.split and self.lights):
            return None
        try:
            other: Light = self._chosen._copy(**self.split)
        except TypeError, TraitError:  # The light has changed since, and the settings no longer suit it.
            return None
        return other

    def fit_camera(self) -> None:
        """Move the camera, keeping its direction, so that it frames the meshes."""
        self._frame_meshes(np.subtract(self.camera.position, self.camera.target))

    def _frame_meshes(self, back: Array | None) -> None:
        position, target = place_camera(self._staged, self.camera.field_of_view, self.width / self.height, back)
        with self.camera.hold_trait_notifications():
            self.camera.position, self.camera.target = position, target

    @property
    def _members(self) -> Iterable[Settings]:
        return chain([self.camera], self.lights, self.meshes)

    @property
    def _visible(self) -> tuple[Mesh, ...]:
        """The meshes to draw. It is a new tuple whenever anything about any mesh has changed."""
        meshes = self.meshes
        revisions = (meshes, *[mesh._revision for mesh in meshes])
        return self._shown.get(revisions, lambda: tuple([mesh for mesh in meshes if mesh.visible]))

    @property
    def _staged(self) -> Stage:
        """Where everything stands. It is a new object only when something has moved."""
        return self._stage_for(self._visible)

    def _stage_for(self, meshes: tuple[Mesh, ...]) -> Stage:
        options = (self.up, bool(self.ground), self.ground_level)

        def place() -> Stage:
            bodies = [mesh._placed for mesh in meshes]
            up = np.eye(3)["xyz".index(options[0])]
            return self._stage.get((*options, *bodies), lambda: Stage(bodies, up, *options[1:]))

        return self._stage_of_meshes.get((meshes, *options), place)

    def _fit(self, light: Light, stage: Stage | None = None) -> ShadowFit:
        beam, stage, camera = light._beam, stage or self._staged, self.camera
        sight = Sight(camera.position, camera.target, camera.field_of_view, self.width / self.height)
        key = (beam, sight if beam.cascades > 1 else None)
        held = self._fits.get(key)
        if held is None or held[0] is not stage:
            held = stage, fit_light(beam, stage, sight)
            recent = [item for item in list(self._fits.items())[-limits.LIGHTS :] if item[1][0] is stage]
            self._fits = dict([*recent, (key, held)])
        return held[1]

    @validate("meshes")
    def _check_triangles(self, proposal: Any) -> Any:
        if (count := sum(len(mesh.faces) for mesh in proposal.value)) > limits.TRIANGLES:
            raise refusal(self, "meshes", f"must hold at most {limits.TRIANGLES:,} triangles, not {count:,}")
        return proposal.value

    @validate("chosen_light")
    def _check_chosen(self, proposal: Any) -> Any:
        if proposal.value >= max(len(self.lights), 1):
            raise refusal(self, "chosen_light", f"must be below {len(self.lights)}, the number of lights")
        return proposal.value

    @validate("split")
    def _check_split(self, proposal: Any) -> Any:
        if shading := proposal.value.keys() & {"position", "target", "color", "intensity"}:
            raise refusal(self, "split", f"compares shadows under one light, so it cannot change {min(shading)}")
        if proposal.value:
            try:
                self._chosen._copy(**proposal.value)  # Raises if the light would refuse them.
            except (TypeError, ValueError) as error:
                raise refusal(self, "split", f"must hold settings of the chosen light. {error}") from None
        return proposal.value

    @observe("lights")
    def _keep_choice_in_range(self, change: Any) -> None:
        self.chosen_light = min(self.chosen_light, max(len(self.lights) - 1, 0))

    @observe("meshes", "lights", "camera")
    def _follow_members(self, change: Any) -> None:
        def members(value: Any) -> set[Settings]:
            return {value} if isinstance(value, Settings) else set(value if isinstance(value, tuple) else ())

        old, new = members(change.old), members(change.new)
        self._release(old - new)
        for member in new - old:
            member._owners = (*member._owners, weakref.ref(self))

    def _release(self, members: Iterable[Settings]) -> None:
        for member in members:
            member._owners = tuple(owner for owner in member._owners if owner() not in (self, None))

    def _member_changed(self, member: Settings) -> None:
        """Called after a change to a mesh, a light or the camera."""
