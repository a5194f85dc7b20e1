"""Each format's reader. A library parses, trimesh or numpy; these tidy what goes in, and check what comes out."""

from . import ply, stl
from .gltf import read_gltf
from .obj import read_obj
from .off import read_off

READERS = {
    ".obj": read_obj,
    ".stl": stl.read_stl,
    ".ply": ply.read_ply,
    ".off": read_off,
    ".gltf": read_gltf,
    ".glb": read_gltf,
}


def stated_triangles(head: bytes, suffix: str, size: int) -> int:
    """The number in a file's header, or 0 where the format has none."""
    return stl.stated_triangles(head, size) if suffix == ".stl" else ply.stated_triangles(head)
