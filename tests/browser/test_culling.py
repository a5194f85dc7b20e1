"""Triangles that are out of view or turned away are never submitted, and nobody can tell."""

import numpy as np
import pytest

import shadow_widget as sw
from tests.support.scenes import sheet

SMALL = {"width": 120, "height": 90}


def without(entry, key):
    return {name: value for name, value in entry.items() if name != key}


def share_drawn(bridge, w):
    def picture(w):
        before = bridge.page.evaluate("spy.indices")
        return bridge.read(w), bridge.page.evaluate("spy.indices") - before

    skipping, fewer = picture(w)
    frame = w._describe()
    frame["geometries"] = {name: without(geometry, "clusters") for name, geometry in frame["geometries"].items()}
    frame["passes"] = {
        name: each | {"steps": [without(step, "clip") for step in each["steps"]]}
        for name, each in frame["passes"].items()
    }
    w._describe = lambda: frame
    whole, indices = picture(w)
    assert np.ptp(whole[..., 0]) > 50
    assert np.array_equal(skipping, whole)
    return fewer / indices


def hills():
    return sw.Mesh(*sheet(10, 200, lambda x, z: np.sin(2 * x) * np.cos(z)), rotation=(0, 30, 0))


@pytest.mark.parametrize("light", [sw.DirectionalLight, sw.SpotLight, sw.PointLight])
def test_the_far_side_of_a_solid(bridge, light):
    ring = sw.Mesh.torus(around=200, across=60)

    mesh = sw.Mesh(ring.vertices, ring.faces[:, ::-1], scale=(-1, 2, 0.7), rotation=(20, 50, 0))
    mesh.face_values = np.arange(len(ring.faces))
    w = sw.ShadowWidget(mesh, lights=[light(position=(2, 3, 2), size=0.8, map_size=256)], **SMALL)
    assert share_drawn(bridge, w) < 0.95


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
    ball, camera = sw.Mesh.sphere(around=200, down=100), sw.Camera(position=(0, 20, 30))
    w = sw.ShadowWidget(ball, lights=[light()], camera=camera, refine=False, **SMALL)
    w.light.map_size = 64
    depths = bridge.read(w, "shadow_map")
    assert least < bridge.page.evaluate("spy.indices") / ball.faces.size <= most
    assert (depths < 1).sum() > 1000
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
