"""The GPU against ray tracing, and against Python's own version of it."""

from functools import partial

import numpy as np
import pytest

import shadow_widget as sw
from shadow_widget.link.readback import Request
from tests.support.bridge import canvas_pixels
from tests.support.pixels import cube_scene, differing, pixel_of
from tests.support.scenes import SCENES
from tests.support.truth import Truth

#: The percentage of wrong pixels in three.js r188, with a fitted frustum and its best bias for the scene.
THREE_JS = {
    "tutorial_spot": 0.111,
    "tutorial_sun": 0.015,
    "pergola": 0.306,
    "city_air": 0.383,
    "city_street": 0.23,
    "terrain_dusk": 0.158,
}
SMALL = {"width": 320, "height": 240}


def test_defaults_beat_tuned_three_js(bridge):
    ratios = []
    for name, theirs in THREE_JS.items():
        w = SCENES[name].widget()
        truth = Truth(w)
        ratios.append([truth.error(bridge.read(w, "visibility")) / theirs for w.refine in (False, True)])
    assert (np.prod(ratios, 0) ** (1 / 6) <= (0.7, 0.25)).all()
    assert (np.max(ratios, 0) <= (1.5, 0.5)).all()


def test_cascades_cut_the_error_in_a_street(bridge):
    one, four = (SCENES["city_street"].widget(light) for light in ({}, {"cascades": 4, "map_size": 512}))
    truth = Truth(one)
    assert truth.error(bridge.read(four, "visibility")) <= truth.error(bridge.read(one, "visibility")) / 3


def test_cascades_stay_right_while_the_kernel_is_busy(bridge):
    w = SCENES["city_street"].widget({"cascades": 4, "map_size": 512}, view="visibility")
    figure = bridge.show(w)
    stale = bridge.comms.pop(w.model_id)  # Python hears nothing from here on.
    for _ in range(12):
        figure.locator("canvas").press("ArrowLeft")
        figure.locator("canvas").press("ArrowDown")
    # A read waits its turn behind the frames, and sends the input that is still waiting.
    w._ask(Request(None, 4))
    bridge.until(lambda: any(message["type"] == "pixels" for message in bridge.received))
    drawn = canvas_pixels(figure)[..., 0] / 255
    message = [message for message in bridge.received if message["type"] == "input"][-1]
    stale.handle_msg({"content": {"data": {"method": "custom", "content": message}}, "buffers": []})
    assert w.camera.position[1] > 30
    assert Truth(w).error(drawn) < 1


@pytest.mark.parametrize(("scene", "size"), [("rings", 1.5), ("stairs", 6)])
def test_soft_shadows_converge_to_the_area_light(bridge, scene, size):
    w = SCENES[scene].widget({"size": size}, refine=True, width=240, height=180)
    truth, random = Truth(w), np.random.default_rng(0)
    across = sw.look_at(w.light.position, w.light.target)[:2, :3] * (
        np.tan(np.radians(size / 2)) if truth.parallel else size / 2
    )
    grid = (np.indices((20, 20)).reshape(2, -1).T + random.random((400, 2))) / 10 - 1
    expected = np.mean([truth.lit_from(offset) for offset in grid[np.hypot(*grid.T) < 1] @ across], 0)
    penumbra = (expected > 0) & (expected < 1)
    assert penumbra.mean() > 0.03
    for found in (bridge.read(w, "visibility"), w.trace()):
        assert np.abs(truth.judged(found) - expected)[penumbra].mean() < 0.02


def test_a_wide_point_light_converges_to_trace(bridge):
    w = SCENES["room"].widget(refine=True, width=240, height=180)
    w.light = sw.PointLight(position=(0, 2, 0), size=0.5, map_size=512)
    truth = Truth(w)
    drawn, traced = truth.judged(bridge.read(w, "visibility")), truth.judged(w.trace())
    assert np.abs(drawn - traced)[(traced > 0) & (traced < 1)].mean() < 0.03


