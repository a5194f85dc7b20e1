"""The vocabulary in which passes are written."""

import zlib
from collections.abc import Sequence
from typing import Any

from .parts import Entry, Part
from .samples import shifts

Size = tuple[int, int]

_PRECISION = "precision highp float;\nprecision highp int;\nprecision highp sampler2D;\n"
#: Every switch is 0 unless a program says otherwise, because GLSL ES refuses ``#if`` on an unknown name.
_SWITCHES = ("PAINTED", "CUTOUT", "TINTED", "GROUND", "JITTER", "REFINING", "WIDE")
CLEAR = (0.0, 0.0, 0.0, 0.0)


class Plan(Part):
    """Passes, with their programs and targets. The browser runs only those that what it shows depends on."""

    def __init__(self) -> None:
        super().__init__()
        # The browser puts a view's texture on its canvas with this.
        self["programs"]["show"] = self["programs"].pop(self.step("screen.vert", "copy.frag")["program"])

    def step(
        self,
        vertex: str,
        fragment: str,
        *,
        defines: Entry | None = None,
        groups: Sequence[str] = (),
        bind: Entry | None = None,
        precision: bool = True,
        **state: Any,
    ) -> Entry:
        """One program drawing one list. A define whose value is a string names the file behind an include."""
        given = defines or {}
        numbers = dict.fromkeys(_SWITCHES, 0) | {"MAPS": 1} | {k: int(v) for k, v in given.items() if k.isupper()}
        aliases = {key: value for key, value in given.items() if not key.isupper()}
        header = (
            "#version 300 es\n" + _PRECISION * precision + "".join(f"#define {k} {v}\n" for k, v in numbers.items())
        )
        program = {"header": header, "vertex": vertex, "fragment": fragment, "aliases": aliases}
        name = f"{fragment} {zlib.crc32(repr(program).encode()):08x}"
        self["programs"][name] = program
        return {"program": name, "groups": [*groups, "scene", "tints", "shifts", "user"], "bind": bind or {}, **state}

    def mesh_steps(self, vertex: str, fragment: str, defines: Entry | None = None, **options: Any) -> list[Entry]:
        """Draws every mesh. Each kind has its own program, so that plain meshes pay for no paint."""
        kinds = {"plain": {}, "painted": {"PAINTED": 1}, "cutout": {"PAINTED": 1, "CUTOUT": 1}}
        options = {"depth": "LESS", "viewer": "u_viewer", "clip": ["u_projection", "u_view"], **options}
        if defines and defines.get("JITTER"):
            options["shift"] = "u_pixel_shift"
        return [
            self.step(vertex, fragment, defines={**(defines or {}), **switches}, list=kind, **options)
            for kind, switches in kinds.items()
        ]

    def texture(self, name: str, format: str, size: Size | None = None, **options: Any) -> str:
        """``size`` defaults to the picture's."""
        self["textures"][name] = {"format": format, **({"size": list(size)} if size else {}), **options}
        return name

    def add_pass(
        self,
        name: str,
        steps: list[Entry],
        colors: Sequence[str] = (),
        depth: str | None = None,
        clear: Sequence[float] | None = CLEAR,
        **options: Any,
    ) -> None:
        attach = {f"COLOR_ATTACHMENT{index}": texture for index, texture in enumerate(colors)}
        self["passes"][name] = {
            "drawBuffers": list(attach) or ["NONE"],
            "attach": attach | ({"DEPTH_ATTACHMENT": depth} if depth else {}),
            "steps": steps,
            **({"clear": list(clear)} if clear else {}),
            **options,
        }

    def screen(
        self,
        name: str,
        fragment: str,
        format: str = "RGBA8",
        size: Size | None = None,
        *,
        then: Sequence[Entry] = (),
        texture: Entry | None = None,
        **step: Any,
    ) -> str:
        """A pass that runs ``fragment`` once for each pixel of a new texture, whose name it returns."""
        target = self.texture(name, format, size, **(texture or {}))
        steps = [self.step("screen.vert", fragment, **step), *then]
        self.add_pass(name, steps, [target], clear=None)
        return target

    def copy_pass(self, name: str, source: str, format: str, size: Size | None = None) -> str:
        return self.screen(name, "copy.frag", format, size, bind={"u_source": source})

    def mean_pass(self, name: str, source: str, format: str, samples: int) -> str:
        self.screen(name, "copy.frag", format, texture={"blended": True}, bind={"u_source": source})
        self["passes"][name]["repeat"] = samples
        return name

    def finish(self, name: str, picture: str, antialias: bool, samples: str | None = None, count: int = 0) -> Entry:
        """A view's textures: ``picture`` at once, and the mean of ``samples`` when nothing moves."""
        if antialias:
            picture = self.screen(f"{name} smoothed", "edges.frag", bind={"u_source": picture})
        if not samples:
            return {"texture": picture}
        self["uniforms"]["shifts"] = shifts(count)
        mean = self.mean_pass(f"{name} mean", samples, "RGBA32F", count)
        return {"texture": picture, "settled": self.copy_pass(f"{name} settled", mean, "RGBA8")}
