"""OBJ through trimesh, after the face lines that it would misread have been put in a form that it reads rightly."""

import io
import re
from collections import Counter, defaultdict
from typing import Any

import numpy as np
import trimesh
from trimesh.exchange.obj import load_obj

from .assets import Assets, tidy
from .errors import LoadError
from .polygons import recut

# Each starts with a literal and never backtracks, because they run over the whole file.
_COMMENT = re.compile(r"#(?<!\S#).*")
_POLYGON = re.compile(r"\nf [^ \n]++ [^ \n]++ [^ \n]++ ")
_RELATIVE = re.compile(r"\nf [^\n-]*+-")
_SHORT = re.compile(r"\n([fv](?: [^ \n]++){0,2}+)\n")


def read_obj(data: bytes, assets: Assets) -> Any:
    text = f"\n{tidy(data)}\n"
    if "#" in text:
        text = _COMMENT.sub("", text).replace(" \n", "\n")
    text = text.replace("\\\n", "")
    if short := _SHORT.search(text):
        raise LoadError(f"the line {short[1]!r} is incomplete, so the file may be cut short")
    if _RELATIVE.search(text):
        text = _absolute(text)
    if _POLYGON.search(text):
        text = _without_concave_polygons(text)
    try:
        return trimesh.load_scene(io.StringIO(text), "obj", assets, process=False)
    except IndexError:
        raise LoadError("a face refers to a vertex that the file does not hold") from None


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