@pytest.mark.parametrize(
    ("scene", "light"),
    [
        ("tree", {}),
        ("rings", {}),
        ("terrain_dusk", {}),
        ("stairs", {"filter": "hard"}),
        ("city_street", {"cascades": 3}),
        ("room", "point"),
    ],
    ids=str,
)
def test_compute_and_the_probe_agree_with_the_gpu(bridge, scene, light):
    w = SCENES[scene].widget(() if light == "point" else light)
    w.lights = [
        sw.SpotLight(intensity=0.3),
        sw.PointLight(position=(0, 2, 0), map_size=512) if light == "point" else w.light,
    ]
    truth, drawn = Truth(w, 1), bridge.read(w, "visibility", light=1)
    assert np.mean((truth.judged(drawn) >= 0.5) == (truth.judged(w.compute("visibility", light=1)) >= 0.5)) >= 0.999
    assert truth.error(w.trace(light=1)) < 0.02
    pixels = [divmod(int(pixel), 640) for pixel in np.random.default_rng(0).choice(truth.pixels, 25)]
    assert [w.probe(x, y, light=1).lit for y, x in pixels] == [drawn[pixel] >= 0.5 for pixel in pixels]
    w.close_probe()
    assert bridge.run(w.verify(light=1)).ok


@pytest.mark.parametrize("scene", ["city_air", "terrain_dusk", "tree"])
def test_a_small_picture_and_a_coarse_map_verify(bridge, scene):
    w = SCENES[scene].widget({"map_size": 64})
    w.width, w.height = 80, 60
    assert bridge.run(w.verify()).ok


@pytest.mark.parametrize("height", [0.003, 0.01, 0.03])
def test_a_camera_that_is_almost_on_the_ground_verifies(bridge, height):
    camera = sw.Camera(position=(1.7, height, 3.1), target=(0, 0.3, 0))
    for size in ({"width": 64, "height": 48}, {"width": 320, "height": 240}):
        w = sw.ShadowWidget(sw.Mesh.cube(position=(0, 0.5, 0)), camera=camera, refine=False, **size)
        assert bridge.run(w.verify()).ok


def test_a_probe_follows_its_side_of_the_split_and_is_not_repeated_in_another_scene(bridge):
    w = cube_scene(split={"map_size": 16, "bias": -0.9}, **SMALL)
    y, x = pixel_of(w, (1.5, 0, 0.5))
    for w.divider, lit in ((1, False), (0, True)):
        probe = bridge.run(w.probe(x, y))
        assert (probe.lit, probe.gpu.visibility, probe.gpu.texel) == (lit, lit, probe.texel)
        assert probe.gpu.bias == pytest.approx(probe.bias, rel=0.1)
    probe = w.probe(x, y + 1)
    w.light.position = (1, 5, 1)
    probe.gpu = None
    with pytest.raises(ValueError, match="scene has changed"):
        bridge.run(probe)


@pytest.mark.parametrize("name", ["basic", "spot", "directional"])
def test_lessons_verify(bridge, name):
    assert bridge.run(sw.lesson(name).verify()).ok


@pytest.mark.parametrize(
    ("shader", "old", "new", "check"),
    [
        ("compare", "stored <= depth", "stored >= depth", "visibility"),
        (
            "project",
            "u_texture_matrix[map] * vec4(position, 1)",
            "vec4(position, 1) * u_texture_matrix[map]",
            "visibility",
        ),
        ("depth.vert", "gl_Position.xy +=", "gl_Position.xy += 0.05 +", "shadow map"),
        ("depth.vert", "gl_Position.xy +=", "gl_Position.z += 1e-2; gl_Position.xy +=", "shadow map"),
        ("compare", "return 1.0 -", "return 0.6 -", "visibility"),
        ("compare", "return 1.0 -", "return 1.0 - 0.9 *", "visibility"),
        ("compare", "return 1.0 -", "return 0.9 - 0.9 *", "visibility"),
        ("compare", "return 1.0 -", "return sqrt(-1.0 - stored) -", "visibility"),
        ("tap", "floor(texel) + 0.5", "floor(texel) + 9.5", "visibility"),
        ("camera", "guarded(clip, 1e-5)", "clip + vec4(0.3, 0, 0, 0)", "camera depth"),
        ("light", "max(dot(normal, direction), 0.0)", "1.0", "colour"),
    ],
)
def test_verify_catches_a_wrong_shader(bridge, shader, old, new, check):
    w = cube_scene(**SMALL)
    w.shaders[shader] = w.shaders[shader].replace(old, new)
    report = bridge.run(w.verify())
    assert not report.ok
    assert check in [found.name for found in report.checks if not found.ok]


