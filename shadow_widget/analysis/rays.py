"""The one ray caster."""

import threading
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from importlib.util import find_spec

import numpy as np

from ..fitting.stage import Body
from ..matrices import Array, dot, transform_points, unit_vectors
from .parallel import in_parallel

#: How far a ray starts from a surface, relative to the numbers involved: some tens of float32's steps.
CLEARANCE = 3e-6
_MOST_LAYERS = 200

#: From float32 origins and directions, and ``only_whether``, to what ``RayCaster.first`` gives.
Engine = Callable[[Array, Array, bool], Array]


def embree(vertices: Array, faces: Array) -> Engine:
    from embreex.mesh_construction import TriangleMesh
    from embreex.rtcore_scene import EmbreeScene

    scene = EmbreeScene(robust=True)  # No ray slips between two triangles.
    TriangleMesh(scene, vertices, faces)
    scene.run(*np.ones((2, 1, 3), np.float32))  # The first run builds the structure, which threads must not race to do.
    return lambda origins, ways, only_whether: scene.run(
        origins, ways, query="OCCLUDED" if only_whether else "INTERSECT"
    )


def portable(vertices: Array, faces: Array) -> Engine:
    """trimesh's own engine: far slower, for machines that Embree has no wheel for."""
    from trimesh import Trimesh
    from trimesh.ray.ray_triangle import RayMeshIntersector

    intersector = RayMeshIntersector(Trimesh(vertices, faces, process=False))
    one_at_a_time = threading.Lock()

    def first(origins: Array, directions: Array, only_whether: bool) -> Array:
        found = np.full(len(origins), -1)
        for start in range(0, len(origins), 2000):  # Its memory grows with rays times triangles.
            rays = origins[start : start + 2000], directions[start : start + 2000]
            with one_at_a_time:
                triangles, indices = intersector.intersects_id(*rays, multiple_hits=False)
            found[start + indices.astype(int)] = triangles
        return found

    return first


def _engine(vertices: Array, faces: Array) -> Engine:
    return (embree if find_spec("embreex") else portable)(vertices, faces)


@dataclass(frozen=True)
class Hits:
    """One row for each ray that hit something."""

    rays: Array
    triangles: Array
    bodies: Array
    points: Array
    #: By the triangle's winding, as it was before any mirroring.
    normals: Array
    directions: Array

    def __getitem__(self, rows: Array | slice) -> Hits:
        return Hits(*(column[rows] for column in vars(self).values()))


def nearest(layers: Sequence[Hits]) -> Hits:
    """Each ray's first hit in any of the layers, in the order of the rays."""
    if len(layers) == 1:
        return layers[0]
    hits = Hits(*map(np.concatenate, zip(*(vars(layer).values() for layer in layers), strict=True)))
    order = np.lexsort((dot(hits.points, hits.directions), hits.rays))
    return hits[order[np.diff(hits.rays[order], prepend=-1) != 0]]


