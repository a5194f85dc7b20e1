"""One pixel's shadow test, step by step."""

from collections.abc import Awaitable, Callable, Generator
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

from ..matrices import Array, Vector, dot
from ..scene.lights import Light
from ..scene.mesh import Mesh
from . import CannotCompute
from .probe_plots import patch_plot, side_plot
from .shadow_test import ShadowTest
from .snapshot import Snapshot, Surfaces
from .tables import BAD, GOOD, report, table, text_table
from .truth import in_cone, rays_from, shading_directions

_HEADING = ("Step", "numpy", "GPU")
_RED, _YELLOW = (1.0, 0.25, 0.1), (1.0, 0.75, 0.0)


def _tuple(array: Array) -> Any:
    return tuple(array.tolist())


def _marks(
    snapshot: Snapshot, point: Array, direction: Array, stop: float, length: float, lit: bool
) -> list[tuple[Array, Vector]]:
    """A ring in front of the point, and the ray: red up to a blocker. Both leave the pixel itself clear."""
    radius, angles = 6 * snapshot.pixel_size(point), np.linspace(0, 2 * np.pi, 25)
    circle = np.column_stack([np.cos(angles), np.sin(angles)]) @ snapshot.axes[:2]
    ring = point + 0.05 * (snapshot.eye - point) + radius * circle
    before, after = point + np.array([[min(radius, stop), stop], [stop, length]])[:, None, :, None] * direction
    lines = [(np.stack([ring[:-1], ring[1:]], 1), _RED), (before, _YELLOW if lit else _RED), (after, _YELLOW)]
    return [(snapshot.to_world(ends), color) for ends, color in lines]


@dataclass(frozen=True)
class GpuProbe:
    """The same steps, as the GPU did them."""

    point: Vector
    w: float
    coordinate: tuple[float, float]
    texel: tuple[int, int]
    stored_depth: float
    depth: float
    bias: float
    visibility: float


