"""Chooses among the ways in which a file colours one mesh."""

from typing import Any

import numpy as np
from trimesh import Trimesh
from trimesh.visual.color import to_rgba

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
    given = {"vertex_colors": vertex_colors, "face_colors": face_colors}
    ways = [{key: _bytes(colors)} for key, colors in given.items() if colors is not None and not np.isnan(colors).all()]
    if visual is not None:
        ways.insert(0 if _is_textured(visual) else len(ways), {"visual": visual})
    # White is what a layer of colours holds until it is painted.
    painted = [way for way in ways if any(key == "visual" or way[key].min() < 255 for key in way)]
    return Trimesh(vertices, faces, process=False, **(painted or ways or [{}])[0])


def _is_textured(visual: Any) -> bool:
    return visual.uv is not None and any(map(texture_of, getattr(visual.material, "materials", [visual.material])))


def _bytes(colors: Array) -> Any:
    """Floats run to 1 or to 255, and so do wide integers that stay below 256. NaN is a vertex without a colour."""
    if colors.dtype.kind != "f":
        return to_rgba(colors.astype(np.uint8) if colors.max() < 256 else colors)
    shares = colors[:, :3] / (255 if np.nanmax(colors[:, :3]) >= 2 else 1)
    return to_rgba(np.where(np.isnan(shares), CLAY, shares))
