"""STL, binary or text."""

import io
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from trimesh import Scene, Trimesh
from trimesh.exchange.stl import load_stl_ascii, load_stl_binary
from trimesh.util import unique_name

from ...geometry.topology import weld
from ...matrices import Array
from ..assets import Assets
from ..errors import LoadError
from .text import plain

_HEADER, _TRIANGLE = 84, 50
#: So many characters stay in the processor's cache.
_PIECE = 2**18
_FACET_END = re.compile(r"endloop\s+endfacet", re.IGNORECASE)
#: trimesh would start the next solid at the name in "endsolid Solid1".
_CLOSING_NAME = re.compile("endsolid.*", re.IGNORECASE)
#: A name that no text file holds.
_CONTINUED = "\0"


def read_stl(data: bytes, assets: Assets) -> Scene:
    # A binary header may start with "solid" too, but text has no zero bytes.
    binary = b"\0" in data[:2000] and not data.startswith((b"\xff\xfe", b"\xfe\xff"))
    solids: Any = {}
    for name, corners in (_binary_solids if binary else _text_solids)(data).items():
        firsts, kinds = weld(corners)  # STL repeats each vertex for every triangle that it is in.
        solids[name] = Trimesh(corners.take(firsts, axis=0), kinds.reshape(-1, 3), process=False)
    return Scene(solids)


def stated_triangles(head: bytes, size: int) -> int:
    return _count(head) if _size(head) == size else 0


def _binary_solids(data: bytes) -> dict[str, Array]:
    if len(data) < _size(data):
        held = max(len(data) - _HEADER, 0) // _TRIANGLE
        raise LoadError(f"it is truncated: it promises {_count(data):,} triangles and holds {held:,}")
    if not _count(data):
        raise LoadError("its header says that it has no triangles")
    return {"solid": np.asarray(load_stl_binary(io.BytesIO(data[: _size(data)]))["vertices"])}


def _text_solids(data: bytes) -> dict[str, Array]:
    """trimesh makes eight copies of what it is given, so it is given a little at a time."""
    if _is_unfinished(text := plain(data)):
        raise LoadError("it is truncated: its last solid has no 'endsolid'")
    solids: dict[str, list[Array]] = {}
    for piece in _pieces(text):
        if piece.lower().count("solid") > 2:  # Counting is many times quicker than searching.
            piece = _CLOSING_NAME.sub("endsolid", piece)
        # A quarter of trimesh's time would go on the normals, which are not used.
        loaded = load_stl_ascii(io.StringIO(piece.replace("facet normal", "facet ignore")))
        for solid in loaded.get("geometry", {"": loaded}).values():
            if (name := solid["metadata"]["name"]) != _CONTINUED:
                corners = solids[unique_name(name, solids)] = []
            corners.append(solid["vertices"])
    return {name: np.concatenate(corners) for name, corners in solids.items()}


def _pieces(text: str) -> Iterator[str]:
    """Files in their own right. A solid that is cut in two is closed in one, and opened again in the next."""
    start, opening = 0, ""
    while cut := _FACET_END.search(text, start + _PIECE):
        yield f"{opening}{text[start : cut.end()]}\nendsolid"
        start, opening = cut.end(), f"solid {_CONTINUED}\n"
    yield opening + text[start:]


def _count(data: bytes) -> int:
    return int.from_bytes(data[_HEADER - 4 : _HEADER], "little")


def _size(data: bytes) -> int:
    return _HEADER + _TRIANGLE * _count(data)


def _is_unfinished(text: str) -> bool:
    tail = text[max(text.rfind("endsolid"), 0) :].lower()
    return "vertex" in tail[max(tail.rfind("endsolid"), 0) :].partition("\n")[2]
