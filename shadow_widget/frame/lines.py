"""Lines drawn over the picture."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..fitting.frustum import Frustum
from ..fitting.stage import Stage
from ..matrices import CLIP_CORNERS, Array, Vector, transform_points
from .parts import Part, columns

_CORNERS = CLIP_CORNERS.astype(np.float32)
#: Corners are joined where their numbers differ in one bit.
_EDGES = np.array([(a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit], np.int32)


class Lines(NamedTuple):
    #: A frustum's twelve edges, or (n, 2, 3) segments in the world.
    shape: Frustum | Array
    color: Vector


def describe_lines(all_lines: Iterable[Lines], stage: Stage) -> Part:
    part = Part()
    for index, lines in enumerate(all_lines):
        if isinstance(lines.shape, Frustum):
            undo = np.linalg.inv(lines.shape.view_matrix) @ np.linalg.inv(lines.shape.projection_matrix)
            ends, edges, matrix = _CORNERS, _EDGES, stage.gpu_from_world @ undo
        else:
            ends = transform_points(stage.gpu_from_world, lines.shape.reshape(-1, 3)).astype(np.float32)
            edges, matrix = np.arange(len(ends), dtype=np.int32).reshape(-1, 2), np.eye(4)
        part["draws"][f"lines {index}"] = {
            "geometry": part.geometry(edges, {"a_position": ends}, mode="LINES"),
            "uniforms": {"u_world": columns(matrix), "u_color": list(lines.color)},
        }
    part["lists"]["lines"] = list(part["draws"])
    return part
