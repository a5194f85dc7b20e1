"""A scene as the rays find it: what the camera sees, and what blocks a light."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from ..fitting.stage import Body, Stage
from ..matrices import Array, dot, transform_points, translate, unit_vectors
from ..scene.mesh import Mesh
from ..scene.scene import Scene
from .materials import paint_at
from .rays import Hits, RayCaster, nearest

_casters: WeakKeyDictionary[Scene, tuple[Stage, list[object], RayCaster]] = WeakKeyDictionary()
#: In the scene's radii.
_HAIR = 1e-5


def _bodies(stage: Stage) -> list[Body]:
    """The ground is a hair lower, so that a mesh's own floor wins where they meet, as it does on the GPU."""
    if not stage.ground:
        return stage.props
    return [
        *stage.props,
        replace(stage.ground, matrix=translate(-_HAIR * stage.radius * stage.up) @ stage.ground.matrix),
    ]


def _ray_caster(scene: Scene, stage: Stage) -> RayCaster:
    """Built again only when a shape, or its place, has changed."""
    held = _casters.get(scene)
    if held is None or held[0] is not stage:
        key: list[object] = [(body.shape, body.matrix.tobytes()) for body in stage.bodies]
        caster = held[2] if held and held[1] == key else RayCaster(_bodies(stage), stage.gpu_from_world)
        held = _casters[scene] = stage, key, caster
    return held[2]


@dataclass(frozen=True)
class Surfaces:
    """The pixels that show something."""

    hits: Hits
    #: On the camera's side.
    normals: Array
    receives: Array

    def __getitem__(self, rows: Array | slice) -> Surfaces:
        return Surfaces(self.hits[rows], self.normals[rows], self.receives[rows])


