"""What the framebuffer laboratory says under its picture."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .torus import TorusLesson

_VERDICTS = {
    "FRAMEBUFFER_UNSUPPORTED": (
        "WebGL2 wants depth and stencil in one image, so with two it refuses every clear and draw. "
        'Use stencil="packed".'
    ),
    "FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT": "There is nothing to draw into. Attach colour or depth.",
    "INVALID_OPERATION": (
        "The shader has no output for the colour attachment, so the whole draw is dropped, depth too. "
        'Detach the colour, set draw_buffers="none", or mask it.'
    ),
}


def explain(lab: TorusLesson) -> list[str]:
    """The browser's verdict, then the cause and the cure of whatever looks wrong."""
    if lab.shader_error:
        lacks = not lab.precision_line and "torus.frag" not in lab.shaders.edited
        cure = "Floats have no default precision in a fragment shader, even unused ones. Put the precision line back."
        return [cure] * lacks
    if lab.framebuffer_status is None:
        return []
    verdict = f"{lab.framebuffer_status} · {lab.gl_error}"
    if cause := _VERDICTS.get(lab.framebuffer_status) or _VERDICTS.get(lab.gl_error or ""):
        return [verdict, cause]
    shows_depth = lab.show != "color"
    writes_color = (
        lab.color_attachment and lab.fragment_output and lab.draw_buffers == "color" and lab.color_mask == "on"
    )
    causes = {
        "The colour mask is global state, so it also blocks the draw to the screen. Restore it after the pass.": (
            lab.color_mask == "off"
        ),
        (
            "No error, yet all is black: depth formats cannot be filtered, so with LINEAR the texture is incomplete "
            'and every read gives (0, 0, 0, 1). Use depth_filter="nearest".'
        ): shows_depth and lab.depth_filter == "linear",
        "Without depths, later triangles cover earlier ones, near or far. See frame 75, then attach depth.": (
            lab.depth_attachment == "none"
        ),
        "Nothing draws into the depth texture, so it still reads 1. To see depths, attach them as a texture.": (
            shows_depth and lab.depth_attachment != "texture"
        ),
        'Only depth is written, so the colour texture is blank. Use show="depth".': not (shows_depth or writes_color),
        "A depth texture reads as (depth, 0, 0, 1): only red holds anything.": lab.show.startswith("depth"),
        "A framebuffer's first row is its bottom one, so it looks upside down. Turn flip_y on.": not lab.flip_y,
    }
    return [verdict, *[cause for cause, applies in causes.items() if applies][:2]]
