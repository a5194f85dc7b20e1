"""OBJ. numpy reads its tables, since trimesh misreads some forms and is slow on polygons of several sizes."""

import re
from collections import defaultdict
from itertools import compress
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np
from trimesh import PointCloud, Scene
from trimesh.util import unique_name
from trimesh.visual import TextureVisuals

from ...matrices import Array
from ..assets import Assets
from ..errors import LoadError
from .colored import colored
from .mtl import materials, statements, tiled
from .polygons import owners, triangulate

_FACES = re.compile(r"\nf .*+(?:\nf .*+)*+")
_FACE = re.compile(r"f( -?\d+(/(-?\d+|[a-zA-Z]*)){0,2})+")


class _Run(NamedTuple):
    """Faces that follow one another. Negative indices count back from the vertices and coordinates before them."""

    text: str
    vertices: int
    coordinates: int


def read_obj(data: bytes, assets: Assets) -> Any:
    rest, runs = _split(statements(data))
    if "\nv\n" in rest or rest.endswith("\nf\n"):
        raise _incomplete(rest)
    rest = re.sub(r"1\.#\w+", "nan", rest.replace("nan(ind)", "nan"))  # As Windows programs print it.
    points, colors = _vertices(rest)
    if not (runs and len(points)):
        return PointCloud(points)
    if re.search("\n[lp] ", rest):
        assets.leave_out_lines()
    library = materials(rest, assets)
    uv = _coordinates(rest if any(material.image for material in library.values()) else "")
    parts: Any = {}
    for name in reversed(runs):  # In trimesh's order, like the faces, so that data from there fits.
        corners, mapped, faces = _faces(runs[name], points)
        material = library.get(name)
        textured = material and material.image
        if textured and not (mapped.min() >= 0 and 0 < mapped.max() <= len(uv)):
            assets.problems[f"the texture of {unquote(name)!r}"] = "needs coordinates that the file does not hold"
            textured = False
        # A vertex is repeated for each texture coordinate that it has.
        kinds = len(uv) if textured else 1
        used, renumbered = np.unique((corners - 1) * kinds + (mapped - 1).clip(0, kinds - 1), return_inverse=True)
        vertices, coordinates = np.divmod(used, kinds)
        visual = material and TextureVisuals(tiled(uv[coordinates], material) if textured else None, material)
        vertex_colors = None if colors is None else colors[vertices]
        parts[unquote(name) or unique_name("geometry", runs)] = colored(
            points[vertices], renumbered[faces], visual, vertex_colors
        )
    return Scene(parts)


def _split(text: str) -> tuple[str, dict[str, list[_Run]]]:
    """The lines that are not faces, and each material's faces."""
    rest, runs = [], defaultdict(list)
    material, start, vertices, coordinates = "", 0, 0, 0
    for run in _FACES.finditer(text):
        rest.append(before := text[start : run.start()])
        if (chosen := before.rfind("\nusemtl ")) >= 0:
            material = before[chosen + 1 :].partition("\n")[0].partition(" ")[2]
        start, vertices, coordinates = run.end(), vertices + before.count("\nv "), coordinates + before.count("\nvt ")
        runs[material].append(_Run(run[0], vertices, coordinates))
    return "".join([*rest, text[start:]]), runs


def _vertices(text: str) -> tuple[Array, Array | None]:
    """Positions and colours. A vertex without a colour has NaN."""
    if not (lines := re.findall("\nv (.*)", text)):
        return np.empty((0, 3)), None
    numbers = np.array([line.count(" ") for line in lines]) + 1
    if numbers.min() < 3:
        raise _incomplete(text)
    colors = None
    if (painted := numbers >= 6).any():
        colors = np.full((len(lines), 3), np.nan)
        colors[painted] = np.loadtxt(compress(lines, painted), usecols=range(3, 6))
    return np.loadtxt(lines, usecols=range(3), ndmin=2), colors


def _coordinates(text: str) -> Array:
    lines = [f"{line} 0" for line in re.findall("\nvt (.*)", text)]  # The second number may be left out.
    return np.loadtxt(lines, usecols=range(2), ndmin=2) if lines else np.empty((0, 2))


def _faces(runs: list[_Run], points: Array) -> tuple[Array, Array, Array]:
    """Each corner's vertex and texture coordinate, counted from 1; and triangles of those corners."""
    text = "".join([run.text for run in runs])
    corners, mapped, lengths = _corners(text)
    if lengths.min() < 3:
        raise _incomplete(text)
    if min(corners.min(), mapped.min()) < 0:
        before = np.repeat([run[1:] for run in runs], [run.text.count(" ") for run in runs], axis=0).T
        indices = np.array([corners, mapped])
        corners, mapped = indices + (indices < 0) * (before + 1)
    if corners.min() < 1:
        raise LoadError("a face refers to a vertex before the first. In OBJ, they count from 1")
    if corners.max() > len(points):
        raise LoadError("a face refers to a vertex that the file does not hold")
    faces = triangulate(points, corners - 1, lengths)
    if np.ptp(lengths):
        faces = faces[np.argsort(owners(lengths), kind="stable")]
    return corners, mapped, faces[faces[:, 0] != faces[:, 1]] if lengths.max() > 3 else faces


def _corners(faces: str) -> tuple[Array, Array, Array]:
    """Each corner's vertex and texture coordinate, or 0 if it has none; and each face's number of corners."""
    text = f"{faces}\n".replace("\nf", "\n").replace("//", "/0/").replace("/ ", " ").replace("/\n", "\n")
    text = re.sub("/[a-zA-Z]+", "/0", text)  # Scripts write "None" or "undefined" for what a mesh lacks.
    letters = np.frombuffer(text.encode(), np.uint8)
    marks = letters[(letters <= ord(" ")) | (letters == ord("/"))]
    leads = marks[marks != ord("\n")]  # What stands before each number.
    try:
        numbers = np.fromstring(text.replace("/", " "), np.int64, sep=" ").reshape(leads.shape)
    except ValueError:
        odd = next(line for line in faces.split("\n")[1:] if not _FACE.fullmatch(line))
        raise LoadError(f"the face {odd[:80]!r} holds something other than indices") from None
    firsts = np.flatnonzero(leads == ord(" "))
    mapped = np.append(numbers * (leads == ord("/")), 0)[firsts + 1]
    return numbers[firsts], mapped, np.diff(np.flatnonzero(marks[marks != ord("/")] == ord("\n"))) - 1


def _incomplete(text: str) -> LoadError:
    short = re.findall(r"\n([fv](?: \S+){0,2})$", text, re.MULTILINE)[0]
    return LoadError(f"the line {short!r} is incomplete, so the file may be cut short")
