"""Vertex normals that keep curved surfaces smooth and creases sharp."""

from typing import NamedTuple

import numpy as np

from ..matrices import Array, dot, unit_vectors

#: Faces that meet at more than this many degrees form a crease: in a model, and in a scan, which is rougher.
CREASE_ANGLE, SCAN_CREASE_ANGLE = 38.0, 75.0
#: A creased vertex with more faces than this is a cone's tip or a fan's hub. Each face keeps its own normal there.
_MOST_FACES = 30


class Smoothed(NamedTuple):
    #: The original vertex behind each new one, or None if they are unchanged.
    sources: Array | None
    faces: Array
    #: None if every face is flat, which the shader can work out for itself.
    normals: Array | None


def smooth(vertices: Array, faces: Array, kinds: Array) -> Smoothed:
    """Find normals, and split vertices along creases. ``kinds`` is equal for vertices at the same place."""
    face_normals, weights = _face_normals(vertices, faces)
    crease = np.radians(SCAN_CREASE_ANGLE if _is_scan(face_normals, weights) else CREASE_ANGLE)
    corner_kinds = kinds[faces].ravel()
    sums = [np.bincount(corner_kinds, (weights * axis[:, None]).ravel(), len(vertices)) for axis in face_normals.T]
    means = unit_vectors(np.stack(sums, 1)).astype(np.float32)
    agreement = dot(means.take(corner_kinds, axis=0).reshape(-1, 3, 3), face_normals[:, None]).ravel()
    weights = weights.ravel()
    creased = np.zeros(len(vertices), bool)
    creased[corner_kinds[(agreement < np.cos(crease / 2)) & (weights > 0)]] = True
    normals = means.take(kinds, axis=0)
    if not creased.any():
        return Smoothed(None, faces, normals)

    on_crease = creased[corner_kinds]
    corners = np.flatnonzero(on_crease)
    corners = corners[np.argsort(corner_kinds[corners], kind="stable")]
    own = face_normals.take(corners // 3, axis=0)
    sided, sides = _one_side_of_crease(own, weights[corners], corner_kinds[corners], crease)
    agreement[corners] = dot(sided, own)
    if (agreement[weights > 0] > 0.99999).all():
        return Smoothed(None, faces, None)

    # Corners that drew on the same faces share a new vertex.
    new_faces = faces.ravel().copy()
    keys = new_faces[corners].astype(np.int64) << 32 | sides
    _, firsts, added = np.unique(keys, return_index=True, return_inverse=True)
    kept = np.flatnonzero(~creased[kinds])
    sources = np.concatenate([kept, new_faces[corners[firsts]]])
    new_faces = (np.cumsum(~creased[kinds], dtype=np.int32) - 1)[new_faces]
    new_faces[corners] = len(kept) + added
    return Smoothed(sources, new_faces.reshape(-1, 3), np.concatenate([normals[kept], sided[firsts]]))


def _face_normals(vertices: Array, faces: Array) -> tuple[Array, Array]:
    """Unit normals, and each corner's weight: area keeps broad faces flat, and angle ignores how they were cut."""
    a, b, c = (vertices.take(corner, axis=0) for corner in faces.T)
    edges = (b - a, c - b, a - c)
    crosses = np.cross(edges[0], edges[1])
    areas = np.sqrt(dot(crosses, crosses))
    angles = [np.arctan2(areas, -dot(edges[corner], edges[corner - 1])) for corner in range(3)]
    return unit_vectors(crosses), np.stack(angles, 1) * areas[:, None]


def _is_scan(face_normals: Array, weights: Array) -> bool:
    """Scans have many well-shaped triangles, and lack the flat quads and the slivers that modelling leaves."""
    some = np.arange(0, len(weights) - 1, len(weights) // 4000 * 2 + 1)
    in_flat_quads = dot(face_normals[some], face_normals[some + 1]) > 0.999999
    well_shaped = weights[some].min(1) > weights[some].sum(1) / 6  # No corner under 30 degrees.
    return bool(len(weights) > 1000 and in_flat_quads.mean() < 0.1 and well_shaped.mean() > 0.5)


def _one_side_of_crease(normals: Array, weights: Array, kinds: Array, crease: float) -> tuple[Array, Array]:
    """For corners sorted by vertex: the mean normal of the neighbours on their side, and a number for that set."""
    starts = np.searchsorted(kinds, kinds, "left")
    counts = np.searchsorted(kinds, kinds, "right") - starts
    crowded = counts > _MOST_FACES
    sums = np.where(crowded[:, None], normals, 0).astype(np.float32)
    sides = np.where(crowded, 1 << 31 | np.arange(len(kinds)), 0)
    active = np.flatnonzero(~crowded)
    for rank in range(_MOST_FACES):
        active = active[counts[active] > rank]
        if not len(active):
            break
        others = starts[active] + rank
        theirs = normals.take(others, axis=0)
        alike = dot(normals.take(active, axis=0), theirs) > np.cos(crease)
        sums[active] += theirs * (weights[others] * alike)[:, None]
        sides[active] |= alike.astype(np.int64) << rank
    return unit_vectors(sums), sides
