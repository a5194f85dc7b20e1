"""trimesh meshes and scenes. Node transforms are applied to the vertices."""

from typing import Any

import numpy as np
import trimesh
from trimesh.visual.color import DEFAULT_COLOR, linear_to_srgb
from trimesh.visual.material import MultiMaterial, PBRMaterial, empty_material

from ..matrices import Array, dot, normal_matrix, transform_points
from ..scene.mesh import Mesh
from ..scene.traits import Image
from .errors import LoadError, tell

#: The vertex attribute for normals that an author chose. trimesh's own may be means across creases.
NORMALS = "_AUTHORED_NORMAL"


def convert(source: Any, name: str = "", linear_colors: bool = False) -> list[Mesh]:
    """``linear_colors`` says that vertex colours are in linear light, as glTF's are."""
    placed = [(name or source.metadata.get("name", ""), np.eye(4), source)]
    if isinstance(source, trimesh.Scene):
        nodes = [(node, *source.graph[node]) for node in source.graph.nodes_geometry]
        placed = [((len(nodes) == 1 and name) or node, matrix, source.geometry[key]) for node, matrix, key in nodes]
    meshes, others = [], []
    images: dict[int, Array] = {}  # Parts often share one.
    for label, matrix, part in placed:
        if not isinstance(part, trimesh.Trimesh) or not len(part.faces):
            others += [label] * bool(len(getattr(part, "vertices", ())))
            continue
        vertices, faces = np.asarray(part.vertices), np.asarray(part.faces)
        if not np.array_equal(matrix, np.eye(4)):
            vertices = transform_points(matrix, vertices)
            faces = faces[:, ::-1] if np.linalg.det(matrix) < 0 else faces
        normals = _normals(part.vertex_attributes.get(NORMALS), matrix)
        for chosen, paint in _paints(part.visual, images, linear_colors):
            mesh = Mesh(vertices, faces[chosen], normals=normals, name=str(label), **paint)
            meshes.append(mesh._owning(["normals"]))
    if not meshes:
        raise LoadError("it holds only points or lines, and no triangles" if others else "it holds no triangles")
    if others:
        tell(f"Points and lines are left out: {', '.join(map(str, others))}.")
    if hidden := [mesh.name for mesh in meshes if not mesh.visible]:
        tell(f"These are wholly transparent, so they have visible=False: {', '.join(hidden)}.")
    return meshes


def _normals(given: Any, matrix: Array) -> Array | None:
    """None, which has them worked out, unless every one is of use."""
    if given is None or not np.linalg.det(matrix):
        return None
    turned = given @ normal_matrix(matrix)[:3, :3].T
    lengths = np.sqrt(dot(turned, turned))[:, None]
    return turned / lengths if 0 < lengths.min() <= lengths.max() < np.inf else None


def _paints(visual: Any, images: dict[int, Array], linear_colors: bool) -> list[tuple[Any, dict[str, Any]]]:
    """For each material: the faces that have it, and their colour settings."""
    # Only a material says that alpha cuts holes. Scanners write all sorts of things there.
    paint: dict[str, Any] = {"alpha_cutoff": 0}
    if visual.kind == "face":
        paint["face_colors"] = np.asarray(visual.face_colors)
    colors = visual.vertex_colors if visual.kind == "vertex" else getattr(visual, "vertex_attributes", {}).get("color")
    if colors is not None:
        colors = np.asarray(colors)
        shares = np.clip(colors / (np.iinfo(colors.dtype).max if colors.dtype.kind == "u" else 1), 0, 1)
        paint["vertex_colors"] = np.hstack([linear_to_srgb(shares[:, :3]), shares[:, 3:]]) if linear_colors else shares
    if visual.kind != "texture":
        return [(slice(None), paint)]
    if not isinstance(visual.material, MultiMaterial):
        return [(slice(None), paint | _material(visual.material, visual.uv, images))]
    indices = np.asarray(visual.face_materials)
    materials = visual.material.materials
    return [(indices == index, paint | _material(materials[index], visual.uv, images)) for index in np.unique(indices)]


def texture_of(material: Any) -> Any:
    """A material's base-colour image, or None."""
    image = material.baseColorTexture if isinstance(material, PBRMaterial) else material.image
    is_stand_in = image is not None and image.size == (2, 2) and image.tobytes() == empty_material().image.tobytes()
    return None if is_stand_in else image


def _material(material: Any, uv: Any, images: dict[int, Array]) -> dict[str, Any]:
    paint: dict[str, Any] = {}
    image = texture_of(material)
    if isinstance(material, PBRMaterial):
        factor, alpha = material.baseColorFactor, 1.0
        if factor is not None:
            paint["color"], alpha = np.clip(linear_to_srgb(factor[:3] / 255), 0, 1), factor[3] / 255
        if material.alphaMode == "MASK":
            cutoff = 0.5 if material.alphaCutoff is None else material.alphaCutoff
            paint |= {"alpha_cutoff": min(cutoff / (alpha or 1), 1), "visible": bool(alpha >= cutoff)}
        elif material.alphaMode == "BLEND":  # Nothing is translucent here, so it becomes a cut-out.
            paint |= {"alpha_cutoff": 0.5, "visible": bool(alpha)}
    else:
        paint["alpha_cutoff"] = 0.5
        stated = "kd" in material.kwargs or not np.array_equal(material.diffuse, DEFAULT_COLOR)
        # Some programs write black where a texture takes the colour's place.
        if stated and (image is None or material.diffuse[:3].any()):
            paint["color"] = material.diffuse[:3] / 255
    if image is not None and uv is not None:
        if id(image) not in images:
            images[id(image)] = Image().convert(image)
        paint |= {"texture": images[id(image)], "uv": np.nan_to_num(uv)}
    return paint
