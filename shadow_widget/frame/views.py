"""The views in the picture's menu, and the textures that Python can read back."""

from functools import lru_cache
from typing import Any

from . import constants
from .parts import Entry
from .shadow_passes import Layout, LightLayout, Route, ShadowPlan

_DEPTH_RAMP = ("#0b1033", "#33408a", "#8a5aa0", "#ec8a6a", "#fdf0b0")
_DENSITY_RAMP = ("#2166ac", "#92c5de", "#f7f7f7", "#f4a582", "#b2182b")
#: Okabe and Ito's colours, which stay apart for colour-blind readers.
_MAP_COLORS = ("#e69f00", "#56b4e9", "#009e73", "#cc79a7", "#f0e442", "#0072b2")
_RANGE_BLOCKS = 32


def _floats(colors: tuple[str, ...]) -> list[float]:
    return [channel / 255 for color in colors for channel in bytes.fromhex(color[1:])]


@lru_cache(maxsize=32)
def shadow_plan(layout: Layout) -> ShadowPlan:
    """Every pass of a shadowed scene. Equal layouts give the same object, so moving a light costs nothing here."""
    plan = ShadowPlan(layout)
    plan["views"]["shaded"] = {"label": "Shaded", **plan.finished_picture(Route())}
    surfaces = plan.surfaces(Route())
    plan.screen("read depth", "camera_depth.frag", "R32F", defines={"CENTRED": 1}, bind=surfaces)
    plan.screen("read points", "points.frag", "RGBA32F", defines={"CENTRED": layout.centred}, bind=surfaces)
    for light in layout.lights:
        _add_readable(plan, light)
    if layout.split:
        _add_probe(plan, layout.split)
    if layout.lights:
        _add_views(plan, layout.lights[layout.chosen])
    return plan


def _add_readable(plan: ShadowPlan, light: LightLayout) -> None:
    plan.copy_pass(f"read {light.name} visibility", plan.settled_visibility(light), "R32F")
    plan.copy_pass(f"read {light.name} shadow_map", plan.shadow_map(light, Route()), "R32F", light.texture_size)
    rows = 2 + len(light.drawn)
    plan.screen(f"read {light.name} matrices", "matrices.frag", "RGBA32F", (4, rows), **plan.lookup(light, Route()))
    _add_probe(plan, light)


def _add_probe(plan: ShadowPlan, light: LightLayout) -> None:
    probe = plan.inspect(light, Route(), u_source=plan.visibility(light, Route()))
    plan.screen(f"read {light.name} probe", "probe.frag", "RGBA32F", (3, 1), **probe)


def _add_views(plan: ShadowPlan, light: LightLayout) -> None:
    def add(name: str, label: str, legend: Entry | None = None, **step: Any) -> None:
        plan["views"][name] = {"label": label, "texture": plan.screen(f"{name} view", f"view_{name}.frag", **step)}
        if legend:
            plan["legends"][name] = legend

    visibility = plan.visibility(light, Route())
    legend: Entry = {"title": "Share of the light", "scale": {"colors": ["#000", "#fff"], "range": [0, 1]}}
    add("visibility", "Visibility", legend, bind={"u_source": visibility})
    if plan.layout.refine:
        bind = {"u_source": plan.settled_visibility(light)}
        plan["views"]["visibility"]["settled"] = plan.screen("settled visibility", "view_visibility.frag", bind=bind)

    depths = plan.shadow_map(light, Route())
    for blocks in (_RANGE_BLOCKS, 1):
        bind_range = {"u_source": depths, "u_blocks": blocks}
        depths = plan.screen(f"depth range {blocks}", "range.frag", "RGBA32F", (blocks, blocks), bind=bind_range)
    legend = {"title": "Stored depth", "scale": {"colors": list(_DEPTH_RAMP), "range": depths}}
    stretched = plan.inspect(light, Route(), u_range=depths, u_ramp=_floats(_DEPTH_RAMP))
    count = len(light.drawn)
    noun = "Face" if count == 6 else "Cascade"
    some_blank = any(light.drawn) and not all(light.drawn)
    why = f". Blank {noun.lower()}s are not needed" * some_blank
    add("shadow_map", "Shadow map", legend | {"title": legend["title"] + why}, **stretched)
    add("projected_depth", "Projected depth", legend, **stretched)

    plan["views"]["light"] = {"label": "From the light", **plan.finished_picture(Route(from_light=True))}

    most = 2**constants.DENSITY_OCTAVES
    legend = {"title": "Pixels across one texel", "scale": {"colors": list(_DENSITY_RAMP), "range": [1 / most, most]}}
    add("texel_density", "Texel density", legend, **plan.inspect(light, Route(), u_ramp=_floats(_DENSITY_RAMP)))

    # A blank face still covers its part of the scene. A blank cascade leaves that to the last.
    used = [index for index, drawn in enumerate(light.drawn) if drawn or not some_blank or noun == "Face"]
    keys = [{"color": _MAP_COLORS[index], "label": f"{noun} {index + 1}"} for index in used]
    tinted = plan.inspect(light, Route(), u_source=visibility, u_map_colors=_floats(_MAP_COLORS))
    add("cascades", f"{noun}s", {"title": "Map in use", "keys": keys}, **tinted)

    add("error", "Errors", groups=["errors"], bind={"u_source": plan.picture(Route())})
