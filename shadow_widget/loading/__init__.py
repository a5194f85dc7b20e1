"""Meshes from files, trimesh, pythreejs and arrays. Each library is imported only when it is needed."""

from __future__ import annotations

from os import PathLike
from typing import Any

import numpy as np

from ..scene.mesh import Mesh
from .errors import LoadError

__all__ = ["LoadError", "gather", "load"]


def load(source: Any) -> list[Mesh]:
    """The meshes in a ``Mesh``, a file, a trimesh or pythreejs object, ``(vertices, faces)``, or a list of these.

    Files may be OBJ, STL, PLY, OFF, glTF or GLB. One that cannot be used raises ``LoadError``.
    """
    return gather(source)["meshes"]


def gather(source: Any) -> dict[str, Any]:
    """A source's meshes, and any other settings that it brings, as keywords for a widget."""
    if isinstance(source, Mesh):
        return {"meshes": [source]}
    if isinstance(source, str | PathLike):
        from .files import read

        return {"meshes": read(source)}
    libraries = {kind.__module__.partition(".")[0] for kind in type(source).__mro__}
    if "trimesh" in libraries:
        from .from_trimesh import convert

        return {"meshes": convert(source)}
    if "pythreejs" in libraries:
        from .from_pythreejs import convert_scene

        return convert_scene(source)
    if not isinstance(source, list | tuple):
        raise TypeError(
            "meshes must be a Mesh, a path, a trimesh or pythreejs object, (vertices, faces), or a list of these, "
            f"not {type(source).__name__}"
        )
    if len(source) == 2 and _is_table(source[0]):
        return {"meshes": [Mesh(*source)]}
    parts = [gather(item) for item in source]
    settings = {name: value for part in parts for name, value in part.items()}
    lists = {name: [item for part in parts for item in part.get(name, ())] for name in ("meshes", "lights")}
    return settings | {name: items for name, items in lists.items() if items or name == "meshes"}


def _is_table(thing: Any) -> bool:
    """Whether this is an array of vertices, and not a (vertices, faces) pair or any other source."""
    if isinstance(thing, list | tuple):
        first = thing[0] if thing else None
        return isinstance(first, list | tuple | np.ndarray) and len(first) > 0 and np.isscalar(first[0])
    return hasattr(thing, "__array__")
