"""Faults that users of other tools have reported, under default settings."""

import itertools

import numpy as np
import pytest
import trimesh

import shadow_widget as sw
from tests.support.pixels import PLAIN, cube_scene, differing, pixel_of
from tests.support.truth import Truth

ALONG_THE_SHADOW = np.array([(1.05, 0, 0), (1.95, 0, 0), (2.05, 0, 0), (-0.05, 0, 0)])
DOWN = {"position": (0, 5, 0)}


def scene(meshes, light, eye=(0, 3, 6), target=(0, 0, 0), floor=10, field=45, **settings):
    camera = sw.Camera(position=eye, target=target, field_of_view=field)
    return sw.ShadowWidget(
        [*meshes, *([sw.Mesh.plane(floor)] if floor else [])], lights=[light], camera=camera, **PLAIN | settings
    )


def visible_at(bridge, w, points):
    image = bridge.read(w, "visibility")
    return [round(float(image[pixel_of(w, point)]), 1) for point in points]


@pytest.mark.parametrize("elevation", [10, 45, 80])
@pytest.mark.parametrize("kind", [sw.DirectionalLight, sw.SpotLight, sw.PointLight])
@pytest.mark.parametrize("filter", ["smooth", "hard", "pcf", "pcss", "variance"])
def test_no_acne_on_bare_ground(bridge, elevation, kind, filter):
    light = kind(
        position=sw.transform_points(sw.rotate(20, (0, 1, 0)) @ sw.rotate(elevation, (0, 0, 1)), (12, 0, 0)),
        filter=filter,
    )
    assert np.nanmin(bridge.read(scene([], light, width=200, height=150), "visibility")) > 0.99


@pytest.mark.parametrize("refine", [False, True])
def test_no_acne_on_a_sphere(bridge, refine):
    w = scene([sw.Mesh.sphere()], sw.DirectionalLight(), eye=(-2, 1, 3), floor=0, refine=refine)
    truth = Truth(w)
    assert truth.judged(bridge.read(w, "visibility"))[truth.points @ truth.axis > 0.2].min() > 0.99


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"scale": 1e-3},
        {"scale": 1e4},
        {"scale": 1e-9},
        {"offset": (500000.01, 0, 5400000.01)},
        {"light_shift": (10, -10, 0)},
    ],
    ids=str,
)
def test_scale_and_place_do_not_matter(bridge, change):
    w = cube_scene(**change)
    scale, offset = change.get("scale", 1), change.get("offset", 0)
    points = (ALONG_THE_SHADOW + (0, 0, 0.45)) * scale + offset
    assert visible_at(bridge, w, points) == [0, 0, 1, 1]
    assert bridge.run(w.verify()).ok


def test_the_map_reaches_a_far_caster(bridge):
    w = scene([sw.Mesh.cube(position=(8, 1, 0))], sw.DirectionalLight(**DOWN), (8, 0.4, 5), (8, 0, 0), floor=20)
    assert visible_at(bridge, w, [(8, 0, 0), (9, 0, 0)]) == [0, 1]


@pytest.mark.parametrize("kind", [sw.SpotLight, sw.PointLight])
def test_the_near_plane_keeps_a_close_caster(bridge, kind):
    w = scene([sw.Mesh.plane(0.2, position=(0, 0.7, 0))], kind(position=(0, 1, 0)), (0, 1, 1.5))
    assert visible_at(bridge, w, [(0.32, 0, 0), (0.345, 0, 0)]) == [0, 1]


@pytest.mark.parametrize("scale", [(1, 1, 1), (1, -1, 1), (-1, 1, 1)])
@pytest.mark.parametrize("winding", [1, -1])
def test_a_sheet_shades_its_own_area_from_either_side(bridge, scale, winding):
    square = sw.Mesh.plane()
    sheet = sw.Mesh(square.vertices, square.faces[:, ::winding], position=(0, 1, 0), scale=scale)
    w = scene([sheet], sw.DirectionalLight(**DOWN), (0, 0.9, 0), field=90, width=480)
    assert (1 - bridge.read(w, "visibility")).mean() * 1.8**2 == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("scale", [1, (-1, 1, 1)])
@pytest.mark.parametrize("winding", [1, -1])
def test_solids_look_the_same_however_they_are_wound(bridge, scale, winding):
    ball = trimesh.creation.icosphere(4)  # Fine enough to be culled.

    def picture(faces, scale):
        return bridge.read(
            scene([sw.Mesh(ball.vertices, faces, position=(0, 1, 0), scale=scale)], sw.DirectionalLight())
        )

    assert (np.abs(picture(ball.faces[:, ::winding], scale).astype(int) - picture(ball.faces, 1)) > 3).mean() < 5e-4


