"""The twin of glsl/shadow in numpy. Its shadow map comes from rays through the texels' centres."""

from dataclasses import dataclass

import numpy as np

from ..fitting import bias as automatic
from ..frame.lights import on_gpu
from ..matrices import Array, dot, transform_points, unit_vectors
from ..scene.lights import Light
from . import CannotCompute
from .parallel import in_parallel
from .snapshot import Snapshot, Surfaces

FOLLOWED_FILTERS = ("hard", "smooth")
_NEIGHBOURS = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)])


@dataclass(frozen=True)
class Receivers:
    """See receiver.glsl."""

    map: int
    texels: Array
    depths: Array
    slopes: Array
    #: The depth gained in one texel's width away from the light.
    texel_depths: Array
    room: Array
    facing: Array


class ShadowTest:
    def __init__(self, snapshot: Snapshot, light: Light) -> None:
        self.snapshot, self.light, self.size = snapshot, light, light.map_size
        self.fit = snapshot.scene._fit(light, snapshot.stage)
        self.matrices = [on_gpu(frustum.texture_matrix, frustum, snapshot.stage) for frustum in self.fit.maps]
        #: None follows the surface.
        self.bias = light.bias
        # Depth + 1, so that 0 means "not cast yet" and untouched memory is never handed out.
        self._known = [np.zeros(self.size**2, np.float64) for _ in self.matrices]

    def project(self, map: int, points: Array) -> tuple[Array, Array]:
        """(u, v, depth), and the w that they were divided by."""
        matrix = self.matrices[map]
        w = points @ matrix[3, :3] + matrix[3, 3]
        return (points @ matrix[:3, :3].T + matrix[:3, 3]) / np.where(w == 0, 1, w)[:, None], w

    def coverage(self, map: int, points: Array) -> Array:
        projected, w = self.project(map, points)
        start, full = self.fit.borders[map]
        inside = 0.5 - np.maximum(np.abs(projected[:, 0] - 0.5), np.abs(projected[:, 1] - 0.5)) - start
        return np.where((w > 0) & (inside >= 0), np.minimum((inside + 1e-9) / (full - start + 1e-9), 1), 0)

    def depths_along(self, map: int, texels: Array) -> Array:
        """The depth of the first caster on the ray through each place in the map, or 1."""
        depths = np.ones(len(texels))
        if self.light.cast_shadow and not self.fit.maps[map].empty:
            inverse, uv = np.linalg.inv(self.matrices[map]), texels / self.size
            near, on = (transform_points(inverse, np.column_stack([uv, np.full(len(uv), depth)])) for depth in (0, 0.9))
            hits = self.snapshot.blockers(near, unit_vectors(on - near), front_only=self.snapshot.textbook)
            depths[hits.rays] = np.clip(self.project(map, hits.points)[0][:, 2], 0, 1)
        return depths

    def stored(self, map: int, texels: Array) -> Array:
        """What the map holds in the texels that these places fall in. Only those are ever cast."""
        whole = np.floor(texels).clip(0, self.size - 1).astype(np.int64)
        keys, known = whole[..., 1] * self.size + whole[..., 0], self._known[map]
        missing = np.sort(keys[known[keys] == 0], axis=None)
        missing = missing[np.diff(missing, prepend=-1) > 0]
        known[missing] = 1 + self.depths_along(map, np.column_stack(np.divmod(missing, self.size)[::-1]) + 0.5)
        return known[keys] - 1

    def whole_map(self) -> Array:
        """Every map, laid out as ``read`` gives them."""
        width, height = (self.size * count for count in self.fit.grid)

        def depths(texels: slice) -> Array:
            return self.map_at(*np.divmod(np.arange(texels.start, texels.stop), width)[::-1])

        return in_parallel(depths, width * height).reshape(height, width)

    def map_at(self, x: Array, y: Array) -> Array:
        """The depths at these places in ``whole_map``. Whole numbers are the centres of texels."""
        (columns, rows), size = self.fit.grid, self.size
        (column, across), (row, up) = np.divmod(x + 0.5, size), np.divmod(rows * size - y - 0.5, size)
        maps, depths = row * columns + column, np.ones(len(x), np.float32)
        for map in range(len(self.matrices)):
            if len(own := np.flatnonzero(maps == map)):
                depths[own] = self.depths_along(map, np.column_stack([across[own], up[own]]))
        return depths

    def adopt(self, whole_map: Array) -> None:
        """Test against these depths from now on, instead of casting them."""
        columns, rows = self.fit.grid
        tiles = whole_map[::-1].reshape(rows, self.size, columns, self.size).swapaxes(1, 2)
        self._known = list(tiles.reshape(rows * columns, -1).astype(float) + 1)

    def receive(self, map: int, points: Array, normals: Array) -> Receivers:
        frustum, (projected, w) = self.fit.maps[map], self.project(map, points)
        n, window = normals @ frustum.axes.T, np.array([frustum.width, frustum.height])
        distances = np.where(w == 0, 1, w) * self.snapshot.stage.unit  # A point level with the light is in no map.
        facing, texel_depths = n[:, 2], np.outer(frustum.depth_per_length(distances), window / self.size)
        if frustum.perspective:
            facing = facing - dot(n[:, :2], frustum.window[::2] + window * projected[:, :2])
            texel_depths *= distances[:, None]
        slopes = (n[:, :2] / (facing[:, None] + 1e-9)).clip(-automatic.STEEPEST, automatic.STEEPEST) * texel_depths
        texel_depth, steepness = (
            (texel_depths[:, 0] + texel_depths[:, 1]) / 2,
            np.abs(slopes[:, 0]) + np.abs(slopes[:, 1]),
        )
        room = automatic.TEXELS * texel_depth + automatic.SLOPE_SHARE * steepness + automatic.ROUNDING
        return Receivers(map, projected[:, :2] * self.size, projected[:, 2], slopes, texel_depth, room, facing)

    def biases(self, receivers: Receivers, offsets: Array) -> Array:
        if self.bias is not None:
            return np.full(offsets.shape[:-1], self.bias)
        return dot(receivers.slopes, offsets) - receivers.room

    def taps(self, receivers: Receivers) -> tuple[Array, Array]:
        """The (taps, n, 2) centres of the texels that the filter reads, and their (taps, n) weights."""
        if self.light.filter not in FOLLOWED_FILTERS:
            raise CannotCompute(f"Python follows the filters 'smooth' and 'hard', not {self.light.filter!r}.")
        if self.light.filter == "hard":
            return np.floor(receivers.texels)[None] + 0.5, np.ones((1, len(receivers.depths)))
        centres = np.floor(receivers.texels) + 0.5 + _NEIGHBOURS[:, None]
        tents = 1.5 - np.abs(centres - receivers.texels)
        weights = tents[..., 0] * tents[..., 1]
        return centres, weights / weights.sum(0)

    def filtered(self, receivers: Receivers, doubt: float = 0) -> Array:
        """``doubt`` moves each depth by that many times what the GPU's rounding of vertices may move it."""
        centres, weights = self.taps(receivers)
        stored = self.stored(receivers.map, centres)
        depths = receivers.depths + self.biases(receivers, centres - receivers.texels)
        if doubt:
            depths += doubt * (np.abs(receivers.slopes).sum(1) / 16 + 2 * automatic.ROUNDING)
        return (weights * ((stored >= 1) | (stored > depths))).sum(0)

    def visibility(self, surfaces: Surfaces, doubt: float = 0) -> Array:
        return in_parallel(lambda rows: self._visibility(surfaces[rows], doubt), len(surfaces.normals))

    def _visibility(self, surfaces: Surfaces, doubt: float) -> Array:
        points, normals, stage = surfaces.hits.points, surfaces.normals, self.snapshot.stage
        lit, left = np.zeros(len(points)), np.ones(len(points))
        for map in range(len(self.matrices)):
            shares = left * self.coverage(map, points)
            rows = np.flatnonzero(shares > 0)
            lit[rows] += shares[rows] * self.filtered(self.receive(map, points[rows], normals[rows]), doubt)
            left -= shares
        lit += left
        slabs = [index for index, body in enumerate(stage.props) if stage.is_slab(body)]
        if slabs and self.light.cast_shadow and len(self.matrices) < 6:
            rows = np.flatnonzero(np.isin(surfaces.hits.bodies, slabs))
            lit[rows[self.receive(0, points[rows], normals[rows]).facing < 0]] = 0
        return np.where(surfaces.receives, lit, 1)
