"""Scenes for measuring shadows against ray tracing."""

from dataclasses import dataclass

import numpy as np
import trimesh

import shadow_widget as sw

Point = tuple[float, float, float]
Triangles = tuple[np.ndarray, np.ndarray]
ORIGIN = (0, 0, 0)


@dataclass
class Scene:
    meshes: list[Triangles]
    light: str
    light_position: Point
    light_target: Point
    camera_position: Point
    camera_target: Point
    camera_fov: float = 45
    light_fov: float = 90

    def widget(self, light_settings=(), **settings):
        """With default shadows, but nothing added to the scene and nothing smoothed."""
        aim = {"position": self.light_position, "target": self.light_target, **dict(light_settings)}
        light = (
            sw.SpotLight(field_of_view=self.light_fov, **aim) if self.light == "spot" else sw.DirectionalLight(**aim)
        )
        camera = sw.Camera(position=self.camera_position, target=self.camera_target, field_of_view=self.camera_fov)
        plain = {"ground": False, "antialias": False, "refine": False}
        return sw.ShadowWidget(self.meshes, lights=[light], camera=camera, **plain | settings)


def box(size: Point, centre: Point) -> Triangles:
    mesh = trimesh.creation.box(size)
    return mesh.vertices + centre, np.array(mesh.faces)


def ground(size: float) -> Triangles:
    corners = np.array([[-1, 0, -1], [-1, 0, 1], [1, 0, 1], [1, 0, -1]])
    return corners * size / 2, np.array([[0, 1, 2], [0, 2, 3]])


def tutorial() -> list[Triangles]:
    sphere = trimesh.creation.icosphere(3)
    return [ground(20), (sphere.vertices + (2, 3, 4), np.array(sphere.faces)), box((2, 2, 2), (3, 1, 0))]


def pergola() -> list[Triangles]:
    slats = [box((0.04, 0.12, 4), (x, 2.4, 0)) for x in np.linspace(-2, 2, 21)]
    posts = [box((0.1, 2.4, 0.1), (x, 1.2, z)) for x in (-2, 2) for z in (-2, 2)]
    return [ground(12), *slats, *posts, box((1.6, 0.02, 0.9), (0, 0.7, 0))]


def city(seed: int = 1, blocks: int = 14) -> list[Triangles]:
    random = np.random.default_rng(seed)
    streets = (np.arange(blocks) - blocks / 2 + 0.5) * 24
    meshes = [ground(400)]
    for x in streets:
        for z in streets:
            height = random.uniform(6, 45)
            meshes.append(box((random.uniform(8, 16), height, random.uniform(8, 16)), (x, height / 2, z)))
    return meshes


def sheet(half_width: float, side: int, height) -> Triangles:
    """A square of ``side`` x ``side`` vertices at y = ``height(x, z)``, with its faces in rows."""
    x, z = np.meshgrid(*[np.linspace(-half_width, half_width, side)] * 2)
    corners = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    faces = (corners + np.array([0, side, 1, 1, side, side + 1])).reshape(-1, 3)
    return np.stack([x, height(x, z), z], -1).reshape(-1, 3), faces


def terrain(n: int = 200) -> list[Triangles]:
    x, z = np.meshgrid(np.linspace(-10, 10, n), np.linspace(-10, 10, n), indexing="ij")
    y = np.sin(0.9 * x) * np.cos(0.7 * z) + 0.35 * np.sin(2.3 * x + 1.7 * z) + 0.1 * np.cos(5 * z - x)
    i = (np.arange(n - 1)[:, None] * n + np.arange(n - 1)).ravel()
    faces = np.vstack([np.stack([i, i + 1, i + n], 1), np.stack([i + 1, i + n + 1, i + n], 1)])
    return [(np.stack([x, y, z], -1).reshape(-1, 3), faces)]


def triangles(mesh: trimesh.Trimesh, centre: Point = ORIGIN) -> Triangles:
    return mesh.vertices + centre, np.array(mesh.faces)


def stairs() -> list[Triangles]:
    steps = [box((3, 0.2 * (n + 1), 0.35), (0, 0.1 * (n + 1), -0.35 * n)) for n in range(10)]
    rails = [box((0.03, 0.9, 0.03), (1.4, 0.2 * (n + 1) + 0.45, -0.35 * n)) for n in range(10)]
    return [box((14, 0.2, 14), (0, -0.1, 0)), *steps, *rails]


def rings(seed: int = 4) -> list[Triangles]:
    random = np.random.default_rng(seed)
    meshes = [ground(16)]
    for _ in range(14):
        ring = trimesh.creation.torus(random.uniform(0.4, 0.9), random.uniform(0.05, 0.25))
        ring.apply_transform(trimesh.transformations.random_rotation_matrix(random.random(3)))
        meshes.append(triangles(ring, random.uniform((-3, 0.6, -3), (3, 2.5, 3))))
    return meshes


def tree(seed: int = 7) -> list[Triangles]:
    random = np.random.default_rng(seed)
    twigs = random.normal((0, 3.2, 0), (0.9, 0.6, 0.9), (2500, 1, 3))
    leaves = (twigs + random.normal(0, 0.09, (2500, 3, 3))).reshape(-1, 3)
    return [ground(14), box((0.25, 3, 0.25), (0, 1.5, 0)), (leaves, np.arange(len(leaves)).reshape(-1, 3))]


def room() -> list[Triangles]:
    walls = [box((8, 3, 0.1), (0, 1.5, -4)), box((0.1, 3, 8), (-4, 1.5, 0))]
    legs = [box((0.08, 0.9, 0.08), (x, 0.45, z)) for x in (-1.9, -0.1) for z in (-1.9, -0.9)]
    ball = triangles(trimesh.creation.icosphere(3, 0.3), (-1, 1.26, -1.4))
    return [ground(8), *walls, *legs, box((2, 0.06, 1.2), (-1, 0.93, -1.4)), ball]


SCENES = {
    "tutorial_spot": Scene(tutorial(), "spot", (2.5, 4.8, 4.3), (2.5, 0, 3.5), (6, 5, 7), ORIGIN, 60, 120),
    "tutorial_sun": Scene(tutorial(), "directional", (4, 8, 7), ORIGIN, (6, 8, 12), (1, 0, 0)),
    "pergola": Scene(pergola(), "directional", (3, 6, 2), ORIGIN, (4, 3, 6), (0, 0.8, 0)),
    "city_air": Scene(city(), "directional", (5, 2.5, 3), ORIGIN, (220, 200, 300), ORIGIN),
    "city_street": Scene(city(), "directional", (2, 5, 3), ORIGIN, (0, 14, 150), (6, 0, 110), 55),
    "terrain_dusk": Scene(terrain(), "directional", (8, 2.5, 3), ORIGIN, (9, 10, 15), ORIGIN),
    "stairs": Scene(stairs(), "directional", (6, 4, 3), ORIGIN, (-3, 4.5, 5.5), (0, 0.8, -1.5)),
    "rings": Scene(rings(), "spot", (3, 9, 2), ORIGIN, (7, 7, 9), (0, 0.5, 0), 45, 75),
    "tree": Scene(tree(), "directional", (-3, 5, 2), ORIGIN, (6, 6, 9), (1, 1.6, 0)),
    "room": Scene(room(), "spot", (1.5, 2.8, 1), (-1.5, 0.5, -2), (3, 2.4, 4), (-1.2, 0.8, -1.6), 50, 100),
}