def test_a_room_is_seen_and_lit_from_inside(bridge):
    walls = trimesh.creation.box((6, 6, 6)).subdivide_to_size(0.5)  # Fine enough to be culled from outside.
    room, ball = sw.Mesh(walls.vertices, walls.faces), sw.Mesh.sphere(0.5)
    w = scene([room, ball], sw.PointLight(position=(0, 2, 0)), (0, 0, 2.5), (0, -3, 0), floor=0)
    assert visible_at(bridge, w, [(0, -3, 0), (1.7, -3, 0)]) == [0, 1]
    w.lights = [sw.DirectionalLight()]
    assert Truth(w).error(bridge.read(w, "visibility")) < 0.1


def test_cut_outs_cast_cut_out_shadows(bridge):
    alpha = np.array([[(255, 255, 255, 0)] * 16 + [(255, 255, 255, 255)] * 16], np.uint8)
    w = scene([sw.Mesh.plane(position=(0, 1, 0), texture=alpha)], sw.DirectionalLight(**DOWN), (0, 1.5, 4))
    assert visible_at(bridge, w, [(-0.25, 0, 0), (0.25, 0, 0)]) == [1, 0]
    assert bridge.run(w.verify()).ok


@pytest.mark.parametrize("size", [10, 100, 2000])
@pytest.mark.parametrize("refine", [False, True])
def test_a_floor_of_one_s_own_never_fights_the_ground(bridge, size, refine):
    meshes = [sw.Mesh.cube(position=(0, 0.5, 0), color="green"), sw.Mesh.plane(size, color="green")]
    w = sw.ShadowWidget(meshes, camera=sw.Camera(position=(1, 3, 2)), width=160, height=120, refine=refine)
    assert bridge.read(w)[..., 0].max() < 100
    assert Truth(w).error(bridge.read(w, "visibility")) < 0.2


def test_a_raised_ground_hides_what_is_under_it(bridge):
    w = sw.ShadowWidget(sw.Mesh.sphere(), ground_level=0.3, refine=False)
    assert np.nanmin(bridge.read(w, "position")[..., 1]) > 0.28


def test_z_up_is_y_up_turned(bridge):
    ball = sw.Mesh.torus(scale=(1, 2, 1))
    turned = sw.Mesh.torus(scale=(1, 2, 1), rotation=(90, 0, 0))
    pictures = [bridge.read(sw.ShadowWidget(mesh, up=up, refine=False)) for mesh, up in ((ball, "y"), (turned, "z"))]
    assert (np.abs(pictures[0].astype(int) - pictures[1]) > 8).mean() < 2e-3


@pytest.mark.parametrize(("height", "width"), [(5, 1.0), (1, 1 / 9)])
@pytest.mark.parametrize(("settings", "tolerance"), [({"refine": True}, 0.04), ({"filter": "pcss"}, 0.1)])
def test_a_penumbra_grows_with_distance(bridge, height, width, settings, tolerance):
    light = sw.SpotLight(
        position=(0, 10, 0),
        size=1,
        filter=settings.get("filter", "smooth"),
        map_size=1024 if "refine" in settings else 256,
    )
    edge = sw.Mesh.plane(4, position=(-2, height, 0))
    w = scene([edge], light, (0, 0.6 * width, 0), field=90, width=120, height=120, refine="refine" in settings)
    cut = np.clip(((np.arange(120) + 0.5) / 60 - 1) * 1.2, -1, 1)
    expected = 0.5 + (np.arcsin(cut) + cut * np.sqrt(1 - cut**2)) / np.pi
    assert np.abs(bridge.read(w, "visibility").mean(0) - expected).max() < tolerance


@pytest.mark.parametrize("way", [*np.eye(3), *-np.eye(3)], ids=str)
def test_a_point_light_shadows_all_six_ways(bridge, way):
    turns = [(0, 0, 90), (0, 0, 0), (90, 0, 0)] * 2
    squares = [
        sw.Mesh.plane(position=place, rotation=turn)
        for place, turn in zip([*np.eye(3), *-np.eye(3)], turns, strict=True)
    ]
    w = scene(
        [*squares, sw.Mesh.cube(4)],
        sw.PointLight(position=(0, 0, 0)),
        1.1 * way + 1e-3,
        2 * way,
        0,
        130,
        width=240,
        height=240,
    )
    assert visible_at(bridge, w, [2 * way]) == [0]
    assert Truth(w).error(bridge.read(w, "visibility")) < 0.3


