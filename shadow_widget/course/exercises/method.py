"""The numpy exercises of the notebooks on the method itself. Each is named after its set-up."""

import numpy as np

from ... import matrices as m
from ...matrices import Array, transform_points, unit_vectors
from ...scene.camera import Camera
from ...scene.lights import DirectionalLight
from ...scene.mesh import Mesh
from ..judging import Bench, Trial, numpy_exercise
from .measures import NO_DIVIDE, gpu_matrices, seen, undivided


@numpy_exercise(
    {
        "That goes from the camera to the world. The view matrix is its inverse.": lambda position, target: (
            np.linalg.inv(m.look_at(position, target))
        ),
        "A camera looks down its own -z, so its z axis points from the target back to it.": (
            lambda position, target: m.look_at(position, 2 * position - target)
        ),
    }
)
async def view_matrix(bench: Bench) -> Trial:
    camera = Camera(position=(4, 3, 8), target=(1, 0.5, -1))
    view = (await gpu_matrices(bench.lesson("bias", camera=camera)))[0]
    return Trial((np.array(camera.position), np.array(camera.target)), view)


@numpy_exercise(
    {
        NO_DIVIDE: lambda points, matrix, size: (undivided(matrix, points)[:, :2] * (1, -1) + 1) / 2 * size,
        "Rows count down from the top, but y in clip space points up.": (
            lambda points, matrix, size: (transform_points(matrix, points)[:, :2] + 1) / 2 * size
        ),
    }
)
async def to_pixels(bench: Bench) -> Trial:
    shown, points = await seen(w := bench.lesson("bias"))
    matrix = w.camera.projection_matrix @ w.camera.view_matrix
    return Trial((points, matrix, np.array([w.width, w.height])), np.argwhere(shown)[:, ::-1] + 0.5, 0.2)


@numpy_exercise(
    {
        "Width and height are the whole box, which reaches half of each to either side.": (
            lambda width, height, *planes: m.orthographic(-width, width, -height, height, *planes)
        ),
        "near and far are distances along -z, so the z row needs a minus sign.": (
            lambda w, h, *planes: m.orthographic(-w / 2, w / 2, -h / 2, h / 2, *planes) @ m.scale((1, 1, -1))
        ),
    }
)
async def orthographic(bench: Bench) -> Trial:
    light = DirectionalLight(width=8, height=5, near=2, far=20)
    texture = (await gpu_matrices(bench.lesson("directional", lights=[light])))[2]
    return Trial((8, 5, 2, 20), m.translate((-1, -1, -1)) @ m.scale(2) @ texture @ np.linalg.inv(light.view_matrix))


@numpy_exercise(
    {
        NO_DIVIDE: lambda projection, view, cube: undivided(np.linalg.inv(projection @ view), cube),
        "That takes the world to clip space. The corners must go the other way, through the inverse.": (
            lambda projection, view, cube: transform_points(projection @ view, cube)
        ),
    }
)
async def frustum_corners(bench: Bench) -> Trial:
    w = bench.lesson("bias")
    corners = transform_points(np.linalg.inv((await gpu_matrices(w))[2]), (m.CLIP_CORNERS + 1) / 2)
    return Trial((w.light.projection_matrix, w.light.view_matrix, m.CLIP_CORNERS), corners, 1e-3)


@numpy_exercise(
    {
        "Where n.l is negative it takes ambient light away. Clamp it at 0.": lambda n, way, a: (
            n @ unit_vectors(way) + a
        ),
        "The direction to the light must be scaled to length 1 first.": lambda n, way, a: np.maximum(n @ way, 0) + a,
    }
)
async def brightness(bench: Bench) -> Trial:
    ball, way = Mesh.sphere(around=128, down=64, color=1.0, receive_shadow=False), np.array([-3.0, 4, 1])
    camera = Camera(position=(0, 0, 4))
    w = bench.lesson("directional", meshes=[ball], lights=[DirectionalLight(position=way)], camera=camera, ambient=0.1)
    shown, points = await seen(w)
    grey = (await w.read("color"))[shown, 0] / 255
    return Trial((unit_vectors(points)[grey < 1], way, 0.1), grey[grey < 1], 0.01)


