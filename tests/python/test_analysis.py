import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import shadow_widget as sw
from shadow_widget.analysis import rays
from tests.support.pixels import PLAIN, cube_scene, pixel_of
from tests.support.scenes import SCENES
from tests.support.truth import Truth

SMALL = {"width": 320, "height": 240}


def from_above(meshes, light, height=8, **settings):
    camera = sw.Camera(position=(0, height, 0), field_of_view=60)
    return sw.ShadowWidget([*meshes, sw.Mesh.plane(40)], lights=[light], camera=camera, **PLAIN | settings)


def test_a_ball_s_shadow_is_the_closed_form_disc():
    w = from_above([sw.Mesh.sphere(around=200, down=100, position=(0, 3, 0))], sw.SpotLight(position=(0, 8, 0)))
    radius = 8 * np.tan(np.arcsin(1 / 5))
    points = np.random.default_rng(0).uniform(-3, 3, (5000, 3)) * (1, 0, 1)
    distances = np.linalg.norm(points, axis=1)
    clear = np.abs(distances - radius) > 1e-3
    assert np.array_equal(w.is_lit(points)[clear], distances[clear] > radius)
    assert w.is_lit([(0, 0, 9), (0, 9, 0)]).tolist() == [False, False]  # Outside the cone.


@pytest.mark.parametrize("scale", [1e-3, 1, 1e4])
def test_points_on_surfaces_and_lit_area(scale):
    w = cube_scene(scale, offset=(500000.01, 0, 5400000.01))
    points = np.array([(1.05, 0, 0), (1.95, 0, 0), (2.05, 0, 0), (-0.05, 0, 0), (0.5, 1, 0), (1, 0.5, 0)])
    assert w.is_lit(points * scale + (500000.01, 0, 5400000.01)).tolist() == [False, False, True, True, True, False]
    assert w.lit_area(1).sum() / scale**2 == pytest.approx(98, abs=0.03)


def test_lit_area_leaves_out_holes_and_faces_that_are_edge_on():
    sun = sw.DirectionalLight(position=(0, 1, 0))
    w = sw.ShadowWidget(sw.Mesh.cube(rotation=(0, 20, 0)), lights=[sun])
    assert w.lit_area(samples=1000).sum() == pytest.approx(1)
    w.meshes = [sw.Mesh.plane(texture=np.array([[(1.0, 1, 1, 0)] + [(1, 1, 1, 1)] * 3]), texture_filter="nearest")]
    assert w.lit_area(samples=1000).sum() == pytest.approx(0.75, abs=0.01)


@pytest.mark.parametrize("name", ["tutorial_spot", "tree", "stairs"])
def test_trace_matches_trimesh(name):
    w = SCENES[name].widget(**SMALL)
    assert Truth(w).error(w.trace()) < 0.01


def test_a_wide_light_s_penumbra_is_the_closed_form():
    edge = sw.Mesh.plane(20, position=(-10, 5, 0))
    w = from_above([edge], sw.SpotLight(position=(0, 10, 0), size=1), 1.2, width=200)
    x = (np.arange(200) + 0.5 - 100) * 2 * 1.2 * np.tan(np.radians(30)) / 480
    cut = np.clip(2 * x, -1, 1)
    assert np.abs(w.trace()[240] - (0.5 + (np.arcsin(cut) + cut * np.sqrt(1 - cut**2)) / np.pi)).max() < 0.02


def test_rays_pass_through_holes_and_meshes_that_cast_nothing():
    alpha = np.array([[(255, 255, 255, 0)] * 8 + [(255, 255, 255, 255)] * 8], np.uint8)
    cutout, ghost = (
        sw.Mesh.plane(position=(0, 1, 0), texture=alpha),
        sw.Mesh.plane(3, position=(0, 0.5, 0), cast_shadow=False),
    )
    w = from_above([cutout, ghost], sw.DirectionalLight(position=(0, 5, 0)))
    assert w.is_lit([(-0.25, 0, 0), (0.25, 0, 0), (1, 0, 0)]).tolist() == [True, False, True]
    assert w.probe(*pixel_of(w, (-0.25, 0.5, 0))[::-1]).mesh is ghost