@pytest.mark.parametrize("filter", ["smooth", "pcf"])
def test_a_point_light_has_no_seams(bridge, filter):
    shell = trimesh.creation.icosphere(1)
    w = scene(
        [sw.Mesh(shell.vertices, shell.faces), sw.Mesh.cube(6)],
        sw.PointLight(position=(0, 0, 0), filter=filter),
        (1, 1, 1),
        (3, 3, 3),
        0,
        120,
    )
    assert bridge.read(w, "visibility").max() == 0
    w.meshes[0].visible = False
    assert bridge.read(w, "visibility").min() > 0.7


def test_corners_that_are_level_with_a_lamp_or_the_camera(bridge):
    wall = sw.Mesh.plane(8, 4, position=(0, 2, -4), rotation=(90, 0, 0))
    table = sw.Mesh.cube(scale=(2, 1, 2), position=(1, 0.5, 1))
    w = scene([wall, table], sw.PointLight(map_size=512), (4, 5, 8), floor=8, width=120, height=90)
    for w.light.position in itertools.product((-4, -3.99, 0, 4), (1.5, 4), (0, 4)):
        assert (np.abs(bridge.read(w, "visibility") - w.compute("visibility")) > 0.9).mean() < 0.005

    w.camera.field_of_view = 70
    for x, z, gap in ((1, 0, 0), (-1, 0, 1e-3), (0, 1, 0), (0, 1, 1e-3)):
        w.camera.position, w.camera.target = ((4 + gap) * x, 1.7, (4 + gap) * z), (0, 1.7, 0)
        misplaced = np.abs(bridge.read(w, "position") - w.compute("position")).max(-1) > 0.1
        assert misplaced.mean() < 0.01


@pytest.mark.parametrize("refine", [False, True])
def test_a_close_up_in_a_large_scene(bridge, refine):
    def widget(floor):
        sun, cube = sw.DirectionalLight(position=(-5, 5, 2), map_size=256), sw.Mesh.cube(position=(0, 0.5, 0))
        look = {"antialias": True, "refine": refine, "width": 160, "height": 120}
        return scene([cube], sun, (2, 4, 3), (0, 0.5, 0), floor, **look)

    large = widget(1000)
    assert differing(bridge.read(large), bridge.read(widget(30)), 20).mean() < 0.002
    assert bridge.run(large.verify()).ok


@pytest.mark.parametrize("ground", [False, True])
def test_a_close_up_is_inspected_where_its_pixels_are(bridge, ground):
    cubes = [sw.Mesh.cube(position=(x, 0.5, 0)) for x in (0, -2000 if ground else -2)]
    sun = sw.DirectionalLight(position=(-5, 5, 2), map_size=256, width=6, height=6)
    w = scene(cubes, sun, (2, 4, 3), (0, 0.5, 0), 0 if ground else 1000, ground=ground, width=160, height=120)
    y, x = pixel_of(w, (1, 0, -0.3))
    probe = bridge.run(w.probe(x, y))
    assert probe.point[1] == pytest.approx(0, abs=1e-4)
    assert probe.gpu.point == pytest.approx(probe.point, abs=2e-3)
    w.close_probe()
    assert bridge.run(w.verify()).ok


def test_array_layouts_give_one_picture(bridge):
    ball = sw.Mesh.sphere(around=12, down=8)
    vertices, faces = ball.vertices.astype(np.float32), ball.faces
    spare = np.zeros((70_000, 3), np.float32)
    layouts = [
        (vertices.astype(float), faces.astype(np.int64)),
        (np.asfortranarray(vertices), np.asfortranarray(faces.astype(np.uint8))),
        (np.repeat(vertices, 2, 1)[:, ::2], faces.astype(">u2")),
        (vertices.astype(">f8"), faces.tolist()),
        (vertices.tolist(), faces.astype(float)),
        (np.vstack([spare, vertices]), faces + 70_000),
        (np.vstack([vertices, spare, vertices]), faces + (70_000 + len(vertices)) * (faces % 2)),
    ]
    first, *others = (bridge.read(sw.ShadowWidget(layout, width=160, height=120, refine=False)) for layout in layouts)
    assert first[..., :3].std() > 10
    for other in others:
        assert np.array_equal(other, first)
