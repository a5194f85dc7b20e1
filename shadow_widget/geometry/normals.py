"""Vertex normals that keep curved surfaces smooth and creases sharp."""

from typing import NamedTuple

import numpy as np

from ..matrices import Array, dot, unit_vectors
from .blocks import blocks, by_blocks, corners, cross

#: Faces that meet at more than this many degrees form a crease: in a model, and in a scan, which is rougher.
CREASE_ANGLE, SCAN_CREASE_ANGLE = 38.0, 75.0
#: A creased vertex with more faces than this is a cone's tip or a fan's hub. Each face keeps its own normal there.
_MOST_FACES = 30
#: Normals are kept as 16-bit integers, in which this stands for 1.
ONE = 2**15 - 1


class Smoothed(NamedTuple):
    #: For each vertex in turn, one for each side of its creases. None if every face is flat: the shader finds those.
    normals: Array | None
    #: For each corner of each face, which of its vertex's normals it has. None if there are no creases.
    sides: Array | None

    def rows(self, faces: Array) -> Array:
        """For each corner of each face, the row of its normal."""
        if self.sides is None:
            return faces
        extra = np.zeros(faces.max() + 1, self.sides.dtype)
        np.maximum.at(extra, faces.ravel(), self.sides.ravel())
        return (np.cumsum(extra, dtype=np.int32) - extra).take(faces) + faces + self.sides


def smooth(vertices: Array, faces: Array, kinds: Array) -> Smoothed:
    """Find normals, which part along creases. ``kinds`` is equal for vertices at the same place."""
    face_normals, weights = np.empty((2, len(faces), 3), np.float32)
    sums = np.zeros((3, len(vertices)), np.float32)
    for rows in blocks(len(faces)):
        normal, weight = _face_normals(vertices, faces[rows])
        face_normals[rows], weights[rows] = normal.T, weight.T
        welded = kinds.take(faces[rows].T).astype(np.intp).ravel()
        for axis in range(3):
            np.add.at(sums[axis], welded, (weight * normal[axis]).ravel())
    normals = unit_vectors(sums.T).take(kinds, axis=0)

    def agree(block: Array, own: Array) -> Array:
        return (corners(normals, block) * own.T).sum(1).T

    crease = np.radians(SCAN_CREASE_ANGLE if _is_scan(face_normals, weights) else CREASE_ANGLE)
    agreement, shares = by_blocks(agree, faces, face_normals).ravel(), weights.ravel()
    creased = np.zeros(len(vertices), bool)
    creased[kinds[faces.ravel()[(agreement < np.cos(crease / 2)) & (shares > 0)]]] = True
    if not creased.any():
        return Smoothed(_packed(normals), None)

    creased = creased[kinds]
    split = np.flatnonzero(by_blocks(creased.take, faces))
    split_kinds = kinds[faces.ravel()[split]]
    by_vertex = np.argsort(split_kinds, kind="stable")
    split = split[by_vertex]
    own = face_normals.take(split // 3, axis=0)
    sided, neighbours = _one_side_of_crease(own, shares[split], split_kinds[by_vertex], crease)
    agreement[split] = dot(sided, own)
    if agreement.min(where=shares > 0, initial=1) > 0.99999:
        return Smoothed(None, None)

    # Corners that drew on the same faces share a normal.
    keys = faces.ravel()[split].astype(np.int64) << 32 | neighbours
    keys, firsts, shared = np.unique(keys, return_index=True, return_inverse=True)
    owners = keys >> 32
    ranks = np.arange(len(owners)) - np.searchsorted(owners, owners)
    sides = np.zeros(faces.shape, np.min_scalar_type(ranks.max()))
    sides.ravel()[split] = ranks[shared]
    counts = np.bincount(owners, minlength=len(vertices)).clip(1)
    packed = _packed(normals).repeat(counts, axis=0)
    packed[(np.cumsum(counts) - counts)[owners] + ranks] = _packed(sided[firsts])
    return Smoothed(packed, sides)


def _packed(normals: Array) -> Array:
    return np.rint(normals * ONE).astype(np.int16)


def _face_normals(vertices: Array, faces: Array) -> tuple[Array, Array]:
    """Unit normals, and each corner's weight: area keeps broad faces flat, and angle ignores how they were cut."""
    points = corners(vertices, faces)
    edges = points[[1, 2, 0]] - points
    crosses = cross(edges[0], edges[1])
    areas = np.sqrt((crosses * crosses).sum(0))
    angles = np.arctan2(areas, -(edges * edges[[2, 0, 1]]).sum(1))
    return crosses / np.where(areas > 0, areas, 1), angles * areas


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
