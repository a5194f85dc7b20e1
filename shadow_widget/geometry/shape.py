"""Immutable triangles, with each fact about them worked out once and only when asked for."""

from functools import cached_property
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from ..matrices import Array, scale, translate
from .blocks import by_blocks
from .normals import Smoothed, smooth
from .outline import Floor, bounds, find_floor, outline, used
from .topology import closed_runs, common_sign, cone_volumes, shells, weld

#: Above this many triangles, the first frame does not wait for normals.
_QUICK_STUDY = 150_000
#: A solid this coarse often passes through itself, and then shows its inside.
_COARSE = 2000

_shapes: WeakValueDictionary[tuple[int, int], Shape] = WeakValueDictionary()


class Study(NamedTuple):
    winding: int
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
    def of(vertices: Array, faces: Array) -> Shape:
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
    def winding(self) -> int:
        """1 for solids wound counter-clockwise from outside, -1 for clockwise, and otherwise 0.

        Only in a solid is one side of every triangle hidden, and safe to cull.
        """
        return self.study(with_normals=False).winding if self.studied else self._likely_winding

    @cached_property
    def _likely_winding(self) -> int:
        """Right if the faces of each shell follow one another, as they nearly always do."""
        runs = closed_runs(self.positions, self.faces)
        if runs is None:
            return 0
        volumes = cone_volumes(self.positions, self.faces)
        # If every face is turned away from the middle, no part can be inside out.
        return common_sign(volumes if len(self.faces) <= _COARSE else np.add.reduceat(volumes, runs, dtype=float))

    @property
    def studied(self) -> bool:
        """Whether ``study`` returns without a noticeable wait."""
        return len(self.faces) <= _QUICK_STUDY or self._studied is not None

    @property
    def smoothed(self) -> Smoothed:
        smoothed = self.study(with_normals=True).smoothed
        assert smoothed
        return smoothed

    def study(self, with_normals: bool) -> Study:
        study, positions, faces = self._studied, self.positions, self.faces
        if study is None or (with_normals and study.smoothed is None):
            kinds = weld(positions)[1]
            if study is None:
                winding = self._likely_winding
                if winding and len(faces) > _COARSE:
                    owners = shells(by_blocks(kinds.take, faces), len(kinds))
                    winding = common_sign(np.bincount(owners, cone_volumes(positions, faces)))
                study = Study(winding, None)
            if with_normals:
                study = study._replace(smoothed=smooth(positions, faces, kinds))
            self._studied = study
        return study
