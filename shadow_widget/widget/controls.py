"""ipywidgets controls for any setting, chosen by its trait's type and sized to the scene."""

import html
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets as ui
import numpy as np
from traitlets import Bool, Enum

from .. import limits
from ..frame.meshes import tint
from ..scene.lights import Light
from ..scene.mesh import Mesh
from ..scene.traits import Color, Number, Triple, css
from .binding import Binding
from .paths import SettingPath
from .shaders import Uniforms

Range = tuple[float, ...]

_STYLE = {"description_width": "104px"}
_WORDS = {"True": "on", "False": "off"}
_ENDS = ("value_min", "value_max")
_RANGES: dict[str, Range] = {
    "field_of_view": (1, 179, 1),
    "rotation": (-180, 180, 1),
    "intensity": (0, 3),
    "filter_radius": (0, 16),
    "bleed_reduction": (0, 0.95),
    "cascades": (1, limits.CASCADES, 1),
    "chosen_light": (0, limits.LIGHTS - 1, 1),
}


class _Controls(ui.Box):
    def _ipython_display_(self) -> None:
        self.children[0]._display(self)


def build(widget: Any, names: Sequence[str], ranges: Mapping[str, Range]) -> ui.Box:
    settings = [_Setting(widget, name) for name in names]
    panel = _Panel()
    heading = None
    for setting in settings:
        if setting.heading != heading and (heading := setting.heading):
            panel.rows.append(_styled(ui.Label(heading), "sw-heading"))
        given = [ranges.get(f"{setting.path}.{axis}") or ranges.get(setting.path) for axis in "xyz"]
        panel.add(setting, given)
    column = _styled(ui.VBox([*panel.rows, panel.refusal]), "sw-settings")
    return _styled(_Controls([widget, column]), "sw-controls")


def _styled(widget: Any, name: str) -> Any:
    widget._dom_classes = (name,)
    return widget


class _Setting(SettingPath):
    """A setting, with what a control needs to know of it."""

    @property
    def is_vector(self) -> bool:
        return isinstance(self.trait, Triple) or (isinstance(self.owner, Uniforms) and np.shape(self.value) == (3,))

    @property
    def label(self) -> str:
        return str(self.name if isinstance(self.owner, Uniforms) else self.name.replace("_", " "))

    @property
    def heading(self) -> str:
        words = [{"meshes": "mesh", "lights": "light"}.get(step, step) for step in self.steps]
        return " ".join([*words, *[self.label] * self.is_vector]).capitalize() or "Picture"

    def color_in_force(self) -> Any:
        return tint(self.owner) if isinstance(self.owner, Mesh) else 1.0 if self.value is None else self.value

    def in_force(self) -> float:
        """The number, or the one that was worked out in its place."""
        if self.value is not None:
            return float(self.value)
        if isinstance(self.owner, Light):
            fit = self.scene._fit(self.owner)  # Its own `fit` may be that of another widget.
            return 1.0 if self.name in ("width", "height") and fit.beam.perspective else float(getattr(fit, self.name))
        if self.name in _ENDS and (scale := self.owner._painted.scale):
            return float(scale[1 + _ENDS.index(self.name)])
        stage = self.scene._staged
        if self.name in ("near", "far"):
            return self.scene.camera._planes(stage)[self.name == "far"]
        return float(stage.ground.matrix[:3, 3] @ stage.up) if self.name == "ground_level" and stage.ground else 0.0

    def suitable_range(self, axis: int, now: float) -> Range:
        stage, name = self.scene._staged, self.name
        perspective = getattr(self.owner, "perspective", True)
        if self.owner is self.scene and name in ("width", "height"):
            return 100, 1200, 10
        if name in _RANGES:
            return _RANGES[name]
        if name in ("position", "target"):
            reach = max(1.5 * stage.radius, 1.5 * math.dist(self.value, stage.centre))
            return stage.centre[axis] - reach, stage.centre[axis] + reach
        if name in _ENDS and (scale := self.owner._painted.scale):
            low, high = sorted(scale[1:])
            margin = (high - low or 1) / 2
            return low - margin, high + margin
        if name == "ground_level":
            return now - stage.radius, now + stage.radius
        if name == "bias" and isinstance(self.owner, Light):
            fit = self.scene._fit(self.owner)
            most = max(20 * fit.texel_size * fit.main.depth_per_length(fit.distance), 2 * abs(now))
            return -most, most / 10
        if name == "size":
            return 0, max(stage.radius / 5 if perspective else 20, 2 * now)
        if name in ("width", "height"):
            return 0, max(2 if perspective else 4 * stage.radius, 2 * now)
        if name in ("near", "far"):
            most = max(math.dist(self.owner.position, stage.centre) + stage.radius, 1.5 * abs(now))
            return (0 if perspective else -most), most
        if isinstance(self.trait, Number) and math.isfinite(self.trait.most - self.trait.least):
            return self.trait.least, self.trait.most
        return min(0, 2 * now), max(2 * now, 0) or 1


