"""Each format's reader. trimesh parses; these tidy what goes in, and check what comes out."""

import io
import json
import re
from typing import Any

import numpy as np
from trimesh import PointCloud, Scene, Trimesh, load_scene
from trimesh.exchange.off import load_off
from trimesh.exchange.ply import load_ply
from trimesh.exchange.stl import load_stl_ascii, load_stl_binary

from ..geometry.topology import weld
from .assets import Assets, plain, tidy
from .errors import LoadError
from .obj import read_obj
from .polygons import mend_fans

_STL_HEADER, _STL_TRIANGLE = 84, 50


def _stl_count(data: bytes) -> int:
    return int.from_bytes(data[_STL_HEADER - 4 : _STL_HEADER], "little")


def _stl_size(data: bytes) -> int:
    return _STL_HEADER + _STL_TRIANGLE * _stl_count(data)


def _is_unfinished(stl: bytes) -> bool:
    return b"vertex" in stl[max(stl.rfind(b"endsolid"), 0) :].partition(b"\n")[2]


def read_stl(data: bytes, assets: Assets) -> Any:
    # A binary header may start with "solid" too, but text has no zero bytes.
    if b"\0" in data[:2000] and not data.startswith((b"\xff\xfe", b"\xfe\xff")):
        if len(data) < _stl_size(data):
            held = max(len(data) - _STL_HEADER, 0) // _STL_TRIANGLE
            raise LoadError(f"it is truncated: it promises {_stl_count(data):,} triangles and holds {held:,}")
        if not _stl_count(data):
            raise LoadError("its header says that it has no triangles")
        loaded = load_stl_binary(io.BytesIO(data[: _stl_size(data)]))
    else:
        text = plain(data).encode()
        if _is_unfinished(text.lower()):
            raise LoadError("it is truncated: its last solid has no 'endsolid'")
        loaded = load_stl_ascii(io.BytesIO(text))
    solids = {}
    for name, solid in loaded.get("geometry", {"solid": loaded}).items():
        vertices = np.asarray(solid["vertices"])
        firsts, kinds = weld(vertices)  # STL repeats each vertex for every triangle that it is in.
        solids[name] = Trimesh(vertices.take(firsts, axis=0), kinds.reshape(-1, 3), process=False)
    return Scene(solids)


def read_ply(data: bytes, assets: Assets) -> Any:
    if end := re.search(rb"end_header[ \t]*(\r\n|\n|\r)", data) if b"binary_" in data[:100] else None:
        data = (tidy(data[: end.start()]).strip() + "\nend_header\n").encode() + data[end.end() :]
    else:
        data = re.sub("\n\n+", "\n", tidy(data)).strip().encode()
    try:
        loaded = load_ply(io.BytesIO(data), assets)
    except ValueError as error:
        if "unexpected length" not in str(error):
            raise
        raise LoadError("it is truncated, or is binary and mixes polygons of several sizes. Triangulate it") from None
    elements = loaded.pop("metadata", {}).get("_ply_raw", {})
    for name, element in elements.items():
        rows = element.get("data", ())
        held = min(map(len, rows.values()), default=0) if isinstance(rows, dict) else len(rows)
        if held < element["length"]:
            raise LoadError(f"it is truncated: it promises {element['length']:,} of {name!r} and holds {held:,}")
    if loaded.get("faces") is None:
        return PointCloud(loaded.get("vertices", np.empty((0, 3))))
    polygons = loaded["faces"]
    lengths = np.full(len(polygons), polygons.shape[1])
    if isinstance(rows := elements["face"]["data"], dict):
        lengths = np.array(
            [len(ring) for ring in rows["vertex_indices" if "vertex_indices" in rows else "vertex_index"]]
        )
    mesh = Trimesh(**loaded, process=False)
    mesh.faces = mend_fans(np.asarray(mesh.vertices), np.asarray(mesh.faces), lengths)
    return mesh


def read_off(data: bytes, assets: Assets) -> Any:
    text = re.sub("#.*", "", tidy(data))
    if not (header := re.match(r"\s*(C?OFF)\s*(\d+) (\d+).*", text, re.IGNORECASE)):
        raise LoadError("it does not start with OFF and its numbers of vertices and faces")
    vertices, faces = int(header[2]), int(header[3])
    lines = [line for line in text[header.end() :].split("\n") if line.strip()]
    polygons = lines[vertices : vertices + faces]
    lengths = np.array([int(line.partition(" ")[0]) for line in polygons])
    if len(lines) < vertices + faces or (faces and polygons[-1].count(" ") < lengths[-1]):
        raise LoadError(f"it is truncated: it promises {vertices:,} vertices and {faces:,} faces")
    if header[1].upper() == "COFF" or (faces and polygons[0].strip().count(" ") > lengths[0]):
        assets.problems["its colours"] = "trimesh does not read from OFF"
    loaded = load_off(io.StringIO(text.upper()))
    return Trimesh(loaded["vertices"], mend_fans(loaded["vertices"], loaded["faces"], lengths), process=False)


def read_gltf(data: bytes, assets: Assets) -> Any:
    binary = data[:4] == b"glTF"
    if binary and len(data) < (promised := int.from_bytes(data[8:12], "little")):
        raise LoadError(f"it is truncated: it promises {promised:,} bytes and holds {len(data):,}")
    stream = io.BytesIO(data if binary else json.dumps(json.loads(data)).encode())
    scene = load_scene(stream, "glb" if binary else "gltf", assets, process=False)
    # What trimesh cannot unpack, it fills with zeros.
    if any(len(part.vertices) and not part.vertices.any() for part in scene.geometry.values()):
        raise LoadError("its compressed meshes could not be unpacked. Draco needs the DracoPy package")
    return scene


def stated_triangles(head: bytes, suffix: str, size: int) -> int:
    """The number in a file's header, or 0 where the format has none."""
    if suffix == ".stl":
        return _stl_count(head) if _stl_size(head) == size else 0
    stated = re.search(rb"element\s+face\s+(\d+)", head)
    return int(stated[1]) if stated else 0


READERS = {
    ".obj": read_obj,
    ".stl": read_stl,
    ".ply": read_ply,
    ".off": read_off,
    ".gltf": read_gltf,
    ".glb": read_gltf,
}
