"""A frame is a dictionary of sections, each a dictionary by name. js/src/frame.ts gives their types."""

from __future__ import annotations

import zlib
from collections import defaultdict
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ..matrices import Array
from ..memo import Remembered

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Entry = dict[str, Any]

#: Every program finds each attribute in the same place.
LOCATIONS = {"a_position": 0, "a_normal": 1, "a_texcoord": 2, "a_color": 3}

_SECTIONS = (
    *("arrays", "geometries", "textures", "sources", "edits", "programs", "uniforms"),
    *("draws", "lists", "passes", "views", "legends", "camera", "picture"),
)
_TYPES = {"uint8": "UNSIGNED_BYTE", "int16": "SHORT", "float32": "FLOAT"}
#: A step that stands for the next of the jumps.
_JUMP = -(2**15)
_SAMPLE = 2**15
_names: Remembered[str] = Remembered()


def _digest(data: bytes | memoryview) -> str:
    from hashlib import sha1  # A kernel has it already. Elsewhere, it would be an eighth of our import.

    return sha1(data, usedforsecurity=False).hexdigest()[:16]


class Part(defaultdict[str, Entry]):
    """Some of a frame."""

    def __init__(self, *parts: dict[str, Entry]) -> None:
        super().__init__(dict)
        self.add(*parts)

    def add(self, *parts: dict[str, Entry]) -> None:
        for part in parts:
            for section, entries in part.items():
                self[section].update(entries)

    def whole(self) -> Entry:
        return {"locations": LOCATIONS, **{section: self[section] for section in _SECTIONS}}

    def array(self, array: Array) -> str:
        """Equal bytes get one name, so they travel once. The array must not change afterwards."""
        array = np.ascontiguousarray(array)
        name = _names.get(array, lambda: _digest(array.data))
        self["arrays"][name] = array.data.cast("B")
        return name

    def geometry(self, indices: Array, attributes: Mapping[str, Array | None], **more: Any) -> str:
        described = {
            name: {
                "array": self.array(array),
                "size": array.shape[1],
                "type": _TYPES[array.dtype.name],
                **({"constant": True} if len(array) == 1 else {}),
            }
            for name, array in attributes.items()
            if array is not None
        }
        geometry = {
            "attributes": described,
            **self._indices(indices),
            "count": indices.size,
            "mode": "TRIANGLES",
            **more,
        }
        name = _digest(repr(geometry).encode())
        self["geometries"][name] = geometry
        return name

    def _indices(self, indices: Array) -> Entry:
        """Indices are most of a mesh's bytes. Where most are near the one before, 16-bit steps halve them."""
        flat = indices.ravel()
        steps = np.diff(flat, prepend=np.int32(0))
        far = np.abs(steps) >= -_JUMP
        if 2 * np.count_nonzero(far) >= len(flat):
            return {"indices": self.array(indices)}
        short = steps.astype(np.int16)
        short[far] = _JUMP
        jumps = self.array(np.append(flat[far], np.int32(0)))  # Never empty.
        # The steps of a grid, or of loose triangles, repeat. Deflating any others takes longer than sending them.
        sample = short[len(short) // 2 :][:_SAMPLE]
        if len(sample) == _SAMPLE and 10 * len(zlib.compress(sample.data, 1)) < sample.nbytes:
            deflated = np.frombuffer(zlib.compress(short.data, 1, wbits=-15), np.uint8)
            return {"indices": self.array(deflated), "jumps": jumps, "deflated": True}
        return {"indices": self.array(short), "jumps": jumps}

    def image(self, pixels: Array, file: Array | None = None, **sampling: str) -> str:
        """A texture from RGBA bytes or floats, top row first. A JPEG or PNG ``file`` of them is sent instead."""
        array = self.array(pixels if file is None else file)
        height, width = pixels.shape[:2]
        name = " ".join([array, str(width), *sampling.values()])
        kind = "RGBA8" if pixels.dtype == np.uint8 else "RGBA32F"
        self["textures"][name] = {"format": kind, "size": [width, height], "array": array, **sampling}
        if file is not None:
            self["textures"][name]["file"] = True
        return name


def floats(values: ArrayLike) -> list[float]:
    """As the GPU will hold them. Nine digits are enough for that, at half the length of a float64's."""
    return [float(f"{number:.9g}") for number in np.ravel(np.asarray(values, np.float32)).tolist()]


def columns(*matrices: ArrayLike) -> list[float]:
    """Matrices in the order that GLSL reads them: column by column."""
    return floats(np.swapaxes(np.array(matrices), 1, 2))