class _Panel:
    def __init__(self) -> None:
        self.rows: list[Any] = []
        self.refusal = _styled(ui.HTML(), "sw-refusal")

    def add(self, setting: _Setting, ranges: list[Range | None]) -> None:
        trait, value = setting.trait, setting.value
        look = {"description": setting.label, "tooltip": trait.help, "style": _STYLE, "layout": {"width": "auto"}}
        if setting.is_vector:
            for axis in range(3) if setting.axis is None else [setting.axis]:
                self._add_component(setting, axis, ranges[axis], look)
        elif isinstance(trait, Bool) or (isinstance(setting.owner, Uniforms) and isinstance(value, bool)):
            self.rows.append(self._bind(ui.Checkbox(indent=False, **look), setting))
        elif isinstance(trait, Enum):
            options = [
                (_WORDS.get(str(option), str(option).replace("_", " ")), option) for option in trait.values or ()
            ]
            self.rows.append(self._bind(ui.Dropdown(options=options, **look), setting))
        elif isinstance(trait, Color) or (isinstance(setting.owner, Uniforms) and isinstance(value, str)):
            self.rows.append(self._bind(ui.ColorPicker(**look), setting, lambda: css(setting.color_in_force())))
        elif setting.name == "map_size":
            self._add_map_size(setting, look)
        elif isinstance(trait, Number) or (isinstance(setting.owner, Uniforms) and np.ndim(value) == 0):
            self._add_number(setting, ranges[0], look)
        else:
            raise ValueError(f"{setting.path!r} has no control: it is not a number, vector, colour, switch or choice")

    def _add_component(self, setting: _Setting, axis: int, given: Range | None, look: dict[str, Any]) -> None:
        span = given or setting.suitable_range(axis, setting.value[axis])
        slider = _slider(
            span, setting.trait, {**look, "description": "xyz"[axis], "style": {"description_width": "16px"}}
        )
        self.rows.append(
            self._bind(slider, setting, lambda: setting.value[axis], lambda value: setting.set(value, axis))
        )

    def _add_map_size(self, setting: _Setting, look: dict[str, Any]) -> None:
        menu = ui.Dropdown(**look)

        def offered() -> int:
            if setting.value not in menu.options:
                menu.options = sorted({setting.value, *(2**power for power in range(5, 13))})
            return int(setting.value)

        self.rows.append(self._bind(menu, setting, offered))

    def _add_number(self, setting: _Setting, given: Range | None, look: dict[str, Any]) -> None:
        slider = _slider(given or setting.suitable_range(0, setting.in_force()), setting.trait, look)
        row = self._bind(slider, setting, setting.in_force)
        if setting.trait.allow_none:
            auto = ui.Checkbox(
                description="auto",
                indent=False,
                tooltip="Work it out",
                layout={"flex": "0 0 54px", "margin": "1px 0 1px 8px"},
            )
            self._bind(
                auto, setting, lambda: setting.value is None, lambda on: setting.set(None if on else setting.in_force())
            )
            slider.layout.flex = "1"
            row = _styled(ui.HBox([slider, auto]), "sw-row")
        self.rows.append(row)

    def _bind(
        self,
        control: Any,
        setting: _Setting,
        shown: Callable[[], Any] | None = None,
        store: Callable[[Any], None] | None = None,
    ) -> Any:
        Binding(control, setting, shown or (lambda: setting.value), store or setting.set, self._refuse)
        return control

    def _refuse(self, reason: str) -> None:
        self.refusal.value = html.escape(reason)


def _slider(span: Range, trait: object, look: dict[str, Any]) -> Any:
    least, most = float(span[0]), float(span[1])
    if isinstance(trait, Number) and trait.whole:
        return ui.IntSlider(min=int(least), max=int(most), step=int(span[2]) if len(span) > 2 else 1, **look)
    if len(span) > 2:  # Its stops are the user's own, and the readout must be able to show them.
        step = span[2]
        decimals = max(len(f"{number:.12f}".rstrip("0").partition(".")[2]) for number in (least, step))
    else:
        power = math.floor(math.log10((most - least) / 100))
        step, decimals = 10**power, max(0, -power)
        least, most = (round(round(end / step) * step, decimals) for end in (least, most))
    if least == 0 and isinstance(trait, Number) and trait.above == 0:
        least = step
    return ui.FloatSlider(min=least, max=most, step=step, readout_format=f".{decimals}f", **look)
