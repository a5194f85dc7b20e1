"""Triangles that are out of view, turned away or between pixels are never submitted, and nobody can tell."""

import numpy as np
import pytest

import shadow_widget as sw
from tests.support.scenes import sheet

SMALL = {"width": 120, "height": 90}


def without(entry, key):
    return {name: value for name, value in entry.items() if name != key}


def check_against_drawing_everything(bridge, w, between=lambda: None):
    """No bit of the picture or of the depths may change."""

    def arrays():
        return [bridge.read(w, name) for name in ("color", "depth", "shadow_map")]

    skipping = arrays()
    between()
    frame = w._describe()
    frame["passes"] = {
        name: each | {"steps": [without(step, "clip") for step in each["steps"]]}
        for name, each in frame["passes"].items()
    }
    w._describe = lambda: frame
    whole = arrays()
    assert np.ptp(whole[0][..., 0]) > 50
    for ours, theirs in zip(skipping, whole, strict=True):
        assert np.array_equal(ours, theirs)


def share_drawn(bridge, w):
    counts = []
    check_against_drawing_everything(bridge, w, lambda: counts.append(bridge.page.evaluate("spy.indices")))
    return counts[0] / (bridge.page.evaluate("spy.indices") - counts[0])


def hills():
    return sw.Mesh(*sheet(10, 200, lambda x, z: np.sin(2 * x) * np.cos(z)), rotation=(0, 30, 0))


@pytest.mark.parametrize("light", [sw.DirectionalLight, sw.SpotLight, sw.PointLight])
def test_the_far_side_of_a_solid(bridge, light):
    ring = sw.Mesh.torus(around=80, across=30)
    mesh = sw.Mesh(ring.vertices, ring.faces[:, ::-1], scale=(-1, 2, 0.7), rotation=(20, 50, 0))
    mesh.face_values = np.arange(len(ring.faces))
    w = sw.ShadowWidget(mesh, lights=[light(position=(2, 3, 2), size=0.8, map_size=32)], **SMALL)
    assert share_drawn(bridge, w) < 0.5


@pytest.mark.parametrize(
    ("light", "least", "most"),
    [
        (lambda: sw.SpotLight(position=(0, 4, 1)), 0.3, 0.7),
        (lambda: sw.PointLight(position=(0, 4, 0)), 0.3, 0.7),
        (lambda: sw.DirectionalLight(cascades=4), 0.3, 0.7),
        (lambda: sw.SpotLight(position=(0, 4, 1), near=4), 0.9, 1),  # Its near plane cuts the ball open.
        (lambda: sw.SpotLight(position=(0, 0.1, 0), target=(0, -1, 0), field_of_view=120), 0.15, 1),  # Inside it.
    ],
)
def test_every_light_draws_a_solid_s_near_side_once_and_loses_no_shadow(bridge, light, least, most):
    ball, camera = sw.Mesh.sphere(around=64, down=32), sw.Camera(position=(0, 20, 30))
    w = sw.ShadowWidget(ball, lights=[light()], camera=camera, refine=False, **SMALL)
    w.light.map_size = 128  # Its triangles are larger than the texels.
    depths = bridge.read(w, "shadow_map")
    assert least < bridge.page.evaluate("spy.indices") / ball.faces.size <= most
    assert (depths < 1).sum() > 4000
    assert (np.abs(depths - w.compute("shadow_map")) > 0.01).sum() < 20


@pytest.mark.parametrize(
    "light",
    [
        lambda: sw.DirectionalLight(position=(8, 3, 2), cascades=4, map_size=64),
        lambda: sw.PointLight(position=(1, 2, 1), map_size=16),
        lambda: sw.SpotLight(position=(3, 3, 3), field_of_view=40, map_size=128),
    ],
)
def test_the_parts_of_a_sheet_that_are_out_of_view(bridge, light):
    w = sw.ShadowWidget(hills(), lights=[light()], camera=sw.Camera(position=(0, 4, 3)), refine=False, **SMALL)
    assert share_drawn(bridge, w) < 0.85