class Snapshot:
    def __init__(self, scene: Scene, textbook: bool = False, size: tuple[int, int] | None = None) -> None:
        """``textbook`` culls every back face, as the lessons do."""
        self.scene, self.textbook = scene, textbook
        self.meshes = scene._visible
        self.stage = stage = scene._stage_for(self.meshes)
        self.width, self.height = size or (scene.width, scene.height)
        self.caster = _ray_caster(scene, stage)
        self.eye = self.to_gpu(scene.camera.position)
        self._casts = np.array([body.casts for body in stage.bodies], bool)
        self._receives = np.array([body.receives for body in stage.bodies], bool)
        self._holed = [index for index, mesh in enumerate(self.meshes) if mesh._painted.cutoff]
        self.near, self.far = (plane / stage.unit for plane in scene.camera._planes(stage))
        self.axes = scene.camera._view(stage)[:3, :3]
        self._half_height = np.tan(np.radians(scene.camera.field_of_view) / 2)

    def to_gpu(self, points: object) -> Array:
        return transform_points(self.stage.gpu_from_world, np.asarray(points))

    def to_world(self, points: Array) -> Array:
        return transform_points(self.stage.world_from_gpu, points)

    def name(self, body: int) -> str:
        if body >= len(self.meshes):
            return "ground"
        return self.meshes[body].name or f"mesh {self.scene.meshes.index(self.meshes[body])}"

    def by_mesh(self, hits: Hits, only: list[int] | None = None) -> Iterator[tuple[Mesh, Array, Array, Array]]:
        """For each mesh that was hit: it, the rows, its own face numbers, and the corners' weights."""
        order = np.argsort(hits.bodies, kind="stable")
        starts = np.searchsorted(hits.bodies[order], np.arange(len(self.meshes) + 1))
        for index in range(len(self.meshes)) if only is None else only:
            if len(rows := order[starts[index] : starts[index + 1]]):
                own = hits[rows]
                yield self.meshes[index], rows, own.triangles - self.caster.firsts[index], self.caster.weights(own)

    def not_holes(self, hits: Hits) -> Array:
        solid = np.ones(len(hits.rays), bool)
        for mesh, rows, faces, weights in self.by_mesh(hits, self._holed) if self._holed else ():
            solid[rows] = paint_at(mesh, faces, weights)[:, 3] >= mesh._painted.cutoff
        return solid

    def look(self, x: Array, y: Array) -> Surfaces:
        """What the camera sees at these pixels, which count from the top left."""
        step = 2 * self._half_height / self.height
        across, up = (x + 0.5 - self.width / 2) * step, (self.height / 2 - y - 0.5) * step
        ahead = np.column_stack([across, up, np.full(len(x), -1.0)]) @ self.axes

        def drawn(hits: Hits) -> Array:
            one_sided = self.textbook | (hits.bodies >= len(self.meshes))
            return self.not_holes(hits) & ~(one_sided & (dot(hits.normals, hits.directions) > 0))

        hits = self.caster.cast(self.eye + self.near * ahead, unit_vectors(ahead), drawn)
        if len(rows := np.flatnonzero(hits.bodies == len(self.meshes))):  # Back up to where the ground really is.
            rays, hair = hits.directions.take(rows, axis=0), _HAIR * self.stage.radius / self.stage.unit
            hits.points[rows] += rays * (hair / (rays @ self.stage.up))[:, None]
        if (beyond := self.distance(hits.points) > self.far).any():
            hits = hits[~beyond]
        normals = hits.normals * -np.sign(dot(hits.normals, hits.directions))[:, None]
        return Surfaces(hits, normals, self._receives[hits.bodies])

    def distance(self, points: Array) -> Array:
        """Along the camera's axis."""
        return (self.eye - points) @ self.axes[2]

    def depths(self, surfaces: Surfaces) -> Array:
        """As the camera's depth buffer holds them."""
        away = self.distance(surfaces.hits.points)
        return (self.far * (away - self.near) / (away * (self.far - self.near))).astype(np.float32)

    def pixel_size(self, point: Array) -> float:
        return float(self.distance(point) * 2 * self._half_height / self.height)

    @cached_property
    def surfaces(self) -> Surfaces:
        y, x = np.divmod(np.arange(self.width * self.height), self.width)
        return self.look(x, y)

    def image(self, values: Array, background: object) -> Array:
        """Spread one value for each of ``surfaces`` over the picture."""
        image = np.full((self.width * self.height, *values.shape[1:]), background, values.dtype)
        image[self.surfaces.hits.rays] = values
        return image.reshape(self.height, self.width, *values.shape[1:])

    def _touching(self, hits: Hits) -> Array:
        """Within this of each surface, a point lies on it. People give five decimals, unless the scene is tiny."""
        return 3 * self.caster.clearance(hits) + min(1e-5, 1e-4 * self.stage.radius) / self.stage.unit

    def blockers(self, origins: Array, directions: Array, front_only: bool = False, loose: bool = False) -> Hits:
        """The first caster along each ray. ``loose`` origins may lie on surfaces, which then do not count."""

        def blocks(hits: Hits) -> Array:
            solid: Array = self._casts[hits.bodies] & self.not_holes(hits)
            if loose:
                solid &= np.abs(dot(hits.normals, hits.points - origins[hits.rays])) > self._touching(hits)
            return solid & (dot(hits.normals, hits.directions) < 0) if front_only else solid

        return nearest([caster.cast(origins, directions, blocks) for caster in self._shadow_casters])

    @cached_property
    def _shadow_casters(self) -> list[RayCaster]:
        """A ray that goes on through a surface misses any other in that place. Kinds that touch are searched apart."""
        casts, holed = self._casts[: len(self.meshes)], np.isin(np.arange(len(self.meshes)), self._holed)
        kinds = casts & ~holed, casts & holed
        if not any(self.stage.may_touch(kind, ~kind) for kind in kinds):
            return [self.caster]
        return [self.caster.only(tuple(np.flatnonzero(kind).tolist())) for kind in kinds if kind.any()]

    def before_light(self, hits: Hits, origins: Array, reach: Array | None) -> Array:
        """Whether each blocker is nearer than its ray's ``reach``. The surface that a lamp is fixed to is not."""
        if reach is None:
            return np.ones(len(hits.rays), bool)
        left = reach[hits.rays] - dot(hits.points - origins[hits.rays], hits.directions)
        return left * np.abs(dot(hits.normals, hits.directions)) > self._touching(hits)

    def _only_casters_ahead(self, origins: Array, directions: Array) -> bool:
        """Whether all that these rays can meet casts. The ground does not, but those that rise from it miss it."""
        if not self._casts[: len(self.meshes)].all():
            return False
        if not self.stage.ground:
            return True
        up = self.stage.up
        return bool(np.all(directions @ up >= 0) and np.all(origins @ up > self.caster.vertices[-1] @ up))

    def unblocked(self, origins: Array, directions: Array, reach: Array | None = None, loose: bool = False) -> Array:
        """Whether each ray meets no caster, or none within ``reach``. ``loose`` is as for ``blockers``."""
        free, rows = np.ones(len(origins), bool), np.arange(len(origins))
        if reach is None and not self._holed and not loose:  # Where a hit lies does not matter, which saves most work.
            any_blocks = self._only_casters_ahead(origins, directions)
            triangles = self.caster.first(origins, directions, only_whether=any_blocks)
            free = triangles < 0
            if any_blocks:
                return free
            rows = np.flatnonzero(~free)
            rows = rows[~self._casts[np.searchsorted(self.caster.firsts, triangles[rows], "right") - 1]]
            free[rows], origins, directions = True, origins[rows], np.broadcast_to(directions, origins.shape)[rows]
        hits = self.blockers(origins, directions, loose=loose)
        free[rows[hits.rays]] = ~self.before_light(hits, origins, reach)
        return free
