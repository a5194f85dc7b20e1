"""True visibility: a ray from each point to the light. No shadow map is involved."""

import math

import numpy as np

from ..frame.constants import GOLDEN_ANGLE
from ..frame.lights import axis, cone
from ..matrices import Array, dot, look_at, unit_vectors
from ..progress import progress
from ..scene.lights import DirectionalLight, Light
from .parallel import in_parallel
from .rays import Hits
from .snapshot import Snapshot, Surfaces

#: Shadows are judged only on surfaces that face the light by more than this cosine. Others get little of it anyway.
FACING = 0.1
_SCOUTS = 16


def _ways(snapshot: Snapshot, light: Light, points: Array, offset: Array | float) -> Array:
    """From each point to the light or, for parallel rays, the one way to it."""
    if light._beam.perspective:
        return snapshot.to_gpu(np.add(light.position, offset)) - points
    return axis(light) + offset


def rays_to(snapshot: Snapshot, light: Light, points: Array, offset: Array | float = 0.0) -> tuple[Array, Array | None]:
    """The directions in which shadows are cast, reversed, and how far the light is. Parallel rays have no end."""
    ways = _ways(snapshot, light, points, offset)
    return unit_vectors(ways), np.sqrt(dot(ways, ways)) if light._beam.perspective else None


def rays_from(
    snapshot: Snapshot, light: Light, hits: Hits, offset: Array | float = 0.0
) -> tuple[Array, Array, Array | None]:
    """Origins just off the surfaces, and ``rays_to`` from there, so that the rays end at the light itself."""
    origins = snapshot.caster.lifted(hits, _ways(snapshot, light, hits.points, offset))
    return origins, *rays_to(snapshot, light, origins, offset)


def shading_directions(snapshot: Snapshot, light: Light, points: Array) -> Array:
    if isinstance(light, DirectionalLight):
        return np.broadcast_to(axis(light), points.shape)
    return unit_vectors(snapshot.to_gpu(light.position) - points)


def in_cone(light: Light, directions: Array) -> Array:
    """The twin of cone.glsl."""
    (start, end), gap = cone(light), directions - axis(light)
    return np.clip((end - dot(gap, gap) / 2) / (end - start), 0, 1)


def judged(snapshot: Snapshot, light: Light, surfaces: Surfaces) -> Array:
    """The surfaces on which a wrong shadow would show."""
    directions = shading_directions(snapshot, light, surfaces.hits.points)
    return (dot(surfaces.normals, directions) > FACING) & (in_cone(light, directions) > 0)


def sees_light(snapshot: Snapshot, light: Light, surfaces: Surfaces, offset: Array | float = 0.0) -> Array:
    if not light.cast_shadow:
        return np.ones(len(surfaces.normals), bool)

    def lit(rows: slice) -> Array:
        return snapshot.unblocked(*rays_from(snapshot, light, surfaces.hits[rows], offset))

    return in_parallel(lit, len(surfaces.normals)) | ~surfaces.receives


def points_of_light(snapshot: Snapshot, light: Light, count: int) -> Array:
    """Offsets that cover a light evenly: a disc across its axis, or for a point light a ball."""
    beam, steps = light._beam, np.arange(count)
    share, angle = (steps + 0.5) / count, GOLDEN_ANGLE * steps
    ring = np.column_stack([np.cos(angle), np.sin(angle)])
    if beam.all_round:
        height = 1 - 2 * share[:, None]
        radius = np.cbrt((0.5 + steps * math.sqrt(2)) % 1)[:, None]
        return beam.spread * radius * np.hstack([ring * np.sqrt(1 - height**2), height])
    across = look_at(beam.position, beam.target, snapshot.stage.up)[:2, :3]
    return beam.spread * np.sqrt(share)[:, None] * ring @ across


def trace(snapshot: Snapshot, light: Light, samples: int) -> Array:
    surfaces = snapshot.surfaces
    if not light.size:
        return snapshot.image(sees_light(snapshot, light, surfaces).astype(np.float32), np.nan)
    offsets = points_of_light(snapshot, light, samples)
    # Scout from the light's rim and middle, and spend the other rays only in and near the penumbra.
    scouts = np.vstack(
        [points_of_light(snapshot, light, 40 * _SCOUTS)[-_SCOUTS // 2 :], points_of_light(snapshot, light, _SCOUTS)]
    )
    with progress("Tracing", len(scouts) + samples) as step:

        def mean(chosen: Surfaces, offsets: Array) -> Array:
            lit = np.zeros(len(chosen.normals), np.float32)
            for offset in offsets:
                lit += sees_light(snapshot, light, chosen, offset)
                step()
            return lit / len(offsets)

        visible = mean(surfaces, scouts)
        unsure = snapshot.image((visible > 0) & (visible < 1), False)
        for along in (0, 1, 0, 1):
            unsure |= np.roll(unsure, 1, along) | np.roll(unsure, -1, along)
        rows = np.flatnonzero(unsure.ravel()[surfaces.hits.rays])
        visible[rows] = mean(surfaces[rows], offsets)
    return snapshot.image(visible, np.nan)
