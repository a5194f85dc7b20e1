"""The passes from meshes to a shadowed picture.

    meshes -> shadow map (one for each light) --+
                                                +-> visibility (one for each light) -> shaded picture
    meshes -> the camera's surfaces ------------+

A moved light draws only its map, an orbit draws only the surfaces, and any other change draws no mesh at all.
Lessons, and scenes that cost less to draw than to keep, use the plain program instead: the map, then the meshes again.
"""

from typing import Any, NamedTuple

from .parts import Entry
from .plan import CLEAR, Plan
from .samples import SAMPLES, SOFT_SAMPLES

#: The built-in shading, for the plain program.
FORWARD = "forward.frag"


class LightLayout(NamedTuple):
    """As much of a light as decides which passes there are. The rest of it is uniforms."""

    #: Its uniform group, and the start of its textures' names.
    name: str
    filter: str
    auto_bias: bool
    perspective: bool
    wide: bool
    map_size: int
    grid: tuple[int, int]
    #: For each of its maps, whether there is anything to draw in it.
    drawn: tuple[bool, ...]

    @property
    def texture_size(self) -> tuple[int, int]:
        return self.grid[0] * self.map_size, self.grid[1] * self.map_size


class Layout(NamedTuple):
    lights: tuple[LightLayout, ...]
    #: The light that the views and the split show.
    chosen: int
    #: The chosen light as it is to the right of the divider.
    split: LightLayout | None
    antialias: bool
    refine: bool
    #: Whether any mesh has a texture or colours of its own.
    painted: bool
    ground: bool | str
    #: The axis that points up.
    up: int
    suns_only: bool
    #: Whether the built-in shading is done by the plain program.
    direct: bool
    #: Whether the scene reaches so far beyond the view that the GPU's rounding of vertices would move shadows.
    close_up: bool
    #: A lesson's fragment shader, and the plain program's background.
    lesson: str | None = None
    clear: tuple[float, ...] = CLEAR

    @property
    def centred(self) -> bool:
        """Whether quick frames undo the GPU's rounding. A lesson's visibility must match its picture, acne and all."""
        return (self.close_up or not self.antialias) and not self.lesson

    @property
    def samples(self) -> int:
        wide = any(light.wide for light in (*self.lights, self.split) if light)
        return SOFT_SAMPLES if wide else SAMPLES


class Route(NamedTuple):
    """One way through the passes. Each has its own textures, so that refining never spoils the quick frame's."""

    #: Each sample shifts the maps.
    refining: bool = False
    #: Each sample shifts the camera.
    jitter: bool = False
    #: The eye is the light's.
    from_light: bool = False

    @property
    def eye(self) -> str:
        return "jittered " * self.jitter + "light's " * self.from_light

    @property
    def name(self) -> str:
        return "refining " * self.refining + self.eye

    @property
    def groups(self) -> list[str]:
        return ["light's eye"] * self.from_light


