"""The numpy exercises of the notebooks on using shadows. Each is named after its set-up."""

from typing import Any

import numpy as np

from ... import matrices as m
from ...analysis.diagnosis import EXPLANATIONS
from ...analysis.shadow_test import FOLLOWED_FILTERS
from ...frame.constants import DIRECT_LIGHT
from ...matrices import Array, transform_points, unit_vectors
from ...scene import example
from ...scene.camera import Camera
from ...scene.lights import DirectionalLight, PointLight, SpotLight
from ...scene.mesh import Mesh
from ...widget.shadow_widget import ShadowWidget
from ..judging import EXERCISES, Bench, Trial, Unattempted, numpy_exercise
from .measures import DEGREES, gpu_matrices, seen


@numpy_exercise(
    {
        DEGREES: lambda height, elevation: height / np.tan(elevation),
        "A lower sun makes a longer shadow, so divide by the tangent.": lambda h, e: h * np.tan(np.radians(e)),
    }
)
async def shadow_length(bench: Bench) -> Trial:
    wall = Mesh.plane(3, rotation=(0, 0, 90), position=(0, 1.5, 0))
    w = bench.widget(wall, lights=[DirectionalLight(position=transform_points(m.rotate(-25, (0, 0, 1)), (-9, 0, 0)))])
    along = np.arange(0.005, 12, 0.005)
    return Trial((3.0, 25.0), along[~w.is_lit(np.outer(along, (1, 0, 0)))].max(), 0.02)


@numpy_exercise(
    {
        "Those are the mesh's own coordinates. Take them to the world first.": lambda v, model: v[:, 1].min(),
        "The matrix is transposed. For points in rows, use vertices @ matrix.T.": (
            lambda v, model: (v @ model[:3, :3] + model[:3, 3])[:, 1].min()
        ),
    }
)
async def ground_level(bench: Bench) -> Trial:
    ring = Mesh.torus(position=(0, 2, 0), rotation=(50, 30, 10))
    points = (await seen(bench.widget(ring)))[1]
    return Trial((ring.vertices, ring.model_matrix), points[:, 1].min(), 1e-3)


@numpy_exercise(
    {
        "The box is in the light's frame, so apply the view matrix first.": (
            lambda points, view: np.array([points.min(0), points.max(0)]).T[:2].ravel()
        ),
    }
)
async def shadow_box(bench: Bench) -> Trial:
    box = Mesh.cube(2, position=(1, 1, -1), rotation=(0, 25, 0))
    w = bench.widget(box, lights=[DirectionalLight(target=(1, 0, 0.5), width=10, height=10)])
    rows, columns = np.nonzero((await w.read("shadow_map"))[::-1] < 1)
    edges = np.array([columns.min(), columns.max() + 1, rows.min(), rows.max() + 1]) / w.light.map_size * 10 - 5
    return Trial((transform_points(box.model_matrix, box.vertices), w.light.view_matrix), edges, 0.04)


@numpy_exercise(
    {
        "The bias has the wrong sign. Towards the light, depth gets smaller.": lambda gap, near, far: (
            gap / (far - near)
        ),
        "Depth runs from 0 at near to 1 at far, so it spans far - near.": lambda gap, near, far: -gap / far,
    }
)
async def depth_bias(bench: Bench) -> Trial:
    light = DirectionalLight(near=6, far=16)
    texture = (await gpu_matrices(bench.lesson("directional", lights=[light])))[2]
    return Trial((0.2, 6.0, 16.0), texture[2, :3] @ (0.2 * unit_vectors(np.array(light.position))))


@numpy_exercise(
    {
        "The triangles are similar about the edge: its height over its distance from the light.": (
            lambda size, light, edge: size * edge / light
        ),
        "The ratio is upside down. An edge near the ground casts a sharp shadow.": (
            lambda size, light, edge: size * (light - edge) / edge
        ),
    }
)
async def penumbra_width(bench: Bench) -> Trial:
    sheet, light = Mesh.plane(9, position=(-4.5, 4, 0)), SpotLight(position=(0, 10, 0), size=1.2)
    camera = Camera(position=(0, 1, 0), field_of_view=1)
    w = bench.widget(sheet, lights=[light], camera=camera, ground_level=0)
    w.height = 2
    traced = w.trace(samples=2000)[0]
    return Trial((1.2, 10.0, 4.0), np.ptp(w.compute("position")[0, (traced > 0) & (traced < 1), 0]), 0.06)


@numpy_exercise(
    {
        "The largest component must be judged by its size, whatever its sign.": lambda d: np.eye(3)[d.argmax(1)],
        "Those are the right axes, but half of the faces look the other way.": lambda d: np.eye(3)[abs(d).argmax(1)],
    }
)
async def cube_face(bench: Bench) -> Trial:
    axes = (await gpu_matrices(bench.widget(Mesh.cube(4), lights=[PointLight(position=(0, 0, 0), map_size=16)])))[
        2:, 3, :3
    ]
    directions = np.random.default_rng(0).normal(size=(200, 3))
    return Trial((directions,), axes[(directions @ axes.T).argmax(1)])


