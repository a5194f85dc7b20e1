"""Triangles, their colours and their place."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from traitlets import Enum, Unicode, observe, validate

from .. import limits, matrices
from ..fitting.stage import Body
from ..geometry import primitives
from ..geometry.normals import ONE
from ..geometry.shape import Shape
from ..matrices import Array
from ..memo import Memo
from . import paint
from .settings import Settings
from .traits import Color, Colors, ColorValue, Image, Number, Rows, Scale, Switch, Triple, Values, refusal

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_PER_VERTEX = ("normals", "uv", "vertex_colors", "vertex_values")
_PER_FACE = ("face_colors", "face_values")
#: Setting one of these clears the other.
_RIVALS = {
    f"{one}_{kind}": f"{other}_{kind}"
    for one, other in (("vertex", "face"), ("face", "vertex"))
    for kind in ("colors", "values")
}


class Mesh(Settings):
    """Triangles, from an (n, 3) array of vertices and an (m, 3) array of indices into it.

    The arrays are copied and read-only: assign a new one to change them. To change several whose lengths must
    agree, assign them inside ``with mesh.hold_trait_notifications():``.
    """

    vertices = Rows(3, np.float64, "The (n, 3) corners, before position, rotation and scale.", row="vertex")
    faces = Rows(3, np.int32, "The (m, 3) triangles, as indices into vertices.", row="face")
    normals = Rows(3, np.float32, "A normal for each vertex. None: smooth, but for creases.")
    uv = Rows(2, np.float32, "Texture coordinates for each vertex. (0, 0) is the image's bottom left.")
    name = Unicode("", help="What the probe and error messages call this mesh.")

    position = Triple((0, 0, 0), "Where the mesh's origin goes.")
    rotation = Triple((0, 0, 0), "Degrees about x, then y, then z.")
    scale = Scale((1, 1, 1), "One factor, or one for each axis.")

    color: Color[ColorValue | None] = Color(None, "Multiplies the other colours. None: those alone, or else clay.")
    vertex_colors = Colors(None, "RGB or RGBA for each vertex.")
    face_colors = Colors(None, "RGB or RGBA for each face.")
    vertex_values = Values(None, "A number for each vertex, shown through colormap.")
    face_values = Values(None, "A number for each face, shown through colormap.")
    colormap = Unicode("viridis", help="The name of a matplotlib colour map.")
    value_min: Number[float | None] = Number(None, "The value at the colour map's start. None: the least.")
    value_max: Number[float | None] = Number(None, "The value at the colour map's end. None: the greatest.")
    value_label = Unicode("", help="The title of the values' legend.")
    texture = Image(None, "An image, top row first. It needs uv.")
    texture_filter = Enum(["linear", "nearest"], "linear", help="Whether a texture's pixels blend or stay square.")
    alpha_cutoff = Number(0.5, "Where alpha is below this, there is a hole, in the shadow too.", least=0, most=1)

    visible = Switch(True, help="A hidden mesh is not drawn and casts no shadow.")
    cast_shadow = Switch(True, help="Whether the mesh blocks light.")
    receive_shadow = Switch(True, help="Whether shadows fall on the mesh.")

    def __init__(self, vertices: ArrayLike, faces: ArrayLike, **settings: Any) -> None:
        #: The arrays that came with the vertices, and not from the user; and those vertices.
        self._own: dict[str, Array] = {}
        self._shape: Memo[Shape] = Memo()
        self._body: Memo[Body] = Memo()
        self._paint: Memo[paint.Paint] = Memo()
        # Kept until any setting changes, because reading a dozen traits of each of many meshes is slow.
        self._latest_body: Memo[Body] = Memo()
        self._latest_paint: Memo[paint.Paint] = Memo()
        super().__init__(vertices=vertices, faces=faces, **settings)

    @classmethod
    def sphere(cls, radius: float = 1.0, *, around: int = 32, down: int = 24, **settings: Any) -> Self:
        """A ball about the origin, with its poles on the y axis."""
        _check_sizes({"radius": radius}, {"around": around, "down": down})
        return cls._primitive("sphere", primitives.sphere(radius, around, down), settings)

    @classmethod
    def cube(cls, size: float = 1.0, **settings: Any) -> Self:
        """A cube about the origin with edges of ``size``. Use ``scale`` for any other box."""
        _check_sizes({"size": size}, {})
        return cls._primitive("cube", primitives.cube(size), settings)

    @classmethod
    def plane(cls, size: float = 1.0, depth: float | None = None, **settings: Any) -> Self:
        """A sheet at y = 0 that faces +y: ``size`` along x, and the same, or ``depth``, along z."""
        depth = size if depth is None else depth
        _check_sizes({"size": size, "depth": depth}, {})
        return cls._primitive("plane", primitives.plane(size, depth), settings)

    @classmethod
    def torus(
        cls, radius: float = 1.0, tube: float = 0.4, *, around: int = 64, across: int = 16, **settings: Any
    ) -> Self:
        """A ring about the z axis. ``radius`` reaches the middle of the tube, whose own radius is ``tube``."""
        _check_sizes({"radius": radius, "tube": tube}, {"around": around, "across": across})
        return cls._primitive("torus", primitives.torus(radius, tube, around, across), settings)

    @classmethod
    def _primitive(cls, name: str, primitive: primitives.Primitive, settings: dict[str, Any]) -> Self:
        mesh = cls(**{"name": name, **primitive._asdict(), **settings})
        return mesh._owning([name for name in ("normals", "uv") if name not in settings])

    def _owning(self, names: list[str]) -> Self:
        """Say that these arrays came with the vertices, and so must go with them."""
        held = {name: array for name in names if (array := getattr(self, name)) is not None}
        self._own = held and {"vertices": self.vertices, **held}
        return self

    def _still_own(self) -> list[str]:
        return [name for name, array in self._own.items() if getattr(self, name) is array]

    def _outdated(self, vertices: Array) -> list[str]:
        """Those of its own arrays that do not suit these vertices."""
        if vertices is self._own.get("vertices", vertices):
            return []
        own = self._still_own()
        stale_uv = "uv" in own and len(vertices) != len(self._own["uv"]) and self.texture is None
        return ["normals"] * ("normals" in own) + ["uv"] * stale_uv

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (super().__reduce__()[0], self._still_own())

    @observe("vertices")
    def _drop_outdated(self, change: Any) -> None:
        if outdated := self._outdated(self.vertices):
            with self.hold_trait_notifications():
                for name in outdated:
                    setattr(self, name, None)

    def __setattr__(self, name: str, value: Any) -> None:
        # Not in an observer, since a block's notifications do not say which was set last.
        if name in _RIVALS and value is not None and getattr(self, _RIVALS[name]) is not None:
            with self.hold_trait_notifications():
                super().__setattr__(name, value)
                super().__setattr__(_RIVALS[name], None)
        else:
            super().__setattr__(name, value)

    @property
    def model_matrix(self) -> Array:
        """From the mesh's own coordinates to the world: scale, then rotation, then position."""
        matrix = np.diag([*self.scale, 1.0])
        for angle, axis in zip(self.rotation, np.eye(3), strict=True):
            if angle:
                matrix = matrices.rotate(angle, axis) @ matrix
        matrix[:3, 3] = self.position
        return matrix

    @property
    def normal_matrix(self) -> Array:
        """The inverse transpose of ``model_matrix``."""
        return matrices.normal_matrix(self.model_matrix)

    @property
    def _placed(self) -> Body:
        return self._latest_body.get((self._revision,), self._place)

    def _place(self) -> Body:
        vertices, faces = self.vertices, self.faces
        shape = self._shape.get((vertices, faces), lambda: Shape.of(vertices, faces))
        return self._body.get(
            (shape, self.position, self.rotation, self.scale, self.cast_shadow, self.receive_shadow),
            lambda: Body(shape, self.model_matrix @ shape.matrix, self.cast_shadow, self.receive_shadow),
        )

    @property
    def _painted(self) -> paint.Paint:
        return self._latest_paint.get((self._revision,), self._mix)

    def _mix(self) -> paint.Paint:
        inputs = tuple(getattr(self, name) for name in paint.INPUTS)
        return self._paint.get(inputs, lambda: paint.mix(*inputs))

    def _corner_normals(self) -> tuple[Array | None, Array]:
        """The normals, unless every face is flat; and for each corner of each face, its row of them."""
        if self.normals is not None:
            return self.normals, self.faces
        smoothed = self._placed.shape.smoothed
        return None if smoothed.normals is None else smoothed.normals / np.float32(ONE), smoothed.rows(self.faces)

    @property
    def _winding(self) -> int:
        """As it stands in the world: 1 or -1 for a solid that nobody can see into, and otherwise 0."""
        return 0 if self._painted.cutoff else self._placed.shape.winding * self._handedness

    @property
    def _handedness(self) -> int:
        return -1 if sum(factor < 0 for factor in self.scale) % 2 else 1

    @validate("vertices", "faces", "texture", *_PER_VERTEX, *_PER_FACE)
    def _check_arrays(self, proposal: Any) -> Any:
        changed = proposal.trait.name
        arrays = {name: getattr(self, name) for name in ("vertices", "faces", "texture", *_PER_VERTEX, *_PER_FACE)}
        arrays[changed] = proposal.value
        for name in ("vertices", "faces"):
            if arrays[name] is None:
                raise refusal(self, name, "must be an array of shape (n, 3), not None")
        arrays |= {name: None for name in self._outdated(arrays["vertices"]) if name != changed}
        together = ". To change several arrays, use `with mesh.hold_trait_notifications():`"
        if self._cross_validation_lock:  # They were given together, as a file's are.
            together = ""
        if changed in ("vertices", "faces") and arrays["faces"].max() >= (count := len(arrays["vertices"])):
            face = int(np.argmax(arrays["faces"].max(1)))
            found = f"face {face} is {tuple(arrays['faces'][face].tolist())}"
            raise refusal(
                self, "faces", f"must hold indices below {count}, the number of vertices, but {found}{together}"
            )
        for owner, names in (("vertices", _PER_VERTEX), ("faces", _PER_FACE)):
            for name in names:
                if arrays[name] is not None and len(arrays[name]) != len(arrays[owner]):
                    counts = f"the {len(arrays[owner])} {owner}, but it has {len(arrays[name])}"
                    raise refusal(self, name, f"must have one row for each of {counts}{together}")
        if arrays["texture"] is not None and arrays["uv"] is None:
            raise refusal(self, "texture", "needs uv, an (n, 2) array that places each vertex in the image")
        return proposal.value

    @validate("colormap")
    def _check_colormap(self, proposal: Any) -> Any:
        from matplotlib import colormaps

        if proposal.value not in colormaps:
            raise refusal(
                self, "colormap", f"must name a matplotlib colour map such as 'viridis', not {proposal.value!r}"
            )
        return proposal.value


def _rebuilt(make: Callable[[], Mesh], own: list[str]) -> Mesh:
    return make()._owning(own)


def _check_sizes(lengths: dict[str, float], counts: dict[str, int]) -> None:
    for name, length in lengths.items():
        if not isinstance(length, int | float | np.number) or not 0 < length < np.inf:
            raise ValueError(f"{name} must be a finite number above 0, not {length!r}")
    for name, count in counts.items():
        if not isinstance(count, int | np.integer) or count < 2:
            raise ValueError(f"{name} must be a whole number of at least 2, not {count!r}")
    if 2 * np.prod(list(counts.values()), dtype=float) > limits.TRIANGLES:
        raise ValueError(f"{' x '.join(counts)} must make at most {limits.TRIANGLES:,} triangles")
