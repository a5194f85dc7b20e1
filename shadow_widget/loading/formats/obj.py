"""OBJ through trimesh, after the lines that it would misread have been put in a form that it reads rightly."""

import io
import re
from collections import Counter, defaultdict
from typing import Any
from urllib.parse import unquote

import numpy as np
from trimesh import PointCloud, Scene
from trimesh.exchange.obj import load_obj

from ...matrices import Array
from ..assets import Assets
from ..errors import LoadError
from .colored import colored
from .mtl import materials, statements
from .polygons import recut

_UNCOLORED = re.compile(r"\nv(?: [^ \n]++){3}(?=\n)")
_BEFORE_FIRST = re.compile(r"\nf(?: \S++)*? (?:0+|-\d+)\b")
_UNMAPPED = re.compile(r"\nf [^/\n]++(?=\n)")


class _Survey:
    """Finds the rare lines that need mending, several times faster than a regular expression for each kind does."""

    def __init__(self, text: str) -> None:
        self._bytes = np.frombuffer(f"{text}  ".encode(), np.uint8)
        self._starts = np.flatnonzero(self._bytes == ord("\n")) + 1
        one_letter = self._bytes[self._starts[:-1] + 1] == ord(" ")
        self._kinds = self._bytes[self._starts[:-1]] * one_letter
        self._counts: dict[str, Array] = {}

    def count(self, kind: str, part: str = " ") -> Array:
        """How often one or two characters occur in each line of a kind. Spaces count its values."""
        if part not in self._counts:
            found = self._bytes[:-1] == ord(part[0])
            if len(part) == 2:
                found &= self._bytes[1:] == ord(part[1])
            self._counts[part] = np.diff(np.flatnonzero(found).searchsorted(self._starts))
        return self._counts[part][self._kinds == ord(kind)]


def read_obj(data: bytes, assets: Assets) -> Any:
    text = statements(data)
    survey = _Survey(text)
    numbers, corners = survey.count("v"), survey.count("f")
    if (numbers < 3).any() or (corners < 3).any() or text.endswith(("\nv\n", "\nf\n")):
        short = re.findall(r"\n([fv](?: \S+){0,2})\n", text)[0]
        raise LoadError(f"the line {short!r} is incomplete, so the file may be cut short")
    if len(survey.count("l")) or len(survey.count("p")):
        assets.leave_out_lines()
    if relative := survey.count("f", "-").any():
        text = _absolute(text)
    if (relative or survey.count("f", " 0").any()) and _BEFORE_FIRST.search(text):
        raise LoadError("a face refers to a vertex before the first. In OBJ, they count from 1")
    # trimesh drops whatever some lines lack. So it is given to them all or, if it is not drawn, to none.
    text = text.replace("\nvn ", "\n## ")
    if numbers.min(initial=6) < 6 <= numbers.max(initial=0):
        text = _UNCOLORED.sub(r"\g<0> nan nan nan", text)
    library, images = materials(text, assets)
    if any(images.values()) and "\nvt " in text:
        text = text.replace("//", "/1/")
        if not survey.count("f", "/").all():
            text = _UNMAPPED.sub(lambda line: re.sub(r"\d+", r"\g<0>/1", line[0]), text)
    elif "/" in text:
        text = re.sub(r"/\S*", "", text.replace("\nvt ", "\n## "))
    if (corners > 3).any():
        text = _without_concave_polygons(text)
    return _load(text, library, images)


def _load(text: str, library: str, images: dict[str, bytes]) -> Any:
    files: Any = {"/": library, **images}  # trimesh looks them up as in a dictionary.
    try:
        loaded = load_obj(io.BytesIO(f"mtllib /{text}".encode()), files)
    except IndexError:
        raise LoadError("a face refers to a vertex that the file does not hold") from None
    if "geometry" not in loaded:
        return PointCloud(loaded["vertices"])
    parts: Any = {unquote(name): colored(**_tiled(part)) for name, part in loaded["geometry"].items()}
    return Scene(parts)


def _tiled(part: dict[str, Any]) -> dict[str, Any]:
    """Applies the scale and the offset that a material gives its texture."""
    if (visual := part["visual"]) and visual.uv is not None:
        options = visual.material.kwargs
        scale, offset = ([*options.get(key, ()), usual, usual][:2] for key, usual in (("uv_s", 1), ("uv_o", 0)))
        visual.uv = visual.uv * np.array(scale, float) + np.array(offset, float)
    return part


def _absolute(text: str) -> str:
    """Negative indices count back from their own line. trimesh counts them from the end of the file."""
    lines, seen = text.split("\n"), Counter[str]()
    for number, line in enumerate(lines):
        kind = line.partition(" ")[0]
        seen[kind] += 1
        if kind == "f":
            corners = [zip(corner.split("/"), ("v", "vt", "vn"), strict=False) for corner in line.split()[1:]]
            lines[number] = "f " + " ".join(
                "/".join(str(seen[of] + 1 + int(index)) if index[:1] == "-" else index for index, of in corner)
                for corner in corners
            )
    return "\n".join(lines)


def _without_concave_polygons(text: str) -> str:
    lines = text.split("\n")
    points = load_obj(io.StringIO("\n".join([line for line in lines if line[:2] == "v "]))).get("vertices")
    by_length = defaultdict(list)
    for number, line in enumerate(lines):
        if line[:2] == "f " and (length := line.count(" ")) > 3:
            by_length[length].append(number)
    for length, numbers in by_length.items():
        indices = re.sub(r"/\S*", "", " ".join([lines[number][2:] for number in numbers]))
        rings = np.fromstring(indices, np.int64, sep=" ").reshape(-1, length) - 1
        if points is None or rings.max() >= len(points):
            raise LoadError("a face refers to a vertex that the file does not hold")
        for row, triangles in recut(points, rings):
            corners = np.array(lines[numbers[row]].split()[1:])
            lines[numbers[row]] = "\n".join("f " + " ".join(triangle) for triangle in corners[triangles])
    return "\n".join(lines)
