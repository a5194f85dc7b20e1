"""OFF, with or without colours and normals. It is two tables, and numpy reads those far sooner than trimesh does."""

import re
from itertools import compress

import numpy as np
from trimesh import Trimesh

from ...matrices import Array
from ..assets import Assets
from ..errors import LoadError
from .colored import colored
from .polygons import owners, triangulate
from .text import tidy


def read_off(data: bytes, assets: Assets) -> Trimesh:
    text = re.sub("#.*", "", tidy(data)).replace(" \n", "\n").rstrip()
    if not (header := re.match(r"\s*(C?N?OFF)\s*(\d+) (\d+).*", text, re.IGNORECASE)):
        raise LoadError("it does not start with OFF and its numbers of vertices and faces")
    vertices, faces = int(header[2]), int(header[3])
    if not (vertices and faces):
        raise LoadError("its header says that it has no triangles")
    lines = list(filter(None, text[header.end() :].split("\n")))[: vertices + faces]
    if len(lines) < vertices + faces:
        raise LoadError(f"it is truncated: it promises {vertices:,} vertices and {faces:,} faces")
    places, polygons = lines[:vertices], lines[vertices:]
    lengths = np.loadtxt(polygons, int, usecols=0, ndmin=1)
    spare = np.array([line.count(" ") + 1 for line in lines]) - np.append(np.full(vertices, 3), 1 + lengths)
    if spare.min() < 0:
        raise LoadError(f"the line {lines[spare.argmin()][:80]!r} is incomplete, so the file may be truncated")
    points, corners = np.loadtxt(places, usecols=range(3), ndmin=2), _corners(polygons, lengths)
    normals = 3 * ("N" in header[1].upper())
    face_colors = _colors(polygons, spare[vertices:], assets)
    return colored(
        points,
        corners[triangulate(points, corners, lengths)],
        vertex_colors=_colors(places, spare[:vertices] - normals, assets),
        face_colors=None if face_colors is None else face_colors[owners(lengths)],
    )


def _corners(polygons: list[str], lengths: Array) -> Array:
    """Each polygon's vertices in turn."""
    starts, corners = np.cumsum(lengths) - lengths, np.empty(lengths.sum(), int)
    for length in np.unique(lengths):
        chosen = lengths == length
        rings = np.loadtxt(compress(polygons, chosen), int, usecols=range(1, 1 + length), ndmin=2)
        corners[starts[chosen, None] + np.arange(length)] = rings
    return corners


def _colors(lines: list[str], spare: Array, assets: Assets) -> Array | None:
    """The ``spare`` numbers at the end of each line."""
    if not spare.any():
        return None
    if np.ptp(spare) or spare[0] not in (3, 4):
        assets.problems["its colours"] = "are not three or four numbers on every line"
        return None
    return np.loadtxt(lines, usecols=range(-spare[0], 0), ndmin=2)
