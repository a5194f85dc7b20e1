"""Chooses among the ways in which a file colours one mesh."""

from typing import Any

import numpy as np
from trimesh import Trimesh

from ...matrices import Array
from ...scene.paint import CLAY
from ..from_trimesh import texture_of


def colored(
    vertices: Array,
    faces: Array,
    visual: Any = None,
    vertex_colors: Array | None = None,
    face_colors: Array | None = None,
    **unused: Any,
) -> Trimesh:
    """The finest wins: a texture, or else vertices, faces or the material. Scanners write the same colours to all."""
    if visual is None or not _is_textured(visual):
        for name, colors in (("vertex_colors", vertex_colors), ("face_colors", face_colors)):
            if colors is not None and not np.isnan(colors).all():
                return Trimesh(vertices, faces, process=False, **{name: _in_range(colors)})
    return Trimesh(vertices, faces, visual=visual, process=False)


def _is_textured(visual: Any) -> bool:
    return visual.uv is not None and any(map(texture_of, getattr(visual.material, "materials", [visual.material])))


def _in_range(colors: Array) -> Any:
    """Floats run to 1 or to 255. NaN is a vertex without a colour."""
    if colors.dtype.kind != "f":
        return colors
    shares = colors[:, :3] / (255 if np.nanmax(colors[:, :3]) >= 2 else 1)
    return np.where(np.isnan(shares), CLAY, shares)
