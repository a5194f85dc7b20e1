"""OFF, with or without colours and normals."""

import io
import re

import numpy as np
from trimesh import Trimesh
from trimesh.exchange.off import load_off

from ...matrices import Array
from ..assets import Assets
from ..errors import LoadError
from .colored import colored
from .polygons import mend_fans, owners
from .text import tidy


def read_off(data: bytes, assets: Assets) -> Trimesh:
    text = re.sub("#.*", "", tidy(data)).replace(" \n", "\n").rstrip()
    if not (header := re.match(r"\s*(C?N?OFF)\s*(\d+) (\d+).*", text, re.IGNORECASE)):
        raise LoadError("it does not start with OFF and its numbers of vertices and faces")
    vertices, faces = int(header[2]), int(header[3])
    lines = [line for line in text[header.end() :].split("\n") if line.strip()]
    polygons = lines[vertices : vertices + faces]
    lengths = np.array([int(line.partition(" ")[0]) for line in polygons])
    if len(lines) < vertices + faces or (faces and polygons[-1].count(" ") < lengths[-1]):
        raise LoadError(f"it is truncated: it promises {vertices:,} vertices and {faces:,} faces")
    loaded = load_off(io.StringIO(text.upper()))
    loaded["faces"] = mend_fans(loaded["vertices"], loaded["faces"], lengths)
    loaded["vertex_colors"] = _colors(lines[:vertices], np.full(vertices, 6 if "N" in header[1].upper() else 3), assets)
    if (colors := _colors(polygons, 1 + lengths, assets)) is not None:
        loaded["face_colors"] = colors[owners(lengths)]
    return colored(**loaded)


def _colors(lines: list[str], before: Array, assets: Assets) -> Array | None:
    """The numbers that follow the first ``before`` of each line, which trimesh drops."""
    if len(lines) + "".join(lines).count(" ") == before.sum():
        return None
    spare = set((np.array([len(line.split()) for line in lines]) - before).tolist())
    if spare not in ({3}, {4}):
        assets.problems["its colours"] = "are not three or four numbers on every line"
        return None
    return np.loadtxt(lines, usecols=range(-spare.pop(), 0), ndmin=2)