@pytest.mark.parametrize("winding", [1, -1])
@pytest.mark.parametrize("scale", [1, (-1, 1, 1)])
def test_a_ball_receives_what_its_outline_intercepts(winding, scale):
    ball = sw.Mesh.sphere(around=200, down=100)
    w = sw.ShadowWidget(sw.Mesh(ball.vertices, ball.faces[:, ::winding], scale=scale), ground=False)
    areas = np.linalg.norm(np.cross(*np.diff(ball.vertices[ball.faces], axis=1).swapaxes(0, 1)), axis=1) / 2
    assert w.exposure([(1, 2, 3)], cosine=True) @ areas == pytest.approx(np.pi, rel=1e-3)


@pytest.mark.parametrize(("height", "level"), [(5, -2), (5, 0.5), (-5, -2), (-5, 0.5)])
def test_the_ground_blocks_no_ray_from_above_or_below(height, level):
    sun = sw.DirectionalLight(position=(0, height, 0))
    w = sw.ShadowWidget(sw.Mesh.plane(2, 2), lights=[sun], ground_level=level)
    assert w.lit_area().sum() == pytest.approx(4)


def test_both_faces_of_a_double_sided_sheet_see_the_sky():
    ball, sheet = sw.Mesh.sphere(around=64, down=48), sw.Mesh.plane()
    faces = np.vstack([sheet.faces, sheet.faces[:, ::-1], ball.faces + 4])
    w = sw.ShadowWidget((np.vstack([sheet.vertices + (3, 0, 0), ball.vertices]), faces))
    assert w.exposure([(0.3, 1, 0.2)])[:4].tolist() == [1, 1, 1, 1]


def test_exposure_sums_hours_and_colours_the_mesh():
    roof, tile = sw.Mesh.plane(2, position=(0, 1, 0)), sw.Mesh.plane(0.01)
    w = sw.ShadowWidget([tile, roof])
    angles = np.radians(np.arange(0.5, 360))  # Open below 45 degrees on both sides, and night for half the time.
    ways = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    assert w.exposure(ways, 24 / 360, samples=10) == pytest.approx([6, 6], abs=0.1)
    assert tile.face_values == pytest.approx([6, 6], abs=0.1)
    assert w.exposure(ways, np.pi / 180, mesh=roof, cosine=True, samples=10) == pytest.approx([2, 2], abs=1e-3)


def test_acne_appears_at_zero_bias():
    w = sw.lesson("basic")
    truth = Truth(w)
    assert truth.error(w.compute("visibility")) > 20
    w.light.bias = -0.006
    assert truth.error(w.compute("visibility")) < 1.5


def test_compute_does_not_guess():
    w = sw.ShadowWidget(**SMALL)
    w.light.filter = "pcss"
    with pytest.raises(sw.CannotCompute, match="pcss"):
        w.compute("visibility")
    assert w.probe(100, 200).lit is None
    w.light.filter = "hard"
    w.shaders["compare"] += "// changed"
    with pytest.raises(sw.CannotCompute, match="compare"):
        w.compute()


def test_read_says_at_once_that_there_is_no_browser():
    start = time.monotonic()
    with pytest.raises(sw.BrowserError, match=r"no browser.*compute"), ThreadPoolExecutor() as pool:
        pool.submit(asyncio.run, sw.ShadowWidget().read()).result()
    assert time.monotonic() - start < 5


def test_the_probe_s_steps_follow_from_one_another():
    w = sw.lesson("bias")
    probe = w.probe(250, 380)
    clip = w.light.projection_matrix @ w.light.view_matrix @ (*probe.point, 1)
    assert probe.clip == pytest.approx(clip)
    assert (*probe.coordinate, probe.depth) == pytest.approx(clip[:3] / clip[3] / 2 + 0.5)
    assert probe.stored_depth == pytest.approx(w.compute("shadow_map")[511 - probe.texel[1], probe.texel[0]])
    assert (probe.mesh_name, probe.lit, probe.traced_lit, probe.blocker, probe.bias) == (
        "floor",
        False,
        False,
        "sphere",
        -0.006,
    )
    assert w.probe(5, 5).lit is None
    with pytest.raises(ValueError, match="x must be"):
        w.probe(640, 0)