def test_verify_misses_no_caster_for_being_small_in_its_map(bridge):
    w = sw.ShadowWidget(sw.Mesh.sphere(0.5), lights=[sw.DirectionalLight(width=20, height=20, map_size=256)], **SMALL)
    w.shaders["depth.frag"] = "void main() { discard; }"
    assert "shadow map" in repr(bridge.run(w.verify())).splitlines()[0]


def test_verify_catches_a_wrong_matrix(bridge, monkeypatch):
    monkeypatch.setattr("shadow_widget.frame.lights.columns", lambda *matrices: np.ravel(matrices).tolist())
    report = bridge.run(cube_scene(**SMALL).verify())
    assert not report.ok
    assert "light texture matrix" in repr(report).splitlines()[0]


def test_a_click_opens_the_probe_which_follows_the_light(bridge):
    w = cube_scene()
    w.meshes[0].name = "<b id=markup>box"
    figure = bridge.show(w)
    y, x = pixel_of(w, (1.5, 0, 0.2))
    plain = bridge.read(w)
    figure.locator("canvas").click(position={"x": x, "y": y})
    bridge.until(lambda: "GPU" in figure.inner_text())
    assert f"Pixel ({x}, {y}) on mesh 1 is rightly shadowed" in figure.inner_text()
    assert "blocked by <b id=markup>box" in figure.inner_text()
    assert (figure.locator("#markup").count(), figure.locator("svg").count()) == (0, 2)
    assert differing(bridge.read(w), plain).sum() > 50  # The ray.

    probe = bridge.run(w.probe(x, y))
    assert probe.gpu.point == pytest.approx(probe.point, abs=2e-3)
    assert (probe.gpu.stored_depth, probe.gpu.depth) == pytest.approx((probe.stored_depth, probe.depth), abs=1e-3)
    w.light.position = (3, 3, 0)
    bridge.until(lambda: "rightly lit" in figure.inner_text())
    figure.get_by_label("Close").click()
    bridge.until(lambda: "rightly" not in figure.inner_text())


def test_the_error_view_marks_the_wrong_pixels(bridge):
    w = SCENES["stairs"].widget({"bias": 0, "filter": "hard"}, view="error", **SMALL)
    figure = bridge.show(w)
    truth, marked = Truth(w), (bridge.read(w)[..., :3] == (0xD5, 0x5E, 0)).all(-1)
    share = 100 * marked.sum() / len(truth.pixels)
    assert share == pytest.approx(truth.error(bridge.read(w, "visibility")), rel=0.1)
    assert f"Acne: {share:.0f}" in figure.inner_text() or f"Acne: {int(share)}." in figure.inner_text()
    w.light.filter = "pcf"
    bridge.until(lambda: "not 'pcf'" in figure.inner_text())


@pytest.mark.parametrize("light", [sw.PointLight, sw.SpotLight, partial(sw.DirectionalLight, cascades=3)])
def test_the_error_view_and_is_lit_follow_the_chosen_light(bridge, light):
    w = SCENES["stairs"].widget(view="error", **SMALL)
    w.add(light(position=(4, 6, 2), map_size=48))
    w.chosen_light = 1
    truth, image = Truth(w, 1), bridge.read(w)
    marked = np.ptp(image[..., :3], axis=-1) > 0
    assert 100 * truth.judged(marked).mean() == pytest.approx(
        truth.error(bridge.read(w, "visibility", light=1)), rel=0.1
    )
    assert np.mean(w.is_lit(truth.points, light=1) == truth.lit) > 0.999


def test_variance_bleeds_and_the_cure_stops_it(bridge):
    layers = [sw.Mesh.plane(2, position=(-1, 4, 0)), sw.Mesh.plane(3, position=(0, 1, 0))]
    light = sw.DirectionalLight(position=(0, 9, 0), filter="variance", filter_radius=8, bleed_reduction=0, map_size=256)
    w = sw.ShadowWidget(
        layers, lights=[light], camera=sw.Camera(position=(0, 0.8, 0)), refine=False, ground_level=0, **SMALL
    )
    bleeding = bridge.read(w, "visibility").max()
    light.bleed_reduction = 0.7
    assert bleeding > 0.2
    assert bridge.read(w, "visibility").max() < bleeding / 10