def dust(random, count):
    """Loose triangles from a hundredth of a pixel to several, half of them slivers. No neighbour hides a lost one."""
    corners = random.normal(size=(count, 3, 3)) * 10 ** random.uniform(-3.5, -1.3, (count, 1, 1))
    corners[::2, 2] = 0.999 * corners[::2, 1]
    return (corners + random.uniform(-1, 1, (count, 1, 3))).reshape(-1, 3), np.arange(3 * count).reshape(-1, 3)


@pytest.mark.parametrize(
    ("light", "eye", "refine"),
    [
        (sw.DirectionalLight, (2, 2, 3), False),
        (sw.SpotLight, (-3, 1, 1), True),
        (sw.PointLight, (0.2, 0.1, 0.3), False),
    ],
)
def test_triangles_between_pixels(bridge, light, eye, refine):
    mesh = sw.Mesh(*dust(np.random.default_rng(0), 6000 if refine else 60_000), rotation=(10, 20, 30))
    w = sw.ShadowWidget(mesh, lights=[light(map_size=101)], refine=refine, ground=False, width=121, height=90)
    w.camera.position = eye
    assert share_drawn(bridge, w) < 0.4


def test_triangles_that_fill_the_picture_among_small_ones(bridge):
    cube, ball = sw.Mesh.cube(), sw.Mesh.sphere(0.1, around=64, down=32)
    merged = (
        np.vstack([cube.vertices, ball.vertices + (0, 0.6, 0)]),
        np.vstack([cube.faces, ball.faces + len(cube.vertices)]),
    )
    assert share_drawn(bridge, sw.ShadowWidget(merged, refine=False, ground=False)) < 0.7


@pytest.mark.parametrize("size", [1e-4, 1e-2])  # Too near to sift, and only just far enough.
def test_a_close_up_in_which_float32_is_as_coarse_as_the_pixels(bridge, size):
    vertices, faces = dust(np.random.default_rng(0), 20_000)
    speck = np.array([0.7, 0.6, 0.9])
    mesh = sw.Mesh(np.vstack([speck + size * vertices, -np.eye(3)]), np.vstack([faces, faces[-1] + 3]))
    camera = sw.Camera(position=speck + size * np.array([1, 2, 3]), target=speck)
    check_against_drawing_everything(bridge, sw.ShadowWidget(mesh, camera=camera, refine=False, ground=False, **SMALL))


def test_a_graphics_card_is_given_every_triangle(bridge):
    bridge.page.evaluate("""() => {
        const { prototype } = WebGL2RenderingContext, ask = prototype.getParameter, UNMASKED_RENDERER = 0x9246;
        prototype.getParameter = function (name) {
            return name === UNMASKED_RENDERER ? "ANGLE (Intel, Mesa Intel(R) Graphics)" : ask.call(this, name);
        };
    }""")
    assert share_drawn(bridge, sw.ShadowWidget(hills(), refine=False, ground=False, **SMALL)) == 1


def test_meshes_that_are_out_of_view(bridge):
    cubes = [sw.Mesh.cube(position=place) for place in np.random.default_rng(0).uniform(-6, 6, (60, 3))]
    w = sw.ShadowWidget(cubes, lights=[sw.PointLight(position=(0, 0, 0), map_size=64)], **SMALL)
    assert share_drawn(bridge, w) < 0.5


def test_an_edited_shader_can_bring_a_mesh_into_view(bridge):
    w = sw.ShadowWidget(sw.Mesh.cube(position=(4, 0, 0)), camera=sw.Camera(position=(0, 0, 5)), ground=False, **SMALL)
    w.camera.target = (0, 0, 0)
    assert bridge.read(w)[45, 60, 3] == 0
    w.shaders["mesh.vert"] = w.shaders["mesh.vert"].replace("u_world * a_position", "a_position")
    assert bridge.read(w)[45, 60, 3] == 255


def test_an_edited_shader_can_cut_a_solid_open(bridge):
    w = sw.ShadowWidget(sw.Mesh.cube(), camera=sw.Camera(position=(0, 0, 5)), ground=False, refine=False, **SMALL)
    w.shaders["drawn_surface"] = w.shaders["drawn_surface"].replace("cut_holes();", "if (v_position.z > 0.0) discard;")
    assert bridge.read(w, "position")[45, 60, 2] == pytest.approx(-0.5)
