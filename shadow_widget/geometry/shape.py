"""Immutable triangles, with each fact about them worked out once and only when asked for."""

from functools import cached_property
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from ..matrices import Array, scale, translate
from .clusters import Clusters, cluster
from .normals import Smoothed, smooth
from .outline import Floor, bounds, find_floor, outline, used
from .topology import weld, winding

#: Above this many triangles, the first frame does not wait for normals and winding.
_QUICK_STUDY = 150_000
#: Below this, culling saves next to nothing, and a coarse solid that passes through itself shows its inside.
_WORTH_CULLING = 2000
_WORTH_CLUSTERING = 20_000

_shapes: "WeakValueDictionary[tuple[int, int], Shape]" = WeakValueDictionary()


class Study(NamedTuple):
    #: 0 unless the shape is to be culled.
    winding: int
    clusters: Clusters | None
    #: Only if it was asked for.
    smoothed: Smoothed | None


class Shape:
    """Its own coordinates are centred and span 1, so that float32 holds them wherever the user's are."""

    def __init__(self, vertices: Array, faces: Array) -> None:
        self.vertices, self.faces = vertices, faces
        in_use = used(vertices, faces)
        low, high = bounds(in_use)
        # A power of two divides without rounding.
        centre, size = (low + high) / 2, 2.0 ** np.ceil(np.log2((high - low).max() or 1))
        #: From the shape's coordinates to the user's.
        self.matrix = translate(centre) @ scale(size)
        self.bounds = (np.array([low, high]) - centre) / size
        self.positions = np.empty(vertices.shape, np.float32)
        with np.errstate(over="ignore"):  # An unused vertex may lie anywhere.
            for axis in range(3):
                self.positions[:, axis] = (vertices[:, axis] - centre[axis]) / size
        self._all_used = in_use is vertices
        self._studied: Study | None = None

    @staticmethod
    def of(vertices: Array, faces: Array) -> "Shape":
        """The shape of these read-only arrays. Meshes that share the arrays share it."""
        key = (id(vertices), id(faces))
        return _shapes.get(key) or _shapes.setdefault(key, Shape(vertices, faces))

    @property
    def points(self) -> Array:
        """The positions that are part of a triangle."""
        return self.positions if self._all_used else used(self.positions, self.faces)

    @cached_property
    def outline(self) -> Array:
        return outline(self.points)

    @cached_property
    def floor(self) -> Floor | None:
        return find_floor(self.positions, self.faces)

    @property
    def studied(self) -> bool:
        """Whether ``study`` returns without a noticeable wait."""
        return len(self.faces) <= _QUICK_STUDY or self._studied is not None

    def study(self, with_normals: bool) -> Study:
        study = self._studied
        if study is None or (with_normals and study.smoothed is None):
            firsts, kinds = weld(self.vertices)
            if study is None:
                wound = winding(self.positions[firsts], kinds[self.faces]) if len(self.faces) > _WORTH_CULLING else 0
                worthwhile = wound and len(self.faces) > _WORTH_CLUSTERING
                study = Study(wound, cluster(self.positions, self.faces, wound) if worthwhile else None, None)
            if with_normals:
                study = study._replace(smoothed=smooth(self.positions, self.faces, kinds))
            self._studied = study
        return study
