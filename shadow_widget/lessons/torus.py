"""The framebuffer laboratory: a torus that is drawn off screen, with every choice of attachment as a trait."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from traitlets import Enum, Unicode, validate

from ..fitting.stage import Stage
from ..frame import constants
from ..frame.describe import background
from ..frame.parts import Part
from ..frame.plan import Plan
from ..link.connection import Message
from ..scene.camera import Camera
from ..scene.mesh import Mesh
from ..scene.traits import Number, Switch, refusal
from .base import UnshadowedLesson
from .torus_notes import explain

if TYPE_CHECKING:
    from ..widget.controls import Range

_PERIOD = round(360 / constants.DEGREES_PER_FRAME)
_DEPTH_FORMATS = {16: "DEPTH_COMPONENT16", 24: "DEPTH_COMPONENT24", 32: "DEPTH_COMPONENT32F"}
_PACKED_FORMATS = {24: "DEPTH24_STENCIL8", 32: "DEPTH32F_STENCIL8"}
#: For each value of ``show``, the channel that is spread to grey, or -1 for the texel as it is.
_CHANNELS = {"color": -1, "depth": -1, "depth_green": 1, "depth_blue": 2, "depth_alpha": 3, "linear_depth": 0}
_ATTACHMENTS = ("depth_attachment", "depth_bits", "stencil", "color_attachment", "draw_buffers", "color_mask")
_SHADER = ("fragment_output", "float_input", "precision_line")


class TorusLesson(UnshadowedLesson):
    """Each variant makes the real GL calls. ``framebuffer_status`` and ``gl_error`` are what the browser said."""

    playing = Switch(False, help="Whether the torus turns.")
    frame = Number(30, "The torus turns 1.5 degrees a frame. While it plays, this is where it started.", whole=True)
    projection = Enum(["matrix", "by_hand"], "matrix", help="How the vertex shader gets to clip space.")

    depth_attachment = Enum(["texture", "renderbuffer", "none"], "texture", help="What holds the depths.")
    depth_bits = Enum([16, 24, 32], 32, help="The depth format. 32 is a float.")
    stencil = Enum(["none", "packed", "separate"], "none", help="A stencil in the depth image, or in its own.")
    color_attachment = Switch(True, help="Whether a colour texture is attached.")
    draw_buffers = Enum(["color", "none"], "color", help="'none' calls drawBuffers([NONE]).")
    color_mask = Enum(["on", "off_then_restored", "off"], "on", help="'off' is never switched back on.")

    fragment_output = Switch(True, help="Whether the fragment shader writes a colour.")
    float_input = Switch(True, help="Whether a shader with no output still declares the normal as an input.")
    precision_line = Switch(True, help="Whether the fragment shader states its float precision.")

    show = Enum(list(_CHANNELS), "color", help="Which texture, or which channel of it, is shown.")
    depth_filter = Enum(["nearest", "linear"], "nearest", help="The depth texture's filter.")
    flip_y = Switch(True, help="Whether the texture is flipped on its way to the screen.")

    framebuffer_status = Unicode(None, allow_none=True, read_only=True, help="None until the browser has drawn.")
    gl_error = Unicode(None, allow_none=True, read_only=True, help="None until the browser has drawn.")

    def __init__(self, **settings: Any) -> None:
        self._epoch = 0
        root = math.sqrt(3)
        usual = {
            "meshes": [Mesh.torus(scale=90)],
            "lights": [],
            "camera": Camera(position=(0, 0, 240 * root), field_of_view=60, near=20 * root, far=2000 * root),
            "width": 320,
            "height": 480,
        }
        super().__init__(**(usual | settings))

    def play(self) -> None:
        """Start turning. The browser keeps the time."""
        self.playing = True

    def pause(self) -> None:
        """Stop turning. ``frame`` then catches up with the browser."""
        self.playing = False

    @validate("frame")
    def _restart_clock(self, proposal: Any) -> Any:
        self._epoch += 1  # Also for an unchanged number: the browser's clock may have run on from it.
        return proposal.value

    @validate("depth_bits", "stencil")
    def _check_format(self, proposal: Any) -> Any:
        chosen = {"depth_bits": self.depth_bits, "stencil": self.stencil, proposal.trait.name: proposal.value}
        if chosen == {"depth_bits": 16, "stencil": "packed"}:
            raise refusal(self, proposal.trait.name, "cannot make 16 bits with a packed stencil: use 24 or 32")
        return proposal.value

    def _take_input(self, message: Message) -> None:
        super()._take_input(message)
        if (clock := message.get("clock")) and clock["epoch"] == self._epoch:
            self.frame = clock["frame"]

    def _take_report(self, message: Message) -> None:
        super()._take_report(message)
        if report := message["passes"].get("torus"):
            self.set_trait("framebuffer_status", report["status"])
            self.set_trait("gl_error", report["error"])
        self._changed()

    def _passes(self, stage: Stage) -> Part:
        plan = Plan()
        # New names make new textures, so that nothing is left over from another variant.
        variant = " ".join(str(getattr(self, name)) for name in (*_ATTACHMENTS, *_SHADER))
        packed, filter = self.stencil == "packed", self.depth_filter.upper()
        format = (_PACKED_FORMATS if packed else _DEPTH_FORMATS)[self.depth_bits]
        color = plan.texture(f"color {variant}", "RGBA8", min="LINEAR", mag="LINEAR")
        depth = plan.texture(f"depth {variant} {filter}", format, min=filter, mag=filter)

        attach = {"COLOR_ATTACHMENT0": color} if self.color_attachment else {}
        if self.depth_attachment != "none":
            held = (
                depth if self.depth_attachment == "texture" else plan.texture("renderbuffer", format, renderbuffer=True)
            )
            attach["DEPTH_STENCIL_ATTACHMENT" if packed else "DEPTH_ATTACHMENT"] = held
        if self.stencil == "separate":
            attach["STENCIL_ATTACHMENT"] = plan.texture("stencil", "STENCIL_INDEX8", renderbuffer=True)

        defines = {
            "BY_HAND": self.projection == "by_hand",
            "OUTPUT": self.fragment_output,
            "FLOAT_INPUT": self.fragment_output or self.float_input,
            "PRECISION_LINE": self.precision_line,
        }
        state = {"depth": "LEQUAL", "maskColor": self.color_mask != "on", "precision": False}
        plan.add_pass(
            "torus",
            plan.mesh_steps("torus.vert", "torus.frag", defines, **state),
            clear=background(self),
            attach=attach,
            drawBuffers=["COLOR_ATTACHMENT0" if self.draw_buffers == "color" else "NONE"],
            report=True,
        )

        away = math.dist(self.camera.position, stage.centre) / stage.unit
        reach = stage.radius / stage.unit
        plan["uniforms"]["screen"] = {
            "u_source": color if self.show == "color" else depth,
            "u_flip": int(self.flip_y),
            "u_channel": _CHANNELS[self.show],
            "u_distances": [away - reach, away + reach],
        }
        linearise = {"LINEARISE": self.show == "linear_depth"}
        step = plan.step(
            "screen.vert", "attachment.frag", defines=linearise, groups=["screen"], maskColor=self.color_mask == "off"
        )
        plan.add_pass("screen", [step], [plan.texture("screen", "RGBA8")], after=["torus"])
        plan["views"]["shaded"] = {"label": "Shaded", **plan.finish("screen", "screen", self.antialias)}
        plan.copy_pass("read depth", depth, "R32F")
        plan["passes"]["read depth"]["after"] = ["torus"]
        return plan

    def _overlays(self, meshes: tuple[Mesh, ...], stage: Stage) -> Part:
        part = super()._overlays(meshes, stage)
        clock = {"frame": self.frame, "epoch": self._epoch, "playing": self.playing, "rate": 60, "period": _PERIOD}
        part["picture"].update(clock=clock, notes=explain(self))
        return part

    def _usual_controls(self) -> tuple[str, ...]:
        return "playing", "frame", "projection", *_ATTACHMENTS, *_SHADER, "show", "depth_filter", "flip_y"

    def _ranges(self) -> dict[str, Range]:
        return {"frame": (0, _PERIOD - 1, 1)}
