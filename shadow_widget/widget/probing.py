"""A display that shows its checks in the picture, and keeps them up to date: the probe and the error view."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import analysis
from ..analysis import CannotCompute
from ..fitting.stage import Stage
from ..frame.lines import Lines
from ..frame.parts import Part
from ..link.connection import Message
from ..link.readback import Request
from ..matrices import Array
from ..memo import Memo, same
from ..scene.lights import Light
from ..scene.mesh import Mesh
from ..threads import DESCRIBING
from .inspection import Inspection

if TYPE_CHECKING:
    from concurrent.futures import Future


class Probing(Inspection):
    def __init__(self, **settings: Any) -> None:
        self._probes: Memo[analysis.probe.Probe] = Memo()
        self._error_parts: Memo[Part] = Memo()
        #: The pixel, and the light if it is not the chosen one, that the panel under the picture follows.
        self._probed: tuple[int, int, Light | None] | None = None
        self._asked: tuple[analysis.probe.Probe, Request] | None = None
        super().__init__(**settings)

    def probe(self, x: int, y: int, *, light: int | Light | None = None) -> analysis.probe.Probe:
        """One pixel's shadow test, step by step. It also opens under the picture, where it follows the sliders.

        ``x`` and ``y`` count from the top left. ``await w.probe(x, y)`` adds the GPU's own numbers.
        """
        for name, value, size in (("x", x, self.width), ("y", y, self.height)):
            if not isinstance(value, int | np.integer) or not 0 <= value < size:
                raise ValueError(f"{name} must be a whole number from 0 to {size - 1}, not {value!r}")
        x, y = int(x), int(y)
        given = None if light is None else self._light(light)
        probe = self._probe(x, y, given or self._chosen)
        self._probed = x, y, given
        self._changed()
        return probe

    def close_probe(self) -> None:
        """Take the probe's ray and panel away."""
        self._probed = None
        self._changed()

    def _probe(self, x: int, y: int, light: Light) -> analysis.probe.Probe:
        def inputs() -> tuple[object, ...]:
            in_split = bool(self.split) and light is self._chosen and (x + 0.5) / self.width >= self.divider
            glsl = self._shaders._edits, self._uniforms._revision
            return self._snapshot(), self.lights, light._revision, *glsl, x, y, in_split and self.split

        async def fetch(probe: analysis.probe.Probe) -> None:
            if light in self.lights and same(inputs(), made_of):
                texture, uniforms = self._probe_request(probe)
                probe._take_gpu(await self._read(texture, 4, uniforms=uniforms))
            elif probe.gpu is None:
                raise ValueError("The scene has changed since this probe, so the GPU cannot repeat it. Probe again.")

        def make() -> analysis.probe.Probe:
            tested = (self._split_light() if made_of[-1] else None) or light
            probe = analysis.probe.Probe(self._snapshot(), tested, x, y, self._edited(), fetch)
            probe.note += " The split's settings apply here." * (tested is not light)
            return probe

        return self._probes.get(made_of := inputs(), make)

    def _live_probe(self) -> analysis.probe.Probe | None:
        if not (self._probed and self.lights):
            return None
        x, y, light = self._probed
        return self._probe(
            min(x, self.width - 1), min(y, self.height - 1), light if light and light in self.lights else self._chosen
        )

    def _probe_request(self, probe: analysis.probe.Probe) -> tuple[str, dict[str, Any]]:
        light = f"light {self.lights.index(probe.light)}" if probe.light in self.lights else "split"
        return f"read {light} probe", {"u_pixel": [probe.x, self.height - 1 - probe.y]}

    def _sync(self) -> None:
        with DESCRIBING:
            super()._sync()
            probe = self._live_probe()
            if probe is None or probe.point is None or self.comm is None or (self._asked and self._asked[0] is probe):
                return
            if self._asked:
                self._asked[1].pixels.cancel()

            def arrived(pixels: Future[Array]) -> None:
                if not pixels.cancelled() and not pixels.exception():
                    probe._take_gpu(pixels.result())
                    self._changed()

            texture, uniforms = self._probe_request(probe)
            self._asked = probe, Request(texture, 4, uniforms=uniforms)
            self._asked[1].pixels.add_done_callback(arrived)
            self._ask(self._asked[1])

    def _take_input(self, message: Message) -> None:
        super()._take_input(message)
        if "pick" in message:
            self._probed = message["pick"] and (*message["pick"], None)

    def _lines(self, stage: Stage) -> Iterable[Lines]:
        probe = self._live_probe()
        return [*super()._lines(stage), *(Lines(*line) for line in (probe._lines if probe else ()))]

    def _overlays(self, meshes: tuple[Mesh, ...], stage: Stage) -> Part:
        part = super()._overlays(meshes, stage)
        if probe := self._live_probe():
            part["picture"]["panel"] = probe._repr_html_()
        if self.view == "error" and self.lights:
            inputs = (self._snapshot(), self._chosen._revision, self._shaders._edits, self.split)
            part.add(self._error_parts.get(inputs, self._describe_errors))
        return part

    def _describe_errors(self) -> Part:
        part = Part()
        try:
            errors = analysis.errors.Errors(self._followed(), self._chosen)
        except CannotCompute as error:
            part["legends"]["error"] = {"title": str(error)}
            return part
        eye, back = errors.snapshot.eye.tolist(), errors.snapshot.axes[2].tolist()
        part["uniforms"]["errors"] = {
            "u_errors": part.image(errors.marks()),
            "u_traced_eye": eye,
            "u_traced_back": back,
        }
        shares = {cause: errors.share(pixels) for cause, pixels in errors.causes.items()}
        keys = [
            {"color": color, "label": f"{label}: {shares[cause]:.2%}"}
            for cause, (label, color) in analysis.errors.CAUSES.items()
        ]
        part["legends"]["error"] = {"title": "Wrong pixels, before refinement", "keys": keys}
        return part
