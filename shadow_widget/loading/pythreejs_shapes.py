"""Triangles for pythreejs geometries. With no browser, its primitives hold only their parameters."""

import math
from typing import Any

import numpy as np
import trimesh

from ..geometry import primitives
from ..matrices import Array, rotate, transform_points
from ..scene.traits import rgb

#: three.js stands these on the y axis, and trimesh on z.
_Y_FROM_Z = rotate(-90, (1, 0, 0))
_WHOLE = {"phiLength": 2 * math.pi, "thetaLength": 2 * math.pi, "arc": 2 * math.pi, "openEnded": False}


def arrays(geometry: Any) -> dict[str, Array] | None:
    """Keywords for a ``Mesh``, or None for a geometry that cannot be carried over."""
    kind = type(geometry).__name__.replace("BufferGeometry", "Geometry").removesuffix("Geometry")
    whole = _WHOLE | ({"thetaLength": math.pi} if kind == "Sphere" else {})
    if any(not math.isclose(getattr(geometry, name, full), full, rel_tol=1e-3) for name, full in whole.items()):
        return None
    if kind == "":
        return _buffer(geometry) if hasattr(geometry, "attributes") else _listed(geometry)
    if kind == "Box":
        box = primitives.cube(1.0)._asdict()
        return box | {
            "vertices": box["vertices"] * (geometry.width, geometry.height, geometry.depth),
            "uv": 1 - box["uv"],
        }
    if kind == "Sphere":
        ball = primitives.sphere(geometry.radius, geometry.widthSegments, geometry.heightSegments)._asdict()
        return ball | {"uv": ball["uv"] * (1, -1) + (-0.5, 1)}
    if kind == "Torus":
        return primitives.torus(
            geometry.radius, geometry.tube, geometry.tubularSegments, geometry.radialSegments
        )._asdict()
    if kind == "Plane":
        sheet = primitives.plane(geometry.width, geometry.height)
        return {"vertices": sheet.vertices @ _Y_FROM_Z[:3, :3], "faces": sheet.faces, "uv": sheet.uv * (1, -1) + (0, 1)}
    if kind == "Circle":
        return _plain(trimesh.creation.revolve([(geometry.radius, 0), (0, 0)], sections=geometry.segments))
    if kind in ("Cylinder", "Cone"):
        top, bottom = (0, geometry.radius) if kind == "Cone" else (geometry.radiusTop, geometry.radiusBottom)
        half = geometry.height / 2
        profile = list(dict.fromkeys([(0, -half), (bottom, -half), (top, half), (0, half)]))
        sections = getattr(geometry, "radialSegments", None) or geometry.radiusSegments
        return _plain(trimesh.creation.revolve(profile, sections=sections), _Y_FROM_Z @ rotate(-90, (0, 0, 1)))
    if kind == "Icosahedron":
        return _plain(trimesh.creation.icosphere(geometry.detail, geometry.radius))
    return None


def _plain(mesh: Any, matrix: Array | None = None) -> dict[str, Array]:
    return {
        "vertices": mesh.vertices if matrix is None else transform_points(matrix, mesh.vertices),
        "faces": mesh.faces,
    }


def _buffer(geometry: Any) -> dict[str, Array] | None:
    given = {name: np.asarray(attribute.array) for name, attribute in geometry.attributes.items()}
    if "position" not in given:
        return None
    vertices = given["position"].reshape(-1, 3)
    index = given.get("index", np.arange(len(vertices))) if geometry.index is None else geometry.index.array
    names = {"normal": "normals", "uv": "uv", "color": "vertex_colors"}
    extras = {ours: given[theirs].reshape(len(vertices), -1) for theirs, ours in names.items() if theirs in given}
    return {"vertices": vertices, "faces": np.reshape(index, (-1, 3)), **extras}


def _listed(geometry: Any) -> dict[str, Array] | None:
    if not geometry.faces:
        return None
    found = {"vertices": np.array(geometry.vertices), "faces": np.array([face[:3] for face in geometry.faces])}
    if len(geometry.colors) == len(geometry.vertices):
        found["vertex_colors"] = np.array([rgb(color) for color in geometry.colors])
    elif all(len(face) > 4 and face[4] for face in geometry.faces):
        corners = [[face[4]] if isinstance(face[4], str) else face[4] for face in geometry.faces]
        found["face_colors"] = np.array([np.mean([rgb(color) for color in colors], 0) for colors in corners])
    return found