BROKEN = {
    "acne": {"bias": 0},
    "detached": {"bias": -0.15},
    "outside": {"width": 2, "height": 2},
    "texels": {"map_size": 48},
}


@pytest.mark.parametrize("scene", ["pergola", "stairs"])
@pytest.mark.parametrize("cause", BROKEN)
def test_each_fault_is_diagnosed_and_mended(scene, cause):
    w = SCENES[scene].widget(BROKEN[cause], **SMALL)
    truth, diagnosis = Truth(w), w.diagnose()
    before = truth.error(w.compute("visibility"))
    assert diagnosis.findings[0].cause == cause
    assert 100 * diagnosis.wrong == pytest.approx(before, rel=0.05)
    diagnosis.apply()
    assert truth.error(w.compute("visibility")) < 0.2 * before
    assert w.diagnose().ok


@pytest.mark.parametrize("scene", ["room", "rings"])
def test_a_near_plane_that_drops_casters_is_diagnosed(scene):
    w = SCENES[scene].widget({"near": 8 if scene == "rings" else 4}, **SMALL)
    assert w.diagnose().findings[0].cause == "outside"


@pytest.mark.parametrize("scene", SCENES)
def test_a_sound_scene_gets_no_complaint(scene):
    assert SCENES[scene].widget(**SMALL).diagnose().ok


def test_a_detached_shadow_is_explained():
    w = cube_scene(wall=True)
    w.light.bias = -0.2 / (w.light.fit.far - w.light.fit.near)
    assert w.light.fit.world_bias == pytest.approx(-0.2)
    w.camera.position = (4, 2.5, 3)
    probe = w.probe(*pixel_of(w, (1.05, 0, 0))[::-1])
    assert (probe.lit, probe.traced_lit) == (True, False)
    assert "bias is too large" in repr(w.diagnose())


def test_the_sweep_trades_acne_for_detachment():
    sweep = SCENES["stairs"].widget(**SMALL).bias_sweep()
    assert (np.diff(sweep.acne) <= 0).all()
    assert (np.diff(sweep.detached) >= 0).all()
    assert min(sweep.acne[0], sweep.detached[-1]) > 0.01
    assert sweep.biases[-1] < sweep.best < sweep.biases[0]
    assert sweep._repr_png_().startswith(b"\x89PNG")


def test_the_ray_structure_is_rebuilt_only_for_geometry(monkeypatch):
    built, embree = [], rays.embree
    monkeypatch.setattr(rays, "embree", lambda *given: built.append(1) or embree(*given))
    w = sw.ShadowWidget(**SMALL)
    w.trace()
    w.light.position, w.camera.position, w.meshes[0].color, w.meshes[0].cast_shadow = (1, 6, 1), (7, 7, 7), "red", False
    w.trace()
    assert len(built) == 1
    w.meshes[0].position = (0, 3, 0)
    w.trace()
    assert len(built) == 2


def test_the_portable_engine_gives_the_same_answers(monkeypatch):
    expected = cube_scene(width=40, height=30).compute()
    monkeypatch.setattr(rays, "find_spec", lambda name: None)
    assert np.array_equal(cube_scene(width=40, height=30).compute(), expected)


@pytest.mark.parametrize(
    "top",
    [
        sw.Mesh.cube(1.5, position=(0, 2.85, 0), cast_shadow=False),
        sw.Mesh.plane(2, position=(0, 2.1, 0), texture=np.array([[(1.0, 1, 1, 0), (1, 1, 1, 1)]])),
    ],
    ids=["a box that does not cast", "a cut-out"],
)
def test_no_light_gets_through_a_table_where_something_lies_on_it(top):
    w = sw.ShadowWidget(
        [sw.Mesh.plane(4, position=(0, 2.1, 0)), top], lights=[sw.DirectionalLight(position=(-1, 8, 1))], ground_level=0
    )
    points = np.random.default_rng(0).uniform((-0.7, 1.8, -0.7), (0.7, 1.9, 0.7), (500, 3))
    assert not w.is_lit(points).any()
    w.meshes[0].cast_shadow = False
    assert w.is_lit(points).mean() == pytest.approx(0.5 if top.cast_shadow else 1, abs=0.1)


