"""STL, binary or text."""

import io

import numpy as np
from trimesh import Scene, Trimesh
from trimesh.exchange.stl import load_stl_ascii, load_stl_binary

from ...geometry.topology import weld
from ..assets import Assets
from ..errors import LoadError
from .text import plain

_HEADER, _TRIANGLE = 84, 50


def read_stl(data: bytes, assets: Assets) -> Scene:
    # A binary header may start with "solid" too, but text has no zero bytes.
    if b"\0" in data[:2000] and not data.startswith((b"\xff\xfe", b"\xfe\xff")):
        if len(data) < _size(data):
            held = max(len(data) - _HEADER, 0) // _TRIANGLE
            raise LoadError(f"it is truncated: it promises {_count(data):,} triangles and holds {held:,}")
        if not _count(data):
            raise LoadError("its header says that it has no triangles")
        loaded = load_stl_binary(io.BytesIO(data[: _size(data)]))
    else:
        # A quarter of trimesh's time would go on the normals, which are not used.
        text = plain(data).encode().replace(b"facet normal", b"facet ignore")
        if _is_unfinished(text):
            raise LoadError("it is truncated: its last solid has no 'endsolid'")
        loaded = load_stl_ascii(io.BytesIO(text))
    solids = {}
    for name, solid in loaded.get("geometry", {"solid": loaded}).items():
        vertices = np.asarray(solid["vertices"])
        firsts, kinds = weld(vertices)  # STL repeats each vertex for every triangle that it is in.
        solids[name] = Trimesh(vertices.take(firsts, axis=0), kinds.reshape(-1, 3), process=False)
    return Scene(solids)


def stated_triangles(head: bytes, size: int) -> int:
    return _count(head) if _size(head) == size else 0


def _count(data: bytes) -> int:
    return int.from_bytes(data[_HEADER - 4 : _HEADER], "little")


def _size(data: bytes) -> int:
    return _HEADER + _TRIANGLE * _count(data)


def _is_unfinished(text: bytes) -> bool:
    tail = text[max(text.rfind(b"endsolid"), 0) :].lower()
    return b"vertex" in tail[max(tail.rfind(b"endsolid"), 0) :].partition(b"\n")[2]
