"""A mesh's paint and normals at the points where rays hit it."""

import numpy as np

from ..matrices import Array, unit_vectors
from ..scene.mesh import Mesh


def sample(image: Array, uv: Array, linear: bool = True, repeat: bool = True) -> Array:
    """RGBA from 0 to 1, as the GPU reads an image's finest level."""
    height, width = image.shape[:2]
    place = uv * (width, height) - 0.5 * linear
    first = np.floor(place).astype(np.int64)

    def texel(right: int, up: int) -> Array:
        x, y = first[:, 0] + right, first[:, 1] + up
        x, y = (x % width, y % height) if repeat else (x.clip(0, width - 1), y.clip(0, height - 1))
        return image[height - 1 - y, x] / 255

    if not linear:
        return texel(0, 0)
    across, along = np.hsplit(place - first, 2)
    low, high = (texel(0, up) * (1 - across) + texel(1, up) * across for up in (0, 1))
    return low * (1 - along) + high * along


def _between(values: Array, corners: Array, weights: Array) -> Array:
    return np.einsum("nc,nck->nk", weights, values.take(corners, axis=0))


def paint_at(mesh: Mesh, faces: Array, weights: Array) -> Array:
    """Texture times vertex colour, RGBA."""
    paint, corners = mesh._painted, mesh.faces.take(faces, axis=0)
    color = np.ones((len(faces), 4))
    if paint.colors is not None:
        color *= (paint.colors[faces] if paint.per_face else _between(paint.colors, corners, weights)) / 255
    if paint.texture is not None and paint.uv is not None:
        color *= sample(paint.texture, _between(paint.uv, corners, weights), mesh.texture_filter == "linear")
    return color


def normals_at(mesh: Mesh, faces: Array, weights: Array) -> Array | None:
    """The shading normals, or None for a mesh whose faces are flat."""
    normals, rows = mesh._corner_normals()
    if normals is None:
        return None
    own = _between(normals, rows.take(faces, axis=0), weights)
    return unit_vectors(own @ mesh.normal_matrix[:3, :3].T)