class Probe:
    """The way of one pixel from its triangle to a verdict. On the background, every step is None.

    ``await`` it to fill in ``gpu``.
    """

    mesh: Mesh | None = None
    mesh_name: str | None = None
    triangle: int | None = None
    point: Vector | None = None
    #: The light's clip space, before and after the divide by w.
    clip: tuple[float, float, float, float] | None = None
    ndc: Vector | None = None
    #: Which cascade or cube face, and whether the point is inside it.
    map: int | None = None
    inside: bool | None = None
    coordinate: tuple[float, float] | None = None
    #: Column and row, from the map's bottom left.
    texel: tuple[int, int] | None = None
    stored_depth: float | None = None
    depth: float | None = None
    bias: float | None = None
    #: The map's verdict, before refinement. None, with the reason in ``note``, where Python cannot follow the GPU.
    visibility: float | None = None
    lit: bool | None = None
    note: str = ""
    #: The ray tracer's verdict, and what stopped its ray.
    traced_lit: bool | None = None
    blocker: str | None = None
    blocker_triangle: int | None = None
    blocker_point: Vector | None = None
    gpu: GpuProbe | None = None

    def __init__(
        self,
        snapshot: Snapshot,
        light: Light,
        x: int,
        y: int,
        refusal: str,
        fetch: Callable[[Probe], Awaitable[None]],
    ) -> None:
        self.x, self.y, self.light = x, y, light
        self._stage, self._fetch, self._plots = snapshot.stage, fetch, ""
        self._lines: list[tuple[Array, Vector]] = []
        surface = snapshot.look(np.array([x]), np.array([y]))
        if not len(surface.normals):
            return
        points, body = surface.hits.points, int(surface.hits.bodies[0])
        self.mesh = snapshot.meshes[body] if body < len(snapshot.meshes) else None
        self.mesh_name = snapshot.name(body)
        self.triangle = int(surface.hits.triangles[0] - snapshot.caster.firsts[body])
        self.point = _tuple(snapshot.to_world(points[0]))

        test = ShadowTest(snapshot, light)
        covering = [map for map in range(len(test.matrices)) if test.coverage(map, points)[0] > 0]
        self.map, self.inside = (covering[0] if covering else 0), bool(covering)
        self._frustum, self._size, self._maps = test.fit.maps[self.map], test.size, len(test.matrices)
        clip = self._frustum.projection_matrix @ self._frustum.view_matrix @ np.append(self.point, 1)
        self.clip, self.ndc = _tuple(clip), _tuple(clip[:3] / (clip[3] or 1))
        receiver = test.receive(self.map, points, surface.normals)
        self.coordinate, self.depth = _tuple(receiver.texels[0] / test.size), float(receiver.depths[0])
        if self.inside:
            centre = np.floor(receiver.texels) + 0.5
            self.texel, self.stored_depth = _tuple(centre[0].astype(int)), float(test.stored(self.map, centre)[0])
            self.bias = float(test.biases(receiver, centre - receiver.texels)[0])
            self._plots = patch_plot(test, receiver) + side_plot(test, receiver)
        try:
            if refusal:
                raise CannotCompute(refusal)
            self.visibility = float(test.visibility(surface)[0])
            self.lit = self.visibility >= 0.5
        except CannotCompute as error:
            self.note = str(error)
        direction = shading_directions(snapshot, light, points)
        if not surface.receives[0]:
            self.note = "This mesh receives no shadows."
        elif dot(surface.normals, direction)[0] <= 0:
            self.note += " The surface is turned away from the light, so it is dark whatever the map says."
        elif in_cone(light, direction)[0] == 0:
            self.note += " The point is outside the spot's cone, so it is dark whatever the map says."
        self._trace(snapshot, surface)

    def _trace(self, snapshot: Snapshot, surface: Surfaces) -> None:
        start = surface.hits.points[0]
        origin, direction, reach = rays_from(snapshot, self.light, surface.hits)
        length = 2 * snapshot.stage.radius / snapshot.stage.unit if reach is None else float(reach[0])
        hits = snapshot.blockers(origin, direction)
        direction = np.reshape(direction, 3)
        stop = float((hits.points[0] - start) @ direction) if len(hits.rays) else np.inf
        blocked = snapshot.before_light(hits, origin, reach).any()
        self.traced_lit = not (surface.receives[0] and self.light.cast_shadow and blocked)
        if not self.traced_lit:
            body = int(hits.bodies[0])
            self.blocker, self.blocker_point = snapshot.name(body), _tuple(snapshot.to_world(hits.points[0]))
            self.blocker_triangle = int(hits.triangles[0] - snapshot.caster.firsts[body])

        self._lines = _marks(snapshot, start, direction, min(stop, length), length, self.traced_lit)

    def _take_gpu(self, texels: Array) -> None:
        """From what probe.frag wrote."""
        (*point, mesh), (u, v, depth, w), (stored, bias, visibility, _) = texels[0].tolist()
        if mesh and self.point:
            unit = self._stage.unit if self._frustum.perspective else 1
            world = _tuple((self._stage.world_from_gpu @ (*point, 1))[:3])
            texel = (int(u * self._size), int(v * self._size))
            self.gpu = GpuProbe(world, w * unit, (u, v), texel, stored, depth, bias, visibility)

    def __await__(self) -> Generator[Any, None, Probe]:
        yield from self._fetch(self).__await__()
        return self

    def _verdict(self) -> str:
        if self.point is None:
            return f"Pixel ({self.x}, {self.y}) shows the background."
        where = f"Pixel ({self.x}, {self.y}) on {self.mesh_name}"
        if self.lit is None:
            return f"{where}."
        why = "" if self.inside else " (it is outside the map)"
        judgement = "rightly" if self.lit == self.traced_lit else "wrongly"
        return f"{where} is {judgement} {'lit' if self.lit else 'shadowed'}{why}."

    def _rows(self) -> list[tuple[object, ...]]:
        if self.point is None:
            return []
        gpu: dict[str, Any] = vars(self.gpu) if self.gpu else {}
        if gpu:
            ndc = 2 * np.array([*gpu["coordinate"], gpu["depth"]]) - 1
            gpu = gpu | {"ndc": ndc, "clip": np.append(ndc, 1) * gpu["w"]}
        steps = {
            "World point": "point",
            "Light's clip space": "clip",
            "Divided by w": "ndc",
            "Texture coordinate": "coordinate",
        }
        if self.inside:
            steps |= {"Texel": "texel", "Stored depth": "stored_depth", "Own depth": "depth", "Bias": "bias"}
        rows: list[tuple[object, ...]] = [("Triangle", f"{self.triangle} of {self.mesh_name}", "")]
        rows += [("Map", self.map, "")] * (self._maps > 1)
        rows += [(label, getattr(self, name), gpu.get(name)) for label, name in steps.items()]
        rows.append(("Share of light", self.visibility, gpu.get("visibility")))
        traced = "lit" if self.traced_lit else f"blocked by {self.blocker}, triangle {self.blocker_triangle}"
        return [*rows, ("Ray tracer", traced, "")]

    def _table(self, style: Callable[..., str]) -> str:
        columns = 3 if self.gpu else 2
        return style(_HEADING[:columns], [row[:columns] for row in self._rows()]) if self.point else ""

    def __repr__(self) -> str:
        return f"{self._verdict()} {self.note.strip()}\n{self._table(text_table)}".strip()

    def _repr_html_(self) -> str:
        color = "inherit" if self.lit is None else GOOD if self.lit == self.traced_lit else BAD
        title = f'<b style="color:{color}">{escape(self._verdict())}</b> {escape(self.note)}'
        return report(
            title, self._table(table), f'<div style="display:flex;flex-wrap:wrap;gap:16px">{self._plots}</div>'
        )