class ShadowPlan(Plan):
    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self.layout = layout

    def shadow_map(self, light: LightLayout, route: Route) -> str:
        name = f"{'refining ' * route.refining}{light.name} map"
        lists: dict[str, Entry] = {"casters": {}, "cutout casters": {"PAINTED": 1, "CUTOUT": 1}}
        if light.filter == "variance":  # Its statistics go wrong where a receiver is missing from the map.
            lists["backdrop"] = {}
        (columns, _), size = light.grid, light.map_size
        sampling = {"MAPS": len(light.drawn), "REFINING": route.refining, "WIDE": route.refining and light.wide}
        moves: Entry = {"shift": "u_texel_shift"} if route.refining else {}
        if sampling["WIDE"]:
            moves["shear"] = ["u_light_offset", "u_light_sway"]
        steps = [
            self.step(
                "depth.vert",
                "depth.frag",
                defines=sampling | switches | {"PERSPECTIVE": light.perspective},
                groups=[f"{light.name} map {index}", light.name],
                list=casters,
                depth="LESS",
                viewer="u_light_viewer",
                clip=["u_light_matrix"],
                viewport=[index % columns * size, index // columns * size, size, size],
                **moves,
            )
            for index, drawn in enumerate(light.drawn)
            for casters, switches in lists.items()
            if drawn
        ]
        depth = self.texture(name, "DEPTH_COMPONENT32F", light.texture_size, scratch=route.refining)
        self.add_pass(name, steps, depth=depth)
        return name

    def lookup(self, light: LightLayout, route: Route) -> Entry:
        """The arguments of a step that looks into a light's map."""
        # Shifted maps and a sampled light do what these two filters imitate, and a filter on top would only blur.
        filter = "hard" if route.refining and light.filter in ("smooth", "pcss") else light.filter
        defines = {
            "CENTRED": not route.from_light and (route.refining or self.layout.centred),
            "JITTER": route.jitter,
            "MAPS": len(light.drawn),
            "MAP_COLUMNS": light.grid[0],
            "MAP_ROWS": light.grid[1],
            "PERSPECTIVE": light.perspective,
            "AUTO_BIAS": light.auto_bias,
            "REFINING": route.refining,
            "WIDE": route.refining and light.wide,
            "filter": f"filter_{filter}",
        }
        bind = {"u_shadow_map": self.shadow_map(light, route)}
        if filter == "variance":
            for across in (True, False):
                bind["u_moments"] = self.screen(
                    f"{bind['u_shadow_map']} moments {'across' if across else 'both ways'}",
                    "moments.frag",
                    "RG32F",
                    light.texture_size,
                    texture={"scratch": route.refining},
                    defines={**defines, "ACROSS": across},
                    groups=[light.name],
                    bind=dict(bind),
                )
        return {"defines": defines, "groups": [*route.groups, light.name], "bind": bind}

    def surfaces(self, route: Route) -> Entry:
        """The samplers that hold what the camera sees."""
        formats = {"positions": "RGBA32F", "face_normals": "RGB10_A2", "normals": "RGB10_A2"}
        formats |= {"paints": "RGBA8"} if self.layout.painted else {}
        bind = {f"u_{key}": self.texture(route.eye + key, kind, scratch=route.jitter) for key, kind in formats.items()}
        depth = self.texture(f"{route.eye}depth buffer", "DEPTH_COMPONENT32F", renderbuffer=True, scratch=route.jitter)
        steps = self.mesh_steps("mesh.vert", "surfaces.frag", {"JITTER": route.jitter}, groups=route.groups)
        self.add_pass(f"{route.eye}surfaces", steps, list(bind.values()), depth)
        return bind

    def inspect(self, light: LightLayout, route: Route, **bind: object) -> Entry:
        """The arguments of a screen pass that looks into a light's map from the kept surfaces."""
        lookup = self.lookup(light, route)
        return lookup | {"bind": lookup["bind"] | self.surfaces(route) | bind}

    def visibility(self, light: LightLayout, route: Route) -> str:
        name, scratch = f"{route.name}{light.name} visibility", {"scratch": route.refining}
        step = self.inspect(light, route)
        own = self.screen(name, "visibility.frag", "R32F", texture=scratch, **step)
        split = self.layout.split
        if not split or light != self.layout.lights[self.layout.chosen]:
            return own
        sides = {"u_left": own, "u_right": self.visibility(split, route)}
        return self.screen(f"{name} split", "split.frag", "R32F", texture=scratch, bind=sides)

    def settled_visibility(self, light: LightLayout) -> str:
        if not self.layout.refine:
            return self.visibility(light, Route())
        samples = self.visibility(light, Route(refining=True))
        return self.mean_pass(f"{light.name} visibility mean", samples, "R32F", self.layout.samples)

    def picture(self, route: Route) -> str:
        layout = self.layout
        defines = {
            "LIGHTS": max(len(layout.lights), 1),
            "SUNS_ONLY": layout.suns_only,
            "UP": layout.up,
            "GROUND": bool(layout.ground),
            "CATCHER": layout.ground == "catcher",
        }
        plain = layout.direct or (layout.lesson and layout.lights)
        return (self._from_triangles if plain else self._from_surfaces)(f"{route.name}picture", route, defines)

    def _from_triangles(self, name: str, route: Route, defines: Entry) -> str:
        layout, scratch = self.layout, route.refining
        lookup = self.lookup(layout.lights[0], route)
        lookup["defines"] |= {**defines, "TINTED": layout.direct}
        steps = [*self.mesh_steps("mesh.vert", layout.lesson or FORWARD, **lookup), self._lines(route, depth="LESS")]
        depth = self.texture(f"{name} depth buffer", "DEPTH_COMPONENT32F", renderbuffer=True, scratch=scratch)
        self.add_pass(name, steps, [self.texture(name, "RGBA8", scratch=scratch)], depth, layout.clear)
        return name

    def _from_surfaces(self, name: str, route: Route, defines: Entry) -> str:
        surfaces = self.surfaces(route)
        visible = {f"u_visibility{i}": self.visibility(light, route) for i, light in enumerate(self.layout.lights)}
        return self.screen(
            name,
            "shaded.frag",
            then=[self._lines(route, bind=surfaces)],
            texture={"scratch": route.refining},
            defines={**defines, "PAINTED": self.layout.painted},
            groups=route.groups,
            bind=surfaces | visible,
        )

    def _lines(self, route: Route, **state: Any) -> Entry:
        layout = self.layout
        defines = {"JITTER": route.jitter, "KEPT": "bind" in state, "GROUND": bool(layout.ground), "UP": layout.up}
        return self.step("lines.vert", "lines.frag", defines=defines, groups=route.groups, list="lines", **state)

    def finished_picture(self, route: Route) -> Entry:
        layout = self.layout
        samples = self.picture(route._replace(refining=True, jitter=layout.antialias)) if layout.refine else None
        return self.finish(f"{route.name}picture", self.picture(route), layout.antialias, samples, layout.samples)
