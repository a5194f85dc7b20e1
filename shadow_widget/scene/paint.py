"""Turns a mesh's colour settings into what the GPU and the ray caster both read."""

from typing import NamedTuple

import numpy as np

from ..matrices import Array, Vector
from ..memo import Remembered

CLAY: Vector = (0.86, 0.74, 0.62)
_NO_VALUE = "#999999"

#: The traits that ``mix`` takes, in order.
INPUTS = (
    *("vertex_colors", "face_colors", "vertex_values", "face_values"),
    *("colormap", "value_min", "value_max", "texture", "uv", "alpha_cutoff"),
)

# Many meshes may share one large texture.
_least_alphas: Remembered[float] = Remembered()


class Paint(NamedTuple):
    #: RGBA bytes for each vertex or, if ``per_face``, for each face.
    colors: Array | None
    per_face: bool
    texture: Array | None
    uv: Array | None
    #: Alpha below this is a hole. 0 if there are no holes.
    cutoff: float
    #: The colours, and the values at each end, if the colours show values.
    scale: tuple[list[str], float, float] | None

    @property
    def plain(self) -> bool:
        return self.colors is None and self.texture is None


def mix(
    vertex_colors: Array | None,
    face_colors: Array | None,
    vertex_values: Array | None,
    face_values: Array | None,
    colormap: str,
    low: float | None,
    high: float | None,
    texture: Array | None,
    uv: Array | None,
    cutoff: float,
) -> Paint:
    """Values win over colours."""
    values = vertex_values if face_values is None else face_values
    colors, per_face, scale = vertex_colors if face_colors is None else face_colors, face_colors is not None, None
    if values is not None:
        from matplotlib import colormaps
        from matplotlib.colors import to_hex

        finite = values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)
        low, high = float(finite.min() if low is None else low), float(finite.max() if high is None else high)
        mapping = colormaps[colormap].with_extremes(bad=_NO_VALUE)
        colors, per_face = mapping((values - low) / (high - low or 1), bytes=True), face_values is not None
        scale = [to_hex(color) for color in mapping(np.linspace(0, 1, 12))], low, high
        if texture is not None:  # Its colours would falsify the values', but its holes stay.
            texture = texture | np.array([255, 255, 255, 0], np.uint8)
    least_alpha = _least_alpha(colors) * _least_alpha(texture)
    return Paint(colors, per_face, texture, None if texture is None else uv, cutoff * bool(least_alpha < cutoff), scale)


def _least_alpha(rgba: Array | None) -> float:
    return 1.0 if rgba is None else _least_alphas.get(rgba, lambda: float(rgba[..., 3].min() / 255))