class RayCaster:
    def __init__(self, bodies: Sequence[Body], gpu_from_world: Array) -> None:
        placed = [transform_points(gpu_from_world @ body.matrix, body.shape.positions) for body in bodies]
        starts = np.cumsum([0, *map(len, placed)])
        self.vertices = np.vstack([np.empty((0, 3)), *placed], dtype=np.float32)
        moved = [body.shape.faces + np.int32(start) for body, start in zip(bodies, starts, strict=False)]
        self.faces = np.vstack([np.empty((0, 3), np.int32), *moved])
        #: The first triangle of each body.
        self.firsts = np.cumsum([0, *map(len, moved)])
        self._mirrored = np.sign([np.linalg.det(body.matrix) for body in bodies])
        self._engine = _engine(self.vertices, self.faces) if bodies else None
        self._parts: dict[tuple[int, ...], RayCaster] = {}

    def only(self, bodies: tuple[int, ...]) -> RayCaster:
        """One whose rays pass through the other bodies. Triangles keep their numbers. The last two are kept."""
        if bodies not in self._parts:
            kept = np.concatenate([np.arange(*self.firsts[body : body + 2]) for body in bodies])
            engine, numbers, part = _engine(self.vertices, self.faces[kept]), np.append(kept, -1), copy(self)
            part._engine, part._parts = (lambda *rays: numbers[engine(*rays)]), {}
            self._parts = dict([*list(self._parts.items())[-1:], (bodies, part)])
        return self._parts[bodies]

    def first(self, origins: Array, directions: Array, only_whether: bool = False) -> Array:
        """The first triangle along each ray, or -1. ``only_whether`` is twice as fast, but may name any triangle."""
        if not (self._engine and len(origins)):
            return np.full(len(origins), -1)
        engine, rays = self._engine, np.broadcast_arrays(origins, directions)

        def search(rows: slice) -> Array:
            starts, ways = (np.array(part[rows], np.float32, order="C") for part in rays)
            return engine(starts, ways, only_whether)

        return in_parallel(search, len(origins))

    def cast(self, origins: Array, directions: Array, solid: Callable[[Hits], Array] | None = None) -> Hits:
        """The first hit of each ray among those that ``solid`` accepts. Directions have length 1."""
        directions = np.broadcast_to(directions, origins.shape)
        hits = self._hits(np.arange(len(origins)), origins, directions)
        layers: list[Hits] = []
        while solid and not (stopped := solid(hits)).all() and len(layers) < _MOST_LAYERS:
            layers.append(hits[stopped])
            through = hits[~stopped]
            hits = self._hits(through.rays, self.lifted(through, through.directions), through.directions)
        return nearest([*layers, hits])

    def corners(self, triangles: Array) -> list[Array]:
        return [self.vertices.take(corner, axis=0).astype(float) for corner in self.faces.take(triangles, axis=0).T]

    def lifted(self, hits: Hits, towards: Array) -> Array:
        """Points just off the surface, on the side of ``towards``, from which a ray will not hit it again."""
        return hits.points + hits.normals * np.copysign(self.clearance(hits), dot(hits.normals, towards))[:, None]

    def clearance(self, hits: Hits) -> Array:
        """How far from each surface a point must be, for float32 to tell which side it is on."""
        corner = self.vertices.take(self.faces[:, 0].take(hits.triangles), axis=0)
        # What matters is the rounding across the surface, so a wide floor at height 0 needs next to none.
        size = dot(np.abs(hits.normals), np.abs(hits.points) + np.abs(corner) + np.abs(hits.points - corner))
        size += 0.1 * np.abs(hits.points).sum(1) + 1e-6
        return CLEARANCE * size

    def weights(self, hits: Hits) -> Array:
        """Each hit's (n, 3) share of its triangle's corners."""
        a, b, c = (corner - hits.points for corner in self.corners(hits.triangles))
        areas = np.stack([dot(np.cross(p, q), hits.normals) for p, q in ((b, c), (c, a), (a, b))], 1)
        total = areas.sum(1, keepdims=True)
        return areas / np.where(total == 0, 1, total)

    def _hits(self, rays: Array, origins: Array, directions: Array) -> Hits:
        triangles = self.first(origins, directions)
        found = np.flatnonzero(triangles >= 0)
        triangles, origins, directions = triangles[found], origins.take(found, axis=0), directions.take(found, axis=0)
        # Rays that follow one another often share a triangle, whose plane is then found once.
        fresh = np.diff(triangles, prepend=-1) != 0
        ids, slots = triangles[fresh], np.cumsum(fresh) - 1
        bodies = np.searchsorted(self.firsts, ids, "right") - 1
        a, b, c = self.corners(ids)
        normals = unit_vectors(np.cross(b - a, c - a)) * self._mirrored[bodies, None]
        offsets, normals = dot(normals, a)[slots], normals.take(slots, axis=0)
        closing = dot(normals, directions)
        distances = np.maximum((offsets - dot(normals, origins)) / np.where(closing == 0, np.inf, closing), 0)
        return Hits(
            rays[found], triangles, bodies[slots], origins + distances[:, None] * directions, normals, directions
        )
