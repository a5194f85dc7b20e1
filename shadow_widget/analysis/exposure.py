"""Shadows as data: points, faces, and sums over many directions."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ..frame.samples import PLASTIC
from ..matrices import Array, dot, unit_vectors
from ..progress import progress
from ..scene.lights import Light
from ..scene.mesh import Mesh
from .parallel import in_parallel
from .rays import Hits
from .snapshot import Snapshot
from .truth import in_cone, rays_from, rays_to, shading_directions

#: Below this cosine a face is edge on to the light, as far as float32 can tell, and receives none.
_EDGE_ON = 1e-6


def triples(name: str, value: ArrayLike) -> Array:
    array = np.asarray(value, dtype=float)
    if array.ndim not in (1, 2) or array.shape[-1] != 3:
        raise ValueError(f"{name} must be an array of shape (n, 3), but its shape is {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite, and holds {array[~np.isfinite(array)][0]}")
    return array.reshape(-1, 3)


def reached(snapshot: Snapshot, light: Light, points: Array, hits: Hits | None = None) -> Array:
    """Whether the light's centre reaches each point. ``hits`` says which surfaces they lie on."""
    directions, reach = rays_to(snapshot, light, points)
    inside: Array = in_cone(light, shading_directions(snapshot, light, points)) > 0
    if hits:  # Edge on is judged first: from a lifted start, no ray is quite level with its face.
        inside &= (np.abs(dot(hits.normals, directions)) > _EDGE_ON) & snapshot.not_holes(hits)
        points, directions, reach = rays_from(snapshot, light, hits)
    return inside & snapshot.unblocked(points, directions, reach, loose=not hits) if light.cast_shadow else inside


class FaceSamples:
    """Points spread evenly over a mesh, with at least one on each face."""

    def __init__(self, snapshot: Snapshot, mesh: Mesh, samples: int) -> None:
        if mesh not in snapshot.meshes:
            raise ValueError(f"mesh must be one of this widget's visible meshes, not {mesh!r}")
        self.snapshot, body = snapshot, snapshot.meshes.index(mesh)
        triangles = np.arange(*snapshot.caster.firsts[body : body + 2])
        a, b, c = snapshot.caster.corners(triangles)
        crosses = np.cross(b - a, c - a)
        #: In the user's units.
        self.areas = np.linalg.norm(crosses, axis=1) / 2 * snapshot.stage.unit**2
        self._counts = np.maximum(np.round(samples * self.areas / (self.areas.sum() or 1)), 1).astype(int)
        self._faces = faces = np.repeat(np.arange(len(triangles)), self._counts)
        # The plastic number's sequence from each centroid, folded from a square into the triangle.
        rank = np.arange(len(faces)) - (np.cumsum(self._counts) - self._counts)[faces]
        shares = (1 / 3 + np.outer(rank, PLASTIC)) % 1
        shares = np.where(shares.sum(1, keepdims=True) > 1, 1 - shares, shares)
        points = a[faces] + shares[:, :1] * (b - a)[faces] + shares[:, 1:] * (c - a)[faces]
        normals = unit_vectors(crosses)[faces]
        self.hits = Hits(faces, triangles[faces], np.full(len(faces), body), points, normals, normals)

    def per_face(self, values: Array) -> Array:
        return np.bincount(self._faces, values) / self._counts

    def exposure(self, directions: Array, weights: Array, cosine: bool) -> Array:
        stage, total = self.snapshot.stage, np.zeros(len(self._faces))
        front, back = (self.snapshot.caster.lifted(self.hits, side * self.hits.normals) for side in (1, -1))

        def received(direction: Array, rows: slice) -> Array:
            facing = self.hits.normals[rows] @ direction
            lit = self.snapshot.unblocked(np.where(facing[:, None] > 0, front[rows], back[rows]), direction)
            return lit * (np.abs(facing) if cosine else np.abs(facing) > _EDGE_ON)

        with progress("Tracing directions", len(directions)) as step:
            for direction, weight in zip(directions, weights, strict=True):
                if weight and not (stage.ground and direction @ stage.up <= 0):
                    total += weight * in_parallel(partial(received, direction), len(total))
                step()
        return self.per_face(total)