@pytest.mark.parametrize("size", [0, 0.3])
@pytest.mark.parametrize("way", [*np.eye(3), *-np.eye(3)])
def test_a_point_light_s_matrices_are_those_of_the_face_that_sees_the_mesh(way, size):
    w = sw.ShadowWidget(sw.Mesh.cube(), lights=[sw.PointLight(position=6 * way + 0.7, size=size)])
    assert sw.transform_points(w.light.view_matrix, (0, 0, 0))[2] < -5


@pytest.mark.parametrize("angle", [0, 30])
def test_the_wall_that_a_lamp_is_fixed_to_does_not_block_it(angle):
    turn = sw.rotate(angle, (0, 1, 0))
    lamp, middle, *points = sw.transform_points(turn, [(2, 2, 0), (2.1, 1.5, 0), (0, 0, 1), (1.9, 0, 1.5), (3, 0, 0)])
    wall = sw.Mesh.cube(scale=(0.2, 3, 4), position=middle, rotation=(0, angle, 0))
    w = sw.ShadowWidget(wall, lights=[sw.PointLight(position=lamp)], width=120, height=90)
    assert w.is_lit(points).tolist() == [True, True, False]
    assert w.diagnose().wrong < 0.005


def test_is_lit_sees_a_near_blocker_on_a_wide_site():
    panel = sw.Mesh.plane(1, position=(4500, 1.05, 4500))
    w = sw.ShadowWidget([sw.Mesh.plane(10_000), panel], lights=[sw.DirectionalLight(position=(0, 5, 0))])
    assert w.is_lit([(4500, 1, 4500), panel.position, (4502, 0, 4500)]).tolist() == [False, True, True]


@pytest.mark.parametrize("rotation", [(0, 0, 0), (10, 0, 7)])
def test_a_point_that_is_given_to_five_decimals_lies_on_its_surface(rotation):
    w = sw.ShadowWidget(sw.Mesh.plane(1, position=(0, 0.123454, 0), rotation=rotation))
    places = np.random.default_rng(0).uniform(-0.3, 0.3, (500, 3)) * (1, 0, 1)
    points = sw.transform_points(w.meshes[0].model_matrix, places)
    assert w.is_lit(points.round(5)).all()
    assert not w.is_lit(points - (0, 1e-4, 0)).any()


def test_a_shade_beside_a_lamp_blocks_it_however_far_away_the_ray_starts():
    floor, shade = sw.Mesh.plane(100, position=(0, -2e4, 0)), sw.Mesh.plane(4, position=(0, 1, 0))
    w = sw.ShadowWidget([floor, shade], lights=[sw.PointLight(position=(0, 1.15, 0))], ground=False)
    assert not w.is_lit([(0, -1e4, 0)]).any()
    assert w.lit_area(floor, samples=100).sum() == 0


def test_a_ceiling_gets_nothing_from_the_lamp_that_is_set_in_it():
    w = sw.ShadowWidget(sw.Mesh.cube(2), lights=[sw.PointLight(position=(0.2, 1, 0.3))], ground=False)
    assert w.lit_area().sum() == pytest.approx(20, rel=1e-3)


def test_a_fault_that_no_setting_mends_is_still_reported():
    narrow = sw.DirectionalLight(position=(-8, 8, 0), perspective=True, field_of_view=5)
    diagnosis = sw.ShadowWidget(sw.Mesh.cube(3), lights=[narrow], width=120, height=90).diagnose()
    assert ([finding.cause for finding in diagnosis.findings], diagnosis.changes) == (["outside"], {})


@pytest.mark.filterwarnings("error")
def test_a_floor_that_is_level_with_its_light_divides_nothing_by_zero():
    light = sw.SpotLight(position=(0, 0.25, 3), target=(0, -5, 3))
    w = sw.ShadowWidget([sw.Mesh.cube(scale=(10, 0.5, 10)), sw.Mesh.cube(position=(0, 1, 0))], lights=[light], width=80)
    assert np.nanmax(w.compute("visibility")) == 1