@numpy_exercise(
    {
        "The model matrix tilts normals the wrong way. Use its inverse transpose.": (
            lambda model, normals: unit_vectors(normals @ model[:3, :3].T)
        ),
        "That is the inverse alone. It must be transposed too.": (
            lambda model, normals: unit_vectors(normals @ np.linalg.inv(model[:3, :3]).T)
        ),
        "The directions are right, but they no longer have length 1.": (
            lambda model, normals: normals @ np.linalg.inv(model[:3, :3])
        ),
    }
)
async def moved_normals(bench: Bench) -> Trial:
    egg = Mesh.sphere(around=256, down=128, scale=(2, 0.7, 1), rotation=(20, 0, 35))
    snapshot = bench.widget(egg, ground=False)._snapshot()
    before = transform_points(np.linalg.inv(egg.model_matrix), snapshot.to_world(snapshot.surfaces.hits.points))
    return Trial((egg.model_matrix, unit_vectors(before)), snapshot.surfaces.normals, 0.04)


@numpy_exercise(
    {
        "That ends in clip space, from -1 to 1. Scale by 0.5 and move by 0.5 to reach 0 to 1.": np.matmul,
        "The scale and the move are in the wrong order. The matrix on the right acts first.": (
            lambda projection, view: m.scale(0.5) @ m.translate((0.5, 0.5, 0.5)) @ projection @ view
        ),
    }
)
async def texture_matrix(bench: Bench) -> Trial:
    w = bench.lesson("projection")
    return Trial((w.light.projection_matrix, w.light.view_matrix), (await gpu_matrices(w))[2])


@numpy_exercise(
    {
        "In perspective, depth is linear in 1 / distance, not in distance.": lambda d, near, far: (
            near + d * (far - near)
        ),
        "That formula is for z from -1 to 1, and a depth buffer runs from 0 to 1.": (
            lambda d, near, far: 2 * near * far / (far + near - d * (far - near))
        ),
    }
)
async def distance(bench: Bench) -> Trial:
    w = bench.lesson("bias")
    w.camera.near, w.camera.far = 3, 40
    traced = -transform_points(w.camera.view_matrix, w.compute("position"))[..., 2]
    shown = ~np.isnan(traced)
    return Trial(((await w.read("depth"))[shown].astype(float), w.camera.near, w.camera.far), traced[shown], 0.05)


def _texels(shadow_map: Array, uv: Array) -> tuple[Array, Array]:
    columns, rows = (uv * len(shadow_map)).astype(int).clip(0, len(shadow_map) - 1).T
    return rows, columns


@numpy_exercise(
    {
        "The array's first row is the top one, but v = 0 is the bottom.": lambda map, uv: map[_texels(map, uv)],
        "u chooses the column and v the row, and numpy takes the row first.": (
            lambda map, uv: map[::-1][_texels(map, uv)[::-1]]
        ),
    }
)
async def look_up(bench: Bench) -> Trial:
    shown, points = await seen(w := bench.lesson("depth"))
    uv = transform_points(w.light.texture_matrix, points)[:, :2]
    inside = ((uv > 0) & (uv < 1)).all(1)
    return Trial((await w.read("shadow_map"), uv[inside]), (await w.read("color"))[shown, 0][inside] / 255, 0.005)


@numpy_exercise(
    {
        "The bias has the wrong sign. It is negative already, so add it to the depth.": (
            lambda stored, depth, bias: stored > depth - bias
        ),
        "The bias is not used, so surfaces shadow themselves.": lambda stored, depth, bias: stored > depth,
        "That is true in shadow. It should be true where the point is lit.": (
            lambda stored, depth, bias: stored <= depth + bias
        ),
    }
)
async def biased_test(bench: Bench) -> Trial:
    w = bench.lesson("bias")
    w.light.bias = -0.05  # So large that any other amount moves the shadows.
    shown, points = await seen(w)
    projected, shadow_map = transform_points(w.light.texture_matrix, points), await w.read("shadow_map")
    inside = ((projected > 0) & (projected < 1)).all(1)
    stored = shadow_map[::-1][_texels(shadow_map, projected[inside, :2])]
    return Trial((stored, projected[inside, 2], w.light.bias), (await w.read("visibility"))[shown][inside])


@numpy_exercise(
    {
        "That is a column. The light's axes are the rows of its view matrix.": lambda view: view[:3, 2],
        "That is the way the light travels. Shading needs the way towards it.": lambda view: -view[2, :3],
    }
)
async def towards_the_sun(bench: Bench) -> Trial:
    w = bench.lesson("directional")
    return Trial((w.light.view_matrix,), -unit_vectors((await gpu_matrices(w))[2][2, :3]))