@pytest.mark.parametrize(
    ("light", "filter"), [(sw.SpotLight, "pcss"), (sw.SpotLight, "variance"), (sw.DirectionalLight, "variance")]
)
def test_a_floor_that_does_not_cast_takes_the_same_shadow(bridge, light, filter):
    def visibility(*floor):
        lights = [light(position=(1, 6, 2), filter=filter, filter_radius=6, map_size=128, width=4, height=4)]
        meshes, camera = [sw.Mesh.cube(position=(0, 1.5, 0)), *floor], sw.Camera(position=(0, 1, -3))
        settings = {"ground": not floor, "ground_level": 0, "refine": False, **SMALL}
        return bridge.read(sw.ShadowWidget(meshes, lights=lights, camera=camera, **settings), "visibility")

    floors = [sw.Mesh.plane(8)], [sw.Mesh.plane(8, cast_shadow=False)], []
    casting, *others = (np.nansum(1 - visibility(*floor)) for floor in floors)
    assert others == pytest.approx([casting] * 2, rel=0.02)
    assert casting > 1000


def test_each_light_adds_its_own_colour_and_shadow(bridge):
    w = cube_scene(ambient=0.0)
    w.meshes[1].color = "white"
    w.light.color = "red"
    w.add(sw.SpotLight(position=(4, 3, 0), color="lime"), sw.PointLight(position=(0.5, 2, -2), color="blue"))
    image = bridge.read(w)
    lit = [(image[pixel_of(w, point)][:3] > 0).tolist() for point in ((1.5, 0, 0), (-0.5, 0, 0), (0.5, 0, 1.2))]
    assert lit == [[False, True, True], [True, False, True], [True, True, False]]
    w.remove(*w.lights)
    assert bridge.read(w)[..., :3].max() == 0


def test_the_split_shows_each_setting_on_its_side(bridge):
    w = cube_scene(light={"map_size": 64})
    left = bridge.read(w)
    w.split = {"filter": "pcf", "map_size": 128}
    figure = bridge.show(w)
    figure.locator(".sw-divider").drag_to(figure.locator("canvas"), target_position={"x": 400, "y": 200})
    bridge.until(lambda: abs(w.divider - 400 / 640) < 0.002)
    both, right = bridge.read(w), bridge.read(cube_scene(light=w.split))
    assert differing(left, right)[:, :398].any() and differing(left, right)[:, 402:].any()
    assert np.allclose(both[:, :398], left[:, :398], atol=1)  # Unsplit, it is drawn without rounding its normals.
    assert np.array_equal(both[:, 402:], right[:, 402:])


def test_values_show_through_the_colour_map_with_a_legend(bridge):
    sheet = sw.Mesh.plane(2, face_values=[2.0, 7.0], colormap="bwr", value_label="<i>hours")
    w = sw.ShadowWidget(sheet, ground=False, refine=False)
    figure, image = bridge.show(w), bridge.read(w)
    blue, red = (image[pixel_of(w, sheet.vertices[face].mean(0))] for face in sheet.faces)
    assert blue[2] > 200 > 60 > blue[0] and red[0] > 200 > 60 > red[2]
    assert figure.locator(".sw-legend").inner_text().split() == ["<i>hours", "2", "7"]


def test_the_catcher_shows_only_the_shadow(bridge):
    w = sw.ShadowWidget(
        sw.Mesh.cube(), ground="catcher", lights=[sw.DirectionalLight(position=(-3, 5, 0))], refine=False
    )
    image = bridge.read(w)
    assert image[pixel_of(w, (0, -0.5, 0.6))].tolist() == [0, 0, 0, 0]
    *color, alpha = image[pixel_of(w, (0.8, -0.5, 0.2))]
    assert color == [0, 0, 0] and 60 < alpha < 200


def test_real_files_verify(bridge, data):
    for path in sorted(path for path in (data / "meshes").glob("*.*") if path.suffix not in (".md", ".txt")):
        assert bridge.run(sw.ShadowWidget(path, refine=False, **SMALL).verify()).ok, path.name