@numpy_exercise(
    {
        "One light's shadow must not dim the others. Give each its own visibility, then add.": (
            lambda visible, facing, colors: visible.prod(0)[:, None] * (facing.T @ colors)
        ),
        "The shadows are missing.": lambda visible, facing, colors: facing.T @ colors,
    }
)
async def total_light(bench: Bench) -> Trial:
    ways, colors = np.array([(-1, 1, 0.3), (1, 1.2, 0.5)]), np.array([(0.9, 0.3, 0.1), (0.1, 0.4, 0.8)])
    lights = [DirectionalLight(position=way, color=color) for way, color in zip(ways, colors, strict=True)]
    w = bench.widget(Mesh.cube(), lights=lights, ambient=0.0, ground_color=1.0)
    picture = await w.read("color")
    ground = (np.abs((await w.read("position"))[..., 1] + 0.5) < 1e-4) & (picture[..., 3] == 255)
    visible = np.array([(await w.read("visibility", light=light))[ground] for light in lights])
    facing = np.outer(unit_vectors(ways)[:, 1], np.ones(ground.sum()))
    return Trial((visible, facing, colors), (picture[ground, :3] / 255) ** 2 / DIRECT_LIGHT, 0.02)


def _street(bench: Bench) -> ShadowWidget:
    houses = [Mesh.cube(4, position=(x, 2, z)) for x in (-40, -5, 5, 40) for z in range(-60, 61, 30)]
    light, camera = DirectionalLight(cascades=3, map_size=256), Camera(position=(0, 3, 45), target=(0, 1, 35))
    return bench.widget(houses, lights=[light], camera=camera)


@numpy_exercise({"That rounds to whole units. Count in texels, round, then go back.": lambda edges, _: np.round(edges)})
async def snap(bench: Bench) -> Trial:
    w = _street(bench)
    finest = (await gpu_matrices(w))[2]
    scales = np.linalg.norm(finest[:2, :3], axis=1)
    texel = 1 / (scales[0] * w.light.map_size)
    edges = -transform_points(finest, w.light.position)[:2] / scales
    return Trial((edges + texel * np.array([0.3, -0.4]), texel), edges, texel / 20)


@numpy_exercise(
    {
        "That is the last one that holds the point. Take the first, the finest.": lambda uv: np.full(
            uv.shape[1], len(uv) - 1
        )
    }
)
async def first_cascade(bench: Bench) -> Trial:
    w = _street(bench)
    w.view = "cascades"
    w.shaders["view_cascades.frag"] = """#include "inspect"
        out vec4 color;
        void main() { color = vec4(first_map(kept_place(v_screen).position), 0, 0, 255) / 255.0; }"""
    shown, points = await seen(w)
    uv = np.array([transform_points(frustum.texture_matrix, points)[:, :2] for frustum in w.light.fit.maps])
    edge = np.abs(uv - 0.5).max(2)
    clear = (edge[-1] < 0.48) & (np.abs(edge - 0.49) > 0.015).all(0)
    return Trial((uv[:, clear],), (await w.read("color"))[shown, 0][clear])


def _bearing(east: Any, north: Any, elevation: Any) -> Array:
    return np.array([east * np.cos(elevation), north * np.cos(elevation), np.sin(elevation)])


@numpy_exercise(
    {
        DEGREES: lambda a, e: _bearing(np.sin(a), np.cos(a), e),
        "Azimuth starts at north, which is y, and turns towards east. Sine and cosine are swapped.": (
            lambda a, e: _bearing(np.cos(np.radians(a)), np.sin(np.radians(a)), np.radians(e))
        ),
    }
)
async def sun_direction(bench: Bench) -> Trial:
    turn = m.rotate(-250, (0, 0, 1)) @ m.rotate(35, (1, 0, 0))  # Raise north, then turn it clockwise.
    w = bench.widget(Mesh.cube(), lights=[DirectionalLight(position=turn[:3, 1])], up="z")
    return Trial((250.0, 35.0), -unit_vectors((await gpu_matrices(w))[2][2, :3]))


@numpy_exercise(
    {
        "That is in minutes.": lambda lit, minutes: lit.sum(0) * minutes,
        "That adds over the points. Add over the times, which is the first axis.": lambda lit, m: lit.sum(1) * m / 60,
    }
)
async def hours_of_sun(bench: Bench) -> Trial:
    tiles = [Mesh.plane(1e-3, position=(x, 0, 0)) for x in (0, 1, 2, 4)]
    w, lit = bench.widget([*tiles, Mesh.plane(3, position=(0, 1, 0))]), []
    ways = [m.rotate(angle, (0, 0, 1))[:3, 0] for angle in np.arange(2.5, 180, 5)]
    for way in ways:
        w.light = DirectionalLight(position=way)
        lit.append(w.is_lit([tile.position for tile in tiles]))
    return Trial((np.array(lit), 20), [w.exposure(ways, 1 / 3, mesh=tile, samples=1)[0] for tile in tiles])


def _mending(name: str, **faults: Any) -> None:
    """An exercise whose answer changes the settings of a broken light. The ray tracer judges the result."""

    async def judge(answer: Any) -> str | None:
        async with Bench() as bench:
            light = DirectionalLight(**faults)
            w, before = bench.widget(example.meshes(), lights=[light], ground=False), light._revision
            w.camera.position, w.camera.target = (9, 8, 9), (1, 0, 0)
            answer(light)
            if light._revision is before:
                raise Unattempted
            if any(
                getattr(light, kept) != light.trait_defaults(kept) for kept in ("position", "target", "cast_shadow")
            ):
                return "Leave the light where it is, aimed as it is, and casting."
            if light.filter not in FOLLOWED_FILTERS:
                return f"A blur hides faults from this check. Mend it without the filter {light.filter!r}."
            return next((EXPLANATIONS[finding.cause] for finding in w.diagnose().findings), None)

    EXERCISES[name] = judge


_mending("mend_stripes", bias=0.001)
_mending("mend_missing", width=3, height=3, near=9)
